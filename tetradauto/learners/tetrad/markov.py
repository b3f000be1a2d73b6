"""Tetrad's Markov check, inside a worker."""

from typing import NamedTuple

import numpy as np

from tetradauto.errors import SearchError
from tetradauto.learners.records import Settings, words
from tetradauto.learners.tetrad.conversion import form_for, java_data, java_marks
from tetradauto.learners.tetrad.jvm import java
from tetradauto.search.problem import Problem


class Side(NamedTuple):
    """The tests of the facts that a graph calls independent, or of those that it calls dependent."""

    facts: list[list[int]]
    """Two variables, then those that are given."""
    p_values: list[float]
    anderson_darling: float
    kolmogorov_smirnov: float


def check(problem: Problem, marks: np.ndarray, test: Settings, sets: str, smallest: bool) -> list[Side]:
    data, jpype = java_data(problem.sample, form_for("", test)), java()
    try:
        sides = jpype.JClass("tetradauto.Markov").check(data, java_marks(marks), words(test), sets, smallest)
    except jpype.JException as error:
        raise SearchError(f"Tetrad: {error}") from None
    return [
        Side(
            [list(map(int, fact)) for fact in side.facts()],
            list(map(float, side.pValues())),
            float(side.andersonDarling()),
            float(side.kolmogorovSmirnov()),
        )
        for side in sides
    ]
