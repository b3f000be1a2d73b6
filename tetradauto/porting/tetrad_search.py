"""py-tetrad's TetradSearch, over `fit` and `discover`."""

import functools
import sys
import warnings
from typing import Any

import pandas as pd

from tetradauto.api.discovery import discover
from tetradauto.api.exchange import export
from tetradauto.api.fitting import fit
from tetradauto.data.reading import read_frame
from tetradauto.errors import InputError
from tetradauto.graph.equivalence import nearest_dag
from tetradauto.graph.formats.tetrad_text import to_tetrad_json, to_text
from tetradauto.graph.model import Graph
from tetradauto.inference.bootstrap import ENSEMBLES
from tetradauto.knowledge.model import Knowledge
from tetradauto.knowledge.reading import as_knowledge
from tetradauto.knowledge.writing import to_tetrad
from tetradauto.learners.registry import algorithm_named
from tetradauto.learners.tetrad.names import RUNS, USES, Arguments, ours
from tetradauto.runs.result import Result


class TetradSearch:
    """Choose a score or a test with `use_*`, search with `run_*` or `run_auto`, and read the graph with `get_*`.

    As in py-tetrad, float columns are continuous and all others are categories. `result` is the last run's Result.
    """

    def __init__(self, df: Any) -> None:
        self.set_data(df)
        self.clear_knowledge()
        self.result: Result | None = None
        self._chosen: dict[str, dict[str, Any]] = {}
        self._options: dict[str, Any] = {}
        self._verbose = False

    def __getattr__(self, name: str) -> Any:
        if name in USES or name in RUNS:
            return functools.partial(self._use if name in USES else self._run, name)
        if name == "run_fcit":
            raise AttributeError("Tetrad 7.6.6 has no FCIT, so there is no run_fcit. The nearest is run_lv_lite.")
        raise AttributeError(f"TetradSearch has no {name} in tetradauto. docs/porting.md lists what it has.")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *USES, *RUNS]

    def _use(self, method: str, *values: Any, **named: Any) -> None:
        choice, arguments = USES[method]
        part = choice.rpartition("-")[2]
        self._chosen[part] = {part: choice, **_settings(method, arguments, values, named)}

    def _run(self, method: str, *values: Any, **named: Any) -> None:
        settings = _settings(method, RUNS[method][1], values, named)
        options = self._options | ({"lags": lags} if (lags := settings.pop("timeLag", 0)) else {})
        record = algorithm_named(ours(RUNS[method][0], settings))
        for part in (parameter.name for parameter in record.parameters if parameter.options):
            if part not in self._chosen:
                raise InputError(f"{method} needs a {part}. Call a use_ method first.")
            settings |= self._chosen[part]
        self.result = fit(self._data, record.name, set=settings, **self._table_options(), **options)
        for note in self.result.notes:
            warnings.warn(note, stacklevel=2)

    def run_auto(self, **options: Any) -> None:
        """Lets `discover` choose the algorithm and its settings. It takes that function's options."""
        own = {name: value for name, value in self._options.items() if name != "ensemble"}
        self.result = discover(self._data, **self._table_options() | own | options)

    def _table_options(self) -> dict[str, Any]:
        floats = [name for name, column in self._data.items() if column.dtype.kind == "f"]
        others = [name for name in self._data if name not in floats]
        return {
            "knowledge": self.get_knowledge(),
            "continuous": floats,
            "categorical": others,
            "progress": self._verbose,
        }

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
        if percent_resample_size != 100 or not with_replacement or resampling_ensemble not in (1, 2, 3):
            raise InputError(
                "Bootstrapping takes percent_resample_size=100, with_replacement=True, and an ensemble of 1 to 3."
            )
        self._options |= {
            "bootstrap": numberResampling,
            "ensemble": ENSEMBLES[int(resampling_ensemble) - 1],
            "seed": max(0, seed),
        }

    def clear_knowledge(self) -> None:
        self._loaded = Knowledge()
        self._tiers: dict[int, list[str]] = {}
        self._closed: dict[int, bool] = {}
        self._edges: dict[tuple[str, str], float] = {}

    def set_knowledge(self, knowledge: Any) -> None:
        self.clear_knowledge()
        self._loaded = as_knowledge(knowledge)

    load_knowledge = set_knowledge

    def add_to_tier(self, tier: int, var_name: str) -> None:
        self._tiers.setdefault(int(tier), []).append(var_name)

    def set_tier_forbidden_within(self, tier: int, forbiddenWithin: bool = True) -> None:
        self._closed[int(tier)] = forbiddenWithin

    def set_forbidden(self, var_name_1: str, var_name_2: str) -> None:
        self._edges[var_name_1, var_name_2] = 0

    def set_required(self, var_name_1: str, var_name_2: str) -> None:
        self._edges[var_name_1, var_name_2] = 1

    def get_knowledge(self) -> Knowledge:
        numbers = sorted(self._tiers)
        closed = [place for place, number in enumerate(numbers, 1) if self._closed.get(number)]
        return self._loaded + Knowledge(
            tiers=map(self._tiers.__getitem__, numbers), forbidden_within=closed, probable=self._edges
        )

    def print_knowledge(self) -> None:
        print(to_tetrad(self.get_knowledge(), list(self._data)))

    def _last(self) -> Result:
        if self.result is None:
            raise InputError("There is no graph yet. Call a run_ method first.")
        return self.result

    def _dag(self) -> Graph:
        graph = self._last().graph
        return Graph.from_adjacency(graph.nodes, nearest_dag(graph.adjacency())[0])

    def get_string(self) -> str:
        return to_text(self._last().graph, self._last().frequencies)

    def get_dag_string(self) -> str:
        return to_text(self._dag())

    def get_java(self) -> Any:
        return _java_graph(self._last().graph)

    def get_dag_java(self) -> Any:
        return _java_graph(self._dag())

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


def _settings(method: str, arguments: Arguments, values: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
    if len(values) > len(arguments) or named.keys() - arguments.keys():
        raise InputError(f"{method} takes only these arguments: {', '.join(arguments) or 'none'}.")
    given = dict(zip(arguments, values, strict=False)) | named
    for name, (parameter, default) in arguments.items():
        if parameter is None and given.get(name, default) != default:
            raise InputError(f"{method}: {name}={given[name]!r} is not supported. Leave it at {default!r}.")
    return {parameter: given.get(name, default) for name, (parameter, default) in arguments.items() if parameter}


def _java_graph(graph: Graph) -> Any:
    """A Java graph where py-tetrad has started a JVM in this process. We never start one here."""
    jpype = sys.modules.get("jpype")
    if not (jpype and jpype.isJVMStarted()):
        return graph
    return jpype.JClass("edu.cmu.tetrad.graph.GraphSaveLoadUtils").readerToGraphTxt(jpype.JString(to_text(graph)))
