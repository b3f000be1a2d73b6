from tetradauto.cli.app import main

main()
