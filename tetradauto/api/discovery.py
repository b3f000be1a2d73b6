"""`discover` and `fit`: a table in, a causal graph out."""

from typing import Any

from tetradauto.data.options import TableOptions
from tetradauto.data.readers.sources import DataSource
from tetradauto.options import refuse_unknown, takes
from tetradauto.results.result import Result
from tetradauto.runs.options import DISCOVER_OPTIONS, FIT_OPTIONS, FitOptions, RunOptions, SearchOptions
from tetradauto.runs.pipeline import run_pipeline
from tetradauto.runs.single_fit import SingleFit
from tetradauto.runs.tuned_search import TunedSearch


@takes(DISCOVER_OPTIONS)
def discover(data: DataSource, **options: Any) -> Result:
    """Choose an algorithm and its settings, and find the causal graph with a probability for each edge.

    Parameters
    ----------
    data : DataFrame, ndarray or path
        A row for each case. A frame may be of any library that speaks Arrow.
    {options}

    Returns
    -------
    Result
        The graph, how sure each edge is, and the record of the search.

    Raises
    ------
    InputError
        If the table, the knowledge or an option is wrong.
    SearchError
        If no algorithm gave a graph.

    Examples
    --------
    >>> import numpy as np, pandas as pd, tetradauto
    >>> rain, hose, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> garden = pd.DataFrame(dict(rain=rain, hose=hose, wet=rain + hose + noise))
    >>> print(tetradauto.discover(garden, trials=2).graph)
    rain --> wet
    hose --> wet
    """
    refuse_unknown(options, DISCOVER_OPTIONS)
    method = TunedSearch(SearchOptions.among(options), RunOptions.among(options))
    return run_pipeline(data, TableOptions.among(options), method)


@takes(FIT_OPTIONS, and_more=True)
def fit(data: DataSource, algorithm: str, **settings: Any) -> Result:
    """Run one algorithm, on the columns in their own order and scale, as Tetrad would.

    Parameters
    ----------
    data : DataFrame, ndarray or path
        As for `discover`.
    algorithm : str
        A name from `algorithms`.
    {options}
    **settings
        The algorithm's settings as keywords, beside any in `set`.

    Returns
    -------
    Result
        The algorithm's graph or, with `bootstrap`, that which the resamples vote for.

    Examples
    --------
    >>> import tetradauto
    >>> drawn = tetradauto.simulate(nodes=5, weakest=0.5)
    >>> result = tetradauto.fit(drawn.data, "boss", penaltyDiscount=1)
    >>> result.winner.configuration.settings["penaltyDiscount"]
    1.0
    """
    options = {name: settings.pop(name) for name in FIT_OPTIONS if name in settings}
    table_options = TableOptions.among(options)
    method = SingleFit(algorithm, settings, FitOptions.among(options), table_options, RunOptions.among(options))
    return run_pipeline(data, table_options, method)
