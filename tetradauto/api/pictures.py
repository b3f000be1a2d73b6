"""`draw`: a result, a graph or a comparison as a picture."""

from pathlib import Path

from tetradauto import checks
from tetradauto.api.exchange import GraphSource, files_of, loaded
from tetradauto.files import FilePath, write_bytes
from tetradauto.report.drawing import render
from tetradauto.report.pictures import picture_of
from tetradauto.results.comparison import Comparison

FORMATS = ("svg", "png", "pdf")


def draw(
    graph: GraphSource | Comparison,
    out: FilePath | None = None,
    *,
    focus: str | None = None,
    strongest: int | None = None,
    overwrite: bool = False,
) -> str:
    """Draw a graph, with its causes above their effects.

    Parameters
    ----------
    graph : Result, Graph, Comparison or path
        A path is a run folder, or a graph's file.
    out : path, optional
        A .svg, .png or .pdf file to write.
    focus : str, optional
        Keep only this variable, its neighbours, and the other causes of its effects.
    strongest : int, optional
        Keep only so many of a run's edges, by strength, and the variables that they join.
    overwrite : bool, default False
        Replace `out` if it exists.

    Returns
    -------
    str
        The picture as SVG.

    Examples
    --------
    >>> import tetradauto
    >>> "<svg" in tetradauto.draw(tetradauto.simulate(nodes=4).graph, "truth.png")
    True
    """
    shown = graph if isinstance(graph, Comparison) else loaded(graph)
    picture = picture_of(shown, focus, strongest)
    if out is not None:
        format = checks.one_of(Path(out).suffix.removeprefix("."), "The picture's file ending", FORMATS)
        write_bytes(checks.new_file(out, overwrite, files_of(graph, shown)), render(picture, format))
    return render(picture, "svg").decode()
