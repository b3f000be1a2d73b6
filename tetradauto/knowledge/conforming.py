"""The check that every graph passes through. No back end is trusted to be acyclic or to obey the knowledge."""

import numpy as np

from tetradauto.graph.equivalence import cpdag, nearest_dag
from tetradauto.graph.model import Graph
from tetradauto.knowledge.constraints import Constraints


def conform(graph: Graph, constraints: Constraints) -> tuple[Graph, tuple[str, ...]]:
    """A valid graph that obeys the knowledge and is near the one given, with a record of what had to change."""
    given = graph.adjacency()
    dag, exact = obedient_dag(given, constraints)
    fixed = dag if graph.kind == "dag" else cpdag(dag, constraints.known_arrows)
    if exact and graph.kind != "dag":
        fixed = cpdag(dag, constraints.known_arrows | (given & ~given.T))
    joined = given | given.T
    changes = {
        "added {} required edge(s)": (constraints.required & ~joined).sum(),
        "removed {} edge(s) that the knowledge rules out": (joined & ~(dag | dag.T)).sum() // 2,
        "turned {} arrow(s) that the knowledge forbids": (given & ~given.T & constraints.forbidden & dag.T).sum(),
        "undirected {} two-headed edge(s)": sum(edge.symbol == "<->" for edge in graph.edges),
        "reoriented a graph that stood for no DAG": not exact,
    }
    repairs = tuple(text.format(count) for text, count in changes.items() if count)
    return Graph.from_adjacency(graph.nodes, fixed, graph.kind), repairs


def obedient_dag(pdag: np.ndarray, constraints: Constraints) -> tuple[np.ndarray, bool]:
    """One DAG that obeys the knowledge, and whether it needed no change beyond what the knowledge dictates."""
    forbidden, required = constraints.forbidden, constraints.required
    obedient = (pdag | (pdag.T & forbidden.T) | required) & ~forbidden
    dag, exact = nearest_dag(obedient, required)
    return dag & ~forbidden, exact
