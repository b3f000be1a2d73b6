"""Tetrad's algorithms, scores and tests. Names and defaults are causal-cmd's, except where those give wrong answers."""

from dataclasses import replace
from functools import partial

from tetradauto.learners.records import ANY_DATA, CONTINUOUS, DISCRETE, MIXED, Algorithm, Option, Parameter

PENALTY = Parameter("penaltyDiscount", 2.0, "Multiplies BIC's cost for each parameter", (0.5, 4.0), log=True)
_LOW_PENALTY = replace(PENALTY, tuned=(0.15, 2.5))
_STRUCTURE = Parameter("structurePrior", 0.0, "The expected number of parents; 0 for no prior")
_PSEUDOINVERSE = Parameter("usePseudoinverse", False, "Solves singular regressions, and is slower")
_DISCRETIZE = (
    Parameter("discretize", True, "Cuts the continuous parents of a category into bins"),
    Parameter("numCategoriesToDiscretize", 3, "The number of those bins", limits=(2, 100)),
)
_BASIS_TYPE = Parameter("basisType", 4, "1 powers, 2 and 3 Hermite, 4 Legendre, 5 Chebyshev", limits=(1, 5))
_CELL_COUNT = Parameter("minCountPerCell", 1.0, "Strata with fewer rows for each cell are skipped")

SEM_BIC = Option(
    "sem-bic-score",
    CONTINUOUS,
    (PENALTY, replace(_STRUCTURE, name="semBicStructurePrior"), _PSEUDOINVERSE),
    tuned_for=CONTINUOUS,
)
EBIC = Option(
    "ebic-score",
    CONTINUOUS,
    (Parameter("ebicGamma", 0.8, "Weighs the cost for the number of variables", limits=(0, 1)), _PSEUDOINVERSE),
)
SCORES = (
    SEM_BIC,
    EBIC,
    Option(
        "bdeu-score",
        DISCRETE,
        (
            Parameter(
                "priorEquivalentSampleSize",
                10.0,
                "The prior's weight, in rows",
                (0.5, 300.0),
                log=True,
                limits=(1e-9, 1e9),
            ),
            _STRUCTURE,
        ),
        tuned_for=DISCRETE,
    ),
    Option("disc-bic-score", DISCRETE, (_LOW_PENALTY, _STRUCTURE), tuned_for=DISCRETE),
    Option("dg-bic-score", ANY_DATA, (_LOW_PENALTY, _PSEUDOINVERSE), tuned_for=("discrete", "mixed")),
    Option("cg-bic-score", ANY_DATA, (_LOW_PENALTY, _STRUCTURE, *_DISCRETIZE), tuned_for=MIXED),
    Option(
        "basis-bic-score",
        ANY_DATA,
        (
            replace(PENALTY, tuned=(1.5, 6.0)),
            Parameter("truncationLimit", 3, "Basis functions for each variable", limits=(1, 30)),
            _BASIS_TYPE,
            Parameter("basisScale", 0.9, "Data are scaled to this range; 0 standardises them"),
        ),
        tuned_for=("continuous", "mixed"),
        needs_rows=True,
    ),
)
TESTS = (
    Option("fisher-z-test", CONTINUOUS, (_PSEUDOINVERSE,), tuned_for=CONTINUOUS),
    Option("chi-square-test", DISCRETE, (_CELL_COUNT,), tuned_for=DISCRETE),
    Option("g-square-test", DISCRETE, (_CELL_COUNT,), tuned_for=DISCRETE),
    Option(
        "cg-lr-test",
        ANY_DATA,
        (*_DISCRETIZE, Parameter("minSampleSizePerCell", 4, "Smaller cells are skipped", limits=(2, 1e6))),
        tuned_for=MIXED,
    ),
    Option("dg-lr-test", ANY_DATA, tuned_for=MIXED),
    Option(
        "cci-test",
        CONTINUOUS,
        (
            _BASIS_TYPE,
            Parameter("numBasisFunctions", 3, "Basis functions for each variable", limits=(1, 30)),
            Parameter("basisScale", 0.0, "0 standardises the data. Tetrad's 0.9 rejects true independences"),
        ),
        caveat="It takes minutes on a small table.",
        needs_rows=True,
    ),
    Option(
        "kci-test",
        CONTINUOUS,
        (
            Parameter("kernelType", 1, "1 Gaussian, 2 linear, 3 polynomial", limits=(1, 3)),
            Parameter("scalingFactor", 1.0, "Multiplies the Gaussian kernel's width", limits=(1e-9, 1e9)),
            Parameter("polynomialDegree", 2, "The polynomial kernel's degree", limits=(1, 100)),
            Parameter("polynomialConstant", 1.0, "The polynomial kernel's constant"),
            Parameter("kciUseApproximation", True, "Takes the statistic to follow a gamma distribution"),
            Parameter("kciNumBootstraps", 1000, "Draws of the statistic, without that", limits=(1, 1e7)),
            Parameter("thresholdForNumEigenvalues", 0.001, "Smaller shares of the top eigenvalue are dropped"),
        ),
        caveat="Its time grows with the cube of the rows.",
        needs_rows=True,
    ),
)

SCORE = Parameter("score", "sem-bic-score", "The score", options=SCORES)
TEST = Parameter("test", "fisher-z-test", "The test of independence", options=TESTS)
ALPHA = Parameter("alpha", 0.01, "The test's level", (0.0005, 0.1), log=True, limits=(1e-300, 0.999))
DEPTH = Parameter("depth", -1, "The largest conditioning set; -1 for no limit", limits=(-1, 1000))
STARTS = Parameter("numStarts", 1, "Restarts", (1, 5), limits=(1, 1000))
DATA_ORDER = Parameter("useDataOrder", True, "The first start is the columns' order", (True, False))
USE_BES = Parameter("useBes", False, "Ends with a backward equivalence search")
MAX_DEGREE = Parameter("maxDegree", 1000, "The most edges at one variable", limits=(-1, 1e6))
GRASP_DEPTHS = (
    Parameter("graspDepth", 3, "The depth of tucks", (1, 3), limits=(-1, 100)),
    Parameter("graspSingularDepth", 1, "The depth of uncovered tucks", limits=(-1, 100)),
    Parameter("graspNonSingularDepth", 1, "The depth of nonsingular tucks", limits=(-1, 100)),
    Parameter("graspOrderedAlg", True, "Tries the weaker kinds of tuck first"),
)
STABLE = Parameter("stableFAS", True, "Uses the order-independent skeleton search")
_CPDAG = Parameter("cpdag", True, "Gives the equivalence class, and not one DAG of it")
_CONFLICTS = Parameter(
    "conflictRule", 1, "Where colliders conflict: 1 or 3 keeps the first, 2 marks both", limits=(1, 3)
)

tetrad = partial(Algorithm, backend="tetrad", adapter="tetradauto.learners.tetrad.adapter")


def search_seconds(rows: int, columns: int) -> float:
    return 0.01 + 1e-4 * columns**2


def _pc(name: str, title: str, citation: str) -> Algorithm:
    parameters = (TEST, ALPHA, DEPTH, _CONFLICTS)
    return tetrad(
        name, title, kinds=ANY_DATA, output="cpdag", citation=citation, parameters=parameters, seconds=search_seconds
    )


_WRONG_ON_LINGAM = "Tetrad's version misses most arrows when the noise is symmetric."
ALGORITHMS = (
    tetrad(
        "boss",
        "Best order score search",
        kinds=ANY_DATA,
        output="cpdag",
        citation="Andrews, Ramsey, Sanchez-Romero, Camchong and Kummerfeld (2023)",
        parameters=(SCORE, STARTS, DATA_ORDER, USE_BES),
        seconds=search_seconds,
        starts={
            "continuous": ({}, {"penaltyDiscount": 1}),
            "discrete": ({"priorEquivalentSampleSize": 1}, {}),
            "mixed": ({"penaltyDiscount": 1}, {"penaltyDiscount": 0.5}),
        },
    ),
    tetrad(
        "grasp",
        "Greedy relaxations of the sparsest permutation",
        kinds=ANY_DATA,
        output="cpdag",
        citation="Lam, Andrews and Ramsey (2022)",
        parameters=(SCORE, STARTS, DATA_ORDER, *GRASP_DEPTHS, replace(_CPDAG, name="outputCpdag")),
        seconds=lambda rows, columns: 2 * search_seconds(rows, columns),
    ),
    tetrad(
        "fges",
        "Fast greedy equivalence search",
        kinds=ANY_DATA,
        output="cpdag",
        citation="Ramsey, Glymour, Sanchez-Romero and Glymour (2017)",
        parameters=(
            SCORE,
            MAX_DEGREE,
            Parameter("symmetricFirstStep", False, "Scores the first edges both ways"),
            Parameter(
                "faithfulnessAssumed", False, "Never joins variables that are marginally independent", (False, True)
            ),
        ),
        seconds=search_seconds,
        starts={"continuous": ({},), "discrete": ({},), "mixed": ({"penaltyDiscount": 1},)},
    ),
    _pc("pc", "Peter-Clark", "Spirtes, Glymour and Scheines (2001)"),
    _pc("pc-stable", "PC with an order-independent skeleton", "Colombo and Maathuis (2014)"),
    _pc("cpc", "Conservative PC", "Ramsey, Spirtes and Zhang (2006)"),
    _pc("cpc-stable", "Conservative PC with an order-independent skeleton", "Colombo and Maathuis (2014)"),
    _pc("pc-max", "PC with colliders chosen by the largest p-value", "Ramsey (2016)"),
    tetrad(
        "direct-lingam",
        "DirectLiNGAM",
        kinds=CONTINUOUS,
        output="dag",
        citation="Shimizu and others (2011)",
        parameters=(replace(SCORE, options=(SEM_BIC,)),),
        seconds=lambda rows, columns: 2e-8 * rows * columns**3,
        takes_knowledge=False,
        caveat=_WRONG_ON_LINGAM,
        needs_rows=True,
    ),
    tetrad(
        "ica-lingam",
        "ICA-LiNGAM",
        kinds=CONTINUOUS,
        output="dag",
        citation="Shimizu, Hoyer, Hyvärinen and Kerminen (2006)",
        parameters=(
            Parameter("thresholdBHat", 0.1, "Smaller coefficients are dropped", (0.05, 0.6)),
            Parameter("fastIcaA", 1.1, "FastICA's tuning constant", (1.0, 2.0), limits=(1, 2)),
            Parameter("fastIcaMaxIter", 2000, "FastICA's iterations", limits=(1, 1e7)),
            Parameter("fastIcaTolerance", 1e-6, "FastICA's tolerance", limits=(1e-300, 1)),
        ),
        seconds=lambda rows, columns: 1e-5 * rows * columns**2,
        takes_knowledge=False,
        caveat=_WRONG_ON_LINGAM,
        needs_rows=True,
    ),
    tetrad(
        "dagma",
        "DAGMA",
        kinds=CONTINUOUS,
        output="cpdag",
        citation="Bello, Aragam and Ravikumar (2022)",
        parameters=(
            Parameter("lambda1", 0.05, "The L1 penalty", (0.005, 0.1), log=True),
            Parameter("wThreshold", 0.1, "Smaller coefficients are dropped", (0.05, 0.4)),
            _CPDAG,
        ),
        seconds=lambda rows, columns: 0.3 + 3e-4 * columns**3,
        takes_knowledge=False,
    ),
)
