"""causal-cmd's flags and output files, over `fit` and `discover`."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tetradauto import checks
from tetradauto.api.discovery import discover, fit
from tetradauto.errors import InputError, TetradautoError
from tetradauto.files import read_text, write_text
from tetradauto.graph.formats.tetrad_text import to_tetrad_json, to_text
from tetradauto.learners.records import Algorithm, Parameter
from tetradauto.learners.registry import algorithm_named
from tetradauto.learners.tetrad.names import our_seed, ours
from tetradauto.learners.tetrad.records import TESTS
from tetradauto.porting.causal_cmd_data import data_files, read_data
from tetradauto.posterior.ensembles import ENSEMBLES
from tetradauto.report.progress import Progress
from tetradauto.results.result import Result

_INPUTS = ("exclude-var", "metadata", "knowledge")
_DATA = ("dataset", "data-type", "delimiter", "numCategories", "missing-marker", "comment-marker", "quote-char")
_RESAMPLING = ("resamplingEnsemble", "percentResampleSize", "resamplingWithReplacement", "addOriginalDataset")
_TUNING = ("budget", "trials", "latent")
_OWN = (
    *(*_INPUTS, *_DATA, *_RESAMPLING, *_TUNING),
    *(
        "algorithm",
        "no-header",
        "out",
        "prefix",
        "json-graph",
        "default",
        "seed",
        "timeLag",
        "numberResampling",
        "thread",
    ),
)
_SWITCHES = (
    *("no-header", "json-graph", "default", "latent", "resamplingWithReplacement", "addOriginalDataset"),
    *("stableFAS", "useMaxPHeuristic", "guaranteeCpdag", "removeAlmostCycles"),
)
"""Besides an algorithm's own parameters that are true or false."""
_WITHOUT_EFFECT = (
    *("skip-validation", "experimental", "verbose", "skip-latest", "numThreads", "precomputeCovariances"),
    *("bootstrappingNumThreads", "saveBootstrapGraphs", "allowInternalRandomness", "cellTableType", "guaranteeCpdag"),
)
_NEVER_READ = {
    "grasp": ("test", "alpha", "graspUseScore"),
    "direct-lingam": ("test", "alpha"),
    "gfci": ("possibleMsepDone",),
    "grasp-fci": ("possibleMsepDone", "graspDepth"),
    "images": ("symmetricFirstStep", "faithfulnessAssumed"),
    "dg-bic-score": ("structurePrior",),
    "cg-bic-score": ("minSampleSizePerCell",),
    "cci-test": ("scalingFactor",),
}
"""Flags that causal-cmd takes or demands with each, and that our search has no use for."""
_FIXED = {"semBicRule": "1", "pcHeuristic": "0", "lvLiteStartsWith": "1", "testTimeout": "-1"}


def parse(words: list[str]) -> dict[str, str]:
    """A flag without a value is a switch. One dash will do, as it does in causal-cmd."""
    flags: dict[str, str] = {}
    name = ""
    for word in words:
        if word.startswith("-") and word.lstrip("-")[:1].isalpha():
            name, given, value = word.lstrip("-").partition("=")
            flags[name], name = (value, "") if given else ("true", name)
        elif name:
            flags[name], name = word, ""
        else:
            raise InputError(f"'{word}' belongs to no flag. Write each as --name value.")
    for required in ("algorithm", "dataset", "data-type", "delimiter"):
        if required not in flags:
            raise InputError(f"causal-cmd needs --{required}.")
    for switch in _SWITCHES:
        _check_switch(flags, switch)
    return flags


def _check_switch(flags: Mapping[str, str], name: str) -> None:
    if flags.get(name, "true").lower() != "true":
        raise InputError(
            f"--{name} takes no value: causal-cmd turns it on even with '{flags[name]}' after it. "
            "To have it off, leave out both it and --default."
        )


def run(words: list[str], progress: bool | Progress = False) -> tuple[Result, Path]:
    flags = parse(words)
    settings = {
        name: value for name, value in flags.items() if name not in _OWN + _WITHOUT_EFFECT and _FIXED.get(name) != value
    }
    record = None if flags["algorithm"] == "auto" else _algorithm(flags, settings)
    stem = Path(flags.get("out", "."), flags.get("prefix", f"{flags['algorithm']}_{int(time.time() * 1000)}"))
    checks.spare_inputs(
        [Path(f"{stem}_out.txt"), Path(f"{stem}_graph.json")], [*data_files(flags), *map(flags.get, _INPUTS)]
    )
    several = record is not None and record.rows == "data sets"
    frame, types = read_data(flags, _whole(flags, "numCategories", 0), several=several)
    excluded = read_text(flags["exclude-var"]).splitlines() if "exclude-var" in flags else []
    shared: dict[str, Any] = types | {
        "knowledge": flags.get("knowledge"),
        "seed": our_seed(_whole(flags, "seed", 0, -1, 2**63)),
        "exclude": [name.strip() for name in excluded],
        "lags": _whole(flags, "timeLag", 0),
        "bootstrap": _whole(flags, "numberResampling", 0),
        "workers": _whole(flags, "thread", 0) or None,
        "progress": progress,
    }
    if record:
        _refuse([name for name in _TUNING if name in flags], record.name)
        result = fit(frame, record.name, set=settings, **_resampling(flags), **shared)
    else:
        _refuse([*settings, *["addOriginalDataset"] * ("addOriginalDataset" in flags)], "auto")
        _refuse(["percentResampleSize"] * (flags.get("percentResampleSize", "100") != "100"), "auto")
        trials = _whole(flags, "trials", 0) or None
        result = discover(frame, budget=flags.get("budget"), trials=trials, latent="latent" in flags, **shared)
    return result, _write(result, flags, stem)


def _resampling(flags: Mapping[str, str]) -> dict[str, Any]:
    return {
        "ensemble": ENSEMBLES[_whole(flags, "resamplingEnsemble", 2, 1, 3) - 1],
        "resample_size": _whole(flags, "percentResampleSize", 100, 10, 100),
        "with_replacement": "resamplingWithReplacement" in flags or "default" in flags,
        "add_original": "addOriginalDataset" in flags,
    }


def _whole(flags: Mapping[str, str], name: str, default: int, low: int = 0, high: int = 2**31 - 1) -> int:
    text = flags.get(name, str(default))
    return checks.whole(int(text) if text.removeprefix("-").isdecimal() else text, f"--{name}", low, high)


def _refuse(flags: list[str], algorithm: str) -> None:
    if flags:
        raise InputError(f"The flag --{flags[0]} is not supported with {algorithm}. Leave it out.")


def _algorithm(flags: Mapping[str, str], settings: dict[str, str]) -> Algorithm:
    """Completes `settings`. As in causal-cmd, a switch that is not given is off, unless --default is."""
    if "default" not in flags and flags["algorithm"] == "pc":
        settings.setdefault("stableFAS", "false")
    if flags["algorithm"] == "cpc":  # Tetrad's wrapper ignores stableFAS.
        settings["stableFAS"] = "true"
    if flags["algorithm"] in ("gfci", "grasp-fci") and "removeAlmostCycles" in settings:
        settings["guaranteePag"] = settings.pop("removeAlmostCycles")
    every = str(len(data_files(flags)))
    if flags["algorithm"] == "images" and settings.pop("randomSelectionSize", every) != every:
        raise InputError(f"IMaGES uses every data set here. Make --randomSelectionSize {every}, or leave it out.")
    record = algorithm_named(ours(flags["algorithm"], settings))
    active: list[Parameter] = list(record.parameters)
    never_read = list(_NEVER_READ.get(record.name, ()))
    for parameter in active:
        if parameter.options and parameter.name not in settings:
            raise InputError(f"{flags['algorithm']} needs --{parameter.name}.")
        if parameter.options:
            chosen = parameter.parse(settings[parameter.name], record.name)
            active += [extra for option in parameter.options if option.name == chosen for extra in option.parameters]
            never_read += _NEVER_READ.get(str(chosen), ())
        if isinstance(parameter.default, bool):
            _check_switch(flags, parameter.name)
            if "default" not in flags:
                settings.setdefault(parameter.name, "false")
    if "test" in never_read:
        never_read += [extra.name for option in TESTS for extra in option.parameters]
    unknown = [name for name in settings if name not in {each.name for each in active}]
    _refuse([name for name in unknown if name not in never_read], record.name)
    for name in unknown:
        del settings[name]
    return record


def _write(result: Result, flags: dict[str, str], stem: Path) -> Path:
    try:
        stem.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TetradautoError(f"Cannot make the folder {stem.parent}: {error.strerror}.") from None
    given = "".join(f"{name}: {value}\n" for name, value in flags.items())
    notes = "".join(f"{note}\n" for note in result.notes)
    heading = (
        f"Runtime Parameters\n{'-' * 80}\n{given}configuration: {result.winner.configuration}\n\n{notes}\n{'=' * 80}\n"
    )
    write_text(out := Path(f"{stem}_out.txt"), heading + to_text(result.graph, result.frequencies))
    if "json-graph" in flags:
        write_text(f"{stem}_graph.json", to_tetrad_json(result.graph))
    return out
