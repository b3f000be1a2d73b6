"""Shapes of noise. Where residuals are not Gaussian, they tell a cause from its effect."""

import functools
import math

import numpy as np

from tetradauto.evidence.jit import kernel, log_add
from tetradauto.evidence.weights import SHAPES

_REACH = 16.0
_STEPS = 4096
_PER_UNIT = _STEPS / (2 * _REACH)


@functools.cache
def log_densities() -> np.ndarray:
    """[grid point, shape], for residuals of mean 0 and variance 1. Shape 0 is the Gaussian."""
    x = (np.arange(_STEPS) + 0.5) / _PER_UNIT - _REACH

    def student(degrees: float, scale: float) -> np.ndarray:
        return (1 + (x / scale) ** 2 / degrees) ** (-(degrees + 1) / 2)

    def flat(power: float) -> np.ndarray:
        return np.exp(-(np.abs(x / math.sqrt(math.gamma(1 / power) / math.gamma(3 / power))) ** power))

    def gamma(k: float) -> np.ndarray:
        y = x * math.sqrt(k) + k
        return np.where(y > 0, np.abs(y) ** (k - 1) * np.exp(-np.abs(y)), 0)

    skewed = [gamma(9), gamma(2.5), gamma(1)]
    two_humps = np.exp(-2 * (np.abs(x) - 0.866) ** 2)
    heavy = [student(8, 0.866), student(4, 0.707), student(3, 0.577), student(2, 0.4), student(1.3, 0.15), flat(1)]
    shapes = np.array([flat(2), *heavy, flat(4), flat(14), two_humps, *skewed, *(shape[::-1] for shape in skewed)])
    # Sharp edges are blurred, because the residuals rest on estimated coefficients.
    blur = np.exp(-0.5 * (np.arange(-40, 41) / (0.05 * _PER_UNIT)) ** 2)
    shapes = np.array([np.convolve(shape, blur, "same") for shape in shapes])
    shapes = shapes / shapes.sum(axis=1, keepdims=True) + 0.002 * heavy[2] / heavy[2].sum()
    return np.ascontiguousarray(np.log(shapes / 1.002 * _PER_UNIT).T, np.float32)


@kernel
def shape_bonus(
    residuals: np.ndarray, densities: np.ndarray, log_weights: np.ndarray, row_weight: float, sums: np.ndarray
) -> float:
    """The log Bayes factor of the mixture of shapes against Gaussian noise."""
    rows = len(residuals)
    total = squares = 0.0
    for i in range(rows):
        total += residuals[i]
        squares += residuals[i] * residuals[i]
    mean = total / rows
    scale = np.float32(_PER_UNIT / math.sqrt(max(squares / rows - mean * mean, 1e-12)))
    shift = np.float32(_STEPS / 2 - mean * scale)
    for i in range(rows):
        residuals[i] = min(max(residuals[i] * scale + shift, np.float32(0)), np.float32(_STEPS - 1))
    sums[:] = 0
    for i in range(rows):
        point = np.uint32(residuals[i])
        for s in range(SHAPES):
            sums[s] += densities[point, s]
    gaussian = -rows * 0.5 * (1 + math.log(2 * math.pi))
    result = log_weights[0]
    for s in range(1, SHAPES):
        result = log_add(result, log_weights[s] + row_weight * (sums[s] - gaussian))
    return result
