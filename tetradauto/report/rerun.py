"""A Tetrad configuration as the lines that rerun it in causal-cmd and in py-tetrad."""

from tetradauto.learners.records import Configuration, Settings
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.learners.tetrad.names import DROPPED_METHODS, RUNS, USES, Arguments, theirs

_ANY_TEST = {"continuous": "fisher-z-test", "discrete": "chi-square-test", "mixed": "cg-lr-test"}


def _their_settings(configuration: Configuration, kind: str) -> tuple[str, Settings]:
    name, variant = theirs(configuration.algorithm)
    unused = {"test": _ANY_TEST[kind]} if name == "grasp" else {}  # GRaSP demands a test, and never calls it.
    return name, configuration.settings | variant | unused


def causal_cmd_line(configuration: Configuration, kind: str) -> str:
    """Every parameter is stated, since the wrappers' defaults differ from ours in a few. Empty if it has no such id."""
    name, settings = _their_settings(configuration, kind)
    if "basis-bic-score" in settings.values():
        return ""
    if name in ("pc", "cpc"):
        settings = {**settings, "guaranteeCpdag": settings["conflictRule"] != 2}
    renamed = {"guaranteePag": "removeAlmostCycles"} if name in ("gfci", "grasp-fci") else {}
    # causal-cmd's switches take no value, and are off unless given.
    flags = (
        f"--{renamed.get(key, key)}" if value is True else f"--{key} {value}"
        for key, value in settings.items()
        if value is not False
    )
    threshold = " --numCategories N" if kind == "mixed" else ""
    data = f"--dataset DATA --delimiter comma --data-type {kind}{threshold}"
    experimental = " --experimental" * (name == "sp")
    remark = "  # Its cpc is always cpc-stable." if configuration.algorithm == "cpc" else ""
    return f"causal-cmd {data} --algorithm {name}{experimental} {' '.join(flags)}{remark}"


def py_tetrad_lines(configuration: Configuration, kind: str) -> list[str]:
    """For py-tetrad 0.1.2. Empty where it lacks a method, or an argument for a setting that is not at its default."""
    name, settings = _their_settings(configuration, kind)
    settings = {**settings, "colliderOrientationStyle": 1}
    wanted = configuration.algorithm if configuration.algorithm in ("pc-max", "boss-fci") else name
    uses = {method: arguments for method, (choice, arguments) in USES.items() if choice in settings.values()}
    runs = {
        method: arguments
        for method, (choice, arguments) in RUNS.items()
        if choice == wanted and method not in DROPPED_METHODS
    }
    settable = {ours for arguments in (uses | runs).values() for ours, _ in arguments.values()} | {"score", "test"}
    defaults = ALGORITHMS[configuration.algorithm].defaults(configuration)
    lost = [key for key, value in configuration.items if key not in settable and value != defaults[key]]
    if lost or not runs or len(uses) < len({"score", "test"} & settings.keys()):
        return []

    def line(method: str, arguments: Arguments) -> str:
        given = (
            f"{name}={settings[ours]!r}"
            for name, (ours, default) in arguments.items()
            if ours in settings and settings[ours] != default
        )
        return f"search.{method}({', '.join(given)})"

    return [line(method, arguments) for method, arguments in (uses | runs).items()]
