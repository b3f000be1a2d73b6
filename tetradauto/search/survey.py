"""A quick first search. It weighs the families and draws the blanks, and so fixes the score for all trials."""

from dataclasses import replace

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.deadlines import is_past, part_way
from tetradauto.evidence.blocks import MAX_BLOCK, piles_of
from tetradauto.evidence.families import curved
from tetradauto.evidence.imputation import Imputation
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.outliers import wild_cells
from tetradauto.evidence.prior import Prior
from tetradauto.evidence.transforms import normalised
from tetradauto.evidence.weighing import first_prior, weigh
from tetradauto.knowledge.constraints import Constraints
from tetradauto.search.joint import find_joint_sets
from tetradauto.search.landscape import Landscape
from tetradauto.search.order_search import OrderSearch, neighbourly_order
from tetradauto.search.problem import Problem, Survey

_ROWS = 5000
"""For the first climb. They show the strong edges, which are all that the weights need."""
_PATIENCE = 10
"""Fruitless kicks that end a climb here. The graph is provisional, and the trials search on."""
_MOST_CELLS = 300_000_000
"""Of the design matrix, which a worker holds whole if the table has categories. They take 1.2 GB."""
_SPLINE_WIDTH = 5
"""The columns of that matrix for one number."""
_MOST_IMPUTATIONS, _STACKED_CELLS = 6, 150_000
"""Six imputations leave a sixth of one's noise. A large table gets fewer, as each adds to the cost of every score."""
_EM_ROUNDS, _SWEEPS = 5, 4
"""Rounds of structural EM, and sweeps over the blanks in each. Draws go on from the last round's, so few are needed."""
_QUICK_JOINT_EFFORT, _JOINT_EFFORT = 100, 800
"""Scores for each size of joint set, in the first climb and for the trials. A long table gets fewer."""


def survey_of(problem: Problem, deadline: float) -> Survey:
    """The problem's own. One without, such as a resample, gets half the time for it."""
    return problem.survey or survey(problem, 0, part_way(deadline, 1 / 2))


def evidence_of(problem: Problem, deadline: float) -> Evidence:
    found = survey_of(problem, deadline)
    scored = found.scored or problem.sample
    return problem.memo("evidence", lambda: Evidence(scored, found.prior, problem.constraints.probable))


def landscape_of(problem: Problem, deadline: float) -> Landscape:
    def build() -> Landscape:
        landscape = Landscape(evidence_of(problem, deadline), problem.constraints)
        if joint := survey_of(problem, deadline).joint:
            landscape.use_joint_sets(joint)
        return landscape

    return problem.memo("landscape", build)


def survey(problem: Problem, seed: int, deadline: float) -> Survey:
    """The problem adopts it, so that this worker keeps the scores that it has computed."""
    problem.adopt(found := _first_search(problem.sample, problem.constraints, np.random.default_rng(seed), deadline))
    if not problem.sample.continuous.all():
        landscape = landscape_of(problem, deadline)
        effort = max(1, _JOINT_EFFORT * _ROWS // max(_ROWS, landscape.evidence.sample.rows))
        landscape.use_joint_sets(joint := find_joint_sets(landscape, effort, deadline))
        problem.adopt(found := replace(found, joint=joint))
    return found


def _first_search(given: Sample, constraints: Constraints, rng: np.random.Generator, deadline: float) -> Survey:
    wild = None if given.moments_only else wild_cells(given)
    sample = given if wild is None else given.with_values(np.where(wild, np.nan, given.values))
    has_blanks = np.isnan(sample.values).any()
    more_to_do = has_blanks or not sample.continuous.all()
    found = _on_the_best_scale(sample, constraints, rng, part_way(deadline, 1 / 2) if more_to_do else deadline)
    if has_blanks:
        found = _with_blanks_drawn(found, sample, constraints, rng, part_way(deadline, 3 / 4))
    if wild is not None and found.completed:
        # The learners keep the cells as given.
        completed = sample.with_values(np.where(wild, given.values, found.completed.values))
        found = replace(found, completed=completed, wild=tuple(wild.sum(axis=1).tolist()))
    scored = found.scored or sample
    most = int(_MOST_CELLS / np.where(sample.continuous, _SPLINE_WIDTH, sample.levels.clip(max=MAX_BLOCK)).sum())
    if scored.rows > most and (not sample.continuous.all() or any(len(piles_of(row, most)) for row in scored.values)):
        found = replace(found, scored=scored.take(scored.resample(rng, most, with_replacement=False)), rows_scored=most)
    return found


def _on_the_best_scale(sample: Sample, constraints: Constraints, rng: np.random.Generator, deadline: float) -> Survey:
    """Climbs on the table as it is and, if it has skewed columns, with those transformed. The likelier one is kept."""
    few = sample.resample(rng, _ROWS, with_replacement=False) if sample.rows > _ROWS else slice(None)
    scales = [(sample, np.zeros(sample.columns))]
    if not sample.moments_only and (transformed := normalised(sample))[1].any():
        scales.append(transformed)
    surveys = []
    for done, (scaled, log_jacobians) in enumerate(scales):
        part = Imputation(scaled.take(few), 1, rng).stacked
        evidence, dag = _first_climb(part, constraints, rng, part_way(deadline, 1 / (len(scales) - done)))
        changed = tuple(np.flatnonzero(log_jacobians).tolist())
        found = Survey(evidence.prior, dag, scored=scaled if changed else None, transformed=changed)
        surveys.append((evidence.of(dag) + log_jacobians.sum() * part.rows, found))
    return max(surveys, key=lambda each: each[0])[1]


def _first_climb(
    sample: Sample, constraints: Constraints, rng: np.random.Generator, deadline: float
) -> tuple[Evidence, np.ndarray]:
    """From the best linear graph where every variable is a number, and otherwise from a random order."""
    size = sample.columns
    evidence = Evidence(sample, first_prior(sample), constraints.probable)
    start = rng.permutation(size)
    if sample.numeric:
        penalty = 1 + 2 * np.log(size) / np.log(evidence.rows)  # The extended BIC, which holds up on wide tables.
        order = neighbourly_order(evidence.correlation(), int(start[0]))
        search = OrderSearch(Landscape(evidence, constraints, penalty), order, rng, part_way(deadline, 2 / 3))
        search.improve(2 * size)
        weigh(evidence, start := search.dag(), constraints.forbidden)
    landscape = Landscape(evidence, constraints)
    landscape.use_joint_sets(find_joint_sets(landscape, _QUICK_JOINT_EFFORT, part_way(deadline, 1 / 2)))
    return evidence, _climb_and_weigh(landscape, start, rng, deadline)


def _climb_and_weigh(landscape: Landscape, start: np.ndarray, rng: np.random.Generator, deadline: float) -> np.ndarray:
    """Returns the graph, and leaves the landscape's evidence with the prior that suits it."""
    search = OrderSearch(landscape, start, rng, deadline)
    search.improve(_PATIENCE)
    weigh(landscape.evidence, dag := search.dag(), landscape.constraints.forbidden)
    return dag


def _with_blanks_drawn(
    found: Survey, sample: Sample, constraints: Constraints, rng: np.random.Generator, deadline: float
) -> Survey:
    """Structural EM (Friedman, 1998): draw the blanks from the graph, learn the graph from the draws, and repeat."""
    scaled, dag, prior = found.scored or sample, found.dag, found.prior
    blank = np.isnan(sample.values)
    copies = int(np.clip(_STACKED_CELLS // sample.values.size, 1, _MOST_IMPUTATIONS))
    imputation = Imputation(replace(scaled, observed=(1 - blank.mean(axis=1)).clip(0.01)), copies, rng)
    for _ in range(_EM_ROUNDS):
        with_curves = curved.FAMILY.is_used(prior)
        imputation.redraw(dag, with_curves, _SWEEPS, deadline)
        if is_past(deadline):
            break
        # Early draws blur the data, so the families are weighed afresh each time.
        evidence = Evidence(imputation.stacked, Prior(edge_odds=found.prior.edge_odds), constraints.probable)
        dag = _climb_and_weigh(Landscape(evidence, constraints), dag, rng, deadline)
        prior = evidence.prior
    else:
        imputation.redraw(dag, with_curves, _SWEEPS - 1, deadline)
    stacked = imputation.stacked
    completed = stacked.one_imputation().values
    for j in found.transformed:
        seen = ~blank[j]
        completed[j] = np.interp(completed[j], np.sort(scaled.values[j, seen]), np.sort(sample.values[j, seen]))
    return replace(found, prior=prior, dag=dag, scored=stacked, completed=sample.with_values(completed))
