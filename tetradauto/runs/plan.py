"""The options of a search, checked, and the space and loss that follow from them."""

import functools
import math
from dataclasses import dataclass

from tetradauto import options
from tetradauto.data.sample import Sample
from tetradauto.errors import InputError
from tetradauto.tuning.losses import EvidenceLoss, Loss, MagLoss
from tetradauto.tuning.presets import PRESETS, Preset
from tetradauto.tuning.space import Space, default_space, named_space, preset_space

DEFAULT_BUDGET = 60.0
LOSSES = ("evidence", "stars", "oct", "mag-bic")
MOST_RESAMPLES = 100_000
_KERNELS = "tetradauto.learners.order.compiling:import_kernels"
_JAVA = "tetradauto.learners.tetrad.adapter:warm_up"


@dataclass(frozen=True)
class Plan:
    budget: float
    trials: int | None
    trial_limit: float | None
    seed: int
    workers: int | None
    algorithms: tuple[str, ...]
    also: tuple[str, ...]
    loss: str | None
    preset: str | None
    device: str
    refine: bool
    latent: bool
    bootstrap: int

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
        latent: bool,
        bootstrap: int,
    ) -> "Plan":
        if latent and preset:
            raise InputError("The presets allow no hidden causes. Leave out preset or latent.")
        return cls(
            options.seconds(budget, "budget") if budget is not None else DEFAULT_BUDGET if trials is None else math.inf,
            None if trials is None else options.whole(trials, "trials", 1),
            None if trial_limit is None else options.seconds(trial_limit, "trial_limit"),
            options.whole(seed, "seed", 0),
            None if workers is None else options.whole(workers, "workers", 1, 256),
            tuple(options.items(algorithms)),
            tuple(options.items(also)),
            None if loss is None else options.one_of(loss, "loss", LOSSES),
            None if preset is None else options.one_of(preset, "preset", PRESETS),
            options.device(device),
            bool(refine),
            bool(latent),
            options.whole(bootstrap, "bootstrap", 0, MOST_RESAMPLES),
        )

    @property
    def method(self) -> Preset:
        return PRESETS[self.preset] if self.preset else Preset("evidence")

    @property
    def warm_ups(self) -> tuple[str, ...]:
        return (_JAVA,) if self.preset or self.latent else (_KERNELS, _JAVA)

    def judge(self, sample: Sample) -> Loss:
        for_pags = "mag-bic" if sample.numeric else "oct"
        name = self.loss or (for_pags if self.latent else self.method.loss_for(sample))
        if name == "evidence" and self.latent:
            raise InputError(f"The evidence scores graphs without hidden causes. With latent, use the loss {for_pags}.")
        if name == "mag-bic" and not sample.numeric:
            raise InputError("The loss mag-bic needs numbers, and the table has unordered categories. Use oct.")
        if sample.moments_only and (name in ("stars", "oct") or self.preset):
            raise InputError("StARS, OCT and the presets resample rows, and a covariance matrix has none.")
        if name in ("evidence", "mag-bic"):
            return (EvidenceLoss if name == "evidence" else MagLoss)(self.seed)
        from tetradauto.tuning.resampled_losses import OctLoss, StarsLoss  # SciPy loads only if needed.

        return (StarsLoss if name == "stars" else OctLoss)(self.seed, self.method.corrected)

    def space(self, sample: Sample, judge: Loss) -> tuple[Space, float]:
        """With the limit for one trial."""
        limit = self.trial_limit or (self.budget / 4 if self.budget < math.inf else DEFAULT_BUDGET)
        if self.preset:
            return preset_space(self.method, self.algorithms, sample), limit
        # Without a budget, trials are meant to be quick, so the choice is that of the default budget.
        allowed = limit if self.trial_limit or self.budget < math.inf else DEFAULT_BUDGET / 4
        usual = functools.partial(default_space, sample, allowed / judge.fits, self.latent)
        if not (names := [name for name in self.algorithms if name.lower() != "default"]):
            return usual(), limit
        space = named_space(names, sample)
        slowest = judge.fits * max(each.seconds(sample.rows, sample.columns) for each in space.algorithms)
        space = space if len(names) == len(self.algorithms) else usual().joined(space)
        return space, self.trial_limit or max(limit, min(self.budget, 5 * slowest))
