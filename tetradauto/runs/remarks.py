"""The notes that put a survey and a refinement into words."""

from collections.abc import Iterator

import numpy as np

from tetradauto.errors import listing
from tetradauto.posterior.model import Refined
from tetradauto.results.notes import Note
from tetradauto.runs.study import Study
from tetradauto.search.problem import Survey

_FEW_DRAWS = 100
"""With fewer, a probability near a half has a standard error above 0.05."""


def on_survey(survey: Survey, study: Study) -> Iterator[Note]:
    if study.blanks:
        yield Note(
            f"{study.blanks:,} blank cell(s) were drawn from the other columns by stochastic EM, so all "
            f"{study.problem.sample.rows:,} rows are used. That assumes they are missing at random.",
            "blanks",
        )
    if survey.rows_scored:
        yield Note(f"To fit in memory, the evidence is weighed on {survey.rows_scored:,} random rows.", "evidence")
    if survey.wild:
        counts = sorted(f"{name} ({count})" for name, count in zip(study.names, survey.wild, strict=True) if count)
        yield Note(
            "Some extreme cells are echoed by no other column, as slips would be. The evidence treats them as "
            f"blank, so check them: {listing(counts)}.",
            "evidence",
        )
    if survey.transformed:
        names = listing(sorted(study.names[j] for j in survey.transformed))
        yield Note(f"These columns fit better on a log-like scale, where the evidence is weighed: {names}.", "evidence")


def on_refinement(refined: Refined, study: Study) -> Iterator[Note]:
    names, posterior = study.names, refined.posterior
    if posterior is None:
        yield Note(
            "The budget was too short for this table, so the graph is rough and has no probabilities. Raise it.",
            "posterior",
        )
    elif posterior.draw_count < _FEW_DRAWS:
        yield Note(
            f"The probabilities rest on only {posterior.draw_count} draws. Raise the budget for more.", "posterior"
        )
    if posterior and posterior.agreement and posterior.agreement.disputed:
        pairs = sorted(" and ".join(sorted([names[a], names[b]])) for a, b in posterior.agreement.disputed)
        yield Note(
            f"The sampler's chains disagree, so the figures are rough for: {listing(pairs)}. A budget above a "
            "minute runs them for longer.",
            "posterior",
        )
    if refined.trust < 1 and refined.graph.edges:
        how_far = "rest" if refined.trust < 0.5 else "rest in part"
        yield Note(
            f"The model is not seen to fit well enough to tell cause from effect, so directions {how_far} on cues in "
            "the columns, which are right about three times in four. Knowledge of what came first would settle more.",
            "noise",
        )
    if not study.problem.sample.lags:  # The past's own edges are forbidden only so as not to seek them twice.
        yield from _on_disputes(refined.disputed, study)


def _on_disputes(disputed: np.ndarray, study: Study) -> Iterator[Note]:
    known = study.problem.constraints
    for ruled, text in (
        (known.forbidden, "they favour {}, which it forbids"),
        (known.required, "they do not support {}, which it requires"),
    ):
        if edges := sorted(f"{study.names[a]} --> {study.names[b]}" for a, b in np.argwhere(disputed & ruled)):
            yield Note(f"The data disagree with the knowledge: {text.format(listing(edges))}.", "disagreement")
