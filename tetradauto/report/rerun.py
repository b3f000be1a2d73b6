"""A Tetrad configuration as the lines that rerun it in causal-cmd and in py-tetrad."""

from tetradauto.learners.records import Configuration
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.learners.tetrad.names import RUNS, USES, Arguments, theirs


def causal_cmd_line(configuration: Configuration, kind: str) -> str:
    """Every parameter is stated, since the wrappers' defaults differ from ours in a few."""
    name, variant = theirs(configuration.algorithm)
    # causal-cmd's switches take no value, and are off unless given.
    flags = (
        f"--{key}" if value is True else f"--{key} {value}"
        for key, value in (configuration.settings | variant).items()
        if value is not False
    )
    threshold = " --numCategories N" if kind == "mixed" else ""
    data = f"--dataset DATA --delimiter comma --data-type {kind}{threshold}"
    remark = "  # Its cpc is always cpc-stable." if configuration.algorithm == "cpc" else ""
    return f"causal-cmd {data} --algorithm {name} {' '.join(flags)}{remark}"


def py_tetrad_lines(configuration: Configuration) -> list[str]:
    """Empty where py-tetrad has no method for the score."""
    name, variant = theirs(configuration.algorithm)
    settings = configuration.settings | variant | {"colliderOrientationStyle": 1}
    wanted = configuration.algorithm if configuration.algorithm in ("pc-max", "boss-fci") else name

    def line(method: str, arguments: Arguments) -> str:
        given = (
            f"{name}={settings[ours]!r}"
            for name, (ours, default) in arguments.items()
            if ours in settings and settings[ours] != default
        )
        return f"search.{method}({', '.join(given)})"

    uses = [line(method, arguments) for method, (choice, arguments) in USES.items() if choice in settings.values()]
    runs = [line(method, arguments) for method, (choice, arguments) in RUNS.items() if choice == wanted]
    needed = sum(parameter.name in ("score", "test") for parameter in ALGORITHMS[configuration.algorithm].parameters)
    return uses + runs if len(uses) == needed else []
