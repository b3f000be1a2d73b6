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


@functools.cache
def _fitted() -> dict[str, dict[str, float]]:
    return json.loads(FILE.read_text(encoding="utf-8"))


def trust_in(misfit: Misfit) -> float:
    """The share of the posterior that follows the evidence's own directions, from 0 to 1."""
    weights = _fitted()["trust"]
    chance = expit(weights["intercept"] + sum(weights[name] * value for name, value in misfit._asdict().items()))
    return float(np.clip((chance - _DOUBTED) / (_TRUSTED - _DOUBTED), 0, 1))


def earliness(values: np.ndarray) -> np.ndarray:
    """[variable], from values[variable, cue]. The log odds that a comes before b are a's less b's."""
    return values @ [_fitted()["cues"][name] for name in cues.NAMES]
