"""Strong links that a straight line does not see, in tables too small for another link to give them away."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from support import skeleton
from tetradauto import check, discover

ROWS = 1200


def switch_at_both_ends(rng, a, b, noise):
    return {"A": a, "B": b, "Y": rng.random(ROWS) < expit(2 * a * a - 2)}, {"AY"}


def arms_as_numbers(rng, a, b, noise):
    arm = rng.integers(1, 6, ROWS)
    return {"A": arm, "B": b, "Y": np.array([0, 2, -2, 0, -2, 2])[arm] + noise}, {"AY"}


def product(rng, a, b, noise):
    return {"A": a, "B": b, "Y": a * b + 0.7 * noise}, {"AY", "BY"}


def spread(rng, a, b, noise):
    return {"A": a, "B": b, "Y": np.exp(-0.6 * a) * noise}, {"AY"}


def mostly_zero(rng, a, b, noise):
    return {"A": a, "B": b, "Y": np.expm1(0.5 * (a + b) + noise).clip(0)}, {"AY", "BY"}


def clinics(labels):
    def draw(rng, a, b, noise):
        level = rng.normal(size=len(labels))[clinic := rng.integers(len(labels), size=ROWS)]
        return {"A": np.array(labels)[clinic], "B": level + b, "Y": level + noise}, {"AB", "AY"}

    return draw


NAMED, CODED = clinics([f"c{k}" for k in range(120)]), clinics(np.arange(40) * 37 + 5000)


def drawn(draw):
    rng = np.random.default_rng(0)
    columns, links = draw(rng, *rng.standard_normal((3, ROWS)))
    return pd.DataFrame(columns), links


@pytest.mark.parametrize("draw", [switch_at_both_ends, arms_as_numbers, product, spread, mostly_zero, NAMED, CODED])
def test_the_link_is_found_and_no_other(draw):
    frame, links = drawn(draw)
    assert skeleton(discover(frame, trials=1)) == links


def test_codes_are_read_as_the_run_read_them_unless_declared():
    frame = drawn(CODED)[0]
    result = discover(frame, trials=1)
    assert result.columns[0].type == "categorical" and any("read as a category" in note for note in result.notes)
    assert not check(result, frame).violations and check(result.graph, frame).violations
    assert discover(frame, continuous=["A"], trials=1).columns[0].type == "continuous"
