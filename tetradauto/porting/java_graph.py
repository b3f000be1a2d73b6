"""The graph that py-tetrad's `get_java` returns."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tetradauto.graph.formats.tetrad_text import to_text
from tetradauto.graph.model import Graph


@dataclass(frozen=True, eq=False)
class PrintedAsInTetrad(Graph):
    """Scripts parse what a Java graph prints."""

    text: str = ""

    def __str__(self) -> str:
        return self.text

    toString = __str__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self.over(self.nodes) == other.over(other.nodes)

    __hash__ = Graph.__hash__


def java_graph(graph: Graph, frequencies: Iterable[tuple[str, str, str, float]] = ()) -> Any:
    """A Java graph where py-tetrad has started a JVM in this process. We never start one here."""
    text, jpype = to_text(graph, frequencies), sys.modules.get("jpype")
    if jpype and jpype.isJVMStarted():
        return jpype.JClass("edu.cmu.tetrad.graph.GraphSaveLoadUtils").readerToGraphTxt(jpype.JString(text))
    return PrintedAsInTetrad(graph.nodes, graph.edges, graph.kind, graph.latent, text)
