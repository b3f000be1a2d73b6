"""Compiling the kernels once, ahead of any trial's clock."""

import functools
import math
from pathlib import Path

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.order import sampling
from tetradauto.learners.order.search import Walker
from tetradauto.learners.order.survey import landscape_of, survey_of
from tetradauto.learners.problem import Problem


def is_compiled(*_: object) -> bool:
    """Whether the kernel that is compiled last is in Numba's cache."""
    written = Path(sampling.__file__).stat().st_mtime
    indexes = Path(sampling.resample_parents.stats.cache_path).glob("sampling.resample_parents-*.nbi")
    return any(index.stat().st_mtime >= written for index in indexes)


@functools.cache
def compile_kernels() -> None:
    """Runs every kernel on a tiny table, which compiles it or loads it from the cache."""
    rng = np.random.default_rng(0)
    values = np.array([rng.normal(size=30), np.arange(30) % 3, np.arange(30) % 2])
    problem = Problem(Sample(values, ("continuous", "categorical", "categorical")), Constraints.none(3))
    next(
        sampling.posterior_draws(
            Walker(landscape_of(problem, math.inf), survey_of(problem, math.inf).dag, rng, math.inf)
        )
    )


def import_kernels() -> None:
    """A warm-up that never compiles, which takes long enough to be announced first."""
    if is_compiled():
        compile_kernels()
