"""The options of a search, checked, and the space and loss that follow from them."""

import math
from dataclasses import dataclass

from tetradauto import options
from tetradauto.data.sample import Sample
from tetradauto.resources import default_workers
from tetradauto.tuning.losses import EvidenceLoss, Loss
from tetradauto.tuning.presets import PRESETS, Preset
from tetradauto.tuning.space import Space, default_space, named_space, preset_space

DEFAULT_BUDGET = 60.0
LOSSES = ("evidence", "stars", "oct")
_KERNELS = "tetradauto.learners.order.compiling:import_kernels"
_JAVA = "tetradauto.learners.tetrad.adapter:warm_up"


@dataclass(frozen=True)
class Plan:
    budget: float
    trials: int | None
    trial_limit: float | None
    seed: int
    workers: int
    algorithms: tuple[str, ...]
    also: tuple[str, ...]
    loss: str | None
    preset: str | None
    device: str
    refine: bool

    @classmethod
    def checked(
        cls,
        budget: options.Duration | None,
        trials: int | None,
        trial_limit: options.Duration | None,
        seed: int,
        workers: int | None,
        algorithms: str | list[str] | None,
        also: str | list[str] | None,
        loss: str | None,
        preset: str | None,
        device: str,
        refine: bool,
    ) -> "Plan":
        return cls(
            options.seconds(budget, "budget") if budget is not None else DEFAULT_BUDGET if trials is None else math.inf,
            None if trials is None else options.whole(trials, "trials", 1),
            None if trial_limit is None else options.seconds(trial_limit, "trial_limit"),
            options.whole(seed, "seed", 0),
            default_workers() if workers is None else options.whole(workers, "workers", 1, 256),
            tuple(options.items(algorithms)),
            tuple(options.items(also)),
            None if loss is None else options.one_of(loss, "loss", LOSSES),
            None if preset is None else options.one_of(preset, "preset", PRESETS),
            options.device(device),
            bool(refine),
        )

    @property
    def method(self) -> Preset:
        return PRESETS[self.preset] if self.preset else Preset("evidence")

    @property
    def warm_ups(self) -> tuple[str, ...]:
        return (_JAVA,) if self.preset else (_KERNELS, _JAVA)

    def judge(self, sample: Sample) -> Loss:
        name = self.loss or self.method.loss_for(sample)
        if name == "evidence":
            return EvidenceLoss(self.seed)
        from tetradauto.tuning.resampled_losses import OctLoss, StarsLoss  # SciPy loads only if needed.

        return (StarsLoss if name == "stars" else OctLoss)(self.seed, self.method.corrected)

    def space(self, sample: Sample, judge: Loss) -> tuple[Space, float]:
        """With the limit for one trial."""
        limit = self.trial_limit or (self.budget / 4 if self.budget < math.inf else DEFAULT_BUDGET)
        if self.preset:
            return preset_space(self.method, self.algorithms, sample), limit
        # Without a budget, trials are meant to be quick, so the choice is that of the default budget.
        allowed = limit if self.trial_limit or self.budget < math.inf else DEFAULT_BUDGET / 4
        usual = default_space(sample, allowed / judge.fits)
        if not (names := [name for name in self.algorithms if name.lower() != "default"]):
            return usual, limit
        space = named_space(names, sample)
        slowest = judge.fits * max(each.seconds(sample.rows, sample.columns) for each in space.algorithms)
        space = space if len(names) == len(self.algorithms) else usual.joined(space)
        return space, self.trial_limit or max(limit, min(self.budget, 5 * slowest))
