"""Runs a Tetrad search through the bridge in java/."""

from typing import Any

import numpy as np

from tetradauto.errors import SearchError
from tetradauto.graph.model import Edge, End, Graph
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
    parts = {name, settings.get("score"), settings.get("test")}
    form = "numbers" if parts & _NEED_NUMBERS else "covariance" if parts & _NEED_COVARIANCE else "typed"
    jpype = java()
    try:
        data = problem.memo(("tetrad", form), lambda: _data(problem, form))
        knowledge = problem.memo("tetrad knowledge", lambda: _knowledge(problem.constraints))
        fit = jpype.JClass("tetradauto.Bridge").fit(data, knowledge, name, words(settings), seed)
    except jpype.JException as error:
        raise SearchError(f"Tetrad: {error}") from None
    edges = (
        Edge(f"V{a}", f"V{b}", End(at_a), End(at_b))
        for a, b, at_a, at_b in np.array(fit.edges(), int).reshape(-1, 4).tolist()
    )
    return Fit(Graph.of(problem.nodes, edges, ALGORITHMS[name].output), tuple(map(str, fit.notes())))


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
    tiers, forbidden = constraints.tiers, constraints.forbidden & ~constraints.required.T
    forbidden = forbidden & ~((tiers[:, None] > tiers) & (tiers >= 0))
    closed = []
    for tier in np.unique(tiers[tiers >= 0]):
        within = np.ix_(tiers == tier, tiers == tier)
        if (size := (tiers == tier).sum()) > 1 and forbidden[within].sum() == size * (size - 1):
            closed.append(tier)
            forbidden[within] = False
    lists = tiers, closed, np.argwhere(forbidden), np.argwhere(constraints.required)
    return java().JClass("tetradauto.Bridge").knowledge(*map(_ints, lists))


def _ints(values: Any) -> Any:
    jpype = java()
    return jpype.JArray(jpype.JInt)(np.asarray(values, np.int32).ravel())
