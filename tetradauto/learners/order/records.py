"""The record of our order search."""

from tetradauto.learners.records import ANY_DATA, CONTINUOUS, Algorithm, Option, Parameter

ORDER = Algorithm(
    "order",
    "Iterated local search over variable orders",
    "tetradauto",
    "tetradauto.learners.order.adapter",
    kinds=ANY_DATA,
    output="cpdag",
    citation="tetradauto, building on BOSS and FLOP",
    parameters=(
        Parameter(
            "score",
            "evidence",
            "The score",
            options=(
                Option(
                    "evidence",
                    parameters=(
                        Parameter("warmStart", True, "Starts from the first quick search's graph", (True, False)),
                    ),
                    tuned_for=ANY_DATA,
                ),
                Option(
                    "bic",
                    CONTINUOUS,
                    (Parameter("penaltyDiscount", 2.0, "Multiplies BIC's cost for each edge", (0.7, 3.0), log=True),),
                    tuned_for=CONTINUOUS,
                ),
            ),
        ),
        Parameter("patience", 4.0, "Fruitless kicks before it stops, for each variable", (1.0, 12.0), log=True),
    ),
    seconds=lambda rows, columns: 0.01 + 1e-4 * columns**2,
    optimises_evidence=True,
    starts=dict.fromkeys(ANY_DATA, ({},)),
)
