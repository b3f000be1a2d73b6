"""Every algorithm, by name."""

from tetradauto.data.sample import Sample
from tetradauto.errors import InputError, suggestion
from tetradauto.learners.bnlearn.records import ALGORITHMS as BNLEARN
from tetradauto.learners.gcastle.records import ALGORITHMS as GCASTLE
from tetradauto.learners.kcrl.records import KCRL
from tetradauto.learners.order.records import ORDER
from tetradauto.learners.records import Algorithm, Configuration, parse_words, words
from tetradauto.learners.tetrad.pag_records import ALGORITHMS as WITH_HIDDEN_CAUSES
from tetradauto.learners.tetrad.records import ALGORITHMS as TETRAD
from tetradauto.learners.tetrad.special_records import ALGORITHMS as SPECIAL

ALGORITHMS: dict[str, Algorithm] = {
    algorithm.name: algorithm for algorithm in (ORDER, *TETRAD, *WITH_HIDDEN_CAUSES, *SPECIAL, *GCASTLE, KCRL, *BNLEARN)
}

_CYCLIC = "{} finds feedback loops, and a graph here has no cycle. For feedback through time, use the option lags."
UNAVAILABLE = {
    "fcit": "FCIT needs a newer Tetrad than our 7.6.6. The nearest is lv-lite, which is run_lv_lite in TetradSearch.",
    "ccd": _CYCLIC.format("CCD"),
    "ica-ling-d": _CYCLIC.format("ICA-LiNG-D"),
}


def algorithm_named(name: str) -> Algorithm:
    key = name.strip().lower().replace("_", "-")
    if key in UNAVAILABLE:
        raise InputError(UNAVAILABLE[key])
    algorithm = ALGORITHMS.get(key)
    if algorithm is None:
        raise InputError(f"There is no algorithm '{name}'. {suggestion(name, ALGORITHMS)}")
    if not algorithm.installed:
        extra = "r" if algorithm.backend == "bnlearn" else "neural"
        raise InputError(
            f"{algorithm.name} needs the extra '{extra}'. Install tetradauto as: pip install \".[{extra}]\""
        )
    return algorithm


def parse_configuration(text: str, sample: Sample) -> Configuration:
    """From words such as "boss penaltyDiscount=2"."""
    name, *settings = text.split() or [""]
    return algorithm_named(name).configure(parse_words(settings), sample)


def brief(configuration: Configuration) -> str:
    """Without the settings that are at their defaults."""
    defaults = ALGORITHMS[configuration.algorithm].defaults(configuration)
    changed = {name: value for name, value in configuration.items if defaults.get(name) != value}
    return f"{configuration.algorithm} {words(changed)}".strip()
