"""What can be reached from where."""

from collections.abc import Sequence

import numpy as np


def reachable(
    steps: np.ndarray, start: int | Sequence[int] | np.ndarray, within: np.ndarray | None = None
) -> np.ndarray:
    """A mask of the start, and of all that it leads to by steps[from, to] without leaving the mask `within`.

    Examples
    --------
    >>> chain = np.eye(4, k=1, dtype=bool)
    >>> reachable(chain, 1).tolist(), reachable(chain.T, 1).tolist()
    ([False, True, True, True], [True, True, False, False])
    """
    found = np.zeros(len(steps), bool)
    found[start] = True
    frontier = found.copy()
    while frontier.any():
        frontier = steps[frontier].any(axis=0) & ~found
        if within is not None:
            frontier &= within
        found |= frontier
    return found


def components(joined: np.ndarray) -> list[np.ndarray]:
    """The members of each connected part of a symmetric matrix, in the order of their first members."""
    alone, left, found = joined.sum(axis=0) == 0, np.ones(len(joined), bool), []
    for node in range(len(joined)):
        if left[node]:
            found.append(np.array([node]) if alone[node] else np.flatnonzero(reachable(joined, node)))
            left[found[-1]] = False
    return found
