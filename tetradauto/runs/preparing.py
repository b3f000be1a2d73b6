"""What to make of a table's indicators, codes, formulas and repeated rows, given the knowledge and the method."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from tetradauto.data.codes import code_columns
from tetradauto.data.formulas import Formula, formulas_among
from tetradauto.data.options import TableOptions
from tetradauto.data.sample import Sample
from tetradauto.data.screening import LINEAR, latest, sums_by_order
from tetradauto.data.table import Table
from tetradauto.data.tidying import Categories, Cells, Tidying, categories_in, tidied
from tetradauto.errors import InputError, listing
from tetradauto.knowledge.constraints import Constraints, bind
from tetradauto.knowledge.model import Claim, Knowledge
from tetradauto.runs.study import bound_to

_MOST_NAMED = 5
"""Formulas in one note. More would not be read."""


class Preparation:
    """Without `tidies`, the knowledge only chooses which column of an exact sum is set aside."""

    def __init__(
        self, knowledge: Knowledge, options: TableOptions, tidies: bool, can_merge: Callable[[Sample, Sample], bool]
    ) -> None:
        self._knowledge, self._options, self._tidies, self._can_merge = knowledge, options, tidies, can_merge
        self._names: list[str] = []
        self._products: list[tuple[Formula, int | None]] = []
        """Each with its derived column, if the knowledge says which that is."""

    def choices(self, cells: Cells) -> Iterator[tuple[Tidying, list[str]]]:
        """The tidying for a new run, with its notes. Then any other that a run which is resumed may have begun with."""
        tidies = self._tidies and not cells.moments_only
        sets = self._sets(cells) if tidies else ()
        merged = sets if sets and self._can_merge(_sample(cells), _sample(tidied(cells, Tidying(sets))[0])) else ()
        self._names, self._products = cells.names, []
        derived, notes = self._sums(cells, sets, tidies)
        copies_once = tidies and not self._options.lags and not self._options.keep_repeats
        codes = self._codes(cells, merged, derived, copies_once) if tidies else ()
        for each_merged, each_codes in itertools.product((merged, () if merged else sets), (codes, ())):
            yield Tidying(each_merged, derived, copies_once, each_codes), notes

    def _codes(
        self, cells: Cells, merged: Categories, derived: tuple[tuple[str, str], ...], copies_once: bool
    ) -> tuple[str, ...]:
        """They are sought once the copies are gone, which would make any value look like a group."""
        if self._options.lags or not code_columns(cells.columns, cells.values, cells.declared):
            return ()
        plain = tidied(cells, Tidying(merged, derived, copies_once))[0]
        in_formulas = {self._names[j] for formula, _ in self._products for j in formula.members}
        found = (plain.names[j] for j in code_columns(plain.columns, plain.values, plain.declared))
        codes = tuple(name for name in found if name not in in_formulas)
        return codes if self._can_merge(_sample(plain), _sample(tidied(plain, Tidying(codes=codes))[0])) else ()

    def _bound(self, cells: Cells, sets: Categories, knowledge: Knowledge) -> Constraints:
        """Over the cells' columns first. A lag of every column may be named, as none is yet sure to be set aside."""
        names = list(dict.fromkeys([*cells.names, *cells.excluded, *(name for name, _ in sets)]))
        stand_ins = Tidying(sets).stand_ins
        lagged = [
            f"{name}:{lag}" for lag in range(1, self._options.lags + 1) for name in names if name not in stand_ins
        ]
        return bind(knowledge, names + lagged, stand_ins)

    def _sets(self, cells: Cells) -> Categories:
        """Those that the knowledge does not tell apart."""
        sets = categories_in(cells)
        if not sets or self._knowledge == Knowledge() or self._holds_for(cells, sets, sets):
            return sets
        return tuple(each for each in sets if self._holds_for(cells, sets, (each,)))

    def _holds_for(self, cells: Cells, sets: Categories, merged: Categories) -> bool:
        """Whether it makes sense of these as categories. That one level is no cause says nothing of the others."""
        unmerged = tuple((name, ()) for name, _ in sets)
        bans = Knowledge.of((), (claim for claim in self._knowledge.claims if not claim.probability))
        try:
            self._bound(cells, unmerged + merged, self._knowledge)
            forbidden = self._bound(cells, unmerged, bans).forbidden
        except InputError:
            return False
        places = ([cells.names.index(member) for member in members] for _, members in merged)
        rows = (np.delete(forbidden[members], members, axis=1) for members in places)
        return all((row == row[0]).all() for row in rows)

    def _earlier(self, cells: Cells, sets: Categories) -> np.ndarray:
        """[a, b]: the knowledge has a before b. Its faults are left for the study to report."""
        size = len(cells.columns)
        with contextlib.suppress(InputError):
            known = self._bound(cells, sets, self._knowledge).among(range(size))
            by_tier = (known.tiers[:, None] < known.tiers) & (known.tiers >= 0)[:, None]
            return by_tier | known.before | (known.forbidden.T & ~known.forbidden)
        return np.zeros((size, size), bool)

    def _sums(self, cells: Cells, sets: Categories, tidies: bool) -> tuple[tuple[tuple[str, str], ...], list[str]]:
        """The changes to what is set aside, and a note on the sums that the knowledge leaves open."""
        columns, names, unsettled, earlier = list(cells.columns), cells.names, [], None
        if any(column.set_aside.startswith(LINEAR) for column in columns):
            earlier = self._earlier(cells, sets)
            columns, open_sums = sums_by_order(columns, cells.values, earlier)
            unsettled += [listing(sorted(names[j] for j in members)) for members in open_sums]
        numbers = [
            j for j, c in enumerate(columns) if not c.set_aside and (c.type != "categorical" or len(c.labels) == 2)
        ]
        for formula in formulas_among(columns, cells.values, numbers) if tidies else ():
            if any(columns[j].set_aside for j in formula.members):
                continue
            earlier = self._earlier(cells, sets) if earlier is None else earlier
            last = latest(formula.members, earlier)
            if formula.product:
                self._products.append((formula, last[0] if len(last) == 1 else None))
                continue
            # A category that others determine, such as "either disease", is a real variable.
            if choices := [j for j in last if columns[j].type != "categorical"]:
                unsettled += [listing(sorted(names[j] for j in formula.members))] * (len(last) > 1)
                weights = dict(zip(formula.members, formula.weights, strict=True))
                total = max(choices, key=lambda j: abs(weights[j]) * np.nanstd(cells.values[j]))
                reason = f"is {formula.solved_for(total, names)}, to within rounding"
                columns[total] = replace(columns[total], set_aside=reason)
        notes = [
            f"One of {members} is computed from the others, and the data cannot say which. To choose the one that is "
            "set aside, put it in a later tier than they are."
            for members in unsettled[:_MOST_NAMED]
        ]
        changed = (new for old, new in zip(cells.columns, columns, strict=True) if old != new)
        return tuple((column.name, column.set_aside) for column in changed), notes

    def defined(self, table: Table) -> tuple[Knowledge, list[str], list[str]]:
        """The knowledge with each ratio's or product's parts as its only causes, those columns, and the notes."""
        knowledge, names, notes, unsettled, done = self._knowledge, self._names, [], [], set()
        for formula, derived in self._products:
            if not {names[j] for j in formula.members} <= {table.names[j] for j in table.used}:
                continue
            shown = max(formula.members, key=lambda j: len(names[j])) if derived is None else derived
            text = f"{names[shown]} is {formula.solved_for(shown, names)}"
            if derived is None:
                unsettled.append(text)
            elif derived not in done:
                parts = tuple(names[j] for j in formula.members if j != derived)
                others = tuple(name for j in table.used if (name := table.names[j]) not in (*parts, names[derived]))
                claims = (
                    Claim(causes, (names[derived],), chance, text) for causes, chance in ((parts, 1), (others, 0))
                )
                try:
                    bound_to(table, with_it := knowledge + Knowledge.of((), claims))
                except InputError:
                    notes.append(f"To within rounding, {text}, but the knowledge rules out that just those cause it.")
                    continue
                knowledge = with_it
                done.add(derived)
                notes.append(
                    f"To within rounding, {text}. As the knowledge has it last, those are taken as its only causes."
                )
        if unsettled:
            notes.append(
                f"To within rounding, {listing(unsettled, _MOST_NAMED)}. The data cannot say which column was "
                "computed, so the edges among them may mislead. Put the one that was in a later tier than the others."
            )
        return knowledge, [names[j] for j in done], notes


def _sample(cells: Cells) -> Sample:
    used = cells.used
    return Sample(cells.values[used], tuple(cells.columns[j].type or "continuous" for j in used))
