from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tetradauto.data.sample import Sample
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.prior import Prior

ROWS = np.arange(60)
NUMBERED = Sample(ROWS[None] * 1.0, ("continuous",))


@given(st.integers(0, 99), st.integers(1, 60), st.booleans(), st.integers(0, 3))
def test_what_is_known_of_a_row_follows_it(seed, size, with_replacement, lags):
    sample = replace(NUMBERED, weights=ROWS + 1.0, groups=ROWS // 3, conditions=ROWS // 30, lags=lags)
    rows = sample.resample(np.random.default_rng(seed), size, with_replacement=with_replacement)
    part = sample.take(rows).select([0]).standardised()
    assert (
        (part.weights == rows + 1).all() and (part.groups == rows // 3).all() and (part.conditions == rows // 30).all()
    )
    assert (part.conditions == 0).sum() == (part.conditions == 1).sum() >= size // 2
    assert with_replacement or len(set(rows)) == len(rows)


def test_groups_are_drawn_whole():
    rows = replace(NUMBERED, groups=ROWS % 12).resample(np.random.default_rng(0), with_replacement=True)
    counts = np.bincount(rows, minlength=60).reshape(5, 12)
    assert len(rows) == 60 and (counts == counts[0]).all() and counts.max() > 1


def test_a_time_series_is_drawn_in_blocks():
    series = replace(NUMBERED, lags=2)
    rows = series.resample(np.random.default_rng(0), with_replacement=True)
    assert (np.diff(rows.reshape(-1, series.block_length)) == 1).all() and series.block_length == 6


def test_stacked_imputations_are_worth_the_rows_that_were_seen():
    stack = replace(NUMBERED, observed=np.array([0.5])).stacked(4)
    assert (stack.rows, stack.effective_rows, stack.one_imputation().effective_rows) == (240, 15, 15)
    assert (stack.one_imputation().values == NUMBERED.values).all()


def test_the_evidence_never_ignores_unequal_weights():
    with pytest.raises(ValueError, match="weights must be equal"):
        Evidence(replace(NUMBERED, weights=ROWS + 1.0), Prior())
