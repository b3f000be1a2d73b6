"""Runs a Tetrad search through the bridge in java/."""

from typing import Any

import numpy as np

from tetradauto.errors import SearchError
from tetradauto.graph.ancestral import as_marks, nearest_mag
from tetradauto.graph.model import End, Graph
from tetradauto.knowledge.conforming import conform
from tetradauto.learners.records import Algorithm, Configuration, Fit, words
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.learners.tetrad.conversion import form_for, graph_of, java_data, java_knowledge, java_marks
from tetradauto.learners.tetrad.jvm import java
from tetradauto.learners.tetrad.special_records import MOST_PERMUTED
from tetradauto.search.problem import Problem


def warm_up() -> None:
    java()


def run(problem: Problem, configuration: Configuration, seed: int, deadline: float) -> Fit:
    record, settings = ALGORITHMS[configuration.algorithm], configuration.settings
    _check_size(problem, record.name)
    form = form_for(record.name, settings)
    kind = record.output if settings.get("cpdag", settings.get("outputCpdag", True)) else "dag"
    jpype = java()
    try:
        data = problem.memo(("tetrad", form, record.rows), lambda: _data(problem, record, form))
        knowledge = problem.memo("tetrad knowledge", lambda: java_knowledge(problem.constraints))
        fit = jpype.JClass("tetradauto.Bridge").fit(data, knowledge, record.name, words(settings), seed)
        graph, notes = graph_of(problem.nodes, fit.edges(), kind, fit.latents()), tuple(map(str, fit.notes()))
        if record.rows == "time series":
            return Fit(_into_the_present(graph, problem.sample.lags), notes)
        return _legal(problem, graph, notes) if graph.kind == "pag" else Fit(graph, notes)
    except jpype.JException as error:
        raise SearchError(f"Tetrad: {error}") from None


def _check_size(problem: Problem, name: str) -> None:
    sample, tiers = problem.sample, problem.constraints.tiers
    if name == "ica-lingam" and sample.rows <= sample.columns:
        raise SearchError("ICA-LiNGAM needs more rows than columns.")  # Tetrad would call System.exit.
    if name == "sp" and (size := np.bincount(tiers).max() if tiers.min() >= 0 else sample.columns) > MOST_PERMUTED:
        raise SearchError(
            f"SP would try every order of {size} variables, and its limit is {MOST_PERMUTED}. "
            "Put them all in smaller tiers, or use boss."
        )


def _data(problem: Problem, record: Algorithm, form: str) -> Any:
    sample = problem.sample
    if record.rows == "time series":
        if sample.columns % (sample.lags + 1):
            raise SearchError("A variable is constant at one of its lags.")
        return java_data(sample, form, sample.lags)
    data = java_data(sample, form)
    if record.rows == "data sets":
        subjects = sample.groups if sample.lags else sample.conditions
        assert subjects is not None
        parts = [sample.take(subjects == number) for number in np.unique(subjects)]
        if any(part.rows < 3 or np.ptp(part.values[sample.continuous], axis=1).min(initial=1) == 0 for part in parts):
            raise SearchError("A column is constant in one of the data sets, or one has under 3 rows. Leave it out.")
        data.parts = [java_data(part, form) for part in parts]
    return data


def _into_the_present(graph: Graph, lags: int) -> Graph:
    """Edges within the past repeat these, or stand for causes from before the first lag."""
    present = set(graph.nodes[: len(graph.nodes) // (lags + 1)])
    return Graph.of(graph.nodes, (edge for edge in graph.edges if present & set(edge[:2])), graph.kind)


def _legal(problem: Problem, graph: Graph, notes: tuple[str, ...]) -> Fit:
    """A PAG is legal if it has the marks of its own MAG's class, and beyond those only what knowledge can add."""
    known = problem.constraints
    obedient, repairs = conform(graph, known)
    given = obedient.marks()
    mag = as_marks(*nearest_mag(given, known.required))
    found = java().JClass("tetradauto.Bridge").pagOf(java_marks(mag))
    its_class = graph_of(problem.nodes, found, "pag")
    marks = its_class.marks()
    if ((given == marks) | (known.restricts & (marks == End.CIRCLE))).all():
        return Fit(obedient, (*notes, *repairs))
    return Fit(its_class, (*notes, *repairs, "replaced an illegal PAG by the nearest legal one"))
