"""`draw`: a result, a graph or a comparison as a picture."""

from pathlib import Path

from tetradauto import options
from tetradauto.api.comparison import Comparison
from tetradauto.api.exchange import GraphSource, files_of, loaded, read_graph
from tetradauto.files import FilePath, write_bytes
from tetradauto.names import find
from tetradauto.report.drawing import ACCENT, INK, Picture, Stroke, arrange, render
from tetradauto.runs.result import Result

FORMATS = ("svg", "png", "pdf")


def draw(
    graph: GraphSource | Comparison, out: FilePath | None = None, *, focus: str | None = None, overwrite: bool = False
) -> str:
    """Returns SVG text, and writes `out` as the .svg, .png or .pdf file that its name says.

    `focus` keeps only that variable, its neighbours, and the other causes of its effects.
    """
    picture = picture_of(graph, focus)
    if out is not None:
        format = options.one_of(Path(out).suffix.removeprefix("."), "The picture's file ending", FORMATS)
        write_bytes(options.new_file(out, overwrite, files_of(graph)), render(picture, format))
    return render(picture, "svg").decode()


def strokes_of(result: Result) -> list[Stroke]:
    return [
        Stroke(
            edge,
            1 if report.presence is None else report.presence,
            *((ACCENT, "dashed") if report.assumed else (INK, "solid")),
        )
        for edge, report in zip(result.graph.edges, result.edges, strict=True)
    ]


def picture_of(source: GraphSource | Comparison, focus: str | None = None) -> Picture:
    if not isinstance(source, Comparison):
        source = loaded(source)
    caption, latent = "", () if isinstance(source, Comparison) else read_graph(source).latent
    if isinstance(source, Comparison):
        looks = {
            "agreed": (INK, "solid"),
            "reversed": ("#dc2626", "bold"),
            "other_marks": ("#7c3aed", "solid"),
            "missing": (ACCENT, "dashed"),
            "new": ("#0284c7", "solid"),
        }
        strokes = [Stroke(edge, 1, *look) for group, look in looks.items() for edge in getattr(source, group)]
        nodes = tuple(dict.fromkeys(node for stroke in strokes for node in stroke.edge[:2]))
        caption = "Grey: agreed. Red: reversed. Violet: other marks. Dashed: missing. Blue: new."
    elif isinstance(source, Result):
        # A column that was set aside would look like one that is independent of the rest.
        joined = {node for edge in source.edges for node in edge[:2]}
        nodes = tuple(column.name for column in source.columns if not column.set_aside or column.name in joined)
        nodes, strokes = nodes + latent, strokes_of(source)
        keys = {
            "Heavier edges are surer.": bool(source.probabilities),
            "Dashed edges are assumed.": any(e.assumed for e in source.edges),
        }
        caption = " ".join(key for key, applies in keys.items() if applies)
    else:
        graph = read_graph(source)
        nodes, strokes = graph.nodes, [Stroke(edge) for edge in graph.edges]
    if focus is not None:
        focus = nodes[find(focus, nodes, "focus")]
        centre = {focus} | {edge.target for edge, *_ in strokes if edge.source == focus and edge.symbol.endswith(">")}
        near = {focus} | {
            node for edge, *_ in strokes if edge.source == focus or edge.target in centre for node in edge[:2]
        }
        nodes, strokes = (
            tuple(n for n in nodes if n in near),
            [stroke for stroke in strokes if set(stroke.edge[:2]) <= near],
        )
    caption += " White boxes are unmeasured." * bool(latent)
    tiers = source.tiers if isinstance(source, Result) else ()
    return arrange(nodes, strokes, tiers, focus or "", caption.strip(), latent)
