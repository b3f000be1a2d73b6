"""A result as plain data, for run.json and for R. cattrs follows the fields, and this file says where they differ."""

from typing import Any

import cattrs
from cattrs.cols import namedtuple_dict_structure_factory, namedtuple_dict_unstructure_factory
from cattrs.gen import make_dict_unstructure_fn, override

from tetradauto.graph.model import SYMBOLS, Edge, Graph
from tetradauto.learners.records import Configuration
from tetradauto.names import tetrad_aliases
from tetradauto.results.edges import EDGE_FIELDS, EdgeReport
from tetradauto.results.migrations import note_without_kind, posterior_from_text
from tetradauto.results.notes import Note
from tetradauto.results.result import PairProbability, Result
from tetradauto.tuning.trials import Trial

FORMAT = 3
"""Formats 1 and 2 have their draws as text, and no kinds of note. Format 1 has an absolute path to the table."""

_converter = cattrs.Converter(detailed_validation=False)
_converter.register_structure_hook(PairProbability, namedtuple_dict_structure_factory(PairProbability, _converter))
_converter.register_unstructure_hook(PairProbability, namedtuple_dict_unstructure_factory(PairProbability, _converter))
_converter.register_structure_hook(EdgeReport, lambda plain, _: _edge_from_plain(plain))
_converter.register_unstructure_hook(EdgeReport, EdgeReport._asdict)
for _ready_made in (Graph, Note, Configuration):
    _converter.register_structure_hook(_ready_made, lambda value, _: value)
_converter.register_structure_hook(Any, lambda value, _: frozen(value))


def frozen(value: Any) -> Any:
    """With tuples for lists, so that a result is immutable and equals its stored self."""
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


def _edge_from_plain(plain: dict[str, Any]) -> EdgeReport:
    fields = {name: plain[name] for name in EDGE_FIELDS if name in plain}
    kinds = {"presence": float, "direction": float, "assumed": bool, "sign": int, "strength": float}
    numbers = {name: kind(fields[name]) for name, kind in kinds.items() if fields.get(name) is not None}
    return EdgeReport(**fields | numbers)


def plain_trial(trial: Trial) -> dict[str, Any]:
    plain = {name: value for name, value in vars(trial).items() if name != "configuration"}
    return plain | {"algorithm": trial.algorithm, "settings": trial.configuration.settings}


def trial_from_plain(plain: dict[str, Any]) -> Trial:
    return _converter.structure(_with_configuration(plain), Trial)


def _with_configuration(plain: dict[str, Any]) -> dict[str, Any]:
    return plain | {"configuration": Configuration(plain["algorithm"], tuple(plain["settings"].items()))}


_converter.register_unstructure_hook(Trial, plain_trial)
_fields_of = make_dict_unstructure_fn(Result, _converter, graph=override(omit=True), resamples=override(omit=True))


def to_plain(result: Result) -> dict[str, Any]:
    graph = result.graph
    return {
        "format": FORMAT,
        "graph": {"nodes": graph.nodes, "kind": graph.kind, "latent": graph.latent},
        **_fields_of(result),
        "winner": result.winner.number,
        "note_kinds": [note.kind for note in result.notes],
        "options": dict(result.options),
        "versions": dict(result.versions),
        "aliases": tetrad_aliases(graph.nodes),
    }


def from_plain(plain: dict[str, Any]) -> Result:
    """From any format up to the present one."""
    graph, trials = plain["graph"], list(map(_with_configuration, plain["trials"]))
    edges = (Edge(edge["source"], edge["target"], *SYMBOLS[edge["edge"]]) for edge in plain["edges"])
    fields = plain | {
        "graph": Graph.of(graph["nodes"], edges, graph["kind"], graph.get("latent", ())),
        "trials": trials,
        "winner": trials[plain["winner"] - 1],
        "options": plain["options"].items(),
        "versions": plain["versions"].items(),
    }
    if plain["format"] >= 3:
        fields["notes"] = [Note(*note) for note in zip(plain["notes"], plain["note_kinds"], strict=True)]
    else:
        pairs = [PairProbability(**pair) for pair in plain["probabilities"]]
        fields["posterior"] = _converter.unstructure(posterior_from_text(graph["nodes"], plain["draws"], pairs))
        fields["notes"] = list(map(note_without_kind, plain["notes"]))
    return _converter.structure(fields, Result)
