"""Tetrad's covariance files: the sample size, the names, then the lower triangle."""

import re

import numpy as np
import pandas as pd

from tetradauto.errors import InputError

MOMENTS_ONLY = "tetradauto_moments_only"
"""The key in a frame's `attrs` which says that only its covariance is real."""
_MOST_CELLS = 100_000_000
"""Of the rows that stand in for the matrix, which then take 800 MB."""
_START = re.compile(r"(?:[ \t]*(?://.*|/covariance[ \t]*)?\r?\n)*[ \t]*([0-9]+)[ \t,;]*\r?\n", re.I)


def is_covariance(text: str) -> bool:
    """A table may have a year as its title, but its first row of data has more than one cell, or many rows follow."""
    lines = _lines(text[:1_000_000], 3) if _START.match(text) else []
    return len(lines) == 3 and (len(lines[2]) == 1 or len(_lines(text, len(lines[1]) + 3)) == len(lines[1]) + 2)


def _lines(text: str, most: int | None = None) -> list[list[str]]:
    kept = (
        line for line in re.split("(?im)^/knowledge", text)[0].splitlines() if line.strip() and line.strip()[0] != "/"
    )
    return [re.findall(r"[^\s,;|]+", line) for line in list(kept)[:most]]


def read_covariance(text: str, source: str) -> pd.DataFrame:
    """Rows with exactly this covariance and sample size. A learner that uses nothing else cannot tell."""
    (size,), names, *triangle = _lines(text)
    if len(triangle) != len(names):
        raise InputError(f"{source} names {len(names)} variables, but has {len(triangle)} rows of covariances.")
    if len(size) > 9 or not len(names) < int(size) <= _MOST_CELLS // len(names):
        raise InputError(f"{source}: the sample size must be from {len(names) + 1} to {_MOST_CELLS // len(names):,}.")
    lower = np.full((len(names), len(names)), 0.0)
    for i, row in enumerate(triangle):
        try:
            lower[i, : i + 1] = np.reshape([float(cell) for cell in row[: i + 1]], i + 1)
        except ValueError:
            raise InputError(f"{source}: the row for {names[i]} needs {i + 1} number(s), and no blank.") from None
    try:
        factor = np.linalg.cholesky(np.nan_to_num(lower, nan=0, posinf=0, neginf=0) * np.isfinite(lower).all())
    except np.linalg.LinAlgError:
        raise InputError(
            f"{source} is not positive definite. Check its numbers, or drop a redundant variable."
        ) from None
    noise = np.random.default_rng(0).standard_normal((int(size), len(names)))
    white = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(int(size) - 1)
    frame = pd.DataFrame(white @ factor.T, columns=names)
    frame.attrs[MOMENTS_ONLY] = True
    return frame
