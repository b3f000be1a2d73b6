"""Our tables, knowledge and graphs as the bridge's, and back."""

from typing import Any

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.graph.model import Edge, End, Graph, GraphKind
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.records import Settings
from tetradauto.learners.tetrad.jvm import java

_NEED_COVARIANCE = {"sem-bic-score", "ebic-score", "fisher-z-test"}
_NEED_NUMBERS = {"direct-lingam", "ica-lingam", "dagma", "fask", "cci-test", "kci-test"}


def form_for(algorithm: str, settings: Settings) -> str:
    """What an algorithm with its score and test reads: "covariance", "numbers", or a table that is "typed"."""
    parts = {settings[part] for part in ("score", "test") if part in settings}
    regresses = "fisher-z-test" in parts and settings.get("usePseudoinverse")
    if algorithm not in _NEED_NUMBERS and parts <= _NEED_COVARIANCE and not regresses:
        return "covariance"
    return "numbers" if {algorithm, *parts} & (_NEED_NUMBERS | _NEED_COVARIANCE) else "typed"


def java_data(sample: Sample, form: str, lags: int = 0) -> Any:
    jpype = java()
    build = jpype.JClass("tetradauto.Data")
    if form == "covariance" and not lags:
        return build(jpype.JArray.of(np.cov(sample.values)), sample.rows)
    if form == "typed":
        return build(jpype.JArray.of(sample.coded()), _ints(sample.levels), lags)
    return build(jpype.JArray.of(sample.values), _ints(np.zeros(sample.columns)), lags)


def java_knowledge(constraints: Constraints) -> Any:
    """Tiers go as tiers, because BOSS searches them one by one, and Tetrad scans a list of single bans slowly."""
    closed, forbidden = constraints.beyond_tiers()
    lists = constraints.tiers, closed, np.argwhere(forbidden), np.argwhere(constraints.required)
    return java().JClass("tetradauto.Bridge").knowledge(*map(_ints, lists))


def java_marks(marks: np.ndarray) -> Any:
    return java().JArray.of(marks.astype(np.int32))


def graph_of(measured: list[str], edges: Any, kind: GraphKind, latents: int = 0) -> Graph:
    nodes = [*measured, *(f"L{number}" for number in range(1, latents + 1))]
    rows = np.array(edges, int).reshape(-1, 4).tolist()
    found = (Edge(nodes[a], nodes[b], End(at_a), End(at_b)) for a, b, at_a, at_b in rows)
    return Graph.of(nodes, found, kind, nodes[len(measured) :])


def _ints(values: Any) -> Any:
    jpype = java()
    return jpype.JArray(jpype.JInt)(np.asarray(values, np.int32).ravel())
