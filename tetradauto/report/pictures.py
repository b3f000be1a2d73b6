"""What a picture shows of a result, a graph or a comparison."""

from collections.abc import Sequence

from tetradauto import checks
from tetradauto.errors import InputError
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
_SIGNED: dict[int | None, str] = {1: "#1d4ed8", -1: "#dc2626"}
"""Blue and red, which the common kinds of colour blindness keep apart."""


def svg_of(source: Graph | Result | Comparison) -> str:
    return render(picture_of(source), "svg").decode()


def picture_of(source: Graph | Result | Comparison, focus: str | None = None, strongest: int | None = None) -> Picture:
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
        measured = any(edge.strength is not None for edge in source.edges)
        keys = {
            "Wider edges are stronger.": measured,
            f"{'Darker' if measured else 'Heavier'} edges are surer.": bool(source.probabilities),
            "Blue rises and red falls.": any(edge.sign for edge in source.edges),
            "Dashed edges are assumed.": any(edge.assumed for edge in source.edges),
        }
        caption = " ".join(key for key, applies in keys.items() if applies)
    else:
        nodes, strokes, caption, latent = source.nodes, [Stroke(edge) for edge in source.edges], "", source.latent
    if focus is not None:
        near = _markov_blanket(focus := nodes[find(focus, nodes, "focus")], strokes)
        nodes = tuple(node for node in nodes if node in near)
        strokes = [stroke for stroke in strokes if set(stroke.edge[:2]) <= near]
    if strongest is not None and len(kept := _strongest(strokes, strongest)) < len(strokes):
        caption += f" These are the {len(kept)} strongest of {len(strokes)} edges."
        ends = {focus, *(node for stroke in kept for node in stroke.edge[:2])}
        nodes, strokes = tuple(node for node in nodes if node in ends), kept
    caption += " White boxes are unmeasured." * bool(latent)
    tiers = source.tiers if isinstance(source, Result) else ()
    return arrange(nodes, strokes, tiers, focus or "", caption.strip(), latent)


def _strokes_of(result: Result) -> list[Stroke]:
    """Where some edges have a strength, one that has none is drawn thinnest."""
    measured = any(edge.strength is not None for edge in result.edges)
    return [
        Stroke(
            edge,
            1 if report.presence is None else report.presence,
            _SIGNED.get(report.sign, ACCENT if report.assumed else INK),
            "dashed" if report.assumed else "solid",
            (report.strength or 0) if measured else None,
        )
        for edge, report in zip(result.graph.edges, result.edges, strict=True)
    ]


def _strongest(strokes: Sequence[Stroke], count: int) -> list[Stroke]:
    """In their own order, so that the layout does not depend on the ranks."""
    count = checks.whole(count, "strongest", 1)
    if any(stroke.strength is None for stroke in strokes):
        raise InputError("strongest needs strengths, and this graph has none. Give a run that has them, or use focus.")
    kept = set(sorted(strokes, key=lambda stroke: -(stroke.strength or 0))[:count])
    return [stroke for stroke in strokes if stroke in kept]


def _markov_blanket(focus: str, strokes: Sequence[Stroke]) -> set[str]:
    """The variable, its neighbours, and the other causes of its effects."""
    edges = [stroke.edge for stroke in strokes]
    centre = {focus} | {edge.target for edge in edges if edge.source == focus and edge.symbol.endswith(">")}
    return {focus} | {node for edge in edges if edge.source == focus or edge.target in centre for node in edge[:2]}
