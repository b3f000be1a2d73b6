"""The check that every graph passes through. No back end is trusted to be acyclic or to obey the knowledge."""

from dataclasses import replace

import numpy as np

from tetradauto.graph.ancestral import ancestors, as_marks, inseparable, nearest_mag
from tetradauto.graph.equivalence import nearest_dag
from tetradauto.graph.model import End, Graph
from tetradauto.knowledge.constraints import Constraints
from tetradauto.knowledge.ordering import against_order, ordered_class, ordered_dag


def conform(graph: Graph, constraints: Constraints) -> tuple[Graph, tuple[str, ...]]:
    """A valid graph that obeys the knowledge and is near the one given, with a record of what had to change."""
    if graph.kind == "pag":
        return _conform_pag(graph, constraints)
    if graph.kind == "skeleton" or graph.latent:
        return _conform_edges(graph, constraints)
    given = graph.adjacency()
    dag, exact = obedient_dag(given, constraints)
    known = constraints.known_arrows | (given & ~given.T & exact)
    fixed = dag if graph.kind == "dag" else ordered_class(dag, known, constraints.before)
    joined = given | given.T
    changes = {
        "added {} required edge(s)": (constraints.required & ~joined).sum(),
        "removed {} edge(s) that the knowledge rules out": (joined & ~(dag | dag.T)).sum() // 2,
        "turned {} arrow(s) that the knowledge forbids": (given & ~given.T & constraints.forbidden & dag.T).sum(),
        "undirected {} two-headed edge(s)": sum(edge.symbol == "<->" for edge in graph.edges),
        "reoriented a graph that stood for no DAG" + " in the known order" * bool(constraints.before.any()): not exact,
    }
    return Graph.from_adjacency(graph.nodes, fixed, graph.kind), _record(changes)


def _conform_pag(graph: Graph, constraints: Constraints) -> tuple[Graph, tuple[str, ...]]:
    """That a may not cause b puts an arrowhead at a. It leaves a circle at b, since a hidden cause may explain both."""
    given, required = graph.marks(), constraints.required
    marks = np.where(constraints.forbidden & constraints.forbidden.T, 0, given)
    marks[(marks > 0) & constraints.forbidden.T] = End.ARROW
    sure = required | ((marks > 0) & constraints.randomised[:, None] & ~constraints.forbidden)
    marks[sure], marks[sure.T] = End.ARROW, End.TAIL
    marks, mag = _in_order(marks, required, constraints.before) if constraints.before.any() else (marks, marks)
    arrows, confounded = nearest_mag(mag, required)
    # What a repair has turned against the knowledge goes, and the rest is then made ancestral again.
    arrows, confounded = nearest_mag(as_marks(arrows & ~constraints.forbidden, confounded), required)
    mag = as_marks(arrows, confounded)
    for a, b in inseparable(arrows, confounded):
        if not (constraints.forbidden[a, b] and constraints.forbidden[b, a]):
            mag[a, b] = mag[b, a] = End.ARROW
    broken = (marks != mag) & ((marks != End.CIRCLE) | (mag == 0))
    marks = np.where(broken | broken.T, mag, marks)
    changes = {
        "added {} required edge(s)": (required & (given == 0)).sum(),
        "changed {} mark(s) to obey the knowledge or to make the graph ancestral": (
            (marks != given) & (given > 0)
        ).sum(),
        "joined {} pair(s) that no set separates": ((marks > 0) & (given == 0) & ~required & ~required.T).sum() // 2,
    }
    return Graph.from_marks(graph.nodes, marks, "pag"), _record(changes)


def _in_order(marks: np.ndarray, required: np.ndarray, before: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The marks with the arrowheads that `before` implies, and those of one graph without circles that obeys it."""
    marks, first = marks.copy(), before | required
    sure = (marks == End.ARROW) & (marks.T == End.TAIL)
    above = ancestors(first | (sure & ~against_order(sure, first)))
    # A tail at b would close a path from a later variable to an earlier one.
    paths = above.astype(np.float32)
    marks[(marks == End.CIRCLE) & (paths @ before.astype(np.float32) @ paths > 0)] = End.ARROW
    heads = marks == End.ARROW
    one_way, lines = heads & ~heads.T, (marks > 0) & ~heads & ~heads.T
    against = against_order(one_way, above & ~np.eye(len(marks), dtype=bool))
    arrows = ordered_dag(lines, first | (one_way & ~against))[0] | (one_way & ~against)
    return marks, as_marks(arrows, (heads & heads.T) | against | against.T)


def _conform_edges(graph: Graph, constraints: Constraints) -> tuple[Graph, tuple[str, ...]]:
    """Edge by edge, for a skeleton or a measurement model, in which no mark follows from another."""
    unmeasured = (0, len(graph.latent))
    given, required = graph.adjacency(), np.pad(constraints.required, unmeasured)
    joined = given | given.T
    obedient = (given | required) & ~np.pad(constraints.forbidden, unmeasured) & ~required.T
    obedient[len(graph.measured) :, np.flatnonzero(constraints.randomised)] = False
    changes = {
        "added {} required edge(s)": (required & ~joined).sum(),
        "removed {} edge(s) that the knowledge rules out": (joined & ~(obedient | obedient.T)).sum() // 2,
    }
    return replace(Graph.from_adjacency(graph.nodes, obedient, graph.kind), latent=graph.latent), _record(changes)


def _record(changes: dict[str, int]) -> tuple[str, ...]:
    return tuple(text.format(count) for text, count in changes.items() if count)


def obedient_dag(pdag: np.ndarray, constraints: Constraints) -> tuple[np.ndarray, bool]:
    """One DAG that obeys the knowledge, and whether it needed no change beyond what the knowledge dictates."""
    forbidden, required = constraints.forbidden, constraints.required
    obedient = (pdag | (pdag.T & forbidden.T) | required) & ~forbidden
    if constraints.before.any():
        dag, exact = ordered_dag(obedient, constraints.before | required)
    else:
        dag, exact = nearest_dag(obedient, required)
    return dag & ~forbidden, exact
