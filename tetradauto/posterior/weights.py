"""The fitted numbers of `weights.json`, which `benchmarks/fit_weights.py` writes."""

import functools
import json
from pathlib import Path

import numpy as np
from scipy.special import expit

from tetradauto.diagnostics.misfit import Misfit
from tetradauto.posterior import cues

FILE = Path(__file__).with_name("weights.json")
_DOUBTED, _TRUSTED = 0.4, 0.8
"""Chances that the model is true. Below the first, the cues decide the order, and above the second they have no say."""
_ENOUGH_CELLS = 1500
"""A smaller table can hardly show a misfit, so passing the tests earns it only its share of the trust."""
_SHORT_TABLE, _MOST_IF_SHORT = (100, 400), 0.6
"""Rows between which the most trust rises from that share to 1. Each test on so few is weak, however many there are."""
_HIGHEST_FLOOR = 0.6
"""For a refuted model. Parents that explain less than 40% of a number are then still judged as usual."""
_SOME_DEPENDENT, _REFUTED = 0.06, 0.3
"""Shares of the numbers whose noise depends on their parents. Every asymmetry assumes that it does not.

Of simulated tables, 97% stay below the first. At the second no trust is left, whatever else fits.
"""


@functools.cache
def _fitted() -> dict[str, dict[str, float]]:
    return json.loads(FILE.read_text(encoding="utf-8"))


def trust_in(misfit: Misfit, rows: float, columns: int) -> float:
    """The share of the posterior that follows the evidence's own directions, from 0 to 1."""
    weights = _fitted()["trust"]
    chance = expit(weights["intercept"] + sum(weights[name] * value for name, value in misfit._asdict().items()))
    by_chance = np.interp(chance, [_DOUBTED, _TRUSTED], [0, 1])
    by_noise = np.interp(misfit.dependent_share, [_SOME_DEPENDENT, _REFUTED], [1, 0])
    by_size = min(rows * columns / _ENOUGH_CELLS, float(np.interp(rows, _SHORT_TABLE, [_MOST_IF_SHORT, 1])))
    return float(by_chance * by_noise * by_size)


def noise_floor(misfit: Misfit) -> float:
    """The share of a number's variance that counts as noise in the cues' draws, however little its parents leave.

    Where the noise is seen to depend on the parents, what is left is largely the model's own error. Further parents
    would feed on that.
    """
    return float(np.interp(misfit.dependent_share, [0, _REFUTED], [1e-9, _HIGHEST_FLOOR]))


def earliness(values: np.ndarray) -> np.ndarray:
    """[variable], from values[variable, cue]. The log odds that a comes before b are a's less b's."""
    return values @ [_fitted()["cues"][name] for name in cues.NAMES]
