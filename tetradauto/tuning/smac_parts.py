"""SMAC, set up for trials that can take less time than its own bookkeeping."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from smac import AlgorithmConfigurationFacade, Scenario
from smac.acquisition.maximizer import RandomSearch
from smac.initial_design import RandomInitialDesign
from smac.intensifier.abstract_intensifier import AbstractIntensifier
from smac.main.config_selector import ConfigSelector
from smac.model.random_forest import RandomForest
from smac.runhistory import TrialInfo

_AT_RANDOM = 0.3
"""The share of proposals that ignore the model, so that an algorithm with a poor start gets further tries."""


class _Unsaved(Scenario):
    """The journal is our record. SMAC's own files would make a search depend on room in a temporary folder."""

    def _change_output_directory(self) -> None:
        object.__setattr__(self, "output_directory", None)

    def save(self) -> None:
        pass


class _Once(AbstractIntensifier):
    """A trial is deterministic, so there is no race to hold, and the losses keep their own leaders."""

    uses_seeds = uses_budgets = uses_instances = uses_cutoffs = False

    def __iter__(self) -> Iterator[TrialInfo]:
        return map(TrialInfo, self.config_generator)

    def update_incumbents(self, config: Any) -> None:
        pass


class _Ranked(RandomSearch):
    """By expected improvement. The stock class returns its draws unsorted, and so ignores the model."""

    def _maximize(self, previous_configs: list[Any], n_points: int, _sorted: bool = True) -> list[Any]:
        return super()._maximize(previous_configs, n_points, _sorted)


class _Points(list[Any]):
    """SMAC compares each proposal with all the earlier ones, and comparing two configurations is slow."""

    def append(self, config: Any) -> None:
        super().append(config.get_array().tobytes())

    def __contains__(self, config: Any) -> bool:
        return super().__contains__(config.get_array().tobytes())


class _Selector(ConfigSelector):
    @property
    def _processed_configs(self) -> _Points:
        return self._points

    @_processed_configs.setter
    def _processed_configs(self, configs: list[Any]) -> None:
        self._points = _Points(config.get_array().tobytes() for config in configs)

    def _get_x_best(self, points: np.ndarray) -> tuple[np.ndarray, float]:
        """In one call to the forest, where the stock class makes one for each trial."""
        costs = self._model.predict_marginalized(points)[0][:, 0]
        return points[costs.argmin()], costs.min()


def new_smac(dimensions: Any, seed: int, batch: int) -> Any:
    """It refits its forest once for each `batch` of proposals."""
    scenario = _Unsaved(dimensions, deterministic=True, n_trials=10**9, seed=seed)
    return AlgorithmConfigurationFacade(
        scenario,
        None,
        # By default, each tree would reserve a million leaves.
        model=RandomForest(dimensions, n_trees=10, max_leaf_nodes=512, n_jobs=1, seed=seed),
        initial_design=RandomInitialDesign(scenario, n_configs=0),
        acquisition_maximizer=_Ranked(dimensions, challengers=max(200, 10 * batch), seed=seed),
        intensifier=_Once(scenario),
        random_design=AlgorithmConfigurationFacade.get_random_design(scenario, probability=_AT_RANDOM),
        config_selector=_Selector(scenario, retrain_after=batch),
        logging_level=False,
        overwrite=True,
    )
