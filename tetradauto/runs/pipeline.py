"""The one way from a table to a result: read, find a graph, resample, check, and write."""

import contextlib
import math
import time
from dataclasses import replace
from pathlib import Path

from tetradauto.data.options import TableOptions
from tetradauto.data.readers.sources import DataSource
from tetradauto.data.table import load_table
from tetradauto.errors import InputError
from tetradauto.knowledge.reading import as_knowledge
from tetradauto.logs import showing_the_log
from tetradauto.report.progress import Progress, progress_display
from tetradauto.results.notes import Note
from tetradauto.results.result import Result
from tetradauto.runs.assembly import assemble
from tetradauto.runs.bootstrapping import bootstrap
from tetradauto.runs.folder import claim, fingerprint_of
from tetradauto.runs.jobs import GpuJob
from tetradauto.runs.journal import knowledge_started_with, started_with
from tetradauto.runs.preparing import Preparation
from tetradauto.runs.run import Method, Run
from tetradauto.runs.study import Study, bound_to
from tetradauto.signals import terminated_late, uninterrupted
from tetradauto.workers.pool import LocalPool, Pool

_CHECKED_BY, _DRAWN_BY = 2.8, 3.5
"""Seconds past the budget at which the model check stops, and the page goes without a picture. A run has 5 in all."""


def run_pipeline(data: DataSource, table_options: TableOptions, method: Method) -> Result:
    if table_options.subject is not None and not table_options.lags and not method.takes_data_sets:
        raise InputError("The option subject separates time series, and so needs the option lags.")
    with contextlib.ExitStack() as stack:
        run = _begin(data, table_options, method, stack)
        found, ensemble = method.find(run), None
        if method.resampling.resamples and not run.interrupted:
            ensemble = bootstrap(run, found.winner.configuration, method.resampling, found.trial_limit)
            found = replace(found, deadline=math.inf)  # It came after the budget, and so does what follows.
        if ensemble and method.shows_the_ensemble:
            found = replace(found, graph=ensemble.graph)
            if ensemble.repairs:
                run.note(f"Changed from what the resamples voted for: {'; '.join(ensemble.repairs)}.", "bootstrap")
        with uninterrupted():
            checked_by = found.deadline + _CHECKED_BY if method.always_checks or run.folder else None
            result = assemble(run, found, ensemble, checked_by)
            if run.folder:
                run.folder.write(result, found.deadline + _DRAWN_BY)
    return result


def _begin(data: DataSource, table_options: TableOptions, method: Method, stack: contextlib.ExitStack) -> Run:
    """Takes the folder and the workers, which the stack gives back, and reads the inputs while the workers start."""
    options, folder = method.options, None
    started = options.progress.started if isinstance(options.progress, Progress) else time.time()
    if options.verbose:
        stack.enter_context(showing_the_log())
    if options.out is not None:
        stack.enter_context(terminated_late())
        inputs = [data, options.knowledge]
        folder = stack.enter_context(
            claim(options.out, overwrite=options.overwrite, resume=method.resumes, inputs=inputs)
        )
    resumed: Path | None = folder.path if folder and method.resumes else None
    seed = options.seed if options.seed is not None else started_with(resumed)[0] if resumed else 0
    pool = stack.enter_context(_open_pool(method))
    stated = as_knowledge(options.knowledge)
    preparation = Preparation(stated, table_options, method.tidies, method.can_merge)
    table = load_table(data, table_options, fingerprint_of(resumed) if resumed else None, preparation.choices)
    knowledge, derived, notes = preparation.defined(table)
    if resumed and knowledge != stated and knowledge_started_with(resumed) == bound_to(table, stated).digest:
        knowledge, derived, notes = stated, [], []  # It began before formulas were recognised.
    if options.bootstrap and table.sample.moments_only:
        raise InputError("A bootstrap resamples rows, and a covariance matrix has none.")
    study = Study(
        table,
        knowledge,
        order_seed=seed if method.reorders_columns else None,
        standardised=method.standardises,
        device=options.device,
        derived=derived,
    )
    progress = stack.enter_context(progress_display(options.progress, method.budget, method.most_trials))
    pool.load(study.problem)
    if options.device != "cpu" and pool.run(GpuJob()).status != "ok":
        raise InputError("torch finds no GPU. Leave out the option device, or install the extra 'neural' with CUDA.")
    return Run(
        study, options, seed, started, pool, progress, folder, [Note(text, "table") for text in (*table.notes, *notes)]
    )


def _open_pool(method: Method) -> Pool:
    if method.options.cluster is None:
        return LocalPool(method.workers, method.warm_ups)
    from tetradauto.workers.cluster import ClusterPool  # Dask is slow to load.

    return ClusterPool(method.options.cluster)
