"""Graphs as CSV files of from,to,edge."""

import csv
import io
from collections.abc import Iterable, Sequence

from tetradauto.data.readers.delimited import read_records
from tetradauto.errors import InputError, listing
from tetradauto.graph.model import SYMBOLS, Edge, Graph
from tetradauto.names import escape, unescape

HEADER = ("from", "to", "edge")


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text cells are made safe for spreadsheets."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    for row in rows:
        writer.writerow(escape(cell) if isinstance(cell, str) and cell not in SYMBOLS else cell for cell in row)
    return text.getvalue()


def refuse_lost_meaning(graph: Graph, form: str, *, matrix: bool = False) -> None:
    """For forms that hold only marks. A matrix has one edge for each pair, and its two-headed edges mean a PAG."""
    if graph.latent or graph.kind == "mag" or (matrix and graph.kind in ("admg", "skeleton")):
        what = "which variables are unmeasured" if graph.latent else f"that the graph's kind is {graph.kind}"
        raise InputError(f"{form} cannot say {what}. Choose a format such as dagitty, dot or json.")


def to_edge_list(graph: Graph) -> str:
    refuse_lost_meaning(graph, "A list of edges")
    return to_csv(HEADER, ((edge.source, edge.target, edge.symbol) for edge in graph.edges))


def from_edge_list(text: str, source: str) -> Graph:
    """Without an edge column, each row is an arrow."""
    edges = []
    for where, row in read_records(text, source, required=HEADER[:2]):
        symbol = row.get("edge") or "-->"
        if symbol not in SYMBOLS:
            raise InputError(f"{where}: '{symbol}' is not a kind of edge. Choose from: {listing(SYMBOLS)}.")
        edges.append(Edge(unescape(row["from"]), unescape(row["to"]), *SYMBOLS[symbol]))
    return Graph.of(dict.fromkeys(node for edge in edges for node in edge[:2]), edges)
