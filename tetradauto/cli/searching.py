"""The commands that search. Their options follow from the declarations in `runs/options.py`."""

import inspect
import itertools
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Context

import tetradauto
from tetradauto.options import Option
from tetradauto.runs.options import DISCOVER_OPTIONS, FIT_OPTIONS

Data = Annotated[
    Path,
    Argument(
        help="The table: text, JSON lines, Excel, Parquet, Feather, Stata, SPSS, SAS or R data, or a covariance file. "
        "A file may be compressed. - is text on standard input.",
        show_default=False,
    ),
]
_TYPES: dict[str, Any] = {
    "flag": bool,
    "whole": int,
    "text": str,
    "texts": list[str],
    "path": Path,
    "paths": list[Path],
}


def _parameter(name: str, declared: Option) -> inspect.Parameter:
    flag, text = "--" + name.replace("_", "-"), declared.help + " May repeat." * (declared.form in ("texts", "paths"))
    if declared.default is True:
        flag += "/" + (declared.opposite or f"--no-{flag[2:]}")
    kind = _TYPES[declared.form]
    annotation = Annotated[kind, typer.Option(flag, help=text, metavar=declared.metavar)]  # type: ignore[valid-type]
    default = None if declared.default == () else declared.default
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _with_options[F: Callable[..., Any]](declared: Mapping[str, Option]) -> Callable[[F], F]:
    """Typer reads a command's signature, so the options take the place of `**options` there."""

    def spell_out(command: F) -> F:
        *own, _ = inspect.signature(command).parameters.values()
        options = [_parameter(name, each) for name, each in declared.items() if each.form != "none"]
        command.__signature__ = inspect.Signature([*own, *options])  # type: ignore[attr-defined]
        return command

    return spell_out


@_with_options(DISCOVER_OPTIONS)
def discover(data: Data, **options: Any) -> None:
    """Choose an algorithm and its settings, and find the causal graph."""
    _run("discover", {"data": data, **options})


@_with_options(FIT_OPTIONS)
def fit(
    data: Data,
    algorithm: Annotated[str, typer.Option(help="See: tetradauto algorithms", show_default=False)],
    **options: Any,
) -> None:
    """Run one algorithm with given settings."""
    from tetradauto.learners.records import parse_words

    settings = parse_words([word for text in options["set"] or () for word in text.split()])
    _run("fit", {"data": data, "algorithm": algorithm, **options, "set": settings})


def causal_cmd(context: Context) -> None:
    """Run a causal-cmd line, with its own flags. --algorithm auto tunes, and takes --budget, --trials and --latent."""
    from tetradauto.porting.causal_cmd import run

    result, file = run(context.args, progress=True)
    print(result)
    print(f"\nSaved in {file}", file=sys.stderr)


def _run(function: str, arguments: dict[str, Any]) -> None:
    started = time.time()  # The budget includes loading the libraries.
    from tetradauto.report.progress import TerminalProgress

    given = {name: value for name, value in arguments.items() if value is not None}
    if not given.get("resume"):
        given.setdefault("out", _new_folder(given["data"]))
    print(getattr(tetradauto, function)(**given, progress=TerminalProgress(started)))
    print(f"\nSaved in {given['out']}", file=sys.stderr)


def _new_folder(data: Path) -> Path:
    stem = data.name.split(".")[0].lstrip("-") or "table"
    names = itertools.chain([f"{stem}-run"], (f"{stem}-run-{number}" for number in itertools.count(2)))
    return next(path for path in map(Path, names) if not path.exists())
