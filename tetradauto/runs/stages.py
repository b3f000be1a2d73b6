"""The stages of `discover`, and how the budget is shared among them."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import asdict, replace

from tetradauto.data.table import SUBJECT_NEEDS_LAGS
from tetradauto.errors import InputError, SearchError, listing
from tetradauto.graph.model import Graph
from tetradauto.inference.bootstrap import Resampling
from tetradauto.inference.estimate import Estimate
from tetradauto.learners.registry import ALGORITHMS, parse_configuration
from tetradauto.report.progress import Progress
from tetradauto.runs.folder import RunFolder
from tetradauto.runs.journal import Journal
from tetradauto.runs.plan import DEFAULT_BUDGET, Plan
from tetradauto.runs.result import Result
from tetradauto.runs.study import Study, check_device, compile_in, value_of
from tetradauto.signals import uninterrupted
from tetradauto.tuning.evaluation import Evaluation
from tetradauto.tuning.losses import COMPILE
from tetradauto.tuning.search import INTERRUPTED, OUT_OF_TIME, Limits, Search
from tetradauto.tuning.trials import Trial
from tetradauto.workers.pool import Job, Outcome, Pool

_SURVEY_SHARE, _REFINING_SHARE = 0.3, 0.25
_MOST_EFFORT = 10
_FEW_DRAWS = 100
_GRACE, _CHECKED_BY, _DRAWN_BY = 2.0, 2.8, 3.5
"""Seconds past the budget at which a worker is killed, the model check stops, and the page goes without a picture."""
_LEAST_SURVEY, _SURVEY_GRACE = 1.0, 3.0
"""Seconds. However late a worker is ready, the survey gets its turn, since a run without a graph is worth nothing."""


class Stages:
    def __init__(self, plan: Plan, study: Study, pool: Pool, display: Progress) -> None:
        self.plan, self.study, self.pool, self.display = plan, study, pool, display
        sample = study.problem.sample
        self.judge = plan.judge(sample)
        self.space, self.trial_limit = plan.space(sample, self.judge)
        self.own = [parse_configuration(text, sample) for text in plan.also]
        for name in (*(each.name for each in self.space.algorithms), *(each.algorithm for each in self.own)):
            if why := ALGORITHMS[name].only_in_fit:
                raise InputError(f"{name} {why}, so it cannot be ranked with others. Run it by fit.")
            if (ALGORITHMS[name].output == "pag") != plan.latent:
                advice = "allows no hidden causes. Leave out" if plan.latent else "gives a PAG. Add"
                raise InputError(f"{name} {advice} the option latent, or choose another algorithm.")
        if study.table.in_data_sets:
            raise InputError(SUBJECT_NEEDS_LAGS)
        study.check_bootstrap(plan.bootstrap)
        self.deadline = study.started + plan.budget
        self.by_evidence = self.judge.name == "evidence"
        self.has_order = any(each.name == "order" for each in self.space.algorithms)
        self.interrupted = False

    @property
    def left(self) -> float:
        return self.deadline - time.time()

    def run(self, folder: RunFolder | None, resume: bool) -> Result:
        plan, study = self.plan, self.study
        study.notes += self.space.notes
        self.pool.load(study.problem)
        check_device(self.pool, plan.device)
        subject: dict[str, object] = {
            "data": study.table.digest,
            "knowledge": study.constraints.digest,
            "seed": plan.seed,
        }
        subject |= {"loss": self.judge.name, "preset": plan.preset, "option latent": plan.latent}
        journal = Journal(folder.path, subject) if folder else None
        earlier = journal.read(study.problem.nodes, study.problem.sample) if journal and resume else []
        if resume and not earlier:
            study.notes.append("The folder held no trial to go on from, so the search started afresh.")
        if journal and journal.damaged:
            study.notes.append(f"{journal.damaged} line(s) of the journal were damaged, and their trials are lost.")
        search, reason = self._search(journal, earlier)
        trials = search.trials
        if reason == INTERRUPTED:
            self.interrupted, self.deadline = True, time.time() + 1
        with uninterrupted():
            if self.judge.leaders():
                graph, winner = self.judge.choose(study.problem.sample, self.deadline + _GRACE / 2)
            else:
                try:
                    graph, winner = self._first_look(search, reason)
                except SearchError:
                    if journal and not earlier:
                        journal.discard()
                    raise
                trials.append(winner)
        # Where the user left our search out, the graph is the winner's own.
        refining = plan.refine and (self.has_order or winner.origin == "survey")
        weighed = self._weighed(trials, refining) if self.by_evidence else None
        refined = refining and weighed is not None
        estimate = weighed if weighed and refined else (weighed or Estimate(graph))._replace(graph=graph)
        if (count := 0 if self.interrupted else plan.bootstrap) and (
            resampled := study.bootstrap(
                self.pool, self.display, winner.configuration, Resampling(count), self.trial_limit
            )
        ):
            arrows = resampled.arrows if estimate.arrows is None else estimate.arrows
            estimate = estimate._replace(
                arrows=arrows, frequencies=resampled.frequencies, resamples=resampled.resamples
            )
        used = asdict(plan) | {
            "budget": plan.budget if plan.budget < math.inf else None,
            "trial_limit": self.trial_limit,
            "workers": self.pool.size,
            "loss": self.judge.name,
            "algorithms": plan.algorithms or [each.name for each in self.space.algorithms],
            "standardised": not plan.preset,
        }
        with uninterrupted():
            # A bootstrap comes after the budget, and so does what follows it.
            end = math.inf if count else self.deadline
            result = study.result(estimate, winner, trials, reason, used, refined, checked_by=end + _CHECKED_BY)
            if folder and journal:
                journal.begin()
                folder.write(result, journalled=True, deadline=end + _DRAWN_BY)
        return result

    def _search(
        self, journal: Journal | None, earlier: Sequence[tuple[Trial, Evaluation | None]]
    ) -> tuple[Search, str]:
        plan, study, proposer = self.plan, self.study, None
        surveying = self._survey() if self.by_evidence or study.blanks else None
        if self.left > 0 or not surveying:
            from tetradauto.tuning.proposer import Proposer  # SMAC is slow to load, and does so while a worker is busy.

            proposer = Proposer(self.space, (plan.seed + len(earlier)) % 2**31, plan.method.random)
        if surveying:
            study.adopt_survey(surveying.result())
        self.display.stage("Trying algorithms")
        seconds = max((1 - _REFINING_SHARE * self.by_evidence) * self.left, min(1.0, self.left + _GRACE / 2))
        patience = None if plan.trials or plan.preset else plan.budget
        before = max((trial.finished for trial, _ in earlier), default=0)
        limits = Limits(study.started - before, time.time() + seconds, self.trial_limit, plan.trials, patience)

        def keep(trial: Trial, evaluation: Evaluation | None) -> None:
            if journal:
                journal.append(trial, evaluation and self.judge.worth_keeping(evaluation))

        search = Search(self.pool, self.judge, limits, keep, self.display.trial)
        for trial, evaluation in self._rescored(earlier) if self.by_evidence and earlier else earlier:
            search.adopt(trial, evaluation and self.judge.restored(evaluation))
        return search, search.run(self.space, self.own, proposer) if proposer else OUT_OF_TIME

    def _survey(self) -> Future[Outcome]:
        if compile_in(self.pool, self.display):
            self.deadline = max(self.deadline, time.time() + min(self.plan.budget, 5))
        self.display.stage("Looking at the data")
        seconds = max(_SURVEY_SHARE * self.left, _LEAST_SURVEY)
        return self.pool.submit(self.study.survey_job(seconds, max(self.left, 0) + _SURVEY_GRACE))

    def _first_look(self, search: Search, reason: str) -> tuple[Graph, Trial]:
        """The survey's graph, for a search without one. It is no answer if the algorithms asked for just failed."""
        study, trials = self.study, search.trials
        ran_out = reason == OUT_OF_TIME and {trial.status for trial in trials} != {"failed"}
        if reason == INTERRUPTED and not study.problem.survey:
            raise KeyboardInterrupt
        if not (ran_out or reason == INTERRUPTED or (self.has_order and study.problem.survey)):
            raise SearchError(f"No trial gave a graph, and {reason}. {search.mishaps}")
        if not study.problem.survey:
            study.adopt_survey(self._survey().result())
        graph = study.survey_graph(latent=self.plan.latent)
        study.notes.append(
            "No trial gave a graph, so this one comes from a quick first search"
            + ", which looks for no hidden causes" * self.plan.latent
            + (". Raise the budget for a better one." if ran_out else ".")
            + f" The trials: {search.mishaps}." * bool(trials)
        )
        configuration = ALGORITHMS["order"].configure({"patience": 0}, study.problem.sample)
        seconds, finished = round(study.survey_seconds, 4), round(time.time() - study.started, 3)
        return graph, Trial(len(trials) + 1, configuration, "survey", "ok", None, seconds, finished, len(graph.edges))

    def _rescored(self, earlier: Sequence[tuple[Trial, Evaluation | None]]) -> list[tuple[Trial, Evaluation | None]]:
        """The survey may have got further or less far this time, which shifts the score."""
        graphs = list({evaluation.graph for _, evaluation in earlier if evaluation and evaluation.graph})
        outcome = self.pool.submit(
            Job("tetradauto.tuning.evidence_loss:losses", (graphs,), warm_ups=(COMPILE,))
        ).result()
        losses = dict(zip(graphs, value_of(outcome, "Scoring the earlier trials"), strict=True))
        return [
            (replace(trial, loss=losses[each.graph]) if each and each.graph else trial, each) for trial, each in earlier
        ]

    def _weighed(self, trials: Sequence[Trial], refining: bool) -> Estimate | None:
        self.display.stage("Weighing each edge")
        effort = 1 if self.plan.trials else min(max(1, self.plan.budget / DEFAULT_BUDGET), _MOST_EFFORT)
        starts = [graph for graph, _ in self.judge.leaders()]
        searched = any(trial.algorithm == "order" and trial.loss is not None for trial in trials)
        if not starts or (refining and not searched):
            starts.insert(0, self.study.survey_graph())
        arguments = starts, self.plan.seed, effort
        job = Job(
            "tetradauto.inference.refinement:refine",
            arguments,
            math.inf,
            self.deadline + _GRACE,
            (COMPILE,),
            max(0.3, self.left),
        )
        try:
            status, value, reason, _ = self.pool.submit(job).result()
        except KeyboardInterrupt:
            self.interrupted, status, reason = True, "failed", "interrupted"
        if status == "ok":
            if value.arrows is None:
                self.study.notes.append(
                    "The budget was too short for this table, so the graph is rough and has no probabilities. Raise it."
                )
            elif value.draws < _FEW_DRAWS:
                self.study.notes.append(
                    f"The probabilities rest on only {value.draws} draws. Raise the budget for more."
                )
            if value.uneven:
                self.study.notes.append(
                    f"The noise of {listing(sorted(self.study.names[j] for j in value.uneven))} varies with its "
                    "causes. The data then say little about directions, whose probabilities are held near a half. "
                    "Knowledge of what came first would settle more."
                )
            return value
        why = reason if status == "failed" else "out of time"
        self.study.notes.append(f"The edges were not weighed ({why}), so this is the winner's own graph.")
        return None
