"""SMAC, by ask and tell, over one conditional space that is derived from the algorithm records."""

import contextlib
import logging
from collections.abc import Iterator
from typing import Any

import ConfigSpace as cs
import numpy as np
from smac.main.exceptions import ConfigurationSpaceExhaustedException
from smac.runhistory import TrialInfo, TrialValue

from tetradauto.data.sample import Sample
from tetradauto.learners.records import Configuration, Parameter
from tetradauto.tuning.smac_parts import new_smac
from tetradauto.tuning.space import Space
from tetradauto.tuning.trials import Origin

_SMAC_TRIES, _RANDOM_TRIES = 8, 200
"""Repeats in a row after which SMAC gives way to chance, and after which the space counts as used up."""
_REMEMBERED = 200
"""Trials that a renewed SMAC is told of. It bounds the cost of refitting the forest."""


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    logger = logging.getLogger("smac")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def configuration_space(space: Space, seed: int) -> cs.ConfigurationSpace:
    """Names are paths, such as boss/bdeu-score/priorEquivalentSampleSize."""
    result = cs.ConfigurationSpace(seed=seed)
    root = cs.Categorical("algorithm", [algorithm.name for algorithm in space.algorithms])
    result.add(root)

    def add(parameters: tuple[Parameter, ...], path: str, parent: Any, value: str) -> None:
        for parameter in parameters:
            if (dimension := _dimension(f"{path}/{parameter.name}", parameter, space.sample)) is not None:
                result.add(dimension, cs.EqualsCondition(dimension, parent, value))
                for option in parameter.tuned_options(space.sample):
                    add(option.parameters, f"{path}/{option.name}", dimension, option.name)

    for algorithm in space.algorithms:
        add(algorithm.parameters, algorithm.name, root, algorithm.name)
    return result


def _dimension(name: str, parameter: Parameter, sample: Sample) -> Any:
    if options := parameter.tuned_options(sample):
        return cs.Categorical(name, [option.name for option in options])
    if not parameter.tuned:
        return None
    if isinstance(parameter.default, bool):
        return cs.Categorical(name, list(parameter.tuned))
    return (cs.Integer if isinstance(parameter.default, int) else cs.Float)(name, parameter.tuned, log=parameter.log)


class Proposer:
    """SMAC's cost grows with its history. So it is renewed at times, from the best trials and some of the rest."""

    def __init__(self, space: Space, seed: int, random: bool = False) -> None:
        self._space, self._random = space, random
        self._algorithms = {algorithm.name: algorithm for algorithm in space.algorithms}
        self._dimensions = configuration_space(space, seed)
        self._rng = np.random.default_rng(seed)
        self._costs: dict[Configuration, float] = {}
        self._asked: dict[Configuration, TrialInfo] = {}
        self._smac: Any = None
        self._renewal = 0

    def _renew(self) -> None:
        count, ranked = len(self._costs), sorted(self._costs, key=self._costs.__getitem__)
        best, rest = ranked[: _REMEMBERED // 2], ranked[_REMEMBERED // 2 :]
        self._smac = new_smac(self._dimensions, int(self._rng.integers(2**31)), int(np.clip(count // 4, 8, 64)))
        self._renewal = count + int(np.clip(count, 64, _REMEMBERED))
        self._asked.clear()
        for configuration in (*best, *(rest[j] for j in self._rng.permutation(len(rest))[: _REMEMBERED // 2])):
            self.tell(configuration, self._costs[configuration])

    @_quietly()
    def ask(self, seen: set[Configuration]) -> tuple[Configuration, Origin] | None:
        """One that is not in `seen`, or None once the space is used up."""
        if len(self._costs) >= self._renewal and not self._random:
            self._renew()
        for _ in range(0 if self._random else _SMAC_TRIES):
            try:
                info = self._smac.ask()
            except ConfigurationSpaceExhaustedException, StopIteration:
                self._random = True
                break
            if (configuration := self._decode(info.config)) not in seen:
                self._asked[configuration] = info
                return configuration, "smac"
            if configuration in self._costs:
                self._smac.tell(info, TrialValue(self._costs[configuration]), save=False)
        drawn = (self._decode(self._dimensions.sample_configuration()) for _ in range(_RANDOM_TRIES))
        return next(((each, "random") for each in drawn if each not in seen), None)

    @_quietly()
    def tell(self, configuration: Configuration, cost: float) -> None:
        self._costs[configuration] = cost
        if (
            self._smac
            and not self._random
            and (info := self._asked.pop(configuration, None) or self._encode(configuration))
        ):
            self._smac.tell(info, TrialValue(cost), save=False)

    def _decode(self, point: cs.Configuration) -> Configuration:
        algorithm = self._algorithms[str(point["algorithm"])]
        # Three digits keep a configuration readable, and exactly repeatable from its text.
        settings = {
            name.rpartition("/")[2]: float(f"{value:.3g}") if isinstance(value, float) else value
            for name, value in dict(point).items()
            if name != "algorithm"
        }
        return algorithm.configure(settings, self._space.sample)

    def _encode(self, configuration: Configuration) -> TrialInfo | None:
        """None for a configuration outside the space, such as a user's own."""
        settings = configuration.settings
        paths = [configuration.algorithm, *(f"{configuration.algorithm}/{value}" for value in settings.values())]
        names = {f"{path}/{name}": value for path in paths for name, value in settings.items()}
        values = {name: value for name, value in names.items() if name in self._dimensions}
        try:
            point = cs.Configuration(self._dimensions, {"algorithm": configuration.algorithm, **values})
        except ValueError:
            return None
        return TrialInfo(point)
