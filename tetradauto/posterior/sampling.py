"""Drawing DAGs from the posterior, in several chains that can be compared."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from tetradauto.deadlines import is_past, part_way
from tetradauto.posterior.block_gibbs import build_block_work
from tetradauto.posterior.candidates import candidates_around, pilot
from tetradauto.posterior.chain import advance
from tetradauto.posterior.model import Agreement, Parents
from tetradauto.search.order_search import OrderSearch

LEAST_DRAWS = 10
"""Fewer give no probabilities worth stating, and a worse graph than the best one found."""
_BURN_IN = 15
"""Rounds that are not counted. A chain starts from a likely graph, and has only to forget the pilot's lean."""
_LEAST_PAIRS = 220
"""That a round visits. A narrow table so gets several sweeps for each, which cost little and make its figures finer."""
_DISAGREEMENT = 0.1
"""The standard error at which chains disagree. Of four, one that is 0.4 away from the rest gives this."""


@dataclass(frozen=True, eq=False)
class Draws:
    arrows: np.ndarray
    """[a, b]: the share of sweeps that had a -> b."""
    dags: list[Parents]
    """Each chain's graph after each round."""
    count: int
    """Of the sweeps."""
    agreement: Agreement | None


class _Chains:
    """They start from far apart in the pilot run."""

    def __init__(self, search: OrderSearch, count: int, deadline: float) -> None:
        self._landscape, self._rng, self._order = search.landscape, search.rng, search.state.order
        self._seen = pilot(search)
        self._list_candidates(deadline)
        self.states = [self._seen[place].copy() for place in np.linspace(0, len(self._seen) - 1, count).astype(int)]
        self.sweeps_per_round = math.ceil(_LEAST_PAIRS / self._landscape.size**2)
        self.counts = np.zeros((count, self._landscape.size, self._landscape.size), np.int32)
        self.sweeps = np.zeros(count, int)
        """How many graphs each chain has counted."""

    def _list_candidates(self, deadline: float) -> None:
        self._candidates = candidates_around(self._landscape, self._seen, deadline)
        self._work = build_block_work(self._order, self._candidates, self._landscape.constraints.before)

    def burn_in(self, deadline: float) -> None:
        """What the chains find meanwhile joins the candidates, which are fixed from then on."""
        for _, chain in itertools.product(range(_BURN_IN), range(len(self.states))):
            if not self.run_round(chain, deadline):
                break
            self._seen.append(self.states[chain].copy())
        else:
            self._list_candidates(deadline)
        self.counts[:], self.sweeps[:] = 0, 0

    def run_round(self, chain: int, deadline: float) -> bool:
        """Returns whether it ended in time."""
        landscape, steps = self._landscape, self.sweeps_per_round * self._landscape.size
        fixed = landscape.scorer, landscape.cache, self._candidates, self._work
        for begin in range(0, steps, landscape.batch):
            if is_past(deadline):
                return False
            end, seed = min(begin + landscape.batch, steps), int(self._rng.integers(2**31))
            advance(*fixed, self.states[chain], self.counts[chain], begin, end, seed)
            self.sweeps[chain] += end // landscape.size - begin // landscape.size
        return True


def sample(search: OrderSearch, chains: int, rounds: int, deadline: float) -> Draws | None:
    """Runs the chains in turn, from around the search's graph. None if the time allowed no draw.

    Examples
    --------
    Nothing tells which of two Gaussian variables is the cause.

    >>> from tetradauto.data.sample import Sample
    >>> from tetradauto.knowledge.constraints import Constraints
    >>> from tetradauto.search.problem import Problem
    >>> from tetradauto.search.survey import landscape_of
    >>> rng = np.random.default_rng(0)
    >>> problem = Problem(Sample(rng.normal(size=(2, 500)).cumsum(axis=0), ("continuous",) * 2), Constraints.none(2))
    >>> search = OrderSearch(landscape_of(problem, math.inf), np.arange(2), rng, math.inf)
    >>> sample(search, chains=4, rounds=100, deadline=math.inf).arrows.round(1).tolist()
    [[0.0, 0.5], [0.5, 0.0]]
    """
    search.deadline = part_way(deadline, 1 / 3)
    running = _Chains(search, chains, part_way(deadline, 1 / 2))
    running.burn_in(part_way(deadline, 1 / 4))
    dags: list[Parents] = []
    while len(dags) < rounds * chains and running.run_round(len(dags) % chains, deadline):
        dags.append(running.states[len(dags) % chains].as_sets())
    if not dags:
        return None
    sweeps = running.sweeps
    return Draws(
        running.counts.sum(axis=0) / sweeps.sum(), dags, int(sweeps.sum()), agreement_of(running.counts, sweeps)
    )


def agreement_of(counts: np.ndarray, sweeps: np.ndarray) -> Agreement | None:
    """From counts[chain, a, b], after sweeps[chain]. It is the between-chain part of Gelman and Rubin (1992)."""
    if len(counts) < 2 or not sweeps.all():
        return None
    a, b = np.nonzero(counts.any(axis=0))
    errors = (counts[:, a, b] / sweeps[:, None]).std(axis=0, ddof=1) / math.sqrt(len(counts))
    pairs = np.sort(np.column_stack([a, b])[errors > _DISAGREEMENT], axis=1).tolist()
    return Agreement(len(counts), round(float(errors.max(initial=0)), 3), tuple(sorted(set(map(tuple, pairs)))))
