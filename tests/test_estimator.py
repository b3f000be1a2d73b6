import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from support import collider, edges, mixed_collider
from tetradauto import CausalDiscovery, Knowledge, discover


@parametrize_with_checks([CausalDiscovery(trials=1, algorithms="order", loss="mag-bic")])
def test_scikit_learns_common_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("convert", [lambda frame: frame, lambda frame: pl.DataFrame(frame.to_dict("list"))])
def test_it_is_discover_under_other_names(convert):
    frame, known = mixed_collider(), Knowledge(forbidden=[("D", "C")])
    search = clone(CausalDiscovery(trials=2, knowledge=known, random_state=7, n_jobs=2)).fit(convert(frame))
    assert search.result_.edges == discover(frame, trials=2, knowledge=known, seed=7).edges
    assert list(search.feature_names_in_) == list("ABCD") and dict(search.result_.options)["workers"] == 2
    assert np.argwhere(search.adjacency_matrix_).tolist() == [[0, 2], [1, 2], [2, 3]]
    assert ((search.edge_probabilities_ > 0.5) == search.adjacency_matrix_).all()


def test_it_ends_a_pipeline_and_takes_a_random_state():
    searches = [CausalDiscovery(trials=1, random_state=np.random.RandomState(3)) for _ in range(2)]
    for search in searches:
        make_pipeline(StandardScaler(), search).fit(collider())
    assert edges(searches[0].graph_) == {"X1 --> X3", "X2 --> X3", "X3 --> X4"}
    assert searches[0].result_.seed == searches[1].result_.seed != 0
