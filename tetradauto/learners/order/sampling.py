"""Drawing DAGs from the posterior, around a good order."""

import math
import time
from collections.abc import Iterator

import numpy as np

from tetradauto.evidence.jit import entry
from tetradauto.learners.order.families import Memory, Scorer, State, gain, look_up, position, toggle
from tetradauto.learners.order.moves import SAMPLE
from tetradauto.learners.order.search import Walker


@entry
def resample_parents(scorer: Scorer, m: Memory, s: State, begin: int, end: int) -> None:
    """Gibbs steps for these families under a fixed order: toggle each candidate, then offer each parent a stand-in."""
    for child in range(begin, end):
        for at in range(s.rank[child] // 2):
            parent = np.int64(s.order[at])
            odds = gain(scorer, m, s, child, child, look_up(scorer, m, s, child, child), parent)
            if odds > -12 and np.random.random() * (1 + math.exp(-odds)) < 1:
                toggle(m, s, child, parent)
        for _ in range(s.sizes[child]):
            leaving = np.int64(s.parents[child, int(np.random.random() * s.sizes[child])])
            if m.locked[child, leaving]:
                continue
            toggle(m, s, child, leaving)
            place = look_up(scorer, m, s, child, child)
            chosen, top = leaving, -np.inf
            for at in range(s.rank[child] // 2):
                parent = np.int64(s.order[at])
                if position(s.parents[child], s.sizes[child], parent) < 0:
                    odds = gain(scorer, m, s, child, child, place, parent)
                    if odds > top - 15:
                        odds -= math.log(-math.log(np.random.random()))  # The largest with Gumbel noise is a fair draw.
                        if odds > top:
                            chosen, top = parent, odds
            toggle(m, s, child, chosen)


@entry
def _seed(seed: int) -> None:
    np.random.seed(seed)


def posterior_draws(walker: Walker, deadline: float = math.inf) -> Iterator[list[set[int]]]:
    """Each variable's parents, after each sweep through the order. The first few depend on the start.

    No sweep begins after the walker's own deadline. One that is under way at `deadline` is given up.
    """
    landscape, step = walker.landscape, walker.landscape.batch
    _seed(int(walker.rng.integers(2**31)))
    while not walker.late:
        walker.move(walker.rng.permutation(landscape.size), SAMPLE)
        drawn = walker.snapshot()
        for begin in [*range(0, landscape.size, step)] * 2:
            if time.time() > deadline:
                return
            resample_parents(landscape.scorer, landscape.memory, drawn, begin, min(begin + step, landscape.size))
        yield [set(row[:count].tolist()) for row, count in zip(drawn.parents[:-2], drawn.sizes[:-2], strict=True)]
