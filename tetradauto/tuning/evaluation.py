"""One trial, inside a worker: learner, check, loss."""

from typing import Any, NamedTuple

from tetradauto.graph.model import Graph
from tetradauto.knowledge.conforming import conform
from tetradauto.learners.problem import Problem
from tetradauto.learners.records import Configuration, Fit
from tetradauto.workers.resident import resolve


class Request(NamedTuple):
    adapter: str
    configuration: Configuration
    seed: int


class Evaluation(NamedTuple):
    graph: Graph | None
    loss: float | None
    notes: tuple[str, ...] = ()
    detail: Any = None


def checked_fit(problem: Problem, request: Request, deadline: float) -> Fit:
    fit = resolve(f"{request.adapter}:run")(problem, request.configuration, request.seed, deadline)
    graph, repairs = conform(fit.graph, problem.constraints)
    return Fit(graph, (*fit.notes, *repairs))


def without_loss(problem: Problem, request: Request, deadline: float) -> Evaluation:
    graph, notes = checked_fit(problem, request, deadline)
    return Evaluation(graph, None, notes)
