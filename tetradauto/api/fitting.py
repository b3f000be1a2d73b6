"""`fit`: one algorithm with given settings."""

import contextlib
import math
import time
from collections.abc import Mapping
from itertools import compress
from typing import Any

from tetradauto import options
from tetradauto.data.reading import DataSource
from tetradauto.data.table import SUBJECT_NEEDS_LAGS, BlankCodes, Names, load_table
from tetradauto.errors import InputError, listing
from tetradauto.files import FilePath
from tetradauto.inference.bootstrap import ENSEMBLES, Resampling
from tetradauto.inference.estimate import Estimate
from tetradauto.knowledge.reading import KnowledgeSource
from tetradauto.learners.records import Algorithm
from tetradauto.learners.registry import algorithm_named, brief
from tetradauto.report.progress import Progress, progress_display
from tetradauto.runs.folder import claim
from tetradauto.runs.plan import MOST_RESAMPLES
from tetradauto.runs.result import Result
from tetradauto.runs.study import Study, check_device, compile_in, value_of
from tetradauto.signals import uninterrupted
from tetradauto.tuning.losses import fit_job
from tetradauto.tuning.trials import Trial
from tetradauto.workers.pool import open_pool


def fit(
    data: DataSource,
    algorithm: str,
    *,
    set: Mapping[str, Any] | None = None,
    knowledge: KnowledgeSource = None,
    out: FilePath | None = None,
    seed: int = 0,
    categorical: Names = (),
    continuous: Names = (),
    exclude: Names = (),
    na: BlankCodes = (),
    sheet: str | None = None,
    trial_limit: options.Duration | None = None,
    bootstrap: int = 0,
    ensemble: str = "highest",
    resample_size: float = 100,
    with_replacement: bool = True,
    add_original: bool = False,
    workers: int | None = None,
    lags: int = 0,
    subject: str | None = None,
    device: str = "cpu",
    cluster: Any = None,
    overwrite: bool = False,
    progress: bool | Progress = False,
    **settings: Any,
) -> Result:
    """Runs one algorithm, on the columns in their own order and scale, as Tetrad would.

    Settings go in `set` or as keywords: `fit(frame, "boss", penaltyDiscount=1)`. There is no time limit unless
    `trial_limit` gives one. With `bootstrap`, the graph is the resamples' `ensemble`: each pair's commonest edge if it
    beats no edge ("highest"), if it is in most resamples ("majority"), or always ("preserved"). A resample has
    `resample_size` percent of the rows, drawn `with_replacement` or not, and `add_original` gives the table itself a
    vote. For IMaGES, `subject` names the column that separates the data sets. The other options are those of
    `discover`.
    """
    started = time.time()
    seed = options.whole(seed, "seed", 0)
    limit = math.inf if trial_limit is None else options.seconds(trial_limit, "trial_limit")
    device = options.device(device)
    resampling = Resampling(
        bootstrap := options.whole(bootstrap, "bootstrap", 0, MOST_RESAMPLES),
        options.one_of(ensemble, "ensemble", ENSEMBLES),
        options.whole(resample_size, "resample_size", 10, 100),
        bool(with_replacement),
        bool(add_original),
    )
    workers = None if workers is None else options.whole(workers, "workers", 1, 256)
    record = algorithm_named(algorithm)
    _check_needs(record, bootstrap, lags, subject)
    with contextlib.ExitStack() as stack:
        folder = None if out is None else stack.enter_context(claim(out, overwrite=overwrite, inputs=[data, knowledge]))
        pool = stack.enter_context(open_pool(workers if bootstrap else 1, cluster))
        table = load_table(
            data,
            categorical=categorical,
            continuous=continuous,
            exclude=exclude,
            na=na,
            lags=lags,
            subject=subject,
            sheet=sheet,
        )
        study = Study(table, knowledge, seed, started, neutral=False, scaled=False, device=device)
        configuration = record.configure({**(set or {}), **settings}, table.sample)
        study.check_bootstrap(bootstrap)
        display = stack.enter_context(progress_display(progress))
        pool.load(study.problem)
        check_device(pool, device)
        if study.blanks or record.backend == "tetradauto":
            compile_in(pool, display)
        if study.blanks:
            display.stage("Drawing the blanks")
            study.adopt_survey(pool.submit(study.survey_job(limit)).result())
        display.stage(f"Running {record.name}")
        outcome = pool.submit(fit_job(configuration, seed)._replace(limit=limit)).result()
        graph, _, notes, _ = value_of(outcome, brief(configuration))
        if notes:
            study.notes.append(f"Changed from what {record.name} gave: {'; '.join(notes)}.")
        if record.finds_latents and (alone := list(compress(study.names, ~graph.marks().any(axis=0)))):
            study.notes.append(
                f"No factor was found for {listing(alone)}. The graph says nothing of how they are related."
            )
        if record.caveat and record.backend == "tetrad":
            study.notes.append(record.caveat)
        seconds, finished = round(outcome.seconds, 4), round(time.time() - started, 3)
        trial = Trial(1, configuration, "user", "ok", None, seconds, finished, len(graph.edges), "; ".join(notes))
        used: dict[str, Any] = {
            "trial_limit": None if trial_limit is None else limit,
            "standardised": False,
            "bootstrap": bootstrap,
        }
        used |= {"resampling": tuple(resampling._asdict().items())} if bootstrap else {}
        estimate = (bootstrap and study.bootstrap(pool, display, configuration, resampling, limit)) or Estimate(graph)
        if estimate.repairs:
            study.notes.append(f"Changed from what the resamples voted for: {'; '.join(estimate.repairs)}.")
        stack.enter_context(uninterrupted())
        result = study.result(
            estimate, trial, [trial], "the fit finished", used, checked_by=math.inf if folder else None
        )
        if folder:
            folder.write(result)
    return result


def _check_needs(record: Algorithm, bootstrap: int, lags: int, subject: str | None) -> None:
    if record.rows == "time series" and not lags:
        raise InputError(f"{record.name} is for time series. Say how far back it looks, in the option lags.")
    if record.rows == "data sets" and subject is None:
        raise InputError(f"{record.name} takes several data sets. Name the column that separates them, in subject.")
    if record.rows != "data sets" and subject is not None and not lags:
        raise InputError(SUBJECT_NEEDS_LAGS)
    if record.finds_latents and bootstrap:
        raise InputError(f"{record.name} finds other variables in each resample. Leave out the option bootstrap.")
