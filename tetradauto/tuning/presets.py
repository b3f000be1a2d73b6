"""The methods of the AutoCD paper (Chan, Claassen, Hoos, Heskes and Baratchi, 2024), with its search space."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # The command line's help lists the presets, and loads no library.
    from tetradauto.data.sample import DataKind, Sample


@dataclass(frozen=True)
class Preset:
    loss: str | None = None
    """None is StARS for continuous data, and OCT for the rest."""
    corrected: bool = False
    from_pc: bool = False
    random: bool = False

    def loss_for(self, sample: Sample) -> str:
        return self.loss or ("stars" if sample.kind == "continuous" else "oct")


PRESETS = {
    "autocd": Preset(),
    "autocd+": Preset(corrected=True),
    "autocd-pc": Preset(from_pc=True),
    "autocd-pc+": Preset(corrected=True, from_pc=True),
    "stars": Preset("stars", corrected=True, random=True),
    "oct": Preset("oct", corrected=True, random=True),
}

ALGORITHMS = (
    "boss",
    "cpc",
    "cpc-stable",
    "dagma",
    "direct-lingam",
    "fges",
    "golem",
    "grasp",
    "ica-lingam",
    "pc",
    "pc-stable",
)
_SCORES = {"continuous": ("sem-bic-score",), "discrete": ("bdeu-score", "disc-bic-score"), "mixed": ()}
_TESTS = {"continuous": ("fisher-z-test", "cci-test"), "discrete": ("chi-square-test", "g-square-test"), "mixed": ()}
_RANGES = {
    "penaltyDiscount": (0.0, 2.0),
    "structurePrior": (0.0, 2.0),
    "semBicStructurePrior": (0.0, 2.0),
    "numStarts": (1, 10),
    "alpha": (0.01, 0.05),
    "conflictRule": (1, 3),
    "lambda1": (0.01, 0.05),
    "wThreshold": (0.1, 0.6),
    "lambda_1": (0.01, 0.05),
    "lambda_2": (1.0, 5.0),
    "learning_rate": (0.001, 0.005),
    "num_iter": (500, 2000),
    "graph_thres": (0.1, 0.5),
    "fastIcaA": (1.0, 2.0),
    "fastIcaMaxIter": (2000, 5000),
    "fastIcaTolerance": (1e-8, 1e-6),
    "thresholdBHat": (0.1, 0.6),
    # The paper leaves these at their defaults.
    "priorEquivalentSampleSize": 10.0,
    "graspDepth": 3,
    "faithfulnessAssumed": False,
    "equal_variances": True,
}


def ranges(algorithm: str, kind: DataKind) -> dict[str, Any]:
    """The paper's Table 9."""
    choices = {
        "score": (*_SCORES[kind], "cg-bic-score", "dg-bic-score"),
        "test": (*_TESTS[kind], "cg-lr-test", "dg-lr-test"),
    }
    return _RANGES | choices | ({"useDataOrder": True} if algorithm == "grasp" else {})
