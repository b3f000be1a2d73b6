"""A graph with what is known about its edges, as a worker hands it back."""

from typing import NamedTuple

import numpy as np

from tetradauto.graph.model import Graph


class Estimate(NamedTuple):
    graph: Graph
    arrows: np.ndarray | None = None
    """[a, b] is the probability of a -> b."""
    draws: int = 0
    disputed: tuple[tuple[int, int, str], ...] = ()
    """Forbidden arrows that the data favour, and required ones that they do not."""
    frequencies: tuple[tuple[int, int, str, float], ...] = ()
    """Each edge that a bootstrap saw, with its share of the resamples."""
    resamples: tuple[Graph, ...] = ()
    repairs: tuple[str, ...] = ()
    dags: tuple[list[tuple[int, int]], ...] = ()
    """Some of the draws, as lists of arrows."""
    uneven: tuple[int, ...] = ()
    """Variables whose noise depends on their causes."""
