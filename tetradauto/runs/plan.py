"""The loss and the space that follow from a search's options and its table."""

import functools
import math
from dataclasses import dataclass

from tetradauto.data.sample import Sample
from tetradauto.errors import InputError
from tetradauto.learners.records import Configuration
from tetradauto.learners.registry import ALGORITHMS, parse_configuration
from tetradauto.runs.options import SearchOptions
from tetradauto.tuning.losses.base import Loss
from tetradauto.tuning.losses.evidence import EvidenceLoss
from tetradauto.tuning.losses.mag_bic import MagLoss
from tetradauto.tuning.presets import PRESETS, Preset
from tetradauto.tuning.space import Space, default_space, named_space, preset_space

DEFAULT_BUDGET = 60.0
"""Seconds: the minute within which a graph is promised."""


@dataclass(frozen=True)
class Plan:
    loss: Loss
    space: Space
    own: tuple[Configuration, ...]
    """The user's, which are tried first."""
    trial_limit: float
    at_random: bool
    """Whether random search takes SMAC's place."""


def budget_of(options: SearchOptions) -> float:
    return options.budget or (math.inf if options.trials else DEFAULT_BUDGET)


def plan_for(options: SearchOptions, sample: Sample, seed: int, trial_limit: float | None) -> Plan:
    preset = PRESETS[options.preset] if options.preset else Preset("evidence")
    loss = _loss(options, preset, sample, seed)
    space, limit = _space(options, preset, sample, loss.fits, trial_limit)
    own = tuple(parse_configuration(text, sample) for text in options.also)
    for record in (*space.algorithms, *(ALGORITHMS[each.algorithm] for each in own)):
        if why := record.only_in_fit:
            raise InputError(f"{record.name} {why}, so it cannot be ranked with others. Run it by fit.")
        if (record.output == "pag") != options.latent:
            advice = "allows no hidden causes. Leave out" if options.latent else "gives a PAG. Add"
            raise InputError(f"{record.name} {advice} the option latent, or choose another algorithm.")
    return Plan(loss, space, own, limit, preset.random)


def _loss(options: SearchOptions, preset: Preset, sample: Sample, seed: int) -> Loss:
    for_pags = "mag-bic" if sample.numeric else "oct"
    name = options.loss or (for_pags if options.latent else preset.loss_for(sample))
    if name == "evidence" and options.latent:
        raise InputError(f"The evidence scores graphs without hidden causes. With latent, use the loss {for_pags}.")
    if name == "mag-bic" and not sample.numeric:
        raise InputError("The loss mag-bic needs numbers, and the table has unordered categories. Use oct.")
    if sample.moments_only and (name in ("stars", "oct") or options.preset):
        raise InputError("StARS, OCT and the presets resample rows, and a covariance matrix has none.")
    if name in ("evidence", "mag-bic"):
        return (EvidenceLoss if name == "evidence" else MagLoss)(seed)
    from tetradauto.tuning.losses.resampled import OctLoss, StarsLoss  # SciPy loads only if needed.

    return (StarsLoss if name == "stars" else OctLoss)(seed, preset.corrected)


def _space(
    options: SearchOptions, preset: Preset, sample: Sample, fits: int, trial_limit: float | None
) -> tuple[Space, float]:
    """With the limit for one trial, which has so many fits."""
    budget = budget_of(options)
    limit = trial_limit or (budget / 4 if budget < math.inf else DEFAULT_BUDGET)
    if options.preset:
        return preset_space(preset, options.algorithms, sample), limit
    # Without a budget, trials are meant to be quick, so the choice is that of the default budget.
    allowed = limit if trial_limit or budget < math.inf else DEFAULT_BUDGET / 4
    usual = functools.partial(default_space, sample, allowed / fits, options.latent)
    if not (names := [name for name in options.algorithms if name.lower() != "default"]):
        return usual(), limit
    space = named_space(names, sample)
    slowest = fits * max(each.seconds(sample.rows, sample.columns) for each in space.algorithms)
    space = space if len(names) == len(options.algorithms) else usual().joined(space)
    return space, trial_limit or max(limit, min(budget, 5 * slowest))
