"""`discover`: a table in, a tuned causal graph out."""

import contextlib
import time
from pathlib import Path
from typing import Any

from tetradauto import options
from tetradauto.data.reading import DataSource
from tetradauto.data.table import BlankCodes, Names, load_table
from tetradauto.errors import InputError
from tetradauto.files import FilePath
from tetradauto.knowledge.reading import KnowledgeSource
from tetradauto.report.progress import Progress, progress_display
from tetradauto.runs.folder import claim, fingerprint_of
from tetradauto.runs.journal import started_with
from tetradauto.runs.plan import Plan
from tetradauto.runs.result import Result
from tetradauto.runs.stages import Stages
from tetradauto.runs.study import Study
from tetradauto.signals import terminated_late
from tetradauto.workers.pool import open_pool


def discover(
    data: DataSource,
    *,
    knowledge: KnowledgeSource = None,
    out: FilePath | None = None,
    budget: options.Duration | None = None,
    trials: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    algorithms: str | list[str] | None = None,
    loss: str | None = None,
    preset: str | None = None,
    categorical: Names = (),
    continuous: Names = (),
    exclude: Names = (),
    na: BlankCodes = (),
    sheet: str | None = None,
    trial_limit: options.Duration | None = None,
    also: str | list[str] | None = None,
    bootstrap: int = 0,
    latent: bool = False,
    lags: int = 0,
    subject: str | None = None,
    refine: bool = True,
    device: str = "cpu",
    cluster: Any = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: bool | Progress = False,
) -> Result:
    """Chooses an algorithm and its settings, and returns the causal graph with a probability for each edge.

    data: a data frame of any library that speaks Arrow, a NumPy array, or the path of a table.
    knowledge: a `Knowledge`, the path of a knowledge file, or a list of them.
    out: a folder to write the run to. `overwrite` lets it replace an earlier run.
    budget: seconds, or text such as "5m". The default is 60 s, or no limit if `trials` is given.
    trials: how many configurations to try. With it and no budget, a seed gives the same result each time.
    seed: fixes every random choice. The default is 0, or that of the run which is resumed.
    workers: processes to use. The default is one for each core, up to 8.
    algorithms: those to choose from. An entry may fix settings, as in "boss score=bdeu-score". The entry
        "default" stands for the usual ones, so "default,tabu" adds one.
    loss: what the choice is made by: "evidence" (the default), "stars" or "oct".
    preset: a method of the AutoCD paper: "autocd", "autocd+", "autocd-pc", "autocd-pc+", "stars" or "oct".
    categorical, continuous, exclude: columns to treat as such.
    na: codes for a blank, for all columns (99) or for one ("age=99", or {"age": 99}).
    sheet: the sheet of a workbook that holds the table.
    trial_limit: time for one trial. The default is a quarter of the budget, or 60 s without one.
    also: configurations of your own to try first, such as "boss penaltyDiscount=2".
    bootstrap: how many resamples to refit the winner on, after the budget.
    latent: whether to allow hidden common causes. The graph is then a PAG.
    lags: how many rows back a time series looks. `subject` names the column that separates several series.
    refine: whether to search on from the best trials. Without it, the graph is the winner's own.
    device: "cuda" runs the torch learners on a GPU.
    cluster: a Dask `Client`, or a scheduler's address, to run the trials on.
    resume: whether to go on with the run in `out`. `budget` is then further time, and `trials` the total.
    progress: whether to show progress on standard error.
    """
    started = progress.started if isinstance(progress, Progress) else time.time()
    if seed is None:
        seed = started_with(Path(out))[0] if resume and out is not None else 0
    plan = Plan.checked(
        budget, trials, trial_limit, seed, workers, algorithms, also, loss, preset, device, refine, latent, bootstrap
    )
    if resume and (out is None or overwrite):
        raise InputError("The option resume needs the run's folder in the option out, and cannot go with overwrite.")
    with contextlib.ExitStack() as stack:
        folder = None
        if out is not None:
            stack.enter_context(terminated_late())
            folder = stack.enter_context(claim(out, overwrite=overwrite, resume=resume, inputs=[data, knowledge]))
        pool = stack.enter_context(open_pool(plan.workers, cluster))
        pool.warm_up(*plan.warm_ups)
        table = load_table(
            data,
            categorical=categorical,
            continuous=continuous,
            exclude=exclude,
            na=na,
            lags=lags,
            subject=subject,
            sheet=sheet,
            earlier=fingerprint_of(folder.path) if folder and resume else None,
        )
        study = Study(table, knowledge, plan.seed, started, neutral=True, scaled=not plan.preset, device=plan.device)
        display = stack.enter_context(progress_display(progress, plan.budget, plan.trials))
        return Stages(plan, study, pool, display).run(folder, resume)
