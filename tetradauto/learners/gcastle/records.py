"""gCastle's algorithms. Names of parameters are gCastle's, and so are their defaults, except GOLEM's iterations."""

from functools import partial

from tetradauto.learners.records import CONTINUOUS, Algorithm, Option, Parameter, choice

_gcastle = partial(
    Algorithm,
    backend="gcastle",
    adapter="tetradauto.learners.gcastle.adapter",
    kinds=CONTINUOUS,
    output="dag",
    takes_knowledge=False,
    needs=("castle", "torch"),
)


def _threshold(name: str) -> Parameter:
    return Parameter(name, 0.3, "Smaller weights are dropped", (0.05, 0.5))


def _count(name: str, default: int, meaning: str, tuned: tuple[int, ...] = ()) -> Parameter:
    return Parameter(name, default, meaning, tuned, limits=(1, 1e9))


_ALPHA = Parameter("alpha", 0.05, "The test's level", (0.001, 0.1), log=True, limits=(1e-300, 0.999))

ALGORITHMS = (
    _gcastle(
        "gcastle-direct-lingam",
        "DirectLiNGAM",
        needs_rows=True,
        citation="Shimizu and others (2011)",
        parameters=(_threshold("thresh"),),
        seconds=lambda rows, columns: (1e-4 + 3e-8 * rows) * columns**3,
        starts={"continuous": ({"thresh": 0.05},)},
    ),
    _gcastle(
        "gcastle-ica-lingam",
        "ICA-LiNGAM",
        needs_rows=True,
        citation="Shimizu, Hoyer, Hyvärinen and Kerminen (2006)",
        parameters=(_threshold("thresh"), _count("max_iter", 1000, "FastICA's iterations")),
        seconds=lambda rows, columns: 2e-6 * rows * columns**2,
    ),
    _gcastle(
        "gcastle-pc",
        "Peter-Clark",
        kinds=("continuous", "discrete"),
        output="cpdag",
        citation="Spirtes, Glymour and Scheines (2001)",
        parameters=(
            Parameter(
                "ci_test",
                "fisherz",
                "The test of independence",
                options=(
                    Option("fisherz", CONTINUOUS, tuned_for=CONTINUOUS),
                    Option("chi2", ("discrete",), tuned_for=("discrete",)),
                    Option("g2", ("discrete",), tuned_for=("discrete",)),
                ),
            ),
            _ALPHA,
            choice("variant", "The skeleton search", "original", "stable"),
        ),
        seconds=lambda rows, columns: 1e-6 * max(rows, 500) * columns**3,
    ),
    _gcastle(
        "ges",
        "Greedy equivalence search",
        output="cpdag",
        citation="Chickering (2002)",
        parameters=(),
        seconds=lambda rows, columns: 8e-4 * columns**3,
    ),
    _gcastle(
        "notears",
        "NOTEARS",
        citation="Zheng, Aragam, Ravikumar and Xing (2018)",
        parameters=(
            Parameter("lambda1", 0.1, "The L1 penalty", (0.01, 0.2), log=True),
            _threshold("w_threshold"),
            _count("max_iter", 100, "Outer iterations"),
        ),
        seconds=lambda rows, columns: 1e-5 * max(rows, 500) * columns**2,
    ),
    _gcastle(
        "notears-nonlinear",
        "NOTEARS with a neural network",
        needs_rows=True,
        citation="Zheng, Dan, Aragam, Ravikumar and Xing (2020)",
        parameters=(
            Parameter("lambda1", 0.01, "The L1 penalty", (0.005, 0.05), log=True),
            Parameter("lambda2", 0.01, "The L2 penalty", (0.005, 0.05), log=True),
            _threshold("w_threshold"),
            _count("max_iter", 100, "Outer iterations"),
        ),
        seconds=lambda rows, columns: 6e-4 * max(rows, 500) * columns**2,
    ),
    _gcastle(
        "golem",
        "GOLEM",
        citation="Ng, Ghassami and Zhang (2020)",
        parameters=(
            Parameter("lambda_1", 0.02, "The L1 penalty", (0.005, 0.05), log=True),
            Parameter("lambda_2", 5.0, "The penalty for cycles", (1.0, 5.0)),
            Parameter("learning_rate", 0.001, "Adam's step", (0.001, 0.005)),
            _count("num_iter", 5000, "Iterations. gCastle's 100,000 take minutes", (500, 5000)),
            _threshold("graph_thres"),
            Parameter("equal_variances", True, "Assumes that all noise has one variance", (True, False)),
        ),
        seconds=lambda rows, columns: 3 + 1e-5 * rows * columns**2,
    ),
    _gcastle(
        "gran-dag",
        "GraN-DAG",
        needs_rows=True,
        citation="Lachapelle, Brouillard, Deleu and Lacoste-Julien (2020)",
        parameters=(
            _count("iterations", 10000, "Steps", (2000, 10000)),
            Parameter("lr", 0.001, "The learning rate", (0.001, 0.02), log=True),
            _count("hidden_dim", 10, "The width of each layer"),
        ),
        seconds=lambda rows, columns: 30 + 0.3 * columns**2,
    ),
    _gcastle(
        "dag-gnn",
        "DAG-GNN",
        needs_rows=True,
        citation="Yu, Chen, Gao and Yu (2019)",
        parameters=(
            _count("epochs", 300, "Epochs in each inner solve", (20, 300)),
            _count("k_max_iter", 100, "Outer iterations"),
            Parameter("lr", 0.003, "The learning rate"),
            _threshold("graph_threshold"),
        ),
        seconds=lambda rows, columns: 0.02 * rows * columns,
    ),
    _gcastle(
        "anm",
        "Additive noise models, pair by pair",
        needs_rows=True,
        output="cpdag",
        citation="Hoyer, Janzing, Mooij, Peters and Schölkopf (2008)",
        parameters=(_ALPHA,),
        seconds=lambda rows, columns: 4e-9 * rows**3 * columns**2,
    ),
)
