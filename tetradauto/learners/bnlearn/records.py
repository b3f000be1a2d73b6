"""bnlearn's searches, with its default scores and tests."""

from functools import partial

from tetradauto.learners.records import ANY_DATA, Algorithm, Parameter

_PENALTY = Parameter("penalty", 1.0, "Multiplies BIC's cost for each parameter", (0.3, 3.0), log=True)
_bnlearn = partial(
    Algorithm,
    backend="bnlearn",
    adapter="tetradauto.learners.bnlearn.adapter",
    kinds=ANY_DATA,
    output="cpdag",
    seconds=lambda rows, columns: 0.05 + 1e-6 * rows * columns**2,
    caveat="It needs R, with bnlearn.",
    needs=("rpy2",),
)

ALGORITHMS = (
    _bnlearn(
        "hc",
        "Hill climbing",
        citation="Scutari (2010)",
        parameters=(_PENALTY, Parameter("restart", 0, "Random restarts", (0, 10))),
    ),
    _bnlearn(
        "tabu",
        "Tabu search",
        citation="Scutari (2010)",
        parameters=(_PENALTY, Parameter("tabu", 10, "The tabu list's length", (5, 50), limits=(1, 1e6))),
    ),
    _bnlearn(
        "mmhc",
        "Max-min hill climbing",
        citation="Tsamardinos, Brown and Aliferis (2006)",
        parameters=(
            _PENALTY,
            Parameter("alpha", 0.05, "The test's level", (0.005, 0.2), log=True, limits=(1e-300, 0.999)),
        ),
    ),
)
