"""The program. Libraries load inside the commands, so that --help is instant."""

import signal
import sys

import typer

from tetradauto.cli import searching, tools
from tetradauto.errors import InputError, InternalError, TetradautoError, traceback_of

app = typer.Typer(
    help="A table in, a tuned causal graph out.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    searching.discover,
    searching.fit,
    tools.effect,
    tools.check,
    tools.compare,
    tools.export,
    tools.draw,
    tools.simulate,
    tools.algorithms,
    tools.doctor,
):
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(searching.causal_cmd)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Like Ctrl-C, it ends with the best result so far.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="tetradauto")
    except MemoryError:
        from tetradauto.resources import address_limit_advice

        sys.exit(f"Error: The memory ran out. Use fewer rows, columns or workers{address_limit_advice()}.")
    except InternalError as error:
        print(traceback_of(error), file=sys.stderr)
        sys.exit("Error: This is a fault in tetradauto, not in your input. Please report the lines above.")
    except (TetradautoError, OSError) as error:
        from tetradauto.report.terminal import printable

        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
