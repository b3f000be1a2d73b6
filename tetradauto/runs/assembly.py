"""From what a method found to the `Result`, in the user's own names."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tetradauto.diagnostics.model_check import ModelCheck, check_model
from tetradauto.graph.model import Graph
from tetradauto.knowledge.conforming import conform
from tetradauto.posterior.bootstrap import Ensemble
from tetradauto.posterior.model import LEAST_PRESENCE, arrow_matrix
from tetradauto.results.result import EdgeFrequency, EdgeReport, PairProbability, Result
from tetradauto.results.stored import frozen
from tetradauto.runs.run import Finding, Run
from tetradauto.runs.sharing import without_unused_cells
from tetradauto.runs.study import Study
from tetradauto.runs.versions import versions


def assemble(run: Run, found: Finding, ensemble: Ensemble | None, checked_by: float | None) -> Result:
    """The model check stops at the time `checked_by`. With None there is no check."""
    study, table = run.study, run.study.table
    names, known = table.names, study.constraints
    graph = study.named(found.graph)
    if known.required.sum() > study.problem.constraints.required.sum():  # Some required edge is at a column set aside.
        graph = conform(graph, known)[0]
    arrows = _arrow_probabilities(study, found, ensemble)
    return Result(
        graph=graph,
        edges=tuple(_edge_reports(graph, arrows, known.required)),
        probabilities=() if arrows is None else tuple(_pair_probabilities(names, arrows)),
        posterior=found.posterior and replace(found.posterior, nodes=study.names),
        frequencies=tuple(
            EdgeFrequency(study.names[a], study.names[b], mark, share)
            for a, mark, b, share in (ensemble.frequencies if ensemble else ())
        ),
        resamples=tuple(map(study.named, ensemble.resamples if ensemble else ())),
        check=None if checked_by is None else _check(study, found.graph, checked_by),
        winner=found.winner,
        trials=found.trials,
        refined=found.refined,
        stop_reason=found.stop_reason,
        tiers=tuple(
            tuple(names[j] for j in np.flatnonzero(known.tiers == tier)) for tier in range(known.tiers.max() + 1)
        ),
        columns=without_unused_cells(table.columns),
        rows=table.sample.rows,
        notes=tuple(run.notes),
        variable_order=study.names,
        seed=run.seed,
        seconds=round(run.seconds, 2),
        digest=table.digest,
        recipe=frozen(list(table.recipe.items())),
        options=frozen(list(found.options.items())),
        versions=versions(),
    )


def _arrow_probabilities(study: Study, found: Finding, ensemble: Ensemble | None) -> np.ndarray | None:
    """[a, b] over the table's columns: the posterior's, or else the bootstrap's."""
    edges = found.posterior.edges if found.posterior else ensemble.frequencies if ensemble else None
    if edges is None:
        return None
    arrows = np.zeros(study.constraints.required.shape)
    arrows[np.ix_(study.used, study.used)] = arrow_matrix(edges, len(study.used))
    arrows[study.constraints.required] = 1
    return arrows


def _presence_and_direction(arrows: np.ndarray, a: int, b: int) -> tuple[float, float]:
    forward, presence = float(arrows[a, b]), float(arrows[a, b] + arrows[b, a])
    return round(presence, 3), round(forward / presence, 3) if presence else 0.5


def _pair_probabilities(names: tuple[str, ...], arrows: np.ndarray) -> Iterator[PairProbability]:
    for a, b in np.argwhere(np.triu(arrows + arrows.T >= LEAST_PRESENCE)):
        yield PairProbability(names[a], names[b], *_presence_and_direction(arrows, a, b))


def _edge_reports(graph: Graph, arrows: np.ndarray | None, required: np.ndarray) -> Iterator[EdgeReport]:
    place = {name: j for j, name in enumerate(graph.nodes)}
    for edge in graph.edges:
        a, b, measured = place[edge.source], place[edge.target], edge.source not in graph.latent
        presence, direction = _presence_and_direction(arrows, a, b) if measured and arrows is not None else (None, None)
        yield EdgeReport(edge.source, edge.target, edge.symbol, presence, direction, measured and bool(required[a, b]))


def _check(study: Study, graph: Graph, deadline: float) -> ModelCheck | None:
    if graph.kind == "skeleton" or study.table.in_data_sets:
        return None  # A skeleton does not say what separates a pair, and pooled data sets have links of their own.
    survey, sample = study.problem.survey, study.problem.sample
    if survey and survey.scored:
        sample = survey.scored.one_imputation()
    past = np.array([study.table.columns[j].lag > 0 for j in study.used])
    return check_model(study.named(graph).among(study.names), sample, past, deadline)
