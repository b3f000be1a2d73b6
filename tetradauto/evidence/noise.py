"""Shapes of noise. Where residuals are not Gaussian, they tell a cause from its effect (Shimizu and others, 2006)."""

import functools
import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.jit import kernel, log_add
from tetradauto.evidence.prior import NOISE_SHAPES

_REACH = 16.0
"""The densities are tabulated out to so many standard deviations. A residual beyond that counts as one at the end."""
_POINTS = 4096
"""Of that grid. The table then takes 256 kB, and stays in the processor's cache."""
_POINTS_PER_UNIT = _POINTS / (2 * _REACH)
_BLUR = 0.05
"""Sharp edges are blurred by this standard deviation, because the residuals rest on estimated coefficients."""
_STRAY_SHARE = 0.002
"""Each shape has this much of a heavy-tailed one mixed in, so that no single row can rule it out."""


class Noise(NamedTuple):
    log_densities: np.ndarray
    """[grid point, shape]"""
    log_weights: np.ndarray
    """[shape]"""
    row_weight: float
    """Below 1 where the kept rows are worth fewer cases, as stacked imputations are."""
    residuals: np.ndarray
    """[kept row]: scratch space."""
    sums: np.ndarray
    """[shape]: scratch space."""


def build_noise(kept_rows: int, effective_rows: float) -> Noise:
    return Noise(
        log_densities=log_densities(),
        log_weights=np.zeros(NOISE_SHAPES),
        row_weight=min(1.0, effective_rows / kept_rows),
        residuals=np.zeros(kept_rows, np.float32),
        sums=np.zeros(NOISE_SHAPES, np.float32),
    )


@functools.cache
def log_densities() -> np.ndarray:
    """[grid point, shape], for residuals of mean 0 and variance 1. Shape 0 is the Gaussian."""
    x = (np.arange(_POINTS) + 0.5) / _POINTS_PER_UNIT - _REACH

    def student(degrees: float, scale: float) -> np.ndarray:
        return (1 + (x / scale) ** 2 / degrees) ** (-(degrees + 1) / 2)

    def generalised_normal(power: float) -> np.ndarray:
        return np.exp(-(np.abs(x / math.sqrt(math.gamma(1 / power) / math.gamma(3 / power))) ** power))

    def gamma(k: float) -> np.ndarray:
        y = x * math.sqrt(k) + k
        return np.where(y > 0, np.abs(y) ** (k - 1) * np.exp(-np.abs(y)), 0)

    # A scale of sqrt(1 - 2 / degrees) gives variance 1. The last two have none, so theirs suit a sample's.
    heavy = [student(8, 0.866), student(4, 0.707), student(3, 0.577), student(2, 0.4), student(1.3, 0.15)]
    gaussian, laplace, *flat = (generalised_normal(power) for power in (2, 1, 4, 14))
    two_humps = np.exp(-2 * (np.abs(x) - 0.866) ** 2)
    skewed = [gamma(9), gamma(2.5), gamma(1)]
    shapes = np.array([gaussian, *heavy, laplace, *flat, two_humps, *skewed, *(shape[::-1] for shape in skewed)])
    blur = np.exp(-0.5 * (np.arange(-40, 41) / (_BLUR * _POINTS_PER_UNIT)) ** 2)
    shapes = np.array([np.convolve(shape, blur, "same") for shape in shapes])
    shapes = shapes / shapes.sum(axis=1, keepdims=True) + _STRAY_SHARE * heavy[2] / heavy[2].sum()
    return np.ascontiguousarray(np.log(shapes / (1 + _STRAY_SHARE) * _POINTS_PER_UNIT).T, np.float32)


@kernel
def shape_factor(noise: Noise) -> float:
    """The log Bayes factor of the mixture of shapes against Gaussian noise. It uses up `noise.residuals`.

    That is log sum_s weight[s] * prod_i density[s](r[i]) / normal(r[i]), for the standardised residuals r.
    """
    residuals, sums = noise.residuals, noise.sums
    rows = len(residuals)
    total = squares = 0.0
    for i in range(rows):
        total += residuals[i]
        squares += residuals[i] * residuals[i]
    mean = total / rows
    scale = np.float32(_POINTS_PER_UNIT / math.sqrt(max(squares / rows - mean * mean, 1e-12)))
    shift = np.float32(_POINTS / 2 - mean * scale)
    for i in range(rows):
        residuals[i] = min(max(residuals[i] * scale + shift, np.float32(0)), np.float32(_POINTS - 1))
    sums[:] = 0
    for i in range(rows):
        point = np.uint32(residuals[i])
        for s in range(NOISE_SHAPES):
            sums[s] += noise.log_densities[point, s]
    gaussian = -rows * 0.5 * (1 + math.log(2 * math.pi))
    result = noise.log_weights[0]
    for s in range(1, NOISE_SHAPES):
        result = log_add(result, noise.log_weights[s] + noise.row_weight * (sums[s] - gaussian))
    return result


def last_residuals(noise: Noise) -> np.ndarray:
    """The standardised residuals that `shape_factor` last weighed. It leaves them as places on the grid."""
    return noise.residuals.astype(float) / _POINTS_PER_UNIT - _REACH


def shares_below(residuals: np.ndarray) -> np.ndarray:
    """Each standardised residual's distribution function, under the shape that fits them best."""
    points = ((residuals + _REACH) * _POINTS_PER_UNIT).clip(0, _POINTS - 1).astype(int)
    density = np.exp(log_densities()[:, log_densities()[points].sum(axis=0).argmax()].astype(float))
    return (density.cumsum() - density / 2)[points] / density.sum()
