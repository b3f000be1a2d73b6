"""The commands around a search."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import tetradauto
from tetradauto.checks import new_file, one_of

_GRAPH = "A run folder, or a graph's file: Tetrad text, dagitty, DOT, a CSV of from,to,edge, or another export."
Data = Annotated[Path | None, Option(help="The table.  [default: the file that the run was made from]")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace existing files.")]


def effect(
    run: Annotated[Path, Argument(help=_GRAPH, show_default=False)],
    cause: str,
    outcome: str,
    data: Data = None,
) -> None:
    """Estimate a total effect, and say what to adjust for."""
    print(tetradauto.effect(run, cause, outcome, data=data))


def check(graph: Annotated[Path, Argument(help=_GRAPH, show_default=False)], data: Data = None) -> None:
    """Test the independences that a graph implies."""
    from tetradauto.report.terminal import printable

    print(printable(str(tetradauto.check(graph, data))))


def compare(
    graph: Annotated[Path, Argument(help=_GRAPH, show_default=False)],
    truth: Annotated[Path, Argument(help="The reference, in any of those forms.", show_default=False)],
    picture: Annotated[Path | None, Option(help="Draw the comparison in this .svg, .png or .pdf file.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Set a graph beside a reference, such as your own diagram."""
    comparison = tetradauto.compare(graph, truth)
    if picture:
        new_file(picture, overwrite, [graph, truth])
        tetradauto.draw(comparison, picture, overwrite=overwrite)
    print(comparison)


def export(
    run: Annotated[Path, Argument(help=_GRAPH, show_default=False)],
    format: Annotated[str, Option(help="tetrad, csv, dot, graphml, json, dagitty, lavaan, pcalg-cpdag or pcalg-pag.")],
    dag: Annotated[bool, Option("--dag", help="Write the likeliest DAG, in which each line has a direction.")] = False,
    out: Annotated[Path | None, Option(help="A file to write.  [default: standard output]")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a graph for another tool."""
    from tetradauto.api.exchange import TEXT_FORMATS

    text = tetradauto.export(run, one_of(format, "format", TEXT_FORMATS), dag=dag, out=out, overwrite=overwrite)
    sys.stdout.buffer.write(b"" if out else text.encode())  # The same bytes as in a file, whatever the locale.


def draw(
    run: Annotated[Path, Argument(help=_GRAPH, show_default=False)],
    out: Annotated[Path, Option(help="A .svg, .png or .pdf file.", show_default=False)],
    focus: Annotated[str | None, Option(help="Show only this variable's neighbourhood.")] = None,
    strongest: Annotated[int | None, Option(help="Show only a run's N strongest edges.", metavar="N")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Draw a graph."""
    tetradauto.draw(run, out, focus=focus, strongest=strongest, overwrite=overwrite)


def simulate(
    out: Annotated[Path, Option(help="The table's file. The graph goes beside it, in NAME.truth.csv.")] = Path(
        "simulated.csv"
    ),
    nodes: Annotated[int, Option(help="Columns.")] = 10,
    rows: int = 1000,
    degree: Annotated[float, Option(help="The mean number of edges at a variable.")] = 2,
    data: Annotated[str, Option(help="continuous, discrete or mixed.")] = "continuous",
    graph: Annotated[str, Option(help="random or scale-free.")] = "random",
    link: Annotated[str, Option(help="linear or nonlinear.")] = "linear",
    noise: Annotated[str, Option(help="gaussian, uniform, skewed or heavy.")] = "gaussian",
    weakest: Annotated[float, Option(help="Effects are uniform in size from this to 1.")] = 0.2,
    categories: Annotated[int, Option(help="A category has from 2 to this many levels.")] = 20,
    hidden: Annotated[int, Option(help="Hidden common causes.")] = 0,
    lags: Annotated[int, Option(help="Makes a time series that looks this far back.")] = 0,
    blanks: Annotated[float, Option(help="The share of cells left blank.")] = 0,
    missing: Annotated[str, Option(help="completely-at-random or at-random.")] = "completely-at-random",
    seed: int = 0,
    overwrite: Overwrite = False,
) -> None:
    """Draw a table from a known graph."""
    arguments = {name: value for name, value in locals().items() if name not in ("out", "overwrite")}
    from tetradauto.files import compression, write_text
    from tetradauto.graph.formats.edge_list import to_edge_list

    truth = out.with_name(Path(out.stem if compression(out) else out.name).stem + ".truth.csv")
    for path in (out, truth):
        new_file(path, overwrite)
    simulation = tetradauto.simulate(**arguments)
    write_text(out, simulation.data.to_csv(index=False, float_format="%.6g", lineterminator="\n"))
    write_text(truth, to_edge_list(simulation.graph))
    print(f"Wrote {out} and {truth}")


def algorithms(name: Annotated[str | None, Argument(help="Show this algorithm's parameters.")] = None) -> None:
    """List the algorithms, or one algorithm's parameters."""
    from tetradauto.report.terminal import aligned

    table = tetradauto.algorithms(name)
    if name is None:
        remarks = table.caveat.map(lambda text: text and f"Only when named: {text}").where(
            table.installed, "Not installed."
        )
        table = table[["name", "backend", "data", "graph"]].assign(description=table.title + ". " + remarks)
    print("\n".join(aligned([list(table), *table.to_numpy().tolist()], "")))


def doctor() -> None:
    """Check the installation, and say how to fix it."""
    from tetradauto.report.terminal import aligned

    checks = tetradauto.doctor(progress=True)
    print("\n".join(aligned(checks, "")))
    if any(check.status == "broken" for check in checks):
        raise Exit(1)
