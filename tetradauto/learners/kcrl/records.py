"""KCRL's record. Each parameter has our default and the paper's."""

from dataclasses import replace

from tetradauto.learners.records import ANY_DATA, CONTINUOUS, Algorithm, Option, Parameter, Value, choice


def _count(name: str, default: int, meaning: str) -> Parameter:
    return Parameter(name, default, meaning, limits=(1, 1e9))


_REGRESSION = choice("regression", "How residuals are found", "linear", "quadratic", "gaussian-process")
_SCORES = (
    Option("evidence"),
    Option("bic", CONTINUOUS, (_REGRESSION,)),
    Option("bic-equal-variances", CONTINUOUS, (_REGRESSION,)),
)
_OURS_AND_THE_PAPERS: tuple[tuple[Parameter, Value], ...] = (
    (Parameter("score", "evidence", "The score", options=_SCORES), "bic-equal-variances"),
    (choice("acyclicity", "The measure of cycles", "exponential", "polynomial"), "exponential"),
    (
        choice("decoder", "From pairs of encodings to edges", "single-layer", "bilinear", "tensor", "transformer"),
        "single-layer",
    ),
    (
        choice(
            "pruning",
            "Drops edges that do not raise the score, or with raw coefficients under 0.3",
            "score",
            "coefficient",
            "none",
        ),
        "coefficient",
    ),
    (_count("width", 32, "The encoder's width, which is a multiple of its heads"), 64),
    (_count("heads", 4, "Attention heads"), 16),
    (_count("blocks", 1, "Encoder blocks"), 6),
    (_count("instances", 1, "Batches of 64 rows that are encoded in an iteration"), 64),
    (_count("samples", 64, "Graphs drawn from each"), 1),
    (Parameter("identity", True, "Gives each variable a learned embedding, and starts from sparse graphs"), False),
    (Parameter("familyCredit", True, "Credits each variable's parents with its own score, on a standard scale"), False),
    (Parameter("learningRate", 0.005, "Adam's step", (0.002, 0.01), log=True), 0.001),
    (Parameter("entropy", 0.2, "The weight of the policy's entropy", (0.08, 0.35), log=True), 0.001),
    (_count("interval", 20, "Iterations between rises of the penalties"), 1000),
    (Parameter("cycleStep", 0.02, "The rise of the flat penalty for any cycle"), 1.0),
    (
        Parameter("cycleGrowth", 1.4, "The factor by which the weight of the measure of cycles rises", limits=(1, 1e3)),
        10.0,
    ),
    (Parameter("cycleStart", 0.001, "Its first value; 0 for 10 to the power of minus a third of the variables"), 0.0),
    (Parameter("cycleCap", 1.0, "The limit of that weight"), 0.01),
    (
        Parameter(
            "priorStart",
            0.1,
            "The first penalty for each broken piece of knowledge. It rises by 0.1, to 1",
            limits=(0, 1),
        ),
        0.1,
    ),
    (_count("iterations", 16000, "The most iterations"), 10000),
    (Parameter("patience", 10, "Fresh policies without a better graph before it stops; 0 trains only one", (1, 6)), 0),
)

KCRL = Algorithm(
    "kcrl",
    "Reinforcement learning with knowledge in the reward; RL-BIC2 without knowledge",
    "tetradauto",
    "tetradauto.learners.kcrl.adapter",
    kinds=ANY_DATA,
    output="dag",
    citation="Hasan and Gani (2022); Zhu, Ng and Chen (2020)",
    parameters=(
        Parameter(
            "preset",
            "default",
            "Where the other defaults come from",
            options=(
                Option("default", ANY_DATA, tuple(ours for ours, _ in _OURS_AND_THE_PAPERS), tuned_for=ANY_DATA),
                Option(
                    "paper",
                    CONTINUOUS,
                    tuple(replace(ours, default=theirs, tuned=()) for ours, theirs in _OURS_AND_THE_PAPERS),
                ),
            ),
        ),
    ),
    seconds=lambda rows, columns: 6 + 0.04 * columns**2,
    needs_rows=True,
    needs=("torch",),
)
