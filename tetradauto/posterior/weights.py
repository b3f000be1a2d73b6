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
_SOME_DEPENDENT, _REFUTED = 0.15, 0.4
"""Shares of the numbers whose noise depends on their parents. Every asymmetry assumes that it does not.

Of simulated tables, 97% stay below the first. At the second no trust is left, whatever else fits.
"""


@functools.cache
def _fitted() -> dict[str, dict[str, float]]:
    return json.loads(FILE.read_text(encoding="utf-8"))


def trust_in(misfit: Misfit, cells: float) -> float:
    """The share of the posterior that follows the evidence's own directions, from 0 to 1."""
    weights = _fitted()["trust"]
    chance = expit(weights["intercept"] + sum(weights[name] * value for name, value in misfit._asdict().items()))
    by_chance = np.interp(chance, [_DOUBTED, _TRUSTED], [0, 1])
    by_noise = np.interp(misfit.dependent_share, [_SOME_DEPENDENT, _REFUTED], [1, 0])
    return float(by_chance * by_noise * min(1, cells / _ENOUGH_CELLS))


def earliness(values: np.ndarray) -> np.ndarray:
    """[variable], from values[variable, cue]. The log odds that a comes before b are a's less b's."""
    return values @ [_fitted()["cues"][name] for name in cues.NAMES]
