"""report.html: one page that needs nothing else. Jinja escapes every name, and the script only ever sets text."""

import itertools
import math
import re

import jinja2
from markupsafe import Markup

from tetradauto.learners.registry import ALGORITHMS, brief
from tetradauto.report.drawing import render
from tetradauto.report.pictures import picture_of
from tetradauto.report.terminal import SIGNS, STRENGTH, agreement_line, meanings
from tetradauto.results.result import Result

_MOST_DRAWN = 150
"""Variables. A larger picture cannot be read on a page."""
_QUICK_EDGES = 60
"""So few are laid out in less time than it takes to start a process that can be stopped."""
_MOST_TRACED = 2000
"""Trials in the plot of the search. More would only swell the file."""
_NEAR_MISS = 0.2
"""The presence from which a pair outside the graph is worth a mention."""

_pages = jinja2.Environment(
    loader=jinja2.PackageLoader("tetradauto.report", "."), autoescape=True, undefined=jinja2.StrictUndefined
)


def page(result: Result, deadline: float = math.inf) -> str:
    joined = {frozenset(edge[:2]) for edge in result.edges}
    others = [
        pair for pair in result.probabilities if pair.presence >= _NEAR_MISS and frozenset(pair[:2]) not in joined
    ]
    return _pages.get_template("page.html").render(
        result=result,
        options=dict(result.options),
        versions=dict(result.versions),
        drawing=_drawing(result, deadline)
        if len(result.graph.nodes) <= _MOST_DRAWN and len(result.edges) <= 4 * _MOST_DRAWN
        else None,
        agreement=agreement_line(result),
        marks=meanings(result),
        signs=SIGNS,
        strength=STRENGTH if any(edge.strength is not None for edge in result.edges) else "",
        near_misses=sorted(others, key=lambda pair: -pair.presence)[:30],
        disagreements=[note for note in result.notes if note.kind == "disagreement"],
        trace=_trace(result),
        records=ALGORITHMS,
        brief=brief,
    )


def _drawing(result: Result, deadline: float) -> Markup | None:
    try:
        svg = render(picture_of(result), "svg", deadline if len(result.edges) > _QUICK_EDGES else math.inf).decode()
    except TimeoutError:
        return None
    return Markup(re.sub(r"<title>[^<]*</title>|<!--.*?-->", "", svg[svg.index("<svg") :]))


def _trace(result: Result) -> list[dict[str, object]]:
    """Each trial in a unit square: time across, and up, how far behind the best it is on a logarithmic scale."""
    by_time = sorted(result.trials, key=lambda trial: trial.finished)
    trials = [(trial, trial.loss) for trial in by_time if trial.status == "ok" and trial.loss is not None]
    step = 1 + len(trials) // _MOST_TRACED
    trials = [each for place, each in enumerate(trials) if place % step == 0 or each[0] == result.winner]
    if len(trials) < 2:
        return []
    losses = [loss for _, loss in trials]
    lowest, end = min(losses), max(trial.finished for trial, _ in trials)
    span = max(losses) - lowest or 1

    def height(loss: float) -> float:
        return math.log1p(999 * (loss - lowest) / span) / math.log(1000)

    return [
        {"x": trial.finished / end, "y": height(loss), "best": height(best), "trial": trial}
        for (trial, loss), best in zip(trials, itertools.accumulate(losses, min), strict=True)
    ]
