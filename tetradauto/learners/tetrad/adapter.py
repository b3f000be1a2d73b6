"""Runs a Tetrad search through the bridge in java/."""

from typing import Any

import numpy as np

from tetradauto.errors import SearchError
from tetradauto.graph.ancestral import as_marks, nearest_mag
from tetradauto.graph.model import Edge, End, Graph, GraphKind
from tetradauto.knowledge.conforming import conform
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.problem import Problem
from tetradauto.learners.records import Configuration, Fit, words
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.learners.tetrad.jvm import java

_NEED_COVARIANCE = {"sem-bic-score", "fisher-z-test"}
_NEED_NUMBERS = {"direct-lingam", "ica-lingam", "dagma", "cci-test"}


def warm_up() -> None:
    java()


def run(problem: Problem, configuration: Configuration, seed: int, deadline: float) -> Fit:
    name, settings, sample = configuration.algorithm, configuration.settings, problem.sample
    if name == "ica-lingam" and sample.rows <= sample.columns:
        raise SearchError("ICA-LiNGAM needs more rows than columns.")  # Tetrad would call System.exit.
    parts = {settings[part] for part in ("score", "test") if part in settings}
    form = "numbers" if {name, *parts} & _NEED_NUMBERS or parts & _NEED_COVARIANCE else "typed"
    form = "covariance" if name not in _NEED_NUMBERS and parts <= _NEED_COVARIANCE else form
    jpype = java()
    try:
        data = problem.memo(("tetrad", form), lambda: _data(problem, form))
        knowledge = problem.memo("tetrad knowledge", lambda: _knowledge(problem.constraints))
        fit = jpype.JClass("tetradauto.Bridge").fit(data, knowledge, name, words(settings), seed)
        graph, notes = _graph(problem, fit.edges(), ALGORITHMS[name].output), tuple(map(str, fit.notes()))
        return _legal(problem, graph, notes) if graph.kind == "pag" else Fit(graph, notes)
    except jpype.JException as error:
        raise SearchError(f"Tetrad: {error}") from None


def _graph(problem: Problem, edges: Any, kind: GraphKind) -> Graph:
    rows = np.array(edges, int).reshape(-1, 4).tolist()
    return Graph.of(problem.nodes, (Edge(f"V{a}", f"V{b}", End(at_a), End(at_b)) for a, b, at_a, at_b in rows), kind)


def _legal(problem: Problem, graph: Graph, notes: tuple[str, ...]) -> Fit:
    """A PAG is legal if it has the marks of its own MAG's class, and beyond those only what knowledge can add."""
    known = problem.constraints
    obedient, repairs = conform(graph, known)
    given = obedient.marks()
    mag = as_marks(*nearest_mag(given, known.required))
    found = java().JClass("tetradauto.Bridge").pagOf(java().JArray.of(mag.astype(np.int32)))
    its_class = _graph(problem, found, "pag")
    marks = its_class.marks()
    if ((given == marks) | (known.restricts & (marks == End.CIRCLE))).all():
        return Fit(obedient, (*notes, *repairs))
    return Fit(its_class, (*notes, *repairs, "replaced an illegal PAG by the nearest legal one"))


def _data(problem: Problem, form: str) -> Any:
    jpype, sample = java(), problem.sample
    build = jpype.JClass("tetradauto.Data")
    if form == "covariance":
        return build(jpype.JArray.of(np.cov(sample.values)), sample.rows)
    if form == "numbers":
        return build(jpype.JArray.of(sample.values), _ints(np.zeros(sample.columns)))
    return build(jpype.JArray.of(sample.coded()), _ints(sample.levels))


def _knowledge(constraints: Constraints) -> Any:
    """Tiers go as tiers, because BOSS searches them one by one, and Tetrad scans a list of single bans slowly."""
    closed, forbidden = constraints.beyond_tiers()
    lists = constraints.tiers, closed, np.argwhere(forbidden), np.argwhere(constraints.required)
    return java().JClass("tetradauto.Bridge").knowledge(*map(_ints, lists))


def _ints(values: Any) -> Any:
    jpype = java()
    return jpype.JArray(jpype.JInt)(np.asarray(values, np.int32).ravel())
