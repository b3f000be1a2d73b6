"""Each edge's sign and strength, against closed forms."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from support import collider, cut, factors, linear, series, table_of
from tetradauto import Knowledge, fit, load_run, write_tetrad
from tetradauto.data.sample import Sample
from tetradauto.effects.strength import Family, links
from tetradauto.report import terminal


def measured(child, **parents):
    """By the parent's name."""
    sample = table_of(pd.DataFrame({"child": child, **parents})).sample
    found = links(sample, [Family(0, tuple(range(1, sample.columns)))])
    return {name: found[place, 0] for place, name in enumerate(parents, 1)}


def partial(frame, a, b, *given):
    precision = np.linalg.inv(frame[[a, b, *given]].cov())
    return -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])


def noise(count, rows=4000):
    return np.random.default_rng(0).normal(size=(count, rows))


@pytest.mark.parametrize("as_covariance", [False, True])
def test_linear_numbers_get_their_partial_correlation(tmp_path, as_covariance):
    frame = collider() * [1, -50, 1, 1]
    result = fit(write_tetrad(frame, tmp_path / "t")[-1] if as_covariance else frame, "boss", out=tmp_path / "run")
    truth = [partial(frame, *names) for names in ("ACB", "BCA", "CD")]
    assert [edge.sign * edge.strength for edge in result.edges] == pytest.approx(truth, abs=5.1e-4)
    table = pd.read_csv(tmp_path / "run/edges.csv")
    assert list(table)[-3:] == ["assumed", "sign", "strength"] and table.sign.tolist() == [1, -1, 1]
    assert table.strength.tolist() == [edge.strength for edge in load_run(tmp_path / "run").edges]
    assert f"-     {-truth[1]:.2f}" in str(result)


@pytest.mark.parametrize("rows", [2000, 200_000])
def test_more_rows_make_no_edge_stronger(rows):
    a, e = noise(2, rows)
    assert measured(0.3 * a + e, a=a)["a"] == (1, pytest.approx(0.3 / np.hypot(0.3, 1), abs=0.04))


@pytest.mark.parametrize(
    ("curve", "sign"),
    [(np.square, None), (np.abs, None), (np.cos, None), (np.tanh, 1), (np.sign, 1), (lambda x: -(x**3), -1)],
)
def test_a_curve_gets_its_correlation_ratio_and_a_sign_if_it_is_monotone(curve, sign):
    a, e = noise(2)
    assert measured(curve(a) / curve(a).std() + e, a=a)["a"] == (sign, pytest.approx(0.5**0.5, abs=0.05))


def test_products_and_spreads_count():
    a, b, c, e = noise(4)
    found = measured(a * b + e, a=a, b=b, c=c)
    assert found["a"] == (None, pytest.approx(0.5**0.5, abs=0.03)) and found["c"].strength < 0.05
    assert measured(a * (b + 4) + e, a=a, b=b)["a"].sign == 1
    parity = measured(np.where(a * b * c > 0, "odd", "even"), a=a > 0, b=b > 0, c=c > 0)
    assert all(link == (None, pytest.approx(1, abs=1e-3)) for link in parity.values())
    wider = e * np.where(a > 0, 3, 1)
    truth = np.corrcoef(a > 0, np.abs(wider))[0, 1]
    assert measured(wider, a=a > 0)["a"] == (None, pytest.approx(truth, abs=0.01))


@pytest.mark.parametrize("rho", [0.0, 0.4, 0.8])
def test_many_categories_are_as_strong_as_the_numbers_behind_them(rho):
    found = []
    for a, e in noise(40, 600).reshape(20, 2, -1):
        b = rho * a + np.sqrt(1 - rho**2) * e
        pairs = ((b, cut(a, 20)), (cut(b, 20), a), (cut(b, 20), cut(a, 20)))
        found.append([measured(child, a=parent)["a"] for child, parent in pairs])
    assert {link.sign for row in found for link in row} == {None}
    assert np.median([[link.strength for link in row] for row in found], axis=0) == pytest.approx(rho, abs=0.06)


def test_the_later_level_is_the_higher_and_ratings_need_not_be_in_order():
    a, e = noise(2)
    arm = np.where(a > 0, "south", "north")
    assert measured(a + e, arm=arm)["arm"] == (1, pytest.approx(np.corrcoef(a > 0, a + e)[0, 1]))
    assert measured(a + e, arm=pd.Categorical(arm, ["south", "north"]))["arm"].sign == -1
    rating = pd.qcut(a, 5, labels=False)
    assert measured(rating, x=e - a)["x"] == (-1, pytest.approx(0.67, abs=0.04))
    recoded = np.array([1, 4, 2, 0, 3])[np.where(np.arange(len(a)) % 5, rating, rating[::-1])]
    assert measured(recoded, x=rating)["x"] == (None, pytest.approx(0.8, abs=0.03))


def test_copies_and_exact_sums_break_nothing():
    a, b, c = noise(3, 200)
    sample = table_of(pd.DataFrame({"a": a, "b": b, "c": c, "d": c * a})).sample
    found = links(sample.with_values(np.array([a + b, a, b, b])), [Family(0, (1, 2, 3))])
    assert found[1, 0] == (1, pytest.approx(1)) and 0 <= found[2, 0].strength <= 1
    assert links(sample.take(slice(5)), [Family(0, (1, 2, 3))]) == links(sample, [Family(0, (1,))], deadline=0) == {}


def test_blanks_lags_pags_and_data_sets():
    frame = collider(rows=3000)
    truth = [partial(frame, *names) for names in ("ACB", "BCA", "CD")]
    gappy = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.15)
    sites = frame.add(5 * (site := np.arange(len(frame)) % 2), axis=0).assign(site=site)
    for result in (fit(gappy, "boss"), fit(frame, "fci"), fit(sites, "images", subject="site")):
        assert [edge.strength for edge in result.edges] == pytest.approx(truth, abs=0.03)
    steps = series()
    (edge,) = (edge for edge in fit(steps, "boss", lags=1).edges if edge[:2] == ("A:1", "B"))
    assert edge.strength == pytest.approx(
        partial(steps.join(steps.shift().add_suffix("1"))[1:], "A1", "B", "B1"), abs=1e-3
    )


def test_a_hidden_cause_gets_the_correlation_that_it_leaves():
    frame = linear("AB HB HC DC", rows=3000).drop(columns="H")
    (edge,) = (edge for edge in fit(frame, "fci").edges if edge.edge == "<->")
    assert edge.strength == pytest.approx(partial(frame, *"BCAD"), abs=1e-3)


def test_there_is_none_without_directions_or_data():
    assert {edge.strength for result in (fit(collider(), "fas"), fit(factors(), "fofc")) for edge in result.edges} == {
        None
    }
    result = fit(collider().assign(E=1), "boss", knowledge=Knowledge(required=[("E", "D")]))
    assert [edge.strength is None for edge in result.edges] == [False, False, False, True]


def test_an_edge_still_unpacks_into_six_and_keeps_its_figures():
    edge = fit(collider(), "boss").edges[0]
    assert [*edge] == ["A", "C", "-->", None, None, False] and edge != edge._replace(sign=-1)
    assert pickle.loads(pickle.dumps(edge)).strength == copy.deepcopy(edge).strength == edge.strength > 0
    with pytest.raises(AttributeError):
        edge.strength = 0


def test_a_long_list_shows_the_strongest(monkeypatch):
    monkeypatch.setattr(terminal, "_MOST_EDGES", 1)
    printed = str(fit(collider(), "boss"))
    assert "C  -->  D" in printed and "A  -->  C" not in printed and "and 2 weaker" in printed


def test_a_pile_at_zero_has_its_say_in_the_sign():
    rng = np.random.default_rng(0)
    pay = np.where(rng.random(1000) < 0.3, 0, rng.lognormal(size=1000))
    sample = Sample(np.array([pay, pay == 0]), ("continuous", "categorical"))
    assert links(sample, [Family(1, (0,))])[0, 1].sign == -1
