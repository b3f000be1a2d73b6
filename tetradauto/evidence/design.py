"""The Gram matrix of all the blocks, which every regression is read from."""

from typing import NamedTuple

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.blocks import MAX_BLOCK, Classes, blocks_of

MAX_WIDTH = 160
"""Of one regression."""
ROWS_KEPT = 4096
"""Enough to see the shape of noise. Families that involve a category need every row, as does the Gram matrix."""
_CHUNK_CELLS = 4_000_000


class Design(NamedTuple):
    gram: np.ndarray
    start: np.ndarray
    short: np.ndarray
    """The width of a block's plain part: a number, a rating's score, or all of an unordered variable's contrasts."""
    long: np.ndarray
    """The width with the curved part: a spline, or the rest of a rating's contrasts."""
    columns: np.ndarray
    """[column, kept row]"""
    classes: np.ndarray
    """[variable, kept row]. Rare categories are pooled."""
    class_start: np.ndarray
    class_values: np.ndarray
    """[class, column of the block]"""
    class_share: np.ndarray


def build_design(sample: Sample, curved: bool) -> Design:
    kept = np.linspace(
        0, sample.rows - 1, min(sample.rows, ROWS_KEPT) if sample.continuous.all() else sample.rows
    ).astype(int)
    blocks = blocks_of(sample, curved)

    def columns(rows: slice | np.ndarray) -> np.ndarray:
        return np.vstack([block.encode(values[rows]) for block, values in zip(blocks, sample.values, strict=True)])

    long = np.array([block.width for block in blocks])
    gram = np.zeros((long.sum(), long.sum()))
    step = max(1000, _CHUNK_CELLS // len(gram))
    for begin in range(0, sample.rows, step):
        chunk = columns(slice(begin, begin + step))
        gram += chunk @ chunk.T
    gram /= sample.rows
    kept_columns = np.empty((len(gram), len(kept)), np.float32)
    for begin in range(0, len(kept), step):
        kept_columns[:, begin : begin + step] = columns(kept[begin : begin + step])
    categorical = {j: block for j, block in enumerate(blocks) if isinstance(block, Classes)}
    classes = np.zeros((sample.columns, len(kept)), np.uint8)
    class_start = np.zeros(sample.columns + 1, np.int64)
    for j, block in categorical.items():
        classes[j], class_start[j + 1] = block.classes(sample.values[j, kept]), len(block.share)
    padded = [np.pad(block.contrasts, ((0, 0), (0, MAX_BLOCK - block.width))) for block in categorical.values()]
    return Design(
        gram,
        np.cumsum(long) - long,
        np.array([block.plain_width for block in blocks]),
        long,
        kept_columns,
        classes,
        np.cumsum(class_start),
        np.ascontiguousarray(np.vstack([np.zeros((0, MAX_BLOCK)), *padded])),
        np.concatenate([np.zeros(0), *(block.share for block in categorical.values())]),
    )
