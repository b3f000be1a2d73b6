"""A result as plain data, for run.json and for R."""

from dataclasses import asdict, fields
from typing import Any

from tetradauto.data.columns import Column
from tetradauto.graph.model import SYMBOLS, Edge, Graph
from tetradauto.inference.model_check import ModelCheck, Violation
from tetradauto.names import tetrad_aliases
from tetradauto.runs.journal import plain_trial, trial_from_plain
from tetradauto.runs.result import EdgeFrequency, EdgeReport, PairProbability, Result

FORMAT = 2
"""Format 1 has an absolute path to the table, and no unmeasured variables."""
_FIELDS = [field.name for field in fields(Result) if field.compare]


def to_plain(result: Result) -> dict[str, Any]:
    return (
        {"format": FORMAT}
        | {name: getattr(result, name) for name in _FIELDS}
        | {
            "graph": {"nodes": result.graph.nodes, "kind": result.graph.kind, "latent": result.graph.latent},
            "edges": [edge._asdict() for edge in result.edges],
            "probabilities": [pair._asdict() for pair in result.probabilities],
            "winner": result.winner.number,
            "check": result.check and asdict(result.check),
            "trials": [plain_trial(trial) for trial in result.trials],
            "columns": [asdict(column) for column in result.columns],
            "options": dict(result.options),
            "versions": dict(result.versions),
            "aliases": tetrad_aliases(result.graph.nodes),
        }
    )


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


def from_plain(plain: dict[str, Any]) -> Result:
    edges = tuple(EdgeReport(**edge) for edge in plain["edges"])
    trials = tuple(map(trial_from_plain, plain["trials"]))
    check = plain["check"]
    drawn = (Edge(edge.source, edge.target, *SYMBOLS[edge.edge]) for edge in edges)
    values: dict[str, Any] = {name: frozen(plain[name]) for name in _FIELDS} | {
        "graph": Graph.of(plain["graph"]["nodes"], drawn, plain["graph"]["kind"], plain["graph"].get("latent", ())),
        "edges": edges,
        "probabilities": tuple(PairProbability(**pair) for pair in plain["probabilities"]),
        "frequencies": tuple(EdgeFrequency(*row) for row in plain["frequencies"]),
        "check": check and ModelCheck(**check | {"violations": tuple(Violation(*row) for row in check["violations"])}),
        "winner": trials[plain["winner"] - 1],
        "trials": trials,
        "columns": tuple(
            Column(**{name: frozen(value) for name, value in column.items()}) for column in plain["columns"]
        ),
        "options": frozen(list(plain["options"].items())),
        "versions": tuple(plain["versions"].items()),
    }
    return Result(**values)
