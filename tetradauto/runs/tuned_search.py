"""The method of `discover`: a survey, then trials, then the posterior, and how the budget is shared among them."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from tetradauto.data.sample import Sample
from tetradauto.errors import InputError, SearchError
from tetradauto.graph.model import Graph
from tetradauto.learners.order.records import ORDER
from tetradauto.posterior.ensembles import Resampling
from tetradauto.runs.jobs import SurveyJob, compile_in, load_kernels, start_java
from tetradauto.runs.objectives import GRACE, has_own_search, objective_for, survey_graph
from tetradauto.runs.options import RunOptions, SearchOptions
from tetradauto.runs.plan import budget_of, plan_for
from tetradauto.runs.run import Finding, Method, Run
from tetradauto.search.problem import Survey
from tetradauto.signals import uninterrupted
from tetradauto.tuning.trials import Evaluation, Finished, Trial
from tetradauto.tuning.tuner import INTERRUPTED, OUT_OF_TIME, Limits, Tuner
from tetradauto.workers.job import Outcome, Timing

_SURVEY_SHARE = 0.3
"""Of the budget, at most. The survey of all but a wide or long table ends well before."""
_LEAST_SURVEY, _SURVEY_GRACE = 1.0, 3.0
"""Seconds. However late a worker is ready, the survey gets its turn, since a run without a graph is worth nothing."""
_AFTER_COMPILING = 5.0
"""Seconds that a first run still gets, if compiling has used up its budget."""


class TunedSearch(Method):
    reorders_columns = always_checks = True

    def __init__(self, own: SearchOptions, options: RunOptions) -> None:
        if own.resume and (options.out is None or options.overwrite):
            raise InputError(
                "The option resume needs the run's folder in the option out, and cannot go with overwrite."
            )
        self.own, self.options, self.workers = own, options, options.workers
        self.budget, self.most_trials, self.resampling = budget_of(own), own.trials, Resampling(options.bootstrap)
        self.standardises, self.resumes = not own.preset, own.resume
        self.tidies = not own.preset
        self.warm_ups = (start_java,) if own.preset or own.latent else (load_kernels, start_java)

    def can_merge(self, apart: Sample, merged: Sample) -> bool:
        """With hidden causes, a table of numbers has a far better loss than one with unordered categories."""
        if merged.columns < 2 or (self.own.latent and apart.numeric):
            return False
        try:
            plan_for(self.own, merged, 0, self.options.trial_limit)
        except InputError:
            return False
        return True

    def find(self, run: Run) -> Finding:
        return _Stages(run, self.own).through()


class _Stages:
    def __init__(self, run: Run, options: SearchOptions) -> None:
        self.run, self.options, self.problem, self.budget = run, options, run.study.problem, budget_of(options)
        self.plan = plan_for(options, self.problem.sample, run.seed, run.options.trial_limit)
        self.objective = objective_for(run, self.plan, options)
        self.deadline = run.started + self.budget
        self.journal = run.folder and run.folder.open_journal(self._what_is_searched())

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.time()

    def through(self) -> Finding:
        for text in self.plan.space.notes:
            self.run.note(text, "search")
        earlier = self._earlier_trials()
        tuner, reason = self._tune(earlier)
        trials = tuner.trials
        if reason == INTERRUPTED:
            self.run.interrupted, self.deadline = True, time.time() + 1
        with uninterrupted():
            if self.plan.loss.leaders():
                graph, winner = self.plan.loss.choose(self.problem.sample, self.deadline + GRACE / 2)
            else:
                try:
                    graph, winner = self._survey_as_winner(tuner, reason)
                except SearchError:
                    if self.journal and not earlier:
                        self.journal.discard()
                    raise
                trials.append(winner)
        found = Finding(
            graph=graph,
            winner=winner,
            trials=tuple(trials),
            stop_reason=reason,
            options=self._options_used(),
            trial_limit=self.plan.trial_limit,
            deadline=self.deadline,
        )
        return self.objective.with_posterior(found)

    def _what_is_searched(self) -> dict[str, object]:
        """Trials are comparable only while all of this stays the same."""
        return {
            "data": self.run.study.table.digest,
            "knowledge": self.run.study.constraints.digest,
            "seed": self.run.seed,
            "loss": self.plan.loss.name,
            "preset": self.options.preset,
            "option latent": self.options.latent,
        }

    def _options_used(self) -> dict[str, Any]:
        run, own = self.run, self.options
        return vars(own) | {
            "budget": self.budget if self.budget < math.inf else None,
            "algorithms": own.algorithms or [each.name for each in self.plan.space.algorithms],
            "loss": self.plan.loss.name,
            "trial_limit": self.plan.trial_limit,
            "seed": run.seed,
            "workers": run.pool.size,
            "device": run.options.device,
            "bootstrap": run.options.bootstrap,
            "standardised": not own.preset,
        }

    def _earlier_trials(self) -> Sequence[Finished]:
        if not (self.journal and self.options.resume):
            return []
        earlier = self.journal.read(self.problem.nodes, self.problem.sample)
        if not earlier:
            self.run.note("The folder held no trial to go on from, so the search started afresh.", "search")
        if self.journal.damaged:
            self.run.note(
                f"{self.journal.damaged} line(s) of the journal were damaged, and their trials are lost.", "search"
            )
        return earlier

    def _start_survey(self) -> Future[Outcome[Survey]]:
        run = self.run
        if compile_in(run.pool, run.progress):
            self.deadline = max(self.deadline, time.time() + min(self.budget, _AFTER_COMPILING))
        run.progress.stage("Looking at the data")
        left = max(self.seconds_left, 0)
        timing = Timing(limit=left + _SURVEY_GRACE, soft_limit=max(_SURVEY_SHARE * left, _LEAST_SURVEY))
        return run.pool.submit(SurveyJob(run.seed), timing)

    def _tune(self, earlier: Sequence[Finished]) -> tuple[Tuner, str]:
        """Also returns why the trials ended."""
        run, plan, proposer = self.run, self.plan, None
        surveying = self._start_survey() if self.objective.needs_survey else None
        if self.seconds_left > 0 or not surveying:
            from tetradauto.tuning.proposer import Proposer  # SMAC is slow to load, and does so while a worker is busy.

            proposer = Proposer(plan.space, (run.seed + len(earlier)) % 2**31, plan.at_random)
        if surveying:
            run.adopt_survey(surveying.result())
        run.progress.stage("Trying algorithms")
        seconds = max(self.objective.trials_share * self.seconds_left, min(1.0, self.seconds_left + GRACE / 2))
        limits = Limits(
            started=run.started - max((trial.finished for trial, _ in earlier), default=0),
            deadline=time.time() + seconds,
            trial_seconds=plan.trial_limit,
            trials=self.options.trials,
            budget=None if self.options.trials or self.options.preset else self.budget,
        )
        tuner = Tuner(run.pool, plan.loss, limits, self._keep, run.progress.trial)
        for trial, evaluation in self.objective.rescored(earlier) if earlier else ():
            tuner.adopt(trial, evaluation and plan.loss.restored(evaluation))
        return tuner, tuner.run(plan.space, plan.own, proposer) if proposer else OUT_OF_TIME

    def _keep(self, trial: Trial, evaluation: Evaluation | None) -> None:
        if self.journal:
            self.journal.append(trial, evaluation and self.plan.loss.worth_keeping(evaluation))

    def _survey_as_winner(self, tuner: Tuner, reason: str) -> tuple[Graph, Trial]:
        """For a search in which no trial gave a graph. It is no answer if the algorithms asked for just failed."""
        run, trials, latent = self.run, tuner.trials, self.options.latent
        ran_out = reason == OUT_OF_TIME and {trial.status for trial in trials} != {"failed"}
        if reason == INTERRUPTED and not self.problem.survey:
            raise KeyboardInterrupt
        if not (ran_out or reason == INTERRUPTED or (has_own_search(self.plan) and self.problem.survey)):
            raise SearchError(f"No trial gave a graph, and {reason}. {tuner.mishaps}")
        if not self.problem.survey:
            run.adopt_survey(self._start_survey().result())
        graph = survey_graph(self.problem, latent=latent)
        run.note(
            "No trial gave a graph, so this one comes from a quick first search"
            + ", which looks for no hidden causes" * latent
            + (". Raise the budget for a better one." if ran_out else ".")
            + f" The trials: {tuner.mishaps}." * bool(trials),
            "search",
        )
        configuration = ORDER.configure({"patience": 0}, self.problem.sample)
        seconds, finished = round(run.survey_seconds, 4), round(run.seconds, 3)
        return graph, Trial(len(trials) + 1, configuration, "survey", "ok", None, seconds, finished, len(graph.edges))
