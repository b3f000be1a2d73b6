"""Runs a bnlearn search in an R process of the worker's own."""

import functools

import numpy as np

from tetradauto.embedded_r import r_call, r_process, rinterface
from tetradauto.graph.equivalence import cpdag
from tetradauto.learners.records import Configuration, Fit
from tetradauto.search.problem import Problem

_FIT = """function(name, values, categorical, forbidden, required, penalty, setting, seed) {
  size <- length(categorical)
  nodes <- paste0("V", seq_len(size))
  frame <- stats::setNames(as.data.frame(matrix(values, ncol = size)), nodes)
  frame[categorical > 0] <- lapply(frame[categorical > 0], factor)
  arcs <- function(cells) {
    at <- which(matrix(cells > 0, size), arr.ind = TRUE)
    # bnlearn refuses to be told about an arrow from a number into a category, which it never draws.
    at <- at[categorical[at[, 1]] > 0 | categorical[at[, 2]] == 0, , drop = FALSE]
    if (nrow(at)) cbind(from = nodes[at[, 1]], to = nodes[at[, 2]])
  }
  set.seed(seed)
  k <- penalty * log(nrow(frame)) / 2
  own <- switch(name,
    hc = list(k = k, restart = setting),
    tabu = list(k = k, tabu = setting),
    mmhc = list(maximize.args = list(k = k), restrict.args = list(alpha = setting))
  )
  known <- list(frame, whitelist = arcs(required), blacklist = arcs(forbidden))
  as.double(bnlearn::amat(do.call(getExportedValue("bnlearn", name), c(known, own))))
}"""


_process = functools.cache(r_process)


def warm_up() -> None:
    _process().submit(_load).result()


def _load() -> None:
    r_call('function() loadNamespace("bnlearn")')


def run(problem: Problem, configuration: Configuration, seed: int, deadline: float) -> Fit:
    sample, known = problem.sample, problem.constraints
    arrays = sample.coded(), ~sample.continuous, known.forbidden.T, known.required.T  # R fills a matrix by columns.
    dag = _process().submit(_fit, configuration, arrays, seed).result().reshape(sample.columns, -1).T > 0
    return Fit(problem.graph(cpdag(dag, known.known_arrows), "cpdag"))


def _fit(configuration: Configuration, arrays: tuple[np.ndarray, ...], seed: int) -> np.ndarray:
    vectors = (rinterface().FloatSexpVector.from_memoryview(np.ravel(array).astype(float).data) for array in arrays)
    return np.array(
        r_call(_FIT, configuration.algorithm, *vectors, *configuration.settings.values(), seed).memoryview()
    )
