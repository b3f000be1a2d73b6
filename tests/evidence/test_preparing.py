"""What the survey settles for a whole table: the weights, wild cells, transforms and blanks."""

import math

import numpy as np
import pytest
from scipy import optimize, stats

from support import chain, discrete_collider, problem_of
from tetradauto import simulate
from tetradauto.data.sample import Sample
from tetradauto.evidence.families import curved
from tetradauto.evidence.imputation import Imputation
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.outliers import wild_cells
from tetradauto.evidence.prior import Prior
from tetradauto.evidence.transforms import normalised
from tetradauto.evidence.weighing import mixture_weights, weigh


def numbers(values):
    return Sample(np.ascontiguousarray(values), ("continuous",) * len(values))


def test_mixture_weights_maximise_the_penalised_likelihood():
    x = np.random.default_rng(0).normal(np.repeat([0, 3], [70, 30]))
    each = stats.norm.logpdf(x[:, None], [0, 3])

    def loss(w):
        return -np.log(np.exp(each) @ [w, 1 - w]).sum() - np.log(w * (1 - w))

    best = optimize.minimize_scalar(loss, bounds=(0, 1)).x
    assert mixture_weights(each, np.array([0.5, 0.5]))[0] == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize("link", ["linear", "nonlinear"])
@pytest.mark.parametrize("noise", ["gaussian", "skewed"])
def test_weighing_keeps_curves_and_shapes_only_where_the_table_has_them(link, noise):
    drawn = simulate(link=link, noise=noise, weakest=0.6)
    evidence = Evidence(problem_of(drawn.data).sample, Prior())
    prior = weigh(evidence, drawn.graph.adjacency(), np.zeros((10, 10), bool))
    assert curved.FAMILY.is_used(prior) == (link == "nonlinear") and evidence.prior is prior
    assert prior.gaussian == (noise == "gaussian") or link == "nonlinear"
    assert prior.edge_odds == pytest.approx((len(drawn.graph.edges) + 1) / (46 - len(drawn.graph.edges)))


def test_slips_are_wild_and_real_extremes_are_not():
    rng, values = np.random.default_rng(0), chain(rows=2000).to_numpy().T + 10
    slips = rng.random(values.shape) < 0.01
    found = wild_cells(numbers(np.where(slips, 10 * values, values)))
    assert found[slips].all() and found[~slips].sum() <= 2
    assert wild_cells(numbers(values)) is None
    cause = rng.standard_t(1.5, 2000)
    assert wild_cells(numbers(cause + 0.5 * rng.standard_normal((3, 2000)))) is None


def test_a_lognormal_column_gets_its_logarithm_with_the_right_jacobian():
    z = np.random.default_rng(0).standard_normal((2, 5000))
    given = np.array([np.exp(z[0]), z[1]])
    sample, jacobians = normalised(numbers(given.copy()))
    assert np.corrcoef(sample.values[0], z[0])[0, 1] > 0.999 and (sample.values[1] == z[1]).all()
    by_closed_form = (
        stats.lognorm.logpdf(given[0], 1).mean() - stats.norm.logpdf(given[0], given[0].mean(), given[0].std()).mean()
    )
    assert jacobians == pytest.approx([by_closed_form, 0], abs=0.01)


def test_drawn_numbers_restore_the_covariance():
    rng, whole = np.random.default_rng(0), chain(rows=4000).to_numpy().T
    blank = np.zeros(whole.shape, bool)
    blank[1] = rng.random(4000) < 0.6 * (whole[0] > 0)
    imputation = Imputation(numbers(np.where(blank, np.nan, whole)), 3, rng)
    imputation.redraw(np.eye(3, k=1, dtype=bool), False, 25, math.inf)
    stacked = imputation.stacked
    assert stacked.effective_rows == pytest.approx(4000) and (stacked.one_imputation().values == whole)[~blank].all()
    np.testing.assert_allclose(np.cov(stacked.values), np.cov(whole), atol=0.06)


def test_drawn_categories_restore_the_joint_shares():
    rng, sample = np.random.default_rng(0), problem_of(discrete_collider(rows=5000)).sample
    imputation = Imputation(
        sample.with_values(np.where(rng.random(sample.values.shape) < 0.2, np.nan, sample.values)), 2, rng
    )
    dag = np.zeros((4, 4), bool)
    dag[[0, 1, 2], [2, 2, 3]] = True
    imputation.redraw(dag, False, 20, math.inf)
    drawn, true = (
        np.bincount((3 ** np.arange(4) @ each.values).astype(int)) / each.rows for each in (imputation.stacked, sample)
    )
    np.testing.assert_allclose(drawn, true, atol=0.01)
