"""The tables and metadata that causal-cmd's flags name."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from tetradauto import checks
from tetradauto.data.readers.covariance import MOMENTS_ONLY
from tetradauto.data.readers.sources import read_frame
from tetradauto.data.readers.text_files import read_delimited
from tetradauto.errors import InputError, listing
from tetradauto.files import read_text
from tetradauto.names import unused

_DELIMITERS = {"tab": "\t", "space": " ", "whitespace": " ", "comma": ",", "colon": ":", "semicolon": ";", "pipe": "|"}


def data_files(flags: Mapping[str, str]) -> list[str]:
    return [flags["dataset"]] if Path(flags["dataset"]).exists() else flags["dataset"].split(",")


def read_data(flags: Mapping[str, str], most_categories: int, *, several: bool) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table, and the options that give its columns their types. `several` data sets are stacked as subjects."""
    kind = checks.one_of(flags["data-type"], "--data-type", ("continuous", "discrete", "mixed", "covariance"))
    separator = _DELIMITERS[checks.one_of(flags["delimiter"], "--delimiter", _DELIMITERS)]
    files = data_files(flags)
    if len(files) > 1 and (not several or kind == "covariance"):
        raise InputError("The flag --dataset takes one file here. Only images takes several, and then tables.")
    if kind == "covariance":
        frame = read_frame(files[0])[0]
        if MOMENTS_ONLY not in frame.attrs:
            raise InputError(f"{files[0]} is no covariance file. Start it with the sample size, then the names.")
        return frame, {"continuous": list(frame)}
    if kind == "mixed" and "numCategories" not in flags and "metadata" not in flags:
        raise InputError("Mixed data needs --numCategories: a column with at most that many values is a category.")
    frames = [_table(file, flags, separator) for file in files]
    for file, each in zip(files, frames, strict=True):
        if odd := set(each) ^ set(frames[0]):
            raise InputError(f"{files[0]} and {file} must have the same columns. Only one has {listing(sorted(odd))}.")
    frame = pd.concat(frames, ignore_index=True)
    most = {"continuous": 0, "discrete": len(frame), "mixed": most_categories}[kind]
    discrete = {name: frame[name].nunique() <= most for name in frame}
    if "metadata" in flags:
        _apply_metadata(flags["metadata"], frame, discrete)
    types: dict[str, Any] = {
        "categorical": [name for name in discrete if discrete[name]],
        "continuous": [name for name in frame if not discrete[name]],
    }
    if several:
        types["subject"] = unused("data set", list(frame))
        frame[types["subject"]] = [number for number, each in enumerate(frames) for _ in range(len(each))]
    return frame, types


def _table(file: str, flags: Mapping[str, str], separator: str) -> pd.DataFrame:
    lines = [
        line.replace(flags.get("quote-char", '"'), '"')
        for line in read_text(file).splitlines()
        if line.strip() and not line.startswith(flags.get("comment-marker", "//"))
    ]
    if "no-header" in flags and lines:
        lines.insert(0, separator.join(f"C{j + 1}" for j in range(len(lines[0].split(separator.strip(" ") or None)))))
    return read_delimited("\n".join(lines), file, separator, [flags.get("missing-marker", "*")])


def _apply_metadata(file: str, frame: pd.DataFrame, discrete: dict[str, bool]) -> None:
    """An intervention's value is blank where there was none. As in Tetrad, it and its status become plain columns."""
    try:
        metadata = json.loads(read_text(file))
        pairs = [(each["value"], each.get("status")) for each in metadata.get("interventions") or ()]
        described = [*(metadata.get("domains") or ()), *(column for pair in pairs for column in pair if column)]
        stated = {each["name"]: bool(each["discrete"]) for each in described}
    except json.JSONDecodeError, LookupError, TypeError, AttributeError:
        stated = {}
    if not stated:
        raise InputError(f'{file} must look like {{"domains": [{{"name": "x", "discrete": true}}]}}.')
    if absent := {column["name"] for pair in pairs for column in pair if column} - set(frame):
        raise InputError(f"{file} has interventions on columns that the table lacks: {listing(sorted(absent))}.")
    discrete |= stated
    for value, status in pairs:
        done = frame[value["name"]].notna()
        if status:
            frame[status["name"]] = _unless(done, frame[status["name"]], status["discrete"])
        else:
            name = unused(f"{value['name']}_s", list(frame))
            frame[name], discrete[name] = done.astype(int), True
        frame[value["name"]] = _unless(done, frame[value["name"]], value["discrete"])


def _unless(done: pd.Series, column: pd.Series, discrete: bool) -> pd.Series:
    """Zero, or the first category, in the rows without the intervention."""
    return column.astype(object).where(done, min(column.dropna(), default=0) if discrete else 0).infer_objects()
