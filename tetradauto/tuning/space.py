"""Which algorithms a search may choose from, and within what ranges."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tetradauto.data.sample import Sample
from tetradauto.errors import InputError, listing
from tetradauto.learners.records import Algorithm, Configuration, Parameter, parse_words
from tetradauto.learners.registry import ALGORITHMS, algorithm_named
from tetradauto.tuning import presets

_ALWAYS = ("order", "boss", "boss-fci")
"""Tried on any budget, so that there is an answer and, if it ends in time, one from Tetrad."""


@dataclass(frozen=True)
class Space:
    algorithms: tuple[Algorithm, ...]
    sample: Sample
    starts: tuple[Configuration, ...]
    notes: tuple[str, ...] = ()

    def joined(self, other: Space) -> Space:
        by_name = {each.name: each for each in self.algorithms + other.algorithms}
        return replace(
            self, algorithms=tuple(by_name.values()), starts=tuple(dict.fromkeys(self.starts + other.starts))
        )


def narrowed(algorithm: Algorithm, changes: Mapping[str, Any]) -> Algorithm:
    """A tuple is a parameter's new range or its options to try. Anything else fixes it."""

    def change(parameter: Parameter) -> Parameter:
        wanted = changes.get(parameter.name)
        options = tuple(
            replace(option, parameters=tuple(map(change, option.parameters))) for option in parameter.options
        )
        if wanted is None:
            return replace(parameter, options=options)
        if options:
            names = wanted if isinstance(wanted, tuple) else (wanted,)
            options = tuple(
                replace(option, tuned_for=option.kinds if option.name in names else ()) for option in options
            )
            return replace(parameter, options=options)
        if isinstance(wanted, tuple):
            return replace(parameter, tuned=wanted, log=False)
        return replace(parameter, default=wanted, tuned=())

    return replace(algorithm, parameters=tuple(map(change, algorithm.parameters)))


def _starts(algorithm: Algorithm, sample: Sample) -> list[Configuration]:
    return [algorithm.configure(start, sample) for start in algorithm.starts.get(sample.kind, ())]


def _not_installed(names: Sequence[str]) -> tuple[str, ...]:
    return (f"Left out, as the extra 'neural' is not installed: {listing(names)}.",) if names else ()


def default_space(sample: Sample, seconds: float, latent: bool = False) -> Space:
    """Every algorithm that suits the data, is sound, is installed, and should end well within a trial's limit."""
    fitting = [each for each in ALGORITHMS.values() if sample.kind in each.kinds and not each.only_when_named]
    fitting = [
        each for each in fitting if (each.output == "pag") == latent and not (each.needs_rows and sample.moments_only)
    ]
    missing = [each.name for each in fitting if not each.installed]
    slow = [
        each.name
        for each in fitting
        if each.installed and each.name not in _ALWAYS and each.seconds(sample.rows, sample.columns) > seconds / 3
    ]
    chosen = tuple(each for each in fitting if each.name not in missing + slow)
    notes = (
        *_not_installed(missing),
        *(
            [f"Left out, as slow on such a table: {listing(slow, 30)}. The option algorithms adds them."]
            if slow
            else []
        ),
    )
    return Space(chosen, sample, tuple(start for each in chosen for start in _starts(each, sample)), notes)


def named_space(
    entries: Iterable[str], sample: Sample, ranges: Callable[[str], Mapping[str, Any]] = lambda name: {}
) -> Space:
    """Each entry is a name, and may fix settings: "boss score=bdeu-score"."""
    algorithms: dict[str, Algorithm] = {}
    firsts, others = [], []
    for entry in entries:
        name, *settings = entry.split() or [""]
        algorithm, given = algorithm_named(name), parse_words(settings)
        if algorithm.name in algorithms:
            raise InputError(
                f"algorithms names {algorithm.name} twice. Name it once, and give further settings to also."
            )
        first = algorithm.configure(given, sample)
        fixed = {key: value for key, value in first.items if key.lower() in map(str.lower, given)}
        algorithms[algorithm.name] = narrowed(algorithm, {**ranges(algorithm.name), **fixed})
        firsts.append(first)
        others += [] if fixed else _starts(algorithm, sample)
    return Space(tuple(algorithms.values()), sample, tuple(dict.fromkeys(firsts + others)))


def preset_space(preset: presets.Preset, entries: Sequence[str], sample: Sample) -> Space:
    """The AutoCD paper's space, or the part of it that is named. It has no strong starts, bar PC where asked."""
    fitting = [ALGORITHMS[name] for name in presets.ALGORITHMS if sample.kind in ALGORITHMS[name].kinds]
    names = entries or [each.name for each in fitting if each.installed]
    space = named_space(names, sample, lambda name: presets.ranges(name, sample.kind))
    starts = (ALGORITHMS["pc"].configure({}, sample),) if preset.from_pc else ()
    return replace(
        space,
        starts=starts,
        notes=() if entries else _not_installed([each.name for each in fitting if not each.installed]),
    )
