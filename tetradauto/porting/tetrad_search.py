"""py-tetrad's TetradSearch, over `fit` and `discover`."""

import functools
import warnings
from dataclasses import replace
from typing import Any

import pandas as pd

from tetradauto.api.discovery import discover, fit
from tetradauto.api.exchange import GraphSource, export, loaded
from tetradauto.checks import whole
from tetradauto.data.options import TableOptions
from tetradauto.data.readers.sources import read_frame
from tetradauto.data.table import load_table
from tetradauto.errors import InputError
from tetradauto.graph.equivalence import nearest_dag
from tetradauto.graph.formats.tetrad_text import to_tetrad_json, to_text
from tetradauto.graph.model import Graph
from tetradauto.knowledge.model import Knowledge, Tier
from tetradauto.knowledge.reading import as_knowledge
from tetradauto.knowledge.writing import to_tetrad
from tetradauto.learners.registry import UNAVAILABLE, algorithm_named
from tetradauto.learners.tetrad.names import (
    IGNORED,
    KEYWORDS_OF_2024,
    MARKOV_CHECK,
    RUNS,
    USES,
    Arguments,
    our_seed,
    ours,
)
from tetradauto.porting.java_graph import java_graph
from tetradauto.porting.markov_check import MarkovCheck, markov_check
from tetradauto.results.result import Result

_NEWER = ("use_basis_function_lrt", "use_basis_function_lrt_fs", "use_basis_function_bic_fs", "use_ffci", "use_rcit")
_REFUSED = {
    "run_fcit": UNAVAILABLE["fcit"],
    "run_ccd": UNAVAILABLE["ccd"],
    **dict.fromkeys(("run_lingd", "run_ica_lingd"), UNAVAILABLE["ica-ling-d"]),
    **dict.fromkeys((*_NEWER, "use_ffml", "use_trff_bic", "run_fges_fci"), "It needs a newer Tetrad than our 7.6.6."),
}


class NoSuchMethodError(InputError, AttributeError):
    pass


class TetradSearch:
    """Choose a score or a test with `use_*`, search with `run_*` or `run_auto`, and read the graph with `get_*`.

    Parameters
    ----------
    df : DataFrame
        As in py-tetrad, float columns are continuous and all others are categories.

    Attributes
    ----------
    result : Result
        Of the last run.

    Examples
    --------
    >>> import tetradauto
    >>> search = tetradauto.TetradSearch(tetradauto.simulate(nodes=4).data)
    >>> search.use_sem_bic(penalty_discount=2)
    >>> search.run_boss()
    >>> search.get_string().splitlines()[:2]
    ['Graph Nodes:', 'X1;X2;X3;X4']
    """

    def __init__(self, df: Any) -> None:
        self.set_data(df)
        self.clear_knowledge()
        self.result: Result | None = None
        self._chosen: dict[str, dict[str, Any]] = {}
        self._options: dict[str, Any] = {}
        self._resampling: dict[str, Any] = {}
        self._checked: MarkovCheck | None = None
        self._verbose = False

    def __getattr__(self, name: str) -> Any:
        if name in USES or name in RUNS:
            return functools.partial(self._use if name in USES else self._run, name)
        why = _REFUSED.get(name, "docs/porting.md lists what it has.")
        raise NoSuchMethodError(f"TetradSearch has no {name} in tetradauto. {why}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *USES, *RUNS]

    def _use(self, method: str, *values: Any, **named: Any) -> None:
        choice, arguments = USES[method]
        part = choice.rpartition("-")[2]
        settings = {part: choice, **_settings(method, arguments, values, named)}
        self._chosen["check" if settings.pop("use_for_mc", False) else part] = settings

    def _run(self, method: str, *values: Any, **named: Any) -> None:
        if method == "run_pc" and named.keys() & KEYWORDS_OF_2024[method]:  # At that time, it ran plain PC.
            named.setdefault("collider_orientation_style", 1)
        settings = _settings(method, RUNS[method][1], values, named)
        options = self._options | self._resampling | ({"lags": lags} if (lags := settings.pop("timeLag", 0)) else {})
        record = algorithm_named(ours(RUNS[method][0], settings))
        if record.rows == "time series":  # py-tetrad's own choices, unless the script has made others.
            options["lags"] = options.get("lags") or 2
            settings |= self._chosen.get("test", {})
        else:
            for part in (parameter.name for parameter in record.parameters if parameter.options):
                if part not in self._chosen:
                    raise InputError(f"{method} needs a {part}. Call a use_ method first.")
                settings |= self._chosen[part]
        self.result = fit(self._data, record.name, set=settings, **self._table_options(), **options)
        for note in self.result.notes:
            warnings.warn(note, stacklevel=2)

    def run_auto(self, **options: Any) -> None:
        """Lets `discover` choose the algorithm and its settings. It takes that function's options."""
        if self._resampling.get("resample_size", 100) != 100 or not self._resampling.get("with_replacement", True):
            raise InputError("run_auto resamples with percent_resample_size=100 and with_replacement=True only.")
        self.result = discover(self._data, **self._table_options() | self._options | options)

    def _types(self) -> dict[str, Any]:
        floats = [name for name, column in self._data.items() if column.dtype.kind == "f"]
        return {"continuous": floats, "categorical": [name for name in self._data if name not in floats]}

    def _table_options(self) -> dict[str, Any]:
        return self._types() | {"knowledge": self.get_knowledge(), "progress": self._verbose}

    def set_data(self, data: Any) -> None:
        self._data = read_frame(data)[0]

    def get_data(self) -> pd.DataFrame:
        return self._data

    def set_verbose(self, verbose: bool) -> None:
        self._verbose = verbose

    def get_verbose(self) -> bool:
        return self._verbose

    def set_time_lag(self, time_lag: int = 0) -> None:
        self._options["lags"] = time_lag

    def set_bootstrapping(
        self,
        numberResampling: int = 0,
        percent_resample_size: float = 100,
        add_original: bool = True,
        with_replacement: bool = True,
        resampling_ensemble: int = 1,
        seed: int = -1,
    ) -> None:
        """Ensemble 3 is "majority". 1, the default, gives "highest" in py-tetrad as 2 does, and so it does here."""
        if resampling_ensemble not in (1, 2, 3):
            raise InputError(f"resampling_ensemble cannot be {resampling_ensemble!r}. Give 1, 2 or 3.")
        self._options |= {"bootstrap": numberResampling, "seed": our_seed(int(seed))}
        self._resampling = {
            "ensemble": "majority" if resampling_ensemble == 3 else "highest",
            "resample_size": percent_resample_size,
            "with_replacement": with_replacement,
            "add_original": add_original,
        }

    def clear_knowledge(self) -> None:
        self.set_knowledge(None)

    def set_knowledge(self, knowledge: Any) -> None:
        """Later calls change its first set of tiers, which keeps the numbers that it was written with."""
        known = as_knowledge(knowledge)
        self._tiers: dict[int, Tier] = {}
        for tier in known.layerings[0] if known.layerings else ():
            self._tiers[tier.number] = tier._replace(names=self._tier(tier.number).names + tier.names)
        self._loaded = Knowledge.of(known.layerings[1:], known.claims)
        self._edges: dict[tuple[str, str], float] = {}

    load_knowledge = set_knowledge

    def _tier(self, number: int) -> Tier:
        return self._tiers.get(number, Tier(number, (), f"tier {number}"))

    def add_to_tier(self, tier: int, var_name: str) -> None:
        """As in Tetrad, the variable leaves any tier that it was in."""
        for number, each in self._tiers.items():
            self._tiers[number] = each._replace(names=tuple(name for name in each.names if name != var_name))
        joined = self._tier(int(tier))
        self._tiers[int(tier)] = joined._replace(names=(*joined.names, var_name))

    def set_tier_forbidden_within(self, tier: int, forbiddenWithin: bool = True) -> None:
        self._tiers[int(tier)] = self._tier(int(tier))._replace(closed=bool(forbiddenWithin))

    def set_forbidden(self, var_name_1: str, var_name_2: str) -> None:
        self._edges[var_name_1, var_name_2] = 0

    def set_required(self, var_name_1: str, var_name_2: str) -> None:
        self._edges[var_name_1, var_name_2] = 1

    def get_knowledge(self) -> Knowledge:
        tiers = tuple(sorted(tier for tier in self._tiers.values() if tier.names))
        return Knowledge.of([tiers], ()) + self._loaded + Knowledge(probable=self._edges)

    def print_knowledge(self) -> None:
        print(to_tetrad(self.get_knowledge(), list(self._data)))

    def _last(self) -> Result:
        if self.result is None:
            raise InputError("There is no graph yet. Call a run_ method first.")
        return self.result

    def _dag(self) -> Graph:
        if dag := self._last().dag:
            return dag
        graph = self._last().graph
        return replace(Graph.from_adjacency(graph.nodes, nearest_dag(graph.adjacency())[0]), latent=graph.latent)

    def get_string(self) -> str:
        return to_text(self._last().graph, self._last().frequencies)

    def get_dag_string(self) -> str:
        return to_text(self._dag())

    def get_java(self) -> Any:
        return java_graph(self._last().graph, self._last().frequencies)

    def get_dag_java(self) -> Any:
        return java_graph(self._dag())

    def get_graph_to_matrix(
        self, nullEpt: int = 0, circleEpt: int = 1, arrowEpt: int = 2, tailEpt: int = 3
    ) -> pd.DataFrame:
        graph, codes = self._last().graph, (nullEpt, circleEpt, arrowEpt, tailEpt)
        return pd.DataFrame(graph.marks(), columns=graph.nodes).map(codes.__getitem__)

    def get_causal_learn(self) -> Any:
        return export(self._last(), "causal-learn")

    def get_dot(self) -> str:
        return export(self._last(), "dot")

    def get_lavaan(self) -> str:
        return export(self._last(), "lavaan")

    def get_json(self) -> str:
        return to_tetrad_json(self._last().graph)

    def _resample(self, index: int) -> Graph:
        graphs = self._last().resamples
        if not graphs:
            raise InputError("The last run drew no resamples. Call set_bootstrapping before it.")
        return graphs[whole(index, "index", 0, len(graphs) - 1)]

    def bootstrap_graph(self, index: int) -> Any:
        return java_graph(self._resample(index))

    def bootstrap_dot(self, index: int) -> str:
        return export(self._resample(index), "dot")

    def markov_check(self, graph: GraphSource, *values: Any, **named: Any) -> MarkovCheck:
        """Uses the test that was chosen with `use_for_mc=True`, or else the search's own."""
        if not (test := self._chosen.get("check", self._chosen.get("test"))):
            raise InputError("markov_check needs a test. Call a method such as use_fisher_z(use_for_mc=True) first.")
        given = _settings("markov_check", MARKOV_CHECK, values, named)
        table = load_table(self._data, TableOptions(**self._types(), lags=self._options.get("lags", 0)))
        self._checked = markov_check(table, loaded(graph), test, given["sets"], given["smallest"])
        return self._checked

    def get_mc_ind_pvalues(self) -> list[float]:
        if self._checked is None:
            raise InputError("There are no p-values yet. Call markov_check first.")
        return self._checked.mc.query("independent").p.tolist()


def _settings(method: str, arguments: Arguments, values: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
    older = KEYWORDS_OF_2024.get(method, {})
    if len(values) > len(arguments) or named.keys() - (arguments | older).keys():
        raise InputError(f"{method} takes only these arguments: {', '.join(arguments | older) or 'none'}.")
    given = dict(zip(arguments, values, strict=False)) | named
    arguments = arguments | {name: older[name] for name in older if name in named}
    for name, (parameter, default) in arguments.items():
        if parameter is None and given.get(name, default) != default:
            raise InputError(f"{method}: {name}={given[name]!r} is not supported. Leave it at {default!r}.")
    used = {name: argument for name, argument in arguments.items() if argument[0] != IGNORED}
    return {parameter: given.get(name, default) for name, (parameter, default) in used.items() if parameter}
