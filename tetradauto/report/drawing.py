"""Pictures of a graph, laid out by the Graphviz that pygraphviz carries."""

import functools
import html
import math
import os
import textwrap
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from tetradauto.graph.formats.dot import edge_ends, quoted
from tetradauto.graph.model import Edge
from tetradauto.processes import Child

INK, ACCENT = "#334155", "#b45309"
_STYLE = f"""
graph [nodesep=0.2, ranksep=0.4, pad=0.15, nslimit=5, overlap=scale, outputorder=edgesfirst]
graph [fontname="sans-serif", fontsize=10, fontcolor="{INK}"]
node [shape=box, style="rounded,filled", fillcolor="#f1f5f9", color="{INK}", height=0.32, width=0.4, margin="0.1,0.04"]
node [fontname="sans-serif", fontsize=12]
edge [arrowsize=0.7]"""
_LAYERED_EDGES = 250
"""Past this, ranks take too long to untangle and no longer help the eye."""
_THINNEST, _WIDEST = 0.4, 4.0
"""Points, for strengths of 0 and 1. A thinner line fades on a screen, and a wider one swallows its arrowhead."""


class Stroke(NamedTuple):
    edge: Edge
    weight: float = 1.0
    """From 0 to 1. It sets the shade, and the width too unless there is a strength."""
    colour: str = INK
    style: str = "solid"
    strength: float | None = None


class Picture(NamedTuple):
    dot: str
    program: str


def _label(name: str) -> str:
    lines = textwrap.wrap("".join(filter(str.isprintable, name)), 18, max_lines=4, break_long_words=False) or [""]
    return '"' + "\\n".join(quoted(html.escape(line, quote=False))[1:-1] for line in lines) + '"'


def arrange(
    nodes: Sequence[str],
    strokes: Sequence[Stroke],
    tiers: Sequence[Sequence[str]] = (),
    focus: str = "",
    caption: str = "",
    latent: Sequence[str] = (),
) -> Picture:
    """Nodes are n0, n1 and so on and edges e0, e1, so names are only ever labels."""
    ids = {node: f"n{j}" for j, node in enumerate(nodes)}
    layered = len(strokes) <= _LAYERED_EDGES
    lines = [_STYLE, f"graph [label={quoted(caption)}, splines={str(layered).lower()}]"]
    for node, name in ids.items():
        look = ', style="rounded,filled,dashed", fillcolor="#ffffff"' * (node in latent)
        look += ', fillcolor="#fde68a"' * (node == focus)
        lines.append(f"{name} [id={name}, label={_label(node)}{look}]")
    for number, (edge, weight, colour, style, strength) in enumerate(strokes):
        shade = f"{colour}{round(90 + 165 * weight):02x}"
        width = 0.3 + 1.7 * weight**2 if strength is None else _THINNEST + (_WIDEST - _THINNEST) * strength
        look = f'penwidth={width:.2f}, color="{shade}", style={style}'
        lines.append(f"{ids[edge.source]} -> {ids[edge.target]} [id=e{number}, {edge_ends(edge)}, {look}]")
    lines += _tier_ranks(ids, tiers) if layered else []
    return Picture("digraph {\n" + ";\n".join(lines) + "}", "dot" if layered else "neato")


def _tier_ranks(ids: Mapping[str, str], tiers: Sequence[Sequence[str]]) -> list[str]:
    """An unseen point between two tiers keeps all of one above all of the next."""
    groups = [members for tier in tiers if (members := [ids[node] for node in tier if node in ids])]
    lines = []
    for gap in range(1, len(groups)):
        lines.append(f'gap{gap} [shape=point, style=invis, width=0, label=""]')
        lines += [f"{node} -> gap{gap} [style=invis, weight=0]" for node in groups[gap - 1]]
        lines += [f"gap{gap} -> {node} [style=invis, weight=0]" for node in groups[gap]]
    return lines


def render(picture: Picture, format: str, deadline: float = math.inf) -> bytes:
    """Raises TimeoutError at the deadline."""
    return _in_graphviz(picture, _render, format, deadline=deadline)


def geometry(picture: Picture) -> dict[str, Any]:
    """Positions in points, for a front end that draws by itself. An edge's path is a run of cubic Bézier curves."""
    return _in_graphviz(picture, _geometry)


def _in_graphviz(*arguments: Any, deadline: float = math.inf) -> Any:
    # Graphviz carries a Pango of its own, which deadlocks with that of R's graphics devices.
    if "R_SESSION_INITIALIZED" not in os.environ and deadline == math.inf:
        return _laid_out(*arguments)
    with Child({}) as process:
        return process.submit(_laid_out, *arguments).result(None if deadline == math.inf else deadline - time.time())


@functools.cache
def _graphviz() -> Any:
    """Its Fontconfig complains, once and past Python, about settings that are newer than itself."""
    import pygraphviz

    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        pygraphviz.AGraph(string="digraph {a [fontname=sans]}").layout("dot")
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
    return pygraphviz


def _laid_out(picture: Picture, read: Callable[..., Any], *arguments: Any) -> Any:
    graph = _graphviz().AGraph(string=picture.dot)
    graph.layout(picture.program)
    return read(graph, *arguments)


def _render(picture: Any, format: str) -> bytes:
    return picture.draw(format=format, args="-Gdpi=130" if format == "png" else "")


def _geometry(picture: Any) -> dict[str, Any]:
    def point(text: str) -> list[float]:
        return [float(part) for part in text.split(",")[-2:]]

    nodes = sorted((node for node in picture.nodes() if node.startswith("n")), key=lambda node: int(node[1:]))
    edges = sorted((edge for edge in picture.edges() if edge.attr["id"]), key=lambda edge: int(edge.attr["id"][1:]))
    paths = [edge.attr["pos"].split() for edge in edges]
    return {
        "nodes": [
            {
                "label": html.unescape(node.attr["label"].replace("\\n", "\n").replace("\\\\", "\\")),
                "centre": point(node.attr["pos"]),
                "size": [72 * float(node.attr[side]) for side in ("width", "height")],
                "fill": node.attr["fillcolor"],
            }
            for node in nodes
        ],
        "edges": [
            {
                "path": [point(part) for part in path if part[0] not in "se"],
                "tips": {part[0]: point(part) for part in path if part[0] in "se"},
                "ends": {"s": edge.attr["arrowtail"], "e": edge.attr["arrowhead"]},
                "colour": edge.attr["color"],
                "width": float(edge.attr["penwidth"]),
                "style": edge.attr["style"],
            }
            for edge, path in zip(edges, paths, strict=True)
        ],
    }
