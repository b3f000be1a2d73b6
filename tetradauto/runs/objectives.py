"""What a search does around its trials, which depends on its loss: before them, on resuming, and after them."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

from tetradauto.graph.ancestral import collider_marks
from tetradauto.graph.equivalence import cpdag
from tetradauto.graph.model import Graph
from tetradauto.knowledge.conforming import conform
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.runs import remarks
from tetradauto.runs.jobs import RefineJob
from tetradauto.runs.options import SearchOptions
from tetradauto.runs.plan import DEFAULT_BUDGET, Plan, budget_of
from tetradauto.runs.run import Finding, Run
from tetradauto.search.problem import Problem
from tetradauto.tuning.losses.evidence import EvidenceLoss, ScoreJob
from tetradauto.tuning.trials import Finished
from tetradauto.workers.job import Timing

GRACE = 2.0
"""Seconds past the budget at which a worker is killed. That leaves 3 of the promised 5 for checking and writing."""
_MOST_EFFORT = 10
"""Times the usual draws, under a long budget. Their error is then a third as large, and more would not show."""
_LEAST_REFINING = 0.3
"""Seconds, however late it is. They are enough to weigh a small table's edges."""


class Objective:
    """For a loss that only ranks graphs."""

    trials_share = 1.0
    """Of the time that the survey leaves."""

    def __init__(self, run: Run, plan: Plan, options: SearchOptions) -> None:
        self.run, self.plan, self.options = run, plan, options

    @property
    def needs_survey(self) -> bool:
        return self.run.study.blanks > 0

    def rescored(self, earlier: Sequence[Finished]) -> Sequence[Finished]:
        """A resumed run's trials, with losses that new ones can be compared with."""
        return earlier

    def with_posterior(self, found: Finding) -> Finding:
        return found


class EvidenceObjective(Objective):
    """The survey fixes the score, and after the trials it gives a posterior."""

    trials_share = 0.45

    @property
    def needs_survey(self) -> bool:
        return True

    def rescored(self, earlier: Sequence[Finished]) -> Sequence[Finished]:
        """The survey may have got further or less far this time, which shifts the score."""
        graphs = tuple({evaluation.graph for _, evaluation in earlier if evaluation and evaluation.graph})
        scores = self.run.pool.run(ScoreJob(graphs)).value_or_raise("Scoring the earlier trials")
        losses = dict(zip(graphs, scores, strict=True))
        return [
            (replace(trial, loss=losses[each.graph]) if each and each.graph else trial, each) for trial, each in earlier
        ]

    def with_posterior(self, found: Finding) -> Finding:
        run, options = self.run, self.options
        run.progress.stage("Weighing each edge")
        # Where the user left our search out, the graph is the winner's own.
        refining = options.refine and (has_own_search(self.plan) or found.winner.origin == "survey")
        starts = [graph for graph, _ in self.plan.loss.leaders()]
        searched = any(
            ALGORITHMS[trial.algorithm].optimises_evidence for trial in found.trials if trial.loss is not None
        )
        if not starts or (refining and not searched):
            starts.insert(0, survey_graph(run.study.problem))
        effort = 1 if options.trials else min(max(1, budget_of(options) / DEFAULT_BUDGET), _MOST_EFFORT)
        timing = Timing(math.inf, found.deadline + GRACE, max(_LEAST_REFINING, found.deadline - time.time()))
        try:
            outcome = run.pool.run(RefineJob(tuple(starts), run.seed, effort), timing)
        except KeyboardInterrupt:
            run.interrupted, outcome = True, None
        if outcome is None or outcome.status in ("timeout", "stopped"):
            why = "out of time" if outcome else "interrupted"
            run.note(f"The edges were not weighed ({why}), so this is the winner's own graph.", "posterior")
            return found
        refined = outcome.value_or_raise("Weighing each edge")
        run.notes += remarks.on_refinement(refined, run.study)
        return replace(
            found, graph=refined.graph if refining else found.graph, posterior=refined.posterior, refined=refining
        )


def objective_for(run: Run, plan: Plan, options: SearchOptions) -> Objective:
    return (EvidenceObjective if isinstance(plan.loss, EvidenceLoss) else Objective)(run, plan, options)


def has_own_search(plan: Plan) -> bool:
    return any(record.optimises_evidence for record in plan.space.algorithms)


def survey_graph(problem: Problem, *, latent: bool = False) -> Graph:
    assert problem.survey
    if latent:
        graph = Graph.from_marks(problem.nodes, collider_marks(problem.survey.dag), "pag")
    else:
        graph = problem.graph(cpdag(problem.survey.dag, problem.constraints.known_arrows), "cpdag")
    return conform(graph, problem.constraints)[0]
