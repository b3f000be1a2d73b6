"""The evidence score of one complete table."""

import contextlib
from collections.abc import Iterable, Iterator

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.design import CHILD_TYPES, Design, build_design
from tetradauto.evidence.families.family import ChildType, Family, Shared
from tetradauto.evidence.families.registry import FAMILIES, families_for
from tetradauto.evidence.local import VARIANTS, Mixture, handle_of, local_score
from tetradauto.evidence.noise import build_noise
from tetradauto.evidence.prior import Prior
from tetradauto.evidence.regression import build_effect_prior, build_regression
from tetradauto.evidence.softmax import build_softmax
from tetradauto.graph.equivalence import rows_as_sets

_EDGE_BAR = 4.0
"""About the log likelihood ratio at which an edge pays for itself: log(rows) / 2, at a few thousand rows."""


class Evidence:
    """Scores a variable's parents, or a whole DAG. Higher is better, and the unit is the nat.

    Parameters
    ----------
    sample : Sample
        Without blanks.
    prior : Prior
        The weights of the families, and the odds of an edge.
    probable : ndarray of shape (cause, effect), optional
        The prior probabilities of single arrows, and NaN where there is none.

    Examples
    --------
    >>> cause, noise = np.random.default_rng(0).normal(size=(2, 200))
    >>> evidence = Evidence(Sample(np.array([cause, cause + noise]), ("continuous",) * 2), Prior())
    >>> evidence.local(1, [0]) > evidence.local(1, []) + 10
    True
    """

    def __init__(self, sample: Sample, prior: Prior, probable: np.ndarray | None = None) -> None:
        if sample.weights is not None and np.ptp(sample.weights):
            raise ValueError("The families count every row alike, so the rows' weights must be equal.")
        self.sample, self.rows = sample, float(sample.effective_rows)
        splines = any(
            family.uses_splines and family.is_used(prior) and (family.child == "number" or not sample.continuous.all())
            for family in FAMILIES
        )
        design, variants = build_design(sample, curved=splines), sum(len(family.prior) for family in FAMILIES)
        self.mixture = Mixture(
            own=tuple(family.prepare(sample, design) for family in FAMILIES),
            shared=Shared(
                rows=self.rows,
                design=design,
                regression=build_regression(),
                effect_prior=build_effect_prior(design, self.rows, prior.effect_sizes),
                noise=build_noise(design.columns.shape[1], self.rows),
                softmax=build_softmax(maximising=bool(sample.continuous.any())),
            ),
            log_family_weights=np.zeros(len(FAMILIES)),
            log_weights=np.zeros(variants),
            log_factors=np.zeros(variants),
            log_edge_odds=np.zeros((sample.columns, sample.columns), np.float32),
            saturation=np.full(sample.columns, np.inf),
        )
        self.handle = handle_of(self.mixture)
        self.prior, self._probable = prior, probable
        self._set_edge_odds(prior.edge_odds)
        self.reweigh(prior)

    def reweigh(self, prior: Prior) -> None:
        """Takes other weights, without reading the table again. Scores that were cached are then out of date."""
        mixture, shared = self.mixture, self.mixture.shared
        if prior.edge_odds != self.prior.edge_odds:
            self._set_edge_odds(prior.edge_odds)
        self.prior = prior
        with np.errstate(divide="ignore"):
            for place, family in enumerate(FAMILIES):
                total = sum(sum(rival.weights(prior)) for rival in families_for(family.child))
                weights = np.array(family.weights(prior)) / total
                mixture.log_weights[VARIANTS[family.name]] = np.log(weights)
                mixture.log_family_weights[place] = np.log(weights.sum())
            shared.noise.log_weights[:] = np.log(prior.noise_shapes)
            effect_prior = build_effect_prior(shared.design, self.rows, prior.effect_sizes)
            shared.effect_prior.log_weight[:] = effect_prior.log_weight

    @contextlib.contextmanager
    def with_noise_floor(self, share: float) -> Iterator[None]:
        """Meanwhile, a number's parents are judged as if at least this share of its variance were noise."""
        for child in np.flatnonzero(self.children("number")).tolist():
            self.mixture.saturation[child] = self.local(child, ()) - self.rows / 2 * np.log(share)
        try:
            yield
        finally:
            self.mixture.saturation[:] = np.inf

    def _set_edge_odds(self, odds: float) -> None:
        log_odds, observed = self.mixture.log_edge_odds, self.sample.observed
        log_odds[:] = np.log(odds)
        if self._probable is not None:
            # A stated probability already allows for the order, so it makes up for a first parent's half.
            log_odds[:] = np.nan_to_num(np.log(2 * self._probable / (1 - self._probable)).T, nan=np.log(odds))
        if observed is not None:
            # Imputed cells echo whatever edge they were drawn with, so a pair seen less often must show more.
            echo = self.sample.information / np.outer(observed, observed)
            log_odds -= _EDGE_BAR * np.maximum(echo - 1, 0)

    def children(self, kind: ChildType) -> np.ndarray:
        """A mask of the variables of that type."""
        return self.design.child_type[: self.sample.columns] == CHILD_TYPES.index(kind)

    def local(self, child: int, parents: Iterable[int]) -> float:
        """The log Bayes factor against the same child alone, plus the log prior of the parent set."""
        members = np.array(sorted(parents), np.int32)
        if not all(0 <= variable < self.sample.columns for variable in (child, *members.tolist())):
            raise IndexError(f"The table has {self.sample.columns} variables.")  # A kernel would not check.
        return local_score(self.handle, int(child), members, len(members))

    def log_factors(self, family: Family, child: int, parents: Iterable[int]) -> np.ndarray:
        """[variant]: one family's log Bayes factors, or NaN where it does not apply or has no weight."""
        self.local(child, parents)
        return self.mixture.log_factors[VARIANTS[family.name]].copy()

    def of(self, dag: np.ndarray) -> float:
        """The log posterior probability of dag[parent, child], apart from a constant."""
        return float(np.sum([self.local(child, parents) for child, parents in enumerate(rows_as_sets(dag.T))]))

    @property
    def design(self) -> Design:
        return self.mixture.shared.design

    @property
    def kept_rows(self) -> np.ndarray:
        """The sample's rows that the design holds."""
        return np.linspace(0, self.sample.rows - 1, self.design.columns.shape[1]).astype(int)

    @property
    def reads_every_row(self) -> bool:
        """Whether a score's cost grows with the rows, as it does where some child is a category or has piles."""
        return len(self.design.class_share) > 0

    def correlation(self) -> np.ndarray:
        """Of each block's first column, which is the variable itself where that is a number."""
        start = self.design.start[: self.sample.columns]
        return np.ascontiguousarray(self.design.gram[np.ix_(start, start)])
