"""The families for products, uneven spread, piles and many groups, against likelihoods worked out elsewhere."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, stats
from scipy.special import logsumexp

from support import problem_of
from tetradauto.evidence.blocks import normal_scores, piles_of
from tetradauto.evidence.families import flexible, pooled, skewed_root, two_part
from tetradauto.evidence.families.registry import only
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.prior import GAUSSIAN_NOISE, Prior

ROWS = 2000


def log_factors(family, *columns):
    """Of the last column, given the others."""
    sample = problem_of(pd.DataFrame(dict(enumerate(columns)))).sample
    evidence = Evidence(sample, only(family, Prior(noise_shapes=GAUSSIAN_NOISE)))
    return evidence.log_factors(family, len(columns) - 1, range(len(columns) - 1))


def ratio(model):
    return model.llf - sm.OLS(model.model.endog, np.ones(int(model.nobs))).fit().llf


def test_a_product_has_its_regressions_likelihood():
    a, b, noise = np.random.default_rng(0).standard_normal((3, ROWS))
    y = a * b + noise
    cost = ratio(sm.OLS(y, sm.add_constant(a * b)).fit()) - log_factors(flexible.FAMILY, a, b, y)[0]
    assert 0 < cost < 50


def test_a_cause_of_the_spread_has_harveys_likelihood():
    x, noise = np.random.default_rng(0).standard_normal((2, ROWS))
    y = np.exp(0.5 * x) * noise
    best = optimize.minimize(lambda b: -stats.norm.logpdf(y, b[0], np.exp(b[1] + b[2] * x)).sum(), np.zeros(3)).fun
    gain = -best - stats.norm.logpdf(y, y.mean(), y.std()).sum()
    assert 0 < gain - log_factors(flexible.FAMILY, x, y)[0] < 50 < gain / 5


def test_many_groups_have_the_marginal_likelihood_of_a_random_intercept():
    rng = np.random.default_rng(0)
    group = rng.integers(100, size=600)
    y = rng.normal(size=100)[group] + rng.normal(size=600)
    y -= y.mean()

    def log_likelihood(variance):
        shape = np.eye(600) + variance * (group[:, None] == group)
        return -300 * np.log(y @ np.linalg.solve(shape, y)) - np.linalg.slogdet(shape)[1] / 2

    exact = logsumexp([log_likelihood(v) for v in pooled._VARIANCES], b=1 / len(pooled._VARIANCES)) - log_likelihood(0)
    assert log_factors(pooled.FAMILY, [f"g{k}" for k in group], y)[0] == pytest.approx(exact, abs=2)


def test_a_censored_number_has_the_likelihood_of_both_parts():
    x, noise = np.random.default_rng(0).standard_normal((2, ROWS))
    y = (x + noise).clip(0)
    logit = sm.Logit(y > 0, sm.add_constant(x)).fit(disp=0)
    outside = sm.OLS(normal_scores(y)[y > 0], sm.add_constant(x[y > 0])).fit()
    cost = logit.llf - logit.llnull + ratio(outside) - log_factors(two_part.FAMILY, x, y)[0]
    assert cost == pytest.approx(np.log(ROWS), abs=5)


def test_a_bound_is_a_pile_and_rounding_is_not():
    z = np.random.default_rng(0).standard_normal(ROWS)
    assert piles_of(z.clip(-1, 0.5), ROWS).tolist() == [0.5, -1] and not len(piles_of((2 * z).round(), ROWS))


def test_a_lognormal_root_has_its_own_likelihood():
    rng = np.random.default_rng(0)
    x = rng.lognormal(size=ROWS)
    exact = (stats.lognorm.logpdf(x, 1) - stats.norm.logpdf(x, x.mean(), x.std())).sum()
    evidence = Evidence(problem_of(pd.DataFrame({"x": x, "y": rng.normal(size=ROWS)})).sample, Prior())
    assert evidence.log_factors(skewed_root.FAMILY, 0, [])[0] == pytest.approx(exact, abs=20)
