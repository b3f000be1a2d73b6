"""What a picture shows of a result, a graph or a comparison."""

from collections.abc import Sequence

from tetradauto.graph.model import Graph
from tetradauto.names import find
from tetradauto.report.drawing import ACCENT, INK, Picture, Stroke, arrange, render
from tetradauto.results.comparison import Comparison
from tetradauto.results.result import Result

_COMPARED = {
    "agreed": (INK, "solid"),
    "reversed": ("#dc2626", "bold"),
    "other_marks": ("#7c3aed", "solid"),
    "missing": (ACCENT, "dashed"),
    "new": ("#0284c7", "solid"),
}


def svg_of(source: Graph | Result | Comparison) -> str:
    return render(picture_of(source), "svg").decode()


def picture_of(source: Graph | Result | Comparison, focus: str | None = None) -> Picture:
    latent: tuple[str, ...] = ()
    if isinstance(source, Comparison):
        strokes = [Stroke(edge, 1, *look) for group, look in _COMPARED.items() for edge in getattr(source, group)]
        nodes = tuple(dict.fromkeys(node for stroke in strokes for node in stroke.edge[:2]))
        caption = "Grey: agreed. Red: reversed. Violet: other marks. Dashed: missing. Blue: new."
    elif isinstance(source, Result):
        # A column that was set aside would look like one that is independent of the rest.
        joined, latent = {node for edge in source.edges for node in edge[:2]}, source.graph.latent
        nodes = tuple(column.name for column in source.columns if not column.set_aside or column.name in joined)
        nodes, strokes = nodes + latent, _strokes_of(source)
        keys = {
            "Heavier edges are surer.": bool(source.probabilities),
            "Dashed edges are assumed.": any(edge.assumed for edge in source.edges),
        }
        caption = " ".join(key for key, applies in keys.items() if applies)
    else:
        nodes, strokes, caption, latent = source.nodes, [Stroke(edge) for edge in source.edges], "", source.latent
    if focus is not None:
        near = _markov_blanket(focus := nodes[find(focus, nodes, "focus")], strokes)
        nodes = tuple(node for node in nodes if node in near)
        strokes = [stroke for stroke in strokes if set(stroke.edge[:2]) <= near]
    caption += " White boxes are unmeasured." * bool(latent)
    tiers = source.tiers if isinstance(source, Result) else ()
    return arrange(nodes, strokes, tiers, focus or "", caption.strip(), latent)


def _strokes_of(result: Result) -> list[Stroke]:
    return [
        Stroke(
            edge,
            1 if report.presence is None else report.presence,
            *((ACCENT, "dashed") if report.assumed else (INK, "solid")),
        )
        for edge, report in zip(result.graph.edges, result.edges, strict=True)
    ]


def _markov_blanket(focus: str, strokes: Sequence[Stroke]) -> set[str]:
    """The variable, its neighbours, and the other causes of its effects."""
    edges = [stroke.edge for stroke in strokes]
    centre = {focus} | {edge.target for edge in edges if edge.source == focus and edge.symbol.endswith(">")}
    return {focus} | {node for edge in edges if edge.source == focus or edge.target in centre for node in edge[:2]}
