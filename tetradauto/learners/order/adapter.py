"""Runs our order search as a learner."""

import numpy as np

from tetradauto.evidence.families.registry import linear_gaussian
from tetradauto.evidence.model import Evidence
from tetradauto.graph.equivalence import cpdag
from tetradauto.learners.records import Configuration, Fit
from tetradauto.search.compiling import compile_search
from tetradauto.search.landscape import Landscape
from tetradauto.search.order_search import OrderSearch, neighbourly_order
from tetradauto.search.problem import Problem
from tetradauto.search.survey import landscape_of, survey_of


def warm_up() -> None:
    compile_search()


def run(problem: Problem, configuration: Configuration, seed: int, deadline: float) -> Fit:
    settings, size = configuration.settings, problem.sample.columns
    # Otherwise every patience would retrace one path, and a long search would learn nothing from further trials.
    rng = np.random.default_rng([seed, round(1000 * settings["patience"])])
    if settings["score"] == "bic":
        linear = problem.memo("linear", lambda: Evidence(problem.sample, linear_gaussian()))
        landscape = Landscape(linear, problem.constraints, settings["penaltyDiscount"])
        start = neighbourly_order(linear.correlation(), int(rng.integers(size)))
    else:
        landscape = landscape_of(problem, deadline)
        start = survey_of(problem, deadline).dag if settings["warmStart"] else rng.permutation(size)
    search = OrderSearch(landscape, start, rng, deadline)
    search.improve(round(settings["patience"] * size))
    return Fit(problem.graph(cpdag(search.dag(), problem.constraints.known_arrows), "cpdag"))
