"""Tetrad's algorithms for special kinds of table or question. Each runs only when it is named."""

import math
from dataclasses import replace

from tetradauto.learners.records import ANY_DATA, CONTINUOUS, Parameter
from tetradauto.learners.tetrad.records import (
    ALPHA,
    DEPTH,
    EBIC,
    MAX_DEGREE,
    PENALTY,
    SCORE,
    SEM_BIC,
    STABLE,
    TEST,
    search_seconds,
    tetrad,
)

MOST_PERMUTED = 10
"""Variables whose every order SP tries. Ten have 3.6 million orders, and each one more multiplies the time."""

ALGORITHMS = (
    tetrad(
        "sp",
        "The sparsest permutation",
        kinds=ANY_DATA,
        output="cpdag",
        citation="Raskutti and Uhler (2018)",
        parameters=(SCORE,),
        seconds=lambda rows, columns: 1e-5 * math.factorial(min(columns, 2 * MOST_PERMUTED)),
        caveat=f"SP tries every order, so it takes at most {MOST_PERMUTED} variables in a tier.",
    ),
    tetrad(
        "fask",
        "Fast adjacency skewness",
        kinds=CONTINUOUS,
        output="cpdag",
        citation="Sanchez-Romero and others (2019)",
        parameters=(
            replace(SCORE, options=(SEM_BIC, EBIC)),
            DEPTH,
            replace(ALPHA, help="The level of the test for a two-way loop", tuned=()),
            Parameter("skewEdgeThreshold", 0.3, "A larger asymmetry adds an edge that the skeleton lacks"),
            Parameter("faskDelta", 0.0, "Rule 1 turns an edge whose correlation is below this", limits=(-1, 1)),
            Parameter("faskLeftRightRule", 2, "1 and 2 FASK's own, 3 robust skew, 4 skew, 5 tanh", limits=(1, 5)),
        ),
        seconds=lambda rows, columns: search_seconds(rows, columns) + 1e-7 * rows * columns**2,
        caveat="FASK reads directions from skewness. Where the noise is symmetric, its arrows are guesses.",
        needs_rows=True,
    ),
    tetrad(
        "fas",
        "Fast adjacency search: PC's skeleton",
        kinds=ANY_DATA,
        output="skeleton",
        citation="Spirtes, Glymour and Scheines (2001)",
        parameters=(TEST, ALPHA, DEPTH, STABLE),
        seconds=search_seconds,
    ),
    tetrad(
        "fofc",
        "Find one-factor clusters",
        kinds=CONTINUOUS,
        output="cpdag",
        citation="Kummerfeld and Ramsey (2016)",
        parameters=(
            replace(ALPHA, help="The level of the tetrad tests"),
            Parameter("useWishart", False, "Uses Wishart's test of a tetrad, and not Bollen and Ting's"),
            Parameter("useGap", False, "Grows clusters from all pure triples, and not from one quartet at a time"),
            Parameter("significanceChecked", False, "Checks each cluster"),
            Parameter("checkType", 1, "That check: 1 by regression, 2 as a clique, 3 none", limits=(1, 3)),
            Parameter("include_structure_model", True, "Also finds the edges among the factors, by Mimbuild"),
            PENALTY,
        ),
        seconds=lambda rows, columns: 1e-5 * columns**4,
        takes_knowledge=False,
        finds_latents=True,
    ),
    tetrad(
        "images",
        "One graph for several data sets, by their mean score",
        kinds=ANY_DATA,
        output="cpdag",
        citation="Ramsey and others (2010)",
        parameters=(SCORE, Parameter("imagesMetaAlg", 1, "The search: 1 FGES, 2 BOSS", limits=(1, 2)), MAX_DEGREE),
        seconds=search_seconds,
        needs_rows=True,
        rows="data sets",
    ),
)
