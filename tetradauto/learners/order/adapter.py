"""Runs our order search as a learner."""

import numpy as np

from tetradauto.evidence.model import Evidence
from tetradauto.evidence.weights import Weights
from tetradauto.graph.equivalence import cpdag
from tetradauto.learners.order.compiling import compile_kernels
from tetradauto.learners.order.search import Landscape, Walker, neighbourly_order
from tetradauto.learners.order.survey import landscape_of, survey_of
from tetradauto.learners.problem import Problem
from tetradauto.learners.records import Configuration, Fit


def warm_up() -> None:
    compile_kernels()


def run(problem: Problem, configuration: Configuration, seed: int, deadline: float) -> Fit:
    settings, size = configuration.settings, problem.sample.columns
    # Otherwise every patience would retrace one path, and a long search would learn nothing from further trials.
    rng = np.random.default_rng([seed, round(1000 * settings["patience"])])
    if settings["score"] == "bic":
        linear = problem.memo(
            "linear", lambda: Evidence(problem.sample, Weights.linear(), problem.constraints.probable)
        )
        landscape = Landscape(linear, problem.constraints, settings["penaltyDiscount"])
        start = neighbourly_order(linear.correlation(), int(rng.integers(size)))
    else:
        landscape = landscape_of(problem, deadline)
        start = survey_of(problem, deadline).dag if settings["warmStart"] else rng.permutation(size)
    walker = Walker(landscape, start, rng, deadline)
    walker.improve(round(settings["patience"] * size))
    return Fit(problem.graph(cpdag(walker.dag(), problem.constraints.known_arrows), "cpdag"))
