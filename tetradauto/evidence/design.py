"""The Gram matrix of all the blocks, which every regression is read from."""

from typing import NamedTuple

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.blocks import MAX_BLOCK, Classes, Numbers, Piled, blocks_of
from tetradauto.evidence.jit import inline

MAX_WIDTH = 160
"""The columns of one regression, whose cost grows as their cube. It holds two full blocks, or 31 splines."""
_ROWS_KEPT = 4096
"""Enough to see the shape of noise. Families that involve a category need every row, as does the Gram matrix."""
_CHUNK_CELLS = 4_000_000
"""Encoded at a time, so that a long table needs only 32 MB beside its own."""
CHILD_TYPES = ("number", "piled number", "category")
"""Each has its own families. No density fits a number that piles up at one value, and a rating is a category."""
_TYPE_OF_BLOCK = {Numbers: 0, Piled: 1, Classes: 2}


class Design(NamedTuple):
    """Each variable is a block of columns with mean 0 and covariance I, and a block starts with its plain part."""

    gram: np.ndarray
    """[column, column]: the mean product over all rows."""
    child_type: np.ndarray
    """[variable]: its place in CHILD_TYPES."""
    start: np.ndarray
    """[variable]: its block's first column. For a number, that column is the number itself, standardised."""
    plain_width: np.ndarray
    """[variable]: 1 for a number or a rating's score, and the count of its contrasts for an unordered category."""
    width: np.ndarray
    """[variable]: with the curved part, which is a spline or the rest of a rating's contrasts."""
    pile: np.ndarray
    """[variable]: a piled number has two more variables, after the sample's own. This one is its pile, as a category,
    and the next is its normal score."""
    columns: np.ndarray
    """[column, kept row]"""
    classes: np.ndarray
    """[variable, kept row]: the class of a category. Rare ones are pooled."""
    class_start: np.ndarray
    """[variable]: where its classes start in the next two arrays. A number has none."""
    class_values: np.ndarray
    """[class, column of the block]"""
    class_share: np.ndarray
    """[class]: its share of the rows."""


def build_design(sample: Sample, curved: bool) -> Design:
    """Without `curved`, numbers get no splines."""
    blocks, values = blocks_of(sample, curved), list(sample.values)
    piled = [j for j, block in enumerate(blocks) if isinstance(block, Piled)]
    for block, own in list(zip(blocks, values, strict=True)):
        if isinstance(block, Piled):
            values += (parts := block.parts(own))
            blocks += [Classes(parts[0], False, MAX_BLOCK), Numbers(parts[1], curved=False)]
    count = sample.rows if any(isinstance(block, Classes) for block in blocks) else min(sample.rows, _ROWS_KEPT)
    kept = np.linspace(0, sample.rows - 1, count).astype(int)

    def columns(rows: slice | np.ndarray) -> np.ndarray:
        return np.vstack([block.encode(own[rows]) for block, own in zip(blocks, values, strict=True)])

    widths = np.array([block.width for block in blocks])
    gram = np.zeros((widths.sum(), widths.sum()))
    step = max(1000, _CHUNK_CELLS // len(gram))
    for begin in range(0, sample.rows, step):
        chunk = columns(slice(begin, begin + step))
        gram += chunk @ chunk.T
    gram /= sample.rows
    kept_columns = np.empty((len(gram), len(kept)), np.float32)
    for begin in range(0, len(kept), step):
        kept_columns[:, begin : begin + step] = columns(kept[begin : begin + step])
    categorical = {j: block for j, block in enumerate(blocks) if isinstance(block, Classes)}
    classes = np.zeros((len(blocks), len(kept)), np.uint8)
    class_start = np.zeros(len(blocks) + 1, np.int64)
    for j, block in categorical.items():
        classes[j], class_start[j + 1] = block.classes(values[j][kept]), len(block.share)
    padded = [np.pad(block.contrasts, ((0, 0), (0, MAX_BLOCK - block.width))) for block in categorical.values()]
    return Design(
        gram=gram,
        child_type=np.array([_TYPE_OF_BLOCK[type(block)] for block in blocks]),
        start=np.cumsum(widths) - widths,
        plain_width=np.array([block.plain_width for block in blocks]),
        width=widths,
        pile=sample.columns + 2 * np.searchsorted(piled, np.arange(len(blocks))),
        columns=kept_columns,
        classes=classes,
        class_start=np.cumsum(class_start),
        class_values=np.ascontiguousarray(np.vstack([np.zeros((0, MAX_BLOCK)), *padded])),
        class_share=np.concatenate([np.zeros(0), *(block.share for block in categorical.values())]),
    )


@inline
def class_count(design: Design, variable: int) -> int:
    """0 for a number."""
    return design.class_start[variable + 1] - design.class_start[variable]


@inline
def any_can_curve(design: Design, variables: np.ndarray) -> bool:
    """Whether any of their blocks has a curved part."""
    found = False
    for variable in variables:
        found |= design.width[variable] > design.plain_width[variable]
    return found
