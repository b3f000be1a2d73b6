"""From what a method found to the `Result`, in the user's own names."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.deadlines import is_past
from tetradauto.diagnostics.model_check import ModelCheck, check_model
from tetradauto.errors import listing
from tetradauto.graph.ancestral import nearest_mag
from tetradauto.graph.directions import MOST_FOR_LINE, Pairs, with_agreeing_marks
from tetradauto.graph.equivalence import rows_as_sets
from tetradauto.graph.model import Graph
from tetradauto.knowledge.conforming import conform
from tetradauto.knowledge.constraints import Constraints
from tetradauto.posterior.bootstrap import Ensemble
from tetradauto.posterior.model import LEAST_PRESENCE, arrow_matrix
from tetradauto.results.edges import EdgeReport, dag_of
from tetradauto.results.result import EdgeFrequency, PairProbability, Result
from tetradauto.results.stored import frozen
from tetradauto.runs.run import Finding, Run
from tetradauto.runs.sharing import without_unused_cells
from tetradauto.runs.study import Study
from tetradauto.runs.versions import versions

_LEAST_FOR_STRENGTHS = 0.3
"""Seconds that the strengths get however late it is. They are enough for about 400 edges on 1,000 rows."""


def assemble(run: Run, found: Finding, ensemble: Ensemble | None, checked_by: float | None) -> Result:
    """The strengths and the model check stop at the time `checked_by`. With None there is no check, and no limit."""
    study, table = run.study, run.study.table
    names, known = table.names, study.constraints
    graph = study.named(found.graph)
    if known.required.sum() > study.problem.constraints.required.sum():  # Some required edge is at a column set aside.
        graph = conform(graph, known)[0]
    arrows = _arrow_probabilities(study, found, ensemble)
    before = tuple((names[a], names[b]) for a, b in np.argwhere(known.before))
    if arrows is not None and graph.kind in ("dag", "cpdag") and not graph.latent:
        graph, arrows = _agreeing(run, graph, arrows, before)
    edges = tuple(_edge_reports(graph, arrows, known))
    tiers = tuple(tuple(names[j] for j in np.flatnonzero(known.tiers == tier)) for tier in range(known.tiers.max() + 1))
    one_graph = (dag_of(graph, edges, tiers, before) or graph).among(study.names)
    edges = _with_strengths(run, edges, one_graph, max(checked_by or math.inf, time.time() + _LEAST_FOR_STRENGTHS))
    return Result(
        graph=graph,
        edges=edges,
        probabilities=() if arrows is None else tuple(_pair_probabilities(names, arrows, known)),
        posterior=found.posterior and replace(found.posterior, nodes=study.names),
        frequencies=tuple(
            EdgeFrequency(study.names[a], study.names[b], mark, share)
            for a, mark, b, share in (ensemble.frequencies if ensemble else ())
        ),
        resamples=tuple(map(study.named, ensemble.resamples if ensemble else ())),
        check=None if checked_by is None else _check(study, one_graph, checked_by),
        winner=found.winner,
        trials=found.trials,
        refined=found.refined,
        stop_reason=found.stop_reason,
        tiers=tiers,
        before=before,
        unmodelled=tuple(names[j] for j in np.flatnonzero(study.unmodelled)),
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


def _presence_and_direction(arrows: np.ndarray, a: int, b: int, known: Constraints) -> tuple[float, float]:
    forward, presence = float(arrows[a, b]), float(arrows[a, b] + arrows[b, a])
    if not presence:  # Never seen, so only the knowledge can say which way it would run.
        return 0.0, (1 + int(known.forbidden[b, a]) - int(known.forbidden[a, b])) / 2
    return round(presence, 3), round(forward / presence, 3)


def _agreeing(run: Run, graph: Graph, arrows: np.ndarray, before: Pairs) -> tuple[Graph, np.ndarray]:
    """Marks that agree with the figures as reported. Sure directions in a cycle cannot all hold, so one gives way."""
    place, known = {name: j for j, name in enumerate(graph.nodes)}, run.study.constraints
    directions = {
        (a, b): _presence_and_direction(arrows, place[a], place[b], known)[1]
        for edge in graph.edges
        for a, b in (edge[:2], edge.flipped()[:2])
    }
    settled = [e for e in graph.edges if e.symbol == "-->" and known.forbidden[place[e.target], place[e.source]]]
    graph = with_agreeing_marks(graph, directions, settled, before)
    lines = (edge for edge in graph.edges if edge.symbol == "---")
    if held := [e for e in lines if max(directions[e[:2]], directions[e.target, e.source]) > MOST_FOR_LINE]:
        stated = f"These are lines, with a direction held at {MOST_FOR_LINE} the likelier way"
        run.note(f"{stated}, as that way would break the known order or close a cycle: {listing(held)}.", "posterior")
    arrows = arrows.copy()
    for edge in held:
        a, b = place[edge.source], place[edge.target]
        share = MOST_FOR_LINE if directions[edge[:2]] > MOST_FOR_LINE else 1 - MOST_FOR_LINE
        arrows[[a, b], [b, a]] = (arrows[a, b] + arrows[b, a]) * np.array([share, 1 - share])
    return graph, arrows


def _pair_probabilities(names: tuple[str, ...], arrows: np.ndarray, known: Constraints) -> Iterator[PairProbability]:
    for a, b in np.argwhere(np.triu(arrows + arrows.T >= LEAST_PRESENCE)):
        yield PairProbability(names[a], names[b], *_presence_and_direction(arrows, a, b, known))


def _edge_reports(graph: Graph, arrows: np.ndarray | None, known: Constraints) -> Iterator[EdgeReport]:
    place = {name: j for j, name in enumerate(graph.nodes)}
    for edge in graph.edges:
        a, b, measured = place[edge.source], place[edge.target], not {*edge[:2]} & {*graph.latent}
        presence, direction = (
            _presence_and_direction(arrows, a, b, known) if measured and arrows is not None else (None, None)
        )
        assumed = measured and bool(known.required[a, b])
        yield EdgeReport(edge.source, edge.target, edge.symbol, presence, direction, assumed)


def _with_strengths(run: Run, edges: tuple[EdgeReport, ...], graph: Graph, deadline: float) -> tuple[EdgeReport, ...]:
    """The graph is a DAG or a PAG over the problem's variables. A two-headed edge is given the parents of both ends."""
    if graph.kind == "skeleton" or graph.latent or not graph.edges:
        return edges  # Nothing says what to hold fixed, or it is unmeasured.
    from tetradauto.effects.strength import Family, links  # SciPy loads only if needed.

    arrows, confounded = nearest_mag(graph.marks())
    parents, names = rows_as_sets(arrows.T), graph.nodes
    families = [Family(child, tuple(sorted(group))) for child, group in enumerate(parents) if group]
    families += [
        Family(b, (a,), tuple(sorted(parents[a] | parents[b]))) for a, b in np.argwhere(np.triu(confounded)).tolist()
    ]
    found = {
        frozenset((names[a], names[b])): {"sign": link.sign, "strength": round(link.strength, 3)}
        for (a, b), link in links(_scored(run.study), families, deadline).items()
    }
    if len(found) < len(graph.edges) and is_past(deadline):
        run.note("The budget ended before every edge had its strength. Raise it.", "search")
    return tuple(edge._replace(**found.get(frozenset(edge[:2]), {})) for edge in edges)


def _scored(study: Study) -> Sample:
    """The table as the evidence saw it, with its blanks drawn."""
    survey = study.problem.survey
    return survey.scored.one_imputation() if survey and survey.scored else study.problem.sample


def _check(study: Study, graph: Graph, deadline: float) -> ModelCheck | None:
    if graph.kind == "skeleton" or study.table.in_data_sets:
        return None  # A skeleton does not say what separates a pair, and pooled data sets have links of their own.
    past = np.array([study.table.columns[j].lag > 0 for j in study.used])
    return check_model(graph, _scored(study), past | study.unmodelled[study.used], deadline)
