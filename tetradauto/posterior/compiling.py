"""Compiling the sampler's kernels, after the search's."""

import functools
import math
from pathlib import Path

import numpy as np

from tetradauto.evidence.jit import last_edited
from tetradauto.posterior.chain import advance, seed_draws
from tetradauto.posterior.sampling import sample
from tetradauto.search.compiling import compile_search
from tetradauto.search.order_search import OrderSearch
from tetradauto.search.survey import landscape_of


def is_compiled() -> bool:
    """Whether the kernel that is compiled last is in Numba's cache."""
    indexes = Path(advance.stats.cache_path).glob("chain.advance-*.nbi")
    return any(index.stat().st_mtime >= last_edited(Path(__file__).parent) for index in indexes)


@functools.cache
def compile_sampler() -> None:
    landscape = landscape_of(compile_search(), math.inf)
    seed_draws(0)
    sample(OrderSearch(landscape, np.arange(landscape.size), np.random.default_rng(0), math.inf), 1, 1, math.inf)
