"""Compiling the search's kernels once, ahead of any trial's clock."""

import functools
import math

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.knowledge.constraints import Constraints
from tetradauto.search.problem import Problem
from tetradauto.search.survey import survey


@functools.cache
def compile_search() -> Problem:
    """Surveys a tiny table, which compiles every kernel or loads it from the disk. Returns that problem."""
    values = np.array([np.random.default_rng(0).normal(size=30), np.arange(30) % 3, np.arange(30) % 2])
    problem = Problem(Sample(values, ("continuous", "categorical", "categorical")), Constraints.none(3))
    survey(problem, 0, math.inf)
    return problem
