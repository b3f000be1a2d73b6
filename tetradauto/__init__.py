"""A table in, a tuned causal graph out. Importing this package starts nothing, and loads no library."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tetradauto.api.answers import check as check
    from tetradauto.api.answers import effect as effect
    from tetradauto.api.catalogue import algorithms as algorithms
    from tetradauto.api.comparison import compare as compare
    from tetradauto.api.diagnosis import doctor as doctor
    from tetradauto.api.discovery import discover as discover
    from tetradauto.api.exchange import export as export
    from tetradauto.api.exchange import read_graph as read_graph
    from tetradauto.api.fitting import fit as fit
    from tetradauto.api.pictures import draw as draw
    from tetradauto.data.simulation import simulate as simulate
    from tetradauto.errors import InputError as InputError
    from tetradauto.errors import SearchError as SearchError
    from tetradauto.errors import TetradautoError as TetradautoError
    from tetradauto.graph.model import Edge as Edge
    from tetradauto.graph.model import End as End
    from tetradauto.graph.model import Graph as Graph
    from tetradauto.knowledge.model import Knowledge as Knowledge
    from tetradauto.knowledge.reading import read_knowledge as read_knowledge
    from tetradauto.porting.tetrad_search import TetradSearch as TetradSearch
    from tetradauto.porting.writing import write_tetrad as write_tetrad
    from tetradauto.runs.folder import load_run as load_run
    from tetradauto.runs.result import Result as Result

_MODULES = {
    "api.answers": ("check", "effect"),
    "api.catalogue": ("algorithms",),
    "api.comparison": ("compare",),
    "api.exchange": ("export", "read_graph"),
    "api.pictures": ("draw",),
    "data.simulation": ("simulate",),
    "api.diagnosis": ("doctor",),
    "api.discovery": ("discover",),
    "errors": ("InputError", "SearchError", "TetradautoError"),
    "api.fitting": ("fit",),
    "graph.model": ("Edge", "End", "Graph"),
    "knowledge.model": ("Knowledge",),
    "knowledge.reading": ("read_knowledge",),
    "porting.tetrad_search": ("TetradSearch",),
    "porting.writing": ("write_tetrad",),
    "runs.result": ("Result",),
    "runs.folder": ("load_run",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tetradauto' has no attribute '{name}'")
    return getattr(importlib.import_module(f"tetradauto.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
