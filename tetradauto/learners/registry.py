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

ALGORITHMS: dict[str, Algorithm] = {
    algorithm.name: algorithm for algorithm in (ORDER, *TETRAD, *WITH_HIDDEN_CAUSES, *GCASTLE, KCRL, *BNLEARN)
}


def algorithm_named(name: str) -> Algorithm:
    key = name.strip().lower().replace("_", "-")
    if key == "fcit":
        raise InputError("Tetrad 7.6.6 has no FCIT. The nearest is lv-lite.")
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
