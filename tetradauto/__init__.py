"""A table in, a tuned causal graph out. Importing this package starts nothing, and loads no library."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tetradauto.answers import check as check
    from tetradauto.answers import effect as effect
    from tetradauto.catalogue import algorithms as algorithms
    from tetradauto.comparison import compare as compare
    from tetradauto.data.simulation import simulate as simulate
    from tetradauto.diagnosis import doctor as doctor
    from tetradauto.discovery import discover as discover
    from tetradauto.errors import InputError as InputError
    from tetradauto.errors import SearchError as SearchError
    from tetradauto.errors import TetradautoError as TetradautoError
    from tetradauto.exchange import export as export
    from tetradauto.exchange import read_graph as read_graph
    from tetradauto.fitting import fit as fit
    from tetradauto.graph.model import Edge as Edge
    from tetradauto.graph.model import End as End
    from tetradauto.graph.model import Graph as Graph
    from tetradauto.knowledge.model import Knowledge as Knowledge
    from tetradauto.knowledge.reading import read_knowledge as read_knowledge
    from tetradauto.pictures import draw as draw
    from tetradauto.porting.tetrad_search import TetradSearch as TetradSearch
    from tetradauto.porting.writing import write_tetrad as write_tetrad
    from tetradauto.result import Result as Result
    from tetradauto.run_folder import load_run as load_run

_MODULES = {
    "answers": ("check", "effect"),
    "catalogue": ("algorithms",),
    "comparison": ("compare",),
    "exchange": ("export", "read_graph"),
    "pictures": ("draw",),
    "data.simulation": ("simulate",),
    "diagnosis": ("doctor",),
    "discovery": ("discover",),
    "errors": ("InputError", "SearchError", "TetradautoError"),
    "fitting": ("fit",),
    "graph.model": ("Edge", "End", "Graph"),
    "knowledge.model": ("Knowledge",),
    "knowledge.reading": ("read_knowledge",),
    "porting.tetrad_search": ("TetradSearch",),
    "porting.writing": ("write_tetrad",),
    "result": ("Result",),
    "run_folder": ("load_run",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tetradauto' has no attribute '{name}'")
    return getattr(importlib.import_module(f"tetradauto.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
