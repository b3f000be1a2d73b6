"""The options of `discover` and `fit`, beside those of the table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tetradauto.checks import a_path, among, between, items, seconds
from tetradauto.data.options import TableOptions
from tetradauto.errors import InputError
from tetradauto.options import Options, declared_in, flag, option
from tetradauto.posterior.ensembles import ENSEMBLES
from tetradauto.tuning.losses import LOSSES
from tetradauto.tuning.presets import PRESETS

if TYPE_CHECKING:
    from tetradauto.files import FilePath
    from tetradauto.knowledge.reading import KnowledgeSource
    from tetradauto.report.progress import Progress


def _duration(help: str) -> float | None:
    return option(None, help, "float or str", "text", check=seconds, metavar="TIME")


def _choice(default: str | None, help: str, choices: tuple[str, ...]) -> Any:
    return option(default, f"{help} One of: {', '.join(choices)}.", "str", "text", check=among(choices), metavar="NAME")


@dataclass(frozen=True, kw_only=True)
class RunOptions(Options):
    """Of both `discover` and `fit`."""

    knowledge: KnowledgeSource = option(
        None,
        "What is known beforehand: a Tetrad knowledge file, a CSV of from,to,probability, an object that states it, "
        "or several of those.",
        "Knowledge, path or list",
        "paths",
        metavar="FILE",
    )
    out: FilePath | None = option(
        None,
        "A folder to write the run to. The command line makes a new one, named after the table.",
        "path",
        "path",
        check=a_path,
        metavar="DIR",
    )
    overwrite: bool = flag(
        False, "Replace an earlier run in that folder. No option replaces an input, or a file that no run wrote."
    )
    seed: int | None = option(
        None,
        "Fixes every random choice. The default is 0, or that of the run which is resumed. R draws one from its "
        "own generator.",
        "int",
        "whole",
        check=between(0),
        metavar="N",
    )
    workers: int | None = option(
        None,
        "Processes to use. The default is one for each core, up to 8, and fewer where the memory is short.",
        "int",
        "whole",
        check=between(1, 256),
        metavar="N",
    )
    trial_limit: float | None = _duration(
        "The time after which one fit is killed. For discover, the default is a quarter of the budget, or 60 s "
        "without one. For fit there is none."
    )
    bootstrap: int = option(
        0,
        "How many resamples to refit on, counting each edge. For discover, they come after the budget.",
        "int",
        "whole",
        check=between(0, 100_000),
        metavar="N",
    )
    device: str = _choice("cpu", "Where the torch learners run.", ("cpu", "cuda"))
    cluster: Any = option(
        None,
        "The address of a Dask scheduler to run the fits on. In Python, also a Client.",
        "str or distributed.Client",
        "text",
        metavar="ADDRESS",
    )
    verbose: bool = flag(
        False, "Log each stage and trial on standard error, with the traceback of a failure and all that workers print."
    )
    progress: bool | Progress = option(False, "Show progress on standard error.", "bool", "none")


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Options):
    """Of `discover` alone."""

    budget: float | None = _duration(
        'Seconds, or text such as "5m". The default is 60 s, or no limit if trials is given. A run ends within this '
        "plus 5 s, and sooner once the best graph stops changing. A first run may add its compiling."
    )
    trials: int | None = option(
        None,
        "How many configurations to try. With it and no budget, a seed repeats with any number of workers.",
        "int",
        "whole",
        check=between(1),
        metavar="N",
    )
    algorithms: tuple[str, ...] = option(
        (),
        'Those to choose from. The default is all that suit the data and the budget. "default,tabu" adds one to '
        'them, and "boss score=bdeu" fixes a setting.',
        "str or list of str",
        "texts",
        check=items,
        metavar="A,B",
    )
    also: tuple[str, ...] = option(
        (),
        'Configurations of your own to try first and rank, such as "boss penaltyDiscount=2".',
        "str or list of str",
        "texts",
        check=items,
        metavar="TEXT",
    )
    loss: str | None = _choice(None, "What to choose by. The default is the evidence.", LOSSES)
    preset: str | None = _choice(None, "A method of the AutoCD paper.", tuple(PRESETS))
    latent: bool = flag(
        False,
        "Allow hidden common causes, and give a PAG. It tunes over the FCI family, by mag-bic or, with unordered "
        "categories, by oct.",
    )
    refine: bool = flag(
        True,
        "Search on from the best trials. Without it, or without order among the algorithms, the graph is the "
        "winner's own.",
    )
    resume: bool = flag(
        False, "Go on with the run in out, finished or not. The budget is then further time, and trials the total."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.latent and self.preset:
            raise InputError("The presets allow no hidden causes. Leave out preset or latent.")


@dataclass(frozen=True, kw_only=True)
class FitOptions(Options):
    """Of `fit` alone."""

    set: Mapping[str, Any] | None = option(
        None, "The algorithm's settings, such as penaltyDiscount=2.", "dict", "texts", metavar="NAME=VALUE"
    )
    ensemble: str = _choice(
        "highest",
        "A bootstrap's graph keeps each pair's commonest edge always (preserved), if it beats no edge (highest), or "
        "if most resamples have it (majority).",
        ENSEMBLES,
    )
    resample_size: int = option(
        100, "The percentage of the rows in each resample.", "int", "whole", check=between(10, 100), metavar="PERCENT"
    )
    with_replacement: bool = flag(True, "Whether a resample may repeat a row.", opposite="--without-replacement")
    add_original: bool = flag(False, "Count the table itself as a further resample.")


DISCOVER_OPTIONS = declared_in(SearchOptions, TableOptions, RunOptions)
FIT_OPTIONS = declared_in(FitOptions, TableOptions, RunOptions)
