"""The two adjacency matrices of the R package pcalg, as CSV files whose first line states the convention."""

import csv
from dataclasses import replace

import numpy as np

from tetradauto.errors import InputError
from tetradauto.graph.formats.edge_list import refuse_lost_meaning, to_csv
from tetradauto.graph.model import Graph
from tetradauto.names import unescape

HEADING = "# pcalg"
_CPDAG = f"{HEADING} amat.cpdag: 1 at [row b; column a] alone is a --> b; 1 at both places is a --- b\n"
_PAG = f"{HEADING} amat.pag: [row a; column b] is the mark at b; 0 no edge; 1 circle; 2 arrowhead; 3 tail\n"


def _table(graph: Graph, matrix: np.ndarray) -> str:
    refuse_lost_meaning(graph, "pcalg's matrix", matrix=True)
    return to_csv(["", *graph.nodes], ([node, *row] for node, row in zip(graph.nodes, matrix.tolist(), strict=True)))


def to_cpdag_matrix(graph: Graph) -> str:
    if graph.kind == "pag":
        raise InputError("amat.cpdag cannot hold a PAG's marks. Choose the format pcalg-pag.")
    return _CPDAG + _table(graph, graph.adjacency().T.astype(int))


def to_pag_matrix(graph: Graph) -> str:
    return _PAG + _table(graph, graph.marks())


def from_matrix(text: str, source: str) -> Graph:
    convention, *lines = text.splitlines(keepends=True)
    header, *rows = csv.reader(lines)
    nodes, matrix = [unescape(name) for name in header[1:]], np.array([row[1:] for row in rows], int)
    graph = Graph.from_marks(nodes, matrix) if "amat.pag" in convention else Graph.from_adjacency(nodes, matrix.T > 0)
    return replace(graph, kind="pag") if graph.kind == "admg" else graph
