"""What the R package calls. Arguments and results cross as JSON, so that R never holds a Python object."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import pandas as pd

import tetradauto
from tetradauto.api.exchange import loaded, parse_graph
from tetradauto.data.readers.r_frames import from_r
from tetradauto.embedded_r import r_call
from tetradauto.errors import InputError, InternalError, TetradautoError, traceback_of
from tetradauto.graph.formats.structured import to_json
from tetradauto.knowledge.model import Knowledge
from tetradauto.report.drawing import geometry
from tetradauto.report.pictures import picture_of
from tetradauto.report.progress import Progress
from tetradauto.report.terminal import graph_summary
from tetradauto.results.comparison import Comparison
from tetradauto.results.stored import from_plain, to_plain
from tetradauto.workers.worker import end_idle_workers

_ONLY_FOR_R: dict[str, Callable[..., Any]] = {
    "geometry": lambda graph, focus=None, strongest=None: geometry(
        picture_of(graph if isinstance(graph, Comparison) else loaded(graph), focus, strongest)
    ),
    "save": lambda result, **options: result.save(**options),
    "end_workers": end_idle_workers,
    "parse_graph": lambda text: parse_graph(text, "The graph"),
}


class _RProgress(Progress):
    def __init__(self, report: Callable[[float, str, str], None]) -> None:
        super().__init__()
        self._report = report

    def say(self, message: str) -> None:
        self._report(self.fraction, self.status, message)

    def show(self) -> None:
        self.say("")


def call(name: str, arguments: str, report: Callable[[float, str, str], None] | None = None) -> str:
    try:
        options = json.loads(arguments, object_hook=_from_r)
        if report:
            options["progress"] = _RProgress(report)
        value = (_ONLY_FOR_R.get(name) or getattr(tetradauto, name))(**options)
        return json.dumps({"value": _for_r(value)})
    except InternalError as error:
        return json.dumps({"error": f"{error}\n{traceback_of(error)}", "kind": "internal"})
    except TetradautoError as error:
        return json.dumps({"error": str(error), "kind": "input" if isinstance(error, InputError) else "search"})
    except KeyboardInterrupt:
        return json.dumps({"error": "Interrupted.", "kind": "interrupt"})
    except Exception as error:
        return json.dumps({"error": f"{type(error).__name__}: {error}", "kind": "internal"})


def tetrad_search() -> tetradauto.TetradSearch:
    """The one Python object that R holds, as py-tetrad's users in R expect."""
    return tetradauto.TetradSearch(_from_r({".is": "frame"}))


def _from_r(value: dict[str, Any]) -> Any:
    """R marks what is not plain with the key ".is"."""
    match value.pop(".is", None):
        case "frame":
            return from_r(r_call('function() getOption("tetradauto.frame")'))
        case "result":
            return from_plain(json.loads(value["text"]))
        case "graph":
            return parse_graph(value["text"], "The graph")
        case "comparison":
            return tetradauto.compare(value["graph"], value["truth"])
        case "knowledge":
            chances = {(a, b): chance for a, b, chance in value.pop("probable")}
            return Knowledge(**value, probable=chances)
    return value


def _table(frame: pd.DataFrame) -> dict[str, Any]:
    kinds = {"f": "double", "i": "integer", "b": "logical"}
    columns = [
        {
            "name": name,
            "type": "factor" if column.dtype == "category" else kinds.get(column.dtype.kind, "character"),
            "values": column.astype(object).where(column.notna(), None).tolist(),
        }
        for name, column in frame.items()
    ]
    return {".is": "frame", "columns": columns}


def _for_r(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return _table(value)
    if isinstance(value, tetradauto.Graph):
        edges = pd.DataFrame([(*edge[:2], edge.symbol) for edge in value.edges], columns=["from", "to", "edge"])
        return {
            ".is": "graph",
            "nodes": value.nodes,
            "kind": value.kind,
            "latent": value.latent,
            "edges": _table(edges),
            "text": to_json(value),
        }
    if isinstance(value, tetradauto.Result):
        agreement = value.posterior.agreement if value.posterior else None
        return _for_r(value.graph) | {
            ".is": "result",
            "edges": _table(value.edge_table()),
            "trials": _table(value.trial_table()),
            "columns": _table(pd.DataFrame(map(asdict, value.columns)).drop(columns="labels")),
            "probabilities": _table(pd.DataFrame(value.probabilities, columns=["from", "to", "presence", "direction"])),
            "bootstrap": _table(value.bootstrap_table()),
            "check": _for_r(value.check),
            "winner": str(value.winner.configuration),
            "notes": value.notes,
            "chains_agree": None if agreement is None else not agreement.disputed,
            "seed": value.seed,
            "brief": graph_summary(value),
            "summary": str(value),
            "text": json.dumps(to_plain(value)),
        }
    if isinstance(value, tuple | list) and value and hasattr(value[0], "_fields"):
        rows = [(*row[:2], row.symbol) for row in value] if isinstance(value[0], tetradauto.Edge) else value
        return _table(pd.DataFrame(rows, columns=["from", "to", "edge"] if rows is not value else value[0]._fields))
    if isinstance(value, Knowledge):
        return None
    if hasattr(value, "__dataclass_fields__"):
        parts = {name: _for_r(part) for name, part in vars(value).items()}
        return parts | ({"summary": str(value)} if "__str__" in vars(type(value)) else {})
    return value
