"""`CausalDiscovery`: `discover` as a scikit-learn estimator."""

import inspect
from typing import Any, Self

import joblib
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import validate_data

from tetradauto.api.discovery import discover
from tetradauto.checks import whole
from tetradauto.data.readers.sources import read_frame
from tetradauto.data.table import MIN_ROWS
from tetradauto.errors import InputError
from tetradauto.options import Option, as_numpydoc, takes
from tetradauto.runs.options import DISCOVER_OPTIONS

# Clones of an estimator would fight over one folder, so a run is saved afterwards, by `result_.save`.
_NOT_OFFERED = ("out", "overwrite", "resume", "sheet", "seed", "workers")
_PASSED_ON = {name: each for name, each in DISCOVER_OPTIONS.items() if name not in _NOT_OFFERED}
_PARAMETERS = _PASSED_ON | {
    "random_state": Option(
        None,
        "Fixes every random choice. With an int, `trials` and no budget, each fit gives the same result.",
        "int or RandomState",
        "none",
    ),
    "n_jobs": Option(
        None, "Processes to use. None is one, unless joblib says otherwise, and -1 is all.", "int", "none"
    ),
}


class CausalDiscovery(BaseEstimator):
    """Find the causal graph of a table, choosing the algorithm and its settings.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    result_ : Result
        All that `discover` returns. `effect`, `draw` and `export` take it.
    graph_ : Graph
        Its nodes are the features in order, and then any lagged copies of them.
    adjacency_matrix_ : ndarray of shape (n_nodes, n_nodes)
        [a, b] alone is 1 for a --> b. Any other edge sets both [a, b] and [b, a].
    edge_probabilities_ : ndarray of shape (n_nodes, n_nodes) or None
        [a, b] is the probability of a --> b, or 0 for a pair below 0.01. None where the edges were not weighed.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, where they all are strings.

    Examples
    --------
    >>> import numpy as np, tetradauto
    >>> rain, hose, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> search = tetradauto.CausalDiscovery(trials=2, random_state=0)
    >>> search.fit(np.column_stack([rain, hose, rain + hose + noise])).adjacency_matrix_
    array([[0, 0, 1],
           [0, 0, 1],
           [0, 0, 0]])
    """

    random_state: int | np.random.RandomState | None
    n_jobs: int | None

    @takes(_PARAMETERS)
    def __init__(self, **parameters: Any) -> None:
        for name, declared in _PARAMETERS.items():
            setattr(self, name, parameters.pop(name, declared.default))
        if parameters:
            raise TypeError(
                f"CausalDiscovery has no parameter '{next(iter(parameters))}'. It takes the options of discover that "
                "name no folder or sheet, with random_state for seed and n_jobs for workers."
            )

    def fit(self, X: Any, y: None = None) -> Self:
        """Search for the graph.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            It may have blanks, and a frame may have categories. An array's columns are named X1, X2 and so on.
        y : None
            Ignored. To learn what causes an outcome, make it a column of X.

        Returns
        -------
        self
            The fitted estimator.
        """
        if isinstance(X, pd.DataFrame) or hasattr(X, "__arrow_c_stream__"):
            X = X if isinstance(X, pd.DataFrame) else read_frame(X)[0]
            validate_data(self, X, skip_check_array=True)
        else:
            X = validate_data(
                self, X, ensure_all_finite="allow-nan", ensure_min_samples=MIN_ROWS, ensure_min_features=2
            )
        options = {name: getattr(self, name) for name in _PASSED_ON}
        self.result_ = result = discover(X, seed=self._seed(), workers=self._workers(), **options)
        self.graph_, self.adjacency_matrix_ = result.graph, result.graph.adjacency().astype(int)
        self.edge_probabilities_ = self._edge_probabilities() if result.posterior or result.frequencies else None
        return self

    def _workers(self) -> int:
        if self.n_jobs == 0:
            raise InputError("n_jobs cannot be 0. Give a number of processes, or -1 for one on each core.")
        return joblib.effective_n_jobs(None if self.n_jobs is None else whole(self.n_jobs, "n_jobs", -256, 256))

    def _seed(self) -> int:
        """An int is `discover`'s own seed, so that the two give the same graph. That has 31 bits, and NumPy's 32."""
        if isinstance(self.random_state, int | np.integer):
            return whole(self.random_state, "random_state", 0, 2**32 - 1) % 2**31
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _edge_probabilities(self) -> np.ndarray:
        place = {node: j for j, node in enumerate(self.graph_.nodes)}
        arrows = np.zeros((len(place), len(place)))
        for a, b, presence, direction in self.result_.probabilities:
            arrows[place[a], place[b]], arrows[place[b], place[a]] = presence * direction, presence * (1 - direction)
        return arrows

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.non_deterministic = getattr(self, "trials", None) is None or getattr(self, "budget", None) is not None
        return tags


CausalDiscovery.__doc__ = inspect.cleandoc(CausalDiscovery.__doc__ or "").replace("{options}", as_numpydoc(_PARAMETERS))
