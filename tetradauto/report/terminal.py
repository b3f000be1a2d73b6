"""Results as plain text."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence

from tetradauto.errors import listing
from tetradauto.learners.records import Configuration
from tetradauto.learners.registry import brief
from tetradauto.learners.tetrad.conversion import form_for
from tetradauto.report.rerun import causal_cmd_line, py_tetrad_lines
from tetradauto.results.comparison import Comparison
from tetradauto.results.effect import Effect
from tetradauto.results.result import Result

MARKS = {
    "-->": "A --> B: A is a direct cause of B",
    "---": "A --- B: one causes the other, but the data cannot tell which",
    "o->": "A o-> B: B does not cause A. A causes B, or they share a hidden cause, or both",
    "o-o": "A o-o B: they are linked, by a cause in either direction or by a hidden common cause",
    "<->": "A <-> B: neither causes the other, and they share a hidden cause",
}
SIGNS = {1: "+", -1: "-", None: ""}
STRENGTH = "Strength is a partial correlation, from 0 to 1. A sign says that the link clearly rises or falls."
_MOST_EDGES, _RUNNERS_UP = 150, 4
"""Rows that are printed. The files have the rest."""
_DOUBTFUL = 0.8
"""The direction below which an arrow gets a warning: it is backwards more than one time in five."""
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def meanings(result: Result) -> dict[str, str]:
    """Of the marks that the graph has."""
    marks = MARKS | (
        {"---": "A --- B: they are linked; no direction was sought"} if result.graph.kind == "skeleton" else {}
    )
    return {mark: meaning for mark, meaning in marks.items() if any(edge.edge == mark for edge in result.edges)}


def agreement_line(result: Result) -> str:
    """Empty where no chains were compared."""
    if not (result.posterior and (agreement := result.posterior.agreement)):
        return ""
    chains = f"The sampler's {agreement.chains} chains"
    if agreement.disputed:
        return f"{chains} disagree on {len(agreement.disputed)} pair(s), which a note names."
    error = max(0.01, agreement.error)
    return f"{chains} agree. No arrow's probability has a standard error from sampling above {error:.2f}."


def printable(text: str) -> str:
    """A name cannot move the cursor or recolour the terminal."""
    return _CONTROL.sub("\ufffd", text)


def aligned(rows: Sequence[Sequence[str]], indent: str = "  ") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in rows]


def _wrapped(text: str, first: str = "  ") -> str:
    return textwrap.fill(text, 110, initial_indent=first, subsequent_indent="    ", break_on_hyphens=False)


def summary(result: Result) -> str:
    sections = [
        _columns(result),
        _graph(result),
        *([[f"Model check: {result.check}"]] if result.check else []),
        _search(result),
    ]
    if result.best_tetrad and result.winner.loss is not None:
        sections.append(_rerun(result, result.best_tetrad.configuration))
    if result.notes:
        sections.append(["Notes", *(_wrapped(note, "  - ") for note in result.notes)])
    return printable("\n\n".join("\n".join(lines) for lines in sections))


def graph_summary(result: Result) -> str:
    return printable("\n".join([*_graph(result), *([str(result.check)] if result.check else [])]))


def _columns(result: Result) -> list[str]:
    lines = [f"Table: {result.rows:,} rows, {len(result.columns)} columns"]
    used = [column for column in result.columns if not column.set_aside]
    for kind in ("continuous", "ordinal", "categorical"):
        if names := [c.name + (f" ({len(c.labels)})" if c.labels else "") for c in used if c.type == kind]:
            lines.append(_wrapped(f"{kind}: {listing(names, 40)}"))
    lines += [_wrapped(f"set aside: {column.name} {column.set_aside}") for column in result.columns if column.set_aside]
    return [*lines, "  To change a type, name the column in the option categorical, continuous or exclude."]


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def _graph(result: Result) -> list[str]:
    lines = [f"Graph: {len(result.edges)} edge(s)"]
    weighed = any(edge.presence is not None for edge in result.edges)
    measured = any(edge.strength is not None for edge in result.edges)
    shown = result.edges
    if len(shown) > _MOST_EDGES:
        shown = tuple(sorted(shown, key=lambda edge: -(edge.strength or 0))[:_MOST_EDGES])
    titles = ["present", "this way"] * weighed + ["sign", "strength"] * measured
    rows = [["", "", "", *titles, ""]] if titles else []
    for edge in shown:
        figures = [_figure(edge.presence), _figure(edge.direction)] * weighed
        figures += [SIGNS[edge.sign], _figure(edge.strength)] * measured
        rows.append([edge.source, edge.edge, edge.target, *figures, "assumed" if edge.assumed else ""])
    lines += aligned(rows)
    if more := len(result.edges) - len(shown):
        lines.append(f"  and {more} {'weaker' if measured else 'more'}, in edges.csv and the edge table")
    if result.graph.kind == "pag":
        lines.append("  Hidden causes are allowed, so an arrow may act through something unmeasured.")
    if result.graph.latent:
        lines.append(_wrapped(f"Unmeasured, and found by the algorithm: {listing(result.graph.latent, 40)}."))
    lines += [f"  {meaning}." for meaning in meanings(result).values()]
    lines += [f"  {STRENGTH}"] * measured
    if any(edge.edge == "-->" and edge.direction is not None and edge.direction < _DOUBTFUL for edge in result.edges):
        lines.append(f"  An arrow with less than {_DOUBTFUL} under 'this way' is only the best guess.")
    return [*lines, f"  {agreement}"] if (agreement := agreement_line(result)) else lines


def _search(result: Result) -> list[str]:
    winner = result.winner
    if winner.loss is None:
        return [f"Fit: {brief(winner.configuration)}, in {winner.seconds:.2f} s"]
    counts = Counter(trial.status for trial in result.trials if trial.status != "ok")
    mishaps = f" ({listing(f'{count} {status}' for status, count in counts.items())})" if counts else ""
    others = [trial for trial in result.ranking if trial.algorithm != winner.algorithm][:_RUNNERS_UP]
    shown = [("winner", winner), *(("runner-up", trial) for trial in others)]
    if result.best_tetrad:
        shown.append(("best in Tetrad", result.best_tetrad))
    losses = sorted(trial.loss for trial in result.trials if trial.status == "ok" and trial.loss is not None)
    for trial in (trial for trial in result.trials if trial.origin == "user"):
        place = f"rank {losses.index(trial.loss) + 1}" if trial.loss in losses else trial.status
        shown.append((f"yours, {place}", trial))
    rows = [["", f"{dict(result.options)['loss']} loss", "configuration"]]
    rows += [
        [label, "" if trial.loss is None else f"{trial.loss:.6g}", brief(trial.configuration)] for label, trial in shown
    ]
    lines = [f"Search: {len(result.trials)} trial(s){mishaps} in {result.seconds:.1f} s, until {result.stop_reason}"]
    scale = "standardised and " if dict(result.options)["standardised"] else ""
    lines += [
        *aligned(rows),
        _wrapped(f"The learners saw the columns {scale}in this order: {listing(result.variable_order, 20)}."),
    ]
    return [*lines, "  The graph is refined from the best trials."] if result.refined else lines


def _rerun(result: Result, configuration: Configuration) -> list[str]:
    types = {column.type == "continuous" for column in result.columns if not column.set_aside}
    numeric = form_for(configuration.algorithm, configuration.settings) != "typed"
    kind = "continuous" if numeric or all(types) else "mixed" if any(types) else "discrete"
    lines = [causal_cmd_line(configuration, kind), "; ".join(py_tetrad_lines(configuration, kind))]
    if not any(lines):
        return ["Neither causal-cmd nor py-tetrad can state the best Tetrad configuration."]
    return ["To rerun the best in Tetrad, on the columns in that order:", *(f"  {line}" for line in lines if line)]


def effect_summary(effect: Effect) -> str:
    lines = [f"The effect of {effect.cause} on {effect.outcome} is {effect.meaning}."]
    edges = listing(effect.deciding_edges)
    if effect.low is None:
        lines.append("It is not identifiable by adjustment, since a hidden cause may confound it.")
        lines += [f"The doubt lies in: {edges}."] if edges else []
    elif effect.estimate is not None:
        how = effect.possibilities[0].adjustment
        lines.append(f"Estimate: {effect.estimate:.4g}, 95% interval {effect.low:.4g} to {effect.high:.4g}")
        lines.append("The graph has no causal path between them." if how == "no causal path" else f"Adjust for: {how}")
    else:
        first, last = effect.possibilities[0], effect.possibilities[-1]
        lines.append(f"The graph does not settle it: it is from {first.estimate:.4g} to {last.estimate:.4g}.")
        lines += aligned(
            [["estimate", "adjusting for"], *([f"{p.estimate:.4g}", p.adjustment] for p in effect.possibilities)]
        )
        lines += [
            f"95% interval over these: {effect.low:.4g} to {effect.high:.4g}",
            f"To settle it, give the direction of: {edges}",
        ]
    return printable("\n".join([*lines, *effect.notes]))


def comparison_summary(comparison: Comparison) -> str:
    m = comparison.metrics
    rows = [
        ["SHD between equivalence classes", str(m.shd)],
        ["normalised SHD", f"{m.normalised_shd:.3f}"],
        ["causal accuracy", f"{m.causal_accuracy:.3f}"],
        ["false positives", f"{m.false_positives:.3f}"],
        ["false negatives", f"{m.false_negatives:.3f}"],
        ["SHD between the graphs as given", str(m.dag_shd)],
        ["false discovery rate", f"{m.fdr:.3f}"],
        ["true positive rate", f"{m.tpr:.3f}"],
    ]
    groups = {
        "Agreed": comparison.agreed,
        "Reversed (as found)": comparison.reversed,
        "Marked differently (as found)": comparison.other_marks,
        "Missing": comparison.missing,
        "New": comparison.new,
    }
    lines = [_wrapped(f"{title}, {len(edges)}: {listing(edges, 40)}", "") for title, edges in groups.items() if edges]
    return printable("\n".join([*aligned(rows, ""), "", *lines]).rstrip())
