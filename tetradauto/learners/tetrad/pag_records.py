"""Tetrad's algorithms that allow hidden causes."""

from dataclasses import replace

from tetradauto.learners.records import ANY_DATA, Algorithm, Parameter, Settings
from tetradauto.learners.tetrad.records import (
    ALPHA,
    DATA_ORDER,
    DEPTH,
    GRASP_DEPTHS,
    MAX_DEGREE,
    SCORE,
    STABLE,
    STARTS,
    TEST,
    USE_BES,
    search_seconds,
    tetrad,
)

_PATHS = Parameter("maxDiscriminatingPathLength", -1, "-1 for no limit", limits=(-1, 1000))
_RULES = Parameter("completeRuleSetUsed", True, "Uses all of Zhang's orientation rules")
_GUARANTEE = Parameter("guaranteePag", True, "Lets Tetrad repair an illegal PAG before our own check", (True, False))
_SEPSETS = Parameter(
    "sepsetFinderMethod", 3, "1 the first separating set, 2 the least p, 3 the largest", (1, 3), limits=(1, 3)
)
_HYBRID = (SCORE, _RULES, _SEPSETS)


def _pag(
    name: str, title: str, citation: str, *parameters: Parameter, starts: tuple[Settings, ...] = ({},)
) -> Algorithm:
    return tetrad(
        name,
        title,
        kinds=ANY_DATA,
        output="pag",
        citation=citation,
        parameters=(TEST, ALPHA, DEPTH, _PATHS, *parameters),
        seconds=lambda rows, columns: 4 * search_seconds(rows, columns),
        starts={kind: starts[: 1 if kind == "discrete" else None] for kind in ANY_DATA},
    )


ALGORITHMS = (
    _pag(
        "boss-fci",
        "BOSS, then FCI's rules",
        "Ramsey, Andrews and Spirtes (2025)",
        *_HYBRID,
        _GUARANTEE,
        STARTS,
        USE_BES,
        starts=({}, {"penaltyDiscount": 1}),
    ),
    _pag(
        "lv-lite",
        "BOSS, then targeted tests. It is Tetrad 7.6.6's nearest to FCIT",
        "Ramsey, Andrews and Spirtes (2025)",
        *(SCORE, _RULES, _GUARANTEE, STARTS, USE_BES, DATA_ORDER),
        Parameter("maxBlockingPathLength", -1, "-1 for no limit", limits=(-1, 1000)),
        replace(GRASP_DEPTHS[0], tuned=()),
        Parameter("doDdpEdgeRemovalStep", True, "Tests the edges that close a discriminating path"),
    ),
    _pag(
        "grasp-fci",
        "GRaSP, then FCI's rules",
        "Ramsey, Andrews and Spirtes (2025)",
        *_HYBRID,
        replace(_GUARANTEE, default=False),
        STARTS,
        DATA_ORDER,
        *GRASP_DEPTHS[1:],
    ),
    _pag(
        "gfci",
        "FGES, then FCI's rules",
        "Ogarrio, Spirtes and Ramsey (2016)",
        *_HYBRID,
        replace(_GUARANTEE, default=False),
        MAX_DEGREE,
    ),
    _pag(
        "fci",
        "Fast causal inference",
        "Spirtes, Glymour and Scheines (2001)",
        *(_RULES, _GUARANTEE),
        STABLE,
        Parameter("possibleMsepDone", True, "Looks for further separating sets"),
    ),
    _pag("rfci", "Really fast causal inference", "Colombo, Maathuis, Kalisch and Richardson (2012)", starts=()),
    replace(
        _pag("svar-fci", "FCI for a stationary time series", "Malinsky and Spirtes (2018)", starts=()),
        rows="time series",
        takes_knowledge=False,
        needs_rows=True,
    ),
)
