"""causal-cmd's flags and output files, over `fit` and `discover`."""

import json
import time
from pathlib import Path
from typing import Any

import pandas as pd

from tetradauto import options
from tetradauto.api.discovery import discover
from tetradauto.api.fitting import fit
from tetradauto.data.covariance import MOMENTS_ONLY
from tetradauto.data.reading import read_frame
from tetradauto.data.text_files import read_delimited
from tetradauto.errors import InputError, TetradautoError
from tetradauto.files import read_text, write_text
from tetradauto.graph.formats.tetrad_text import to_tetrad_json, to_text
from tetradauto.inference.bootstrap import ENSEMBLES
from tetradauto.learners.records import Parameter
from tetradauto.learners.registry import algorithm_named
from tetradauto.learners.tetrad.names import ours
from tetradauto.report.progress import Progress
from tetradauto.runs.result import Result

_DELIMITERS = {"tab": "\t", "space": " ", "whitespace": " ", "comma": ",", "colon": ":", "semicolon": ";", "pipe": "|"}
_OWN = (
    *(
        "algorithm",
        "dataset",
        "data-type",
        "delimiter",
        "numCategories",
        "missing-marker",
        "comment-marker",
        "quote-char",
    ),
    *("no-header", "exclude-var", "metadata", "knowledge", "out", "prefix", "json-graph", "default", "seed", "timeLag"),
    *("numberResampling", "resamplingEnsemble", "thread", "budget", "trials", "latent"),
)
_WITHOUT_EFFECT = ("skip-validation", "experimental", "verbose", "skip-latest", "numThreads", "precomputeCovariances")
_FIXED = {
    "percentResampleSize": "100",
    "resamplingWithReplacement": "true",
    "guaranteeCpdag": "true",
    "semBicRule": "1",
}


def parse(words: list[str]) -> dict[str, str]:
    """A flag without a value is a switch."""
    flags: dict[str, str] = {}
    name = ""
    for word in words:
        if word.startswith("--"):
            name, given, value = word[2:].partition("=")
            flags[name], name = (value, "") if given else ("true", name)
        elif name:
            flags[name], name = word, ""
        else:
            raise InputError(f"'{word}' belongs to no flag. Write each as --name value.")
    for required in ("algorithm", "dataset", "data-type", "delimiter"):
        if required not in flags:
            raise InputError(f"causal-cmd needs --{required}.")
    return flags


def run(words: list[str], progress: bool | Progress = False) -> tuple[Result, Path]:
    flags = parse(words)
    settings = {
        name: value for name, value in flags.items() if name not in _OWN + _WITHOUT_EFFECT and _FIXED.get(name) != value
    }
    tuning: dict[str, str] = {name: flags[name] for name in ("budget", "trials", "latent") if name in flags}
    frame, categorical = _data(flags)
    stem = Path(flags.get("out", "."), flags.get("prefix", f"{flags['algorithm']}_{int(time.time() * 1000)}"))
    excluded = read_text(flags["exclude-var"]).splitlines() if "exclude-var" in flags else []
    shared: dict[str, Any] = {
        "knowledge": flags.get("knowledge"),
        "seed": max(0, _whole(flags, "seed", 0, -1)),
        "categorical": categorical,
        "continuous": [name for name in frame if name not in categorical],
        "exclude": [name.strip() for name in excluded],
        "lags": _whole(flags, "timeLag", 0),
        "bootstrap": _whole(flags, "numberResampling", 0),
        "workers": _whole(flags, "thread", 0) or None,
        "progress": progress,
    }
    if flags["algorithm"] == "auto":
        _refuse(settings, "auto")
        result = discover(
            frame,
            budget=tuning.get("budget"),
            trials=_whole(flags, "trials", 0) or None,
            latent="latent" in tuning,
            **shared,
        )
    else:
        name = _algorithm(flags, settings)
        _refuse(tuning, name)
        ensemble = ENSEMBLES[_whole(flags, "resamplingEnsemble", 1, 1, 3) - 1]
        result = fit(frame, name, set=settings, ensemble=ensemble, **shared)
    return result, _write(result, flags, stem)


def _whole(flags: dict[str, str], name: str, default: int, low: int = 0, high: int = 2**31 - 1) -> int:
    text = flags.get(name, str(default))
    return options.whole(int(text) if text.removeprefix("-").isdecimal() else text, f"--{name}", low, high)


def _refuse(flags: dict[str, str], algorithm: str) -> None:
    if flags:
        raise InputError(f"The flag --{next(iter(flags))} is not supported with {algorithm}. Leave it out.")


def _algorithm(flags: dict[str, str], settings: dict[str, str]) -> str:
    """As in causal-cmd, a switch that is not given is off, unless --default is."""
    if "default" not in flags and flags["algorithm"] == "pc":
        settings.setdefault("stableFAS", "false")
    if flags["algorithm"] == "cpc":  # Tetrad's wrapper ignores stableFAS.
        settings["stableFAS"] = "true"
    record = algorithm_named(ours(flags["algorithm"], settings))
    if record.name in ("grasp", "direct-lingam"):  # causal-cmd demands a test for GRaSP, which never uses it.
        for unused in ("test", "alpha", "graspUseScore"):
            settings.pop(unused, None)
    active: list[Parameter] = list(record.parameters)
    for parameter in active:
        if parameter.options and parameter.name not in settings:
            raise InputError(f"{flags['algorithm']} needs --{parameter.name}.")
        chosen = parameter.parse(settings[parameter.name], record.name) if parameter.options else None
        active += [extra for option in parameter.options if option.name == chosen for extra in option.parameters]
        if isinstance(parameter.default, bool) and "default" not in flags:
            settings.setdefault(parameter.name, "false")
    _refuse(
        {name: value for name, value in settings.items() if name not in {each.name for each in active}}, record.name
    )
    return record.name


def _data(flags: dict[str, str]) -> tuple[pd.DataFrame, list[str]]:
    kind = options.one_of(flags["data-type"], "--data-type", ("continuous", "discrete", "mixed", "covariance"))
    separator = _DELIMITERS[options.one_of(flags["delimiter"], "--delimiter", _DELIMITERS)]
    if "," in flags["dataset"] and not Path(flags["dataset"]).exists():
        raise InputError("The flag --dataset takes one file here.")
    if kind == "covariance":
        frame = read_frame(flags["dataset"])[0]
        if MOMENTS_ONLY not in frame.attrs:
            raise InputError(
                f"{flags['dataset']} is no covariance file. Start it with the sample size, then the names."
            )
        return frame, []
    lines = [line for line in read_text(flags["dataset"]).splitlines() if line.strip()]
    lines = [
        line.replace(flags.get("quote-char", '"'), '"')
        for line in lines
        if not line.startswith(flags.get("comment-marker", "//"))
    ]
    if "no-header" in flags and lines:
        lines.insert(0, separator.join(f"C{j + 1}" for j in range(len(lines[0].split(separator.strip(" ") or None)))))
    frame = read_delimited("\n".join(lines), flags["dataset"], separator, [flags.get("missing-marker", "*")])
    if kind == "mixed" and "numCategories" not in flags and "metadata" not in flags:
        raise InputError("Mixed data needs --numCategories: a column with at most that many values is a category.")
    most = {"continuous": 0, "discrete": len(frame), "mixed": _whole(flags, "numCategories", 0)}[kind]
    discrete = {name: frame[name].nunique() <= most for name in frame}
    if "metadata" in flags:
        try:
            discrete |= {each["name"]: each["discrete"] for each in json.loads(read_text(flags["metadata"]))["domains"]}
        except (json.JSONDecodeError, LookupError, TypeError):
            raise InputError(
                f'{flags["metadata"]} must look like {{"domains": [{{"name": "x", "discrete": true}}]}}.'
            ) from None
    return frame, [name for name, is_discrete in discrete.items() if is_discrete]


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
