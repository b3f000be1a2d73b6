"""The commands that search."""

import itertools
import sys
import time
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

import tetradauto

Data = Annotated[
    Path,
    Argument(
        help="The table: text, JSON lines, Excel, Parquet, Feather, Stata, SPSS, SAS or R data, or a covariance file. "
        "A file may be compressed. - is text on standard input.",
        show_default=False,
    ),
]
Knowledge = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="A Tetrad knowledge file, or a CSV of from,to,probability. May repeat."),
]
Out = Annotated[Path | None, Option(help="The run's folder.  [default: a new one, named after the table]")]
Seed = Annotated[int, Option(help="Fixes every random choice.")]
Categorical = Annotated[list[str] | None, Option(metavar="A,B", help="Columns that hold categories.")]
Continuous = Annotated[list[str] | None, Option(metavar="A,B", help="Columns that hold quantities.")]
Exclude = Annotated[list[str] | None, Option(metavar="A,B", help="Columns to leave out.")]
Na = Annotated[
    list[str] | None, Option(metavar="CODE", help="A code for a blank: 99, or age=99 for one column. May repeat.")
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook that holds the table.")]
TrialLimit = Annotated[str | None, Option(metavar="TIME", help="The time after which one fit is killed.")]
Bootstrap = Annotated[int, Option(metavar="N", help="Refit on N resamples, and count each edge.")]
Lags = Annotated[int, Option(metavar="K", help="The rows are a time series; look this many back.")]
Subject = Annotated[
    str | None, Option(metavar="COLUMN", help="The column that separates several series, or data sets.")
]
Device = Annotated[str, Option(help="cuda runs the torch learners on a GPU.")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to run the fits on.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an earlier run in the folder.")]


def discover(
    data: Data,
    knowledge: Knowledge = None,
    out: Out = None,
    budget: Annotated[
        str | None, Option(metavar="TIME", help="Such as 30s or 1h.  [default: 60s, or none with --trials]")
    ] = None,
    trials: Annotated[int | None, Option(help="Configurations to try. With it, a seed gives the same result.")] = None,
    seed: Annotated[int | None, Option(help="Fixes every random choice.  [default: 0, or a resumed run's]")] = None,
    workers: Annotated[int | None, Option(help="Processes.  [default: one for each core, up to 8]")] = None,
    algorithms: Annotated[
        list[str] | None, Option(metavar="A,B", help='Choose among these. "boss numStarts=1" fixes a setting.')
    ] = None,
    loss: Annotated[
        str | None, Option(help="What to choose by: evidence, stars, oct or mag-bic.  [default: evidence]")
    ] = None,
    preset: Annotated[
        str | None, Option(help="A method of the AutoCD paper: autocd, autocd+, autocd-pc, autocd-pc+, stars or oct.")
    ] = None,
    categorical: Categorical = None,
    continuous: Continuous = None,
    exclude: Exclude = None,
    na: Na = None,
    sheet: Sheet = None,
    trial_limit: TrialLimit = None,
    also: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help='A configuration to rank, such as "boss penaltyDiscount=2". May repeat.'),
    ] = None,
    bootstrap: Bootstrap = 0,
    latent: Annotated[bool, Option("--latent", help="Allow hidden common causes, and give a PAG.")] = False,
    lags: Lags = 0,
    subject: Subject = None,
    refine: Annotated[bool, Option(help="Search on from the best trials, or give the winner's own graph.")] = True,
    device: Device = "cpu",
    cluster: Cluster = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run in --out, finished or not.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Choose an algorithm and its settings, and find the causal graph."""
    _run("discover", locals())


def fit(
    data: Data,
    algorithm: Annotated[str, Option(help="See: tetradauto algorithms", show_default=False)],
    set: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A setting, such as penaltyDiscount=2. May repeat.")
    ] = None,
    knowledge: Knowledge = None,
    out: Out = None,
    seed: Seed = 0,
    categorical: Categorical = None,
    continuous: Continuous = None,
    exclude: Exclude = None,
    na: Na = None,
    sheet: Sheet = None,
    trial_limit: TrialLimit = None,
    bootstrap: Bootstrap = 0,
    ensemble: Annotated[str, Option(help="The bootstrap's graph: highest, majority or preserved.")] = "highest",
    resample_size: Annotated[int, Option(metavar="PERCENT", help="Of the rows, in each resample.")] = 100,
    with_replacement: Annotated[
        bool, Option("--with-replacement/--without-replacement", help="Whether a resample may repeat a row.")
    ] = True,
    add_original: Annotated[bool, Option("--add-original", help="Count the table itself as a resample.")] = False,
    workers: Annotated[int | None, Option(help="Processes for the bootstrap.")] = None,
    lags: Lags = 0,
    subject: Subject = None,
    device: Device = "cpu",
    cluster: Cluster = None,
    overwrite: Overwrite = False,
) -> None:
    """Run one algorithm with given settings."""
    arguments = dict(locals())
    from tetradauto.learners.records import parse_words

    _run("fit", arguments | {"set": parse_words([word for text in set or () for word in text.split()])})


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
