"""A run in progress, and the two things that `discover` and `fit` each bring to it."""

import logging
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tetradauto.data.sample import Sample
from tetradauto.graph.model import Graph
from tetradauto.posterior.ensembles import Resampling
from tetradauto.posterior.model import Posterior
from tetradauto.report.progress import Progress
from tetradauto.results.notes import Note, NoteKind
from tetradauto.runs import remarks
from tetradauto.runs.folder import RunFolder
from tetradauto.runs.options import RunOptions
from tetradauto.runs.study import Study
from tetradauto.search.problem import Survey
from tetradauto.tuning.trials import Trial
from tetradauto.workers.job import Outcome
from tetradauto.workers.pool import Pool


@dataclass
class Run:
    study: Study
    options: RunOptions
    seed: int
    started: float
    pool: Pool
    progress: Progress
    folder: RunFolder | None
    notes: list[Note] = field(default_factory=list)
    survey_seconds: float = 0.0
    interrupted: bool = False

    @property
    def seconds(self) -> float:
        return time.time() - self.started

    def note(self, text: str, kind: NoteKind) -> None:
        self.notes.append(Note(text, kind))

    def adopt_survey(self, outcome: Outcome[Survey]) -> None:
        survey = outcome.value_or_raise("The first look at the data")
        self.study.problem.adopt(survey)
        self.survey_seconds = outcome.seconds
        weights = {name: round(sum(variants), 2) for name, variants in survey.prior.families.items()}
        logging.getLogger(__name__).info(
            "Weights of the families: %s. Edge odds: %.3g", weights, survey.prior.edge_odds
        )
        self.notes += remarks.on_survey(survey, self.study)


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What a method found, over the problem's variables."""

    graph: Graph
    winner: Trial
    trials: tuple[Trial, ...]
    stop_reason: str
    options: Mapping[str, Any]
    """As they were used, for the record."""
    trial_limit: float
    deadline: float = math.inf
    posterior: Posterior | None = None
    refined: bool = False


class Method(ABC):
    """A way to find a graph: by tuning, or by one fit. The pipeline does the rest."""

    options: RunOptions
    workers: int | None
    resampling: Resampling
    budget = math.inf
    most_trials: int | None = None
    warm_ups: tuple[Callable[[], None], ...] = ()
    """For the workers, while the table is read."""
    reorders_columns = False
    standardises = False
    tidies = False
    """Whether indicators are merged, copies counted once and formulas recognised. Tetrad does none of that."""
    takes_data_sets = False
    resumes = False
    always_checks = False
    """Whether the model check runs for a result that goes to no folder."""
    shows_the_ensemble = False
    """Whether a bootstrap's vote replaces the graph."""

    def can_merge(self, apart: Sample, merged: Sample) -> bool:
        """Whether it does as well with categories in place of their indicators."""
        return False

    @abstractmethod
    def find(self, run: Run) -> Finding:
        """The pool holds the problem by now."""
