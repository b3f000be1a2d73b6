"""py-tetrad's `markov_check`: whether the p-values of a graph's independences look uniform."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import binom

from tetradauto import checks
from tetradauto.api.exchange import one_dag, read_graph
from tetradauto.data.table import Table
from tetradauto.errors import InputError, listing
from tetradauto.graph.equivalence import is_class
from tetradauto.graph.model import Graph
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.learners.tetrad.markov import Side, check
from tetradauto.results.result import Result
from tetradauto.runs.jobs import SurveyJob, start_java
from tetradauto.runs.study import Study
from tetradauto.search.problem import Problem
from tetradauto.workers.job import Job
from tetradauto.workers.pool import LocalPool

_SETS = (
    "ordered_local_markov",
    "local_markov",
    "global_markov",
    "parents_and_neighbors",
    "markov_blanket",
    "recursive_msep",
    "noncolliders_only",
)
_MOST_FOR_ALL_SUBSETS = 12
"""Variables. They already give 68,000 tests."""


class MarkovCheck(NamedTuple):
    """In py-tetrad's order. `ind` is of the facts that the graph calls independent, and `dep` of the others."""

    ad_ind: float
    ad_dep: float
    ks_ind: float
    ks_dep: float
    bin_indep: float
    """The chance of as many rejections or more, if every fact were an independence."""
    bin_dep: float
    frac_dep_ind: float
    frac_dep_dep: float
    num_tests_ind: int
    num_tests_dep: int
    mc: pd.DataFrame
    """Each test, where py-tetrad has a Java object."""


@dataclass(frozen=True)
class _CheckJob(Job[list[Side]]):
    marks: np.ndarray
    test: Mapping[str, Any]
    sets: str
    smallest: bool

    def warm_up(self) -> None:
        start_java()

    def run(self, problem: Problem, deadline: float) -> list[Side]:
        return check(problem, self.marks, self.test, self.sets, self.smallest)


def markov_check(
    table: Table, source: Graph | Result, test: Mapping[str, Any], sets: object, smallest: bool
) -> MarkovCheck:
    sets = checks.one_of(str(sets).lower().removesuffix("_property"), "condition_set_type", _SETS)
    study, graph = Study(table), read_graph(source)
    if absent := {node for edge in graph.edges for node in edge[:2]} - set(table.names):
        raise InputError(
            f"The Markov check needs a column for each variable, and has none for {listing(sorted(absent))}."
        )
    if sets == "global_markov" and len(study.names) > _MOST_FOR_ALL_SUBSETS:
        raise InputError(f"GLOBAL_MARKOV tests every subset, so it takes at most {_MOST_FOR_ALL_SUBSETS} variables.")
    if graph.kind == "cpdag" and (sets == "ordered_local_markov" or not is_class(graph.adjacency())):
        graph = one_dag(source)  # Tetrad would pick a DAG at random, or take the lines for those of a class.
    graph = Graph.of(study.names, graph.among(study.names).edges, graph.kind)
    settings = ALGORITHMS["fas"].configure(test, table.sample).settings
    with LocalPool(1) as pool:
        pool.load(study.problem)
        if study.blanks:
            study.problem.adopt(pool.run(SurveyJob(0)).value_or_raise("Drawing the blanks"))
        sides = pool.run(_CheckJob(graph.marks(), settings, sets.upper(), bool(smallest))).value_or_raise(
            "The Markov check"
        )
    names = np.array(study.names)
    tests = pd.DataFrame(
        sorted(
            (*names[fact[:2]], ", ".join(names[sorted(fact[2:])]), side is sides[0], p)
            for side in sides
            for fact, p in zip(side.facts, side.p_values, strict=True)
        ),
        columns=["x", "y", "given", "independent", "p"],
    )
    counts = [len(side.p_values) for side in sides]
    rejected = [sum(p <= settings["alpha"] for p in side.p_values) for side in sides]
    figures = [
        *(side.anderson_darling for side in sides),
        *(side.kolmogorov_smirnov for side in sides),
        *(
            float(binom.sf(k - 1, n, settings["alpha"])) if n else math.nan
            for k, n in zip(rejected, counts, strict=True)
        ),
        *(k / n if n else math.nan for k, n in zip(rejected, counts, strict=True)),
    ]
    return MarkovCheck._make([*figures, *counts, tests])
