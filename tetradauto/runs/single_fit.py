"""The method of `fit`: one algorithm, with the settings given."""

import math
from collections.abc import Mapping
from itertools import compress
from typing import Any

from tetradauto.data.options import TableOptions
from tetradauto.errors import InputError, listing
from tetradauto.learners.records import Fit
from tetradauto.learners.registry import algorithm_named, brief
from tetradauto.posterior.ensembles import Resampling
from tetradauto.runs.jobs import SurveyJob, compile_in
from tetradauto.runs.options import FitOptions, RunOptions
from tetradauto.runs.run import Finding, Method, Run
from tetradauto.tuning.fitting import FitJob
from tetradauto.tuning.trials import Trial
from tetradauto.workers.job import Timing


class SingleFit(Method):
    shows_the_ensemble = True

    def __init__(
        self, algorithm: str, settings: Mapping[str, Any], own: FitOptions, table: TableOptions, options: RunOptions
    ) -> None:
        self.record = record = algorithm_named(algorithm)
        self.settings, self.options = {**(own.set or {}), **settings}, options
        self.workers, self.takes_data_sets = options.workers if options.bootstrap else 1, record.rows == "data sets"
        self.resampling = Resampling(
            options.bootstrap, own.ensemble, own.resample_size, own.with_replacement, own.add_original
        )
        if record.rows == "time series" and not table.lags:
            raise InputError(f"{record.name} is for time series. Say how far back it looks, in the option lags.")
        if self.takes_data_sets and table.subject is None:
            raise InputError(f"{record.name} takes several data sets. Name the column that separates them, in subject.")
        if record.finds_latents and options.bootstrap:
            raise InputError(f"{record.name} finds other variables in each resample. Leave out the option bootstrap.")

    def find(self, run: Run) -> Finding:
        options, limit = self.options, self.options.trial_limit or math.inf
        configuration = self.record.configure(self.settings, run.study.table.sample)
        if run.study.blanks or self.record.backend == "tetradauto":
            compile_in(run.pool, run.progress)
        if run.study.blanks:
            run.progress.stage("Drawing the blanks")
            run.adopt_survey(run.pool.run(SurveyJob(run.seed), Timing(soft_limit=limit)))
        run.progress.stage(f"Running {self.record.name}")
        outcome = run.pool.run(FitJob.of(configuration, run.seed), Timing(limit))
        fit = outcome.value_or_raise(brief(configuration))
        self._remark_on(fit, run)
        seconds, finished = round(outcome.seconds, 4), round(run.seconds, 3)
        trial = Trial(
            1, configuration, "user", "ok", None, seconds, finished, len(fit.graph.edges), "; ".join(fit.notes)
        )
        used: dict[str, Any] = {
            "trial_limit": options.trial_limit,
            "standardised": False,
            "bootstrap": options.bootstrap,
        }
        used |= {"resampling": tuple(self.resampling._asdict().items())} if options.bootstrap else {}
        return Finding(
            graph=fit.graph,
            winner=trial,
            trials=(trial,),
            stop_reason="the fit finished",
            options=used,
            trial_limit=limit,
        )

    def _remark_on(self, fit: Fit, run: Run) -> None:
        record = self.record
        if fit.notes:
            run.note(f"Changed from what {record.name} gave: {'; '.join(fit.notes)}.", "algorithm")
        if record.finds_latents and (alone := list(compress(run.study.names, fit.graph.marks().sum(axis=0) == 0))):
            run.note(
                f"No factor was found for {listing(alone)}. The graph says nothing of how they are related.",
                "algorithm",
            )
        if record.caveat and record.backend == "tetrad":
            run.note(record.caveat, "algorithm")
