"""A quick first search. It weighs the model families and draws the blanks, and so fixes the score for all trials."""

import time
from dataclasses import replace

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.imputation import Imputation
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.outliers import wild_cells
from tetradauto.evidence.transforms import normalised
from tetradauto.evidence.weighing import weigh
from tetradauto.evidence.weights import CURVED, Weights
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.order.search import Landscape, Walker, neighbourly_order
from tetradauto.learners.problem import Problem, Survey

_ROWS = 5000
_MOST_CELLS = 300_000_000
"""Of the design matrix, which a worker holds whole if the table has categories."""
_STACKED_CELLS = 150_000
_EM_ROUNDS = 5
_QUICK_JOINT_EFFORT, _JOINT_EFFORT = 100, 800


def survey_of(problem: Problem, deadline: float) -> Survey:
    return problem.survey or survey(problem, 0, (time.time() + deadline) / 2)


def evidence_of(problem: Problem, deadline: float) -> Evidence:
    found = survey_of(problem, deadline)
    scored = found.scored or problem.sample
    return problem.memo("evidence", lambda: Evidence(scored, found.weights, problem.constraints.probable))


def landscape_of(problem: Problem, deadline: float) -> Landscape:
    def build() -> Landscape:
        landscape = Landscape(evidence_of(problem, deadline), problem.constraints)
        if joint := survey_of(problem, deadline).joint:
            landscape.use_joint_sets(joint)
        return landscape

    return problem.memo("landscape", build)


def survey(problem: Problem, seed: int, deadline: float) -> Survey:
    """The problem adopts it, so that this worker keeps the scores that it has computed."""
    problem.adopt(found := _first_search(problem, seed, deadline))
    if not problem.sample.continuous.all():
        landscape = landscape_of(problem, deadline)
        effort = max(1, _JOINT_EFFORT * _ROWS // max(_ROWS, landscape.evidence.sample.rows))
        landscape.use_joint_sets(joint := landscape.find_joint_sets(effort, deadline))
        problem.adopt(found := replace(found, joint=joint))
    return found


def _first_search(problem: Problem, seed: int, deadline: float) -> Survey:
    sample, constraints, rng = problem.sample, problem.constraints, np.random.default_rng(seed)
    if (wild := None if sample.moments_only else wild_cells(sample)) is not None:
        sample = sample.with_values(np.where(wild, np.nan, sample.values))
    # Blanks and categories have work of their own after the first looks.
    looked_by = (
        deadline if sample.continuous.all() and not np.isnan(sample.values).any() else (time.time() + deadline) / 2
    )
    few = rng.permutation(sample.rows)[:_ROWS] if sample.rows > _ROWS else slice(None)
    views = [(sample, np.zeros(sample.columns))]
    if not sample.moments_only and (transformed := normalised(sample))[1].any():
        views.append(transformed)
    looks: list[tuple[float, Sample, Weights, np.ndarray]] = []
    for view, jacobians in views:
        part = view.take(few)
        stop = time.time() + (looked_by - time.time()) / (len(views) - len(looks))
        evidence, dag = _look(
            Imputation(part, 1, rng).stacked,
            Weights.linear() if sample.moments_only else Weights(),
            None,
            constraints,
            rng,
            stop,
        )
        looks.append((evidence.by_variable(dag).sum() + jacobians.sum() * part.rows, view, evidence.weights, dag))
    _, view, weights, dag = max(looks, key=lambda look: look[0])
    changed = () if view is sample else tuple(np.flatnonzero(transformed[1]).tolist())
    found = Survey(weights, dag, None if view is sample else view, transformed=changed)
    if np.isnan(sample.values).any():
        found = _with_blanks_drawn(found, sample, constraints, rng, (time.time() + 3 * deadline) / 4)
    if wild is not None and found.completed:
        # The learners keep the cells as given.
        completed = sample.with_values(np.where(wild, problem.sample.values, found.completed.values))
        found = replace(found, completed=completed, wild=tuple(wild.sum(axis=1).tolist()))
    if sample.continuous.all():
        return found
    scored = found.scored or sample
    if scored.rows > (most := int(_MOST_CELLS / np.where(sample.continuous, 5, sample.levels.clip(max=64)).sum())):
        found = replace(found, scored=scored.take(rng.permutation(scored.rows)[:most]), rows_scored=most)
    return found


def _look(
    sample: Sample,
    weights: Weights,
    dag: np.ndarray | None,
    constraints: Constraints,
    rng: np.random.Generator,
    deadline: float,
) -> tuple[Evidence, np.ndarray]:
    """One climb, from the graph given or from the best linear one, and then the weights that suit its result."""
    size = sample.columns
    weights = replace(weights, edge_odds=min(0.5, 2 / size)) if dag is None else weights
    evidence = Evidence(sample, weights, constraints.probable)
    start = rng.permutation(size) if dag is None else dag
    if dag is None and sample.numeric:
        penalty = 1 + 2 * np.log(size) / np.log(evidence.rows)  # The extended BIC, which holds up on wide tables.
        order = neighbourly_order(evidence.correlation(), int(start[0]))
        walker = Walker(Landscape(evidence, constraints, penalty), order, rng, (time.time() + 2 * deadline) / 3)
        walker.improve(2 * size)
        weigh(evidence, start := walker.dag())
    landscape = Landscape(evidence, constraints)
    if dag is None:
        landscape.use_joint_sets(landscape.find_joint_sets(_QUICK_JOINT_EFFORT, (time.time() + deadline) / 2))
    walker = Walker(landscape, start, rng, deadline)
    walker.improve(10)
    weigh(evidence, walker.dag())
    return evidence, walker.dag()


def _with_blanks_drawn(
    found: Survey, sample: Sample, constraints: Constraints, rng: np.random.Generator, deadline: float
) -> Survey:
    """Structural EM: draw the blanks from the graph, learn the graph from the draws, and repeat."""
    view, dag, weights = found.scored or sample, found.dag, found.weights
    blank = np.isnan(sample.values)
    copies = int(np.clip(_STACKED_CELLS // sample.values.size, 1, 6))
    imputation = Imputation(view, copies, rng)
    fresh = Weights(edge_odds=weights.edge_odds, copies=copies, observed=(1 - blank.mean(axis=1)).clip(0.01))
    for _ in range(_EM_ROUNDS):
        curved = bool(weights.forms[0, CURVED])
        imputation.redraw(dag, curved, 4, deadline)
        if time.time() > deadline:
            break
        # Early draws blur the data, so the families are weighed afresh each time.
        evidence, dag = _look(imputation.stacked, fresh, dag, constraints, rng, deadline)
        weights = evidence.weights
    else:
        imputation.redraw(dag, curved, 3, deadline)
    stacked = imputation.stacked
    completed = stacked.values[:, : sample.rows].copy()
    for j in found.transformed:
        seen = ~blank[j]
        completed[j] = np.interp(completed[j], np.sort(view.values[j, seen]), np.sort(sample.values[j, seen]))
    weights = replace(weights, copies=copies, observed=fresh.observed)
    return replace(found, weights=weights, dag=dag, scored=stacked, completed=sample.with_values(completed))
