"""A Markov chain over DAGs. Every step is a Gibbs step, so a graph is visited in proportion to exp(its score)."""

import math
from typing import Any

import numpy as np

from tetradauto.evidence.jit import entry, log_add
from tetradauto.posterior.block_gibbs import BLOCK_SIZE, BlockWork, mark_descendants, redraw_block, replaces
from tetradauto.posterior.candidates import Candidates
from tetradauto.search.cache import ScoreCache, Scorer, gain, visit
from tetradauto.search.parent_sets import ParentSets, has_parent, toggle

_BLOCKS_PER_VARIABLE = 2
"""How often a variable is in a block, on average, in one sweep."""
_NEVER = -12.0
"""A toggle with a lower gain would be taken once in 160,000 tries, and is not worth a random number."""


@entry
def redraw_parents(scorer: Scorer, cache: ScoreCache, sets: ParentSets, barred: np.ndarray, child: int) -> None:
    """Toggles each variable that is not barred, with probability 1 / (1 + exp(-gain)). Then swaps a parent.

    The swap drops a random parent, and draws one to take its place. That lets near copies stand in for each other.
    """
    for other in range(len(barred)):
        if not barred[other]:
            change = gain(scorer, cache, sets, child, child, visit(scorer, cache, sets, child, child), other)
            if change > _NEVER and np.random.random() * (1 + math.exp(-change)) < 1:
                toggle(cache.tokens, sets, child, other)
    chosen: Any = np.int64(sets.members[child, int(np.random.random() * sets.sizes[child])])
    if sets.sizes[child] and not cache.locked[child, chosen]:
        toggle(cache.tokens, sets, child, chosen)
        slot, total = visit(scorer, cache, sets, child, child), -np.inf
        for other in range(len(barred)):
            if not barred[other] and not has_parent(sets, child, other):
                change = gain(scorer, cache, sets, child, child, slot, other)
                total = log_add(total, change)
                if replaces(change, total):
                    chosen = other
        toggle(cache.tokens, sets, child, chosen)


@entry
def advance(
    scorer: Scorer,
    cache: ScoreCache,
    candidates: Candidates,
    work: BlockWork,
    sets: ParentSets,
    counts: np.ndarray,
    begin: int,
    end: int,
    seed: int,
) -> None:
    """Takes steps `begin` to `end`. A sweep has one for each variable, then adds its graph to counts[parent, child]."""
    np.random.seed(seed)
    size = len(counts)
    for step in range(begin, end):
        work.members[0] = step % size
        mark_descendants(sets, work, np.int64(1))
        redraw_parents(scorer, cache, sets, work.below, step % size)
        if np.random.random() * BLOCK_SIZE < _BLOCKS_PER_VARIABLE:
            redraw_block(cache.tokens, sets, candidates, work, np.int64(np.random.random() * size))
        if (step + 1) % size == 0:
            for child in range(size):
                for place in range(sets.sizes[child]):
                    counts[sets.members[child, place], child] += 1


@entry
def seed_draws(seed: int) -> None:
    """Compiled code has a random state of its own, which only compiled code can set."""
    np.random.seed(seed)
