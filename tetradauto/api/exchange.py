"""`export` and `read_graph`: graphs out to other tools, and in from them."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from tetradauto import checks
from tetradauto.errors import InputError
from tetradauto.files import FilePath, read_text, write_text
from tetradauto.graph.directions import likeliest_dag
from tetradauto.graph.formats import dagitty, dot, edge_list, lavaan, objects, pcalg, structured, tetrad_text
from tetradauto.graph.model import Graph
from tetradauto.results.edges import figures_by_arc
from tetradauto.results.result import Result
from tetradauto.runs.folder import FILES, load_run
from tetradauto.runs.sharing import table_path

GraphSource = Graph | Result | FilePath

TEXT_FORMATS: dict[str, Callable[[Graph], str]] = {
    "tetrad": tetrad_text.to_text,
    "csv": edge_list.to_edge_list,
    "dot": dot.to_dot,
    "graphml": structured.to_graphml,
    "json": structured.to_json,
    "dagitty": dagitty.to_dagitty,
    "lavaan": lavaan.to_lavaan,
    "pcalg-cpdag": pcalg.to_cpdag_matrix,
    "pcalg-pag": pcalg.to_pag_matrix,
}
_OBJECT_FORMATS = {"networkx": objects.to_networkx, "causal-learn": objects.to_causal_learn}
_WITH_FIGURES: dict[str, Callable[..., Any]] = {"graphml": structured.to_graphml, "networkx": objects.to_networkx}
_READERS = (
    (dagitty.START, dagitty.from_dagitty),
    (r"\A\s*\{", structured.from_json),
    (r"\A\s*<(\?xml|graphml)", structured.from_graphml),
    (rf"\A{lavaan.HEADING}", lavaan.from_lavaan),
    (rf"\A{pcalg.HEADING}", pcalg.from_matrix),
    (r"(?m)^Graph Nodes:", tetrad_text.from_text),
    (r"(?mi)^[ \t]*(strict +)?(di)?graph\b[^{,;]*\{", dot.from_dot),
)


def export(
    graph: GraphSource, format: str, *, dag: bool = False, out: FilePath | None = None, overwrite: bool = False
) -> Any:
    """Write a graph for another tool.

    Parameters
    ----------
    graph : Result, Graph or path
        Anything that `read_graph` takes.
    format : str
        One of tetrad, csv, dot, graphml, json, dagitty, lavaan, pcalg-cpdag, pcalg-pag, networkx and causal-learn.
    dag : bool, default False
        Write the likeliest DAG, in which each line has a direction.
    out : path, optional
        A file to write the text to.
    overwrite : bool, default False
        Replace `out` if it exists.

    Returns
    -------
    str or object
        Text, or that library's own graph for networkx and causal-learn.

    Examples
    --------
    >>> from tetradauto import Edge, Graph, export
    >>> export(Graph.of(["rain", "wet"], [Edge("rain", "wet")]), "csv").splitlines()
    ['from,to,edge', 'rain,wet,-->']
    """
    formats: dict[str, Callable[[Graph], Any]] = {**TEXT_FORMATS, **({} if out else _OBJECT_FORMATS)}
    run = loaded(graph)
    if isinstance(run, Result) and format == "lavaan":
        set_aside = [each.name for each in run.columns if each.set_aside]
        formats["lavaan"] = partial(lavaan.to_lavaan, set_aside=set_aside, dag=run.dag)
    write = formats[checks.one_of(format, "format", formats)]
    if isinstance(run, Result) and format in _WITH_FIGURES:
        write = partial(_WITH_FIGURES[format], figures=figures_by_arc(run.edges))
    exported = write(one_dag(run) if checks.true_or_false(dag, "dag") else read_graph(run))
    if out:
        write_text(checks.new_file(out, overwrite, files_of(graph, run)), exported)
    return exported


def loaded(source: GraphSource | Any) -> Graph | Result:
    """The run, where the source is one, and otherwise just its graph."""
    if isinstance(source, str | os.PathLike) and Path(source).is_dir():
        return load_run(source)
    return source if isinstance(source, Result) else read_graph(source)


def one_dag(source: Graph | Result) -> Graph:
    """The likeliest DAG, by the run's figures where it is a run."""
    return (source.dag if isinstance(source, Result) else None) or likeliest_dag(read_graph(source))


def files_of(source: object, read: object) -> list[object]:
    """The files behind what was `read` from the source, with the table of a run."""
    if not isinstance(read, Result):
        return [source]
    own = [Path(source, name) for name in FILES] if isinstance(source, str | os.PathLike) else []
    return [*own, table_path(read)]


def read_graph(source: GraphSource | Any) -> Graph:
    """Read a graph, in whatever form it comes.

    Parameters
    ----------
    source : Result, Graph, path or object
        A run folder, a file in any format of `export`, or a graph of networkx, causal-learn or py-tetrad.

    Returns
    -------
    Graph
        Its `kind` follows from the source.

    Examples
    --------
    >>> import pathlib, tetradauto
    >>> _ = pathlib.Path("mine.txt").write_text("dag { rain -> wet }")
    >>> print(tetradauto.read_graph("mine.txt"))
    rain --> wet
    """
    if isinstance(source, Graph | Result):
        return source if isinstance(source, Graph) else source.graph
    if isinstance(source, str | os.PathLike):
        return load_run(source).graph if Path(source).is_dir() else parse_graph(read_text(source), str(source))
    if hasattr(source, "getEdges"):
        return tetrad_text.from_text(str(source), "The Java graph")
    if hasattr(source, "get_graph_edges"):
        return objects.from_causal_learn(source)
    if hasattr(source, "has_edge"):
        return objects.from_networkx(source)
    raise InputError(f"A graph cannot be a {type(source).__name__}. Give a result, a Graph or a path.")


def parse_graph(text: str, source: str) -> Graph:
    reader = next((reader for pattern, reader in _READERS if re.search(pattern, text)), edge_list.from_edge_list)
    try:
        return reader(text, source)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ParseError) as error:
        raise InputError(f"{source} is damaged ({type(error).__name__}: {error}). Export the graph again.") from None
