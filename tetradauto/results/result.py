"""What a run returns: plain, immutable data."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from tetradauto.data.columns import Column
from tetradauto.data.table import Fingerprint
from tetradauto.diagnostics.model_check import ModelCheck
from tetradauto.files import FilePath
from tetradauto.graph.model import Graph
from tetradauto.learners.records import words
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.posterior.model import Posterior
from tetradauto.results.edges import EDGE_FIELDS, EdgeReport, dag_of
from tetradauto.results.migrations import note_without_kind, posterior_from_text
from tetradauto.results.notes import Note
from tetradauto.tuning.losses.base import rank
from tetradauto.tuning.trials import Trial


class EdgeFrequency(NamedTuple):
    source: str
    target: str
    edge: str
    frequency: float


class PairProbability(NamedTuple):
    source: str
    target: str
    presence: float
    direction: float


@dataclass(frozen=True, repr=False, kw_only=True)
class Result:
    """What `discover` and `fit` return. It prints as a summary, and draws itself in a notebook.

    Attributes
    ----------
    graph : Graph
        Over all the table's columns, including those that were set aside.
    edges : tuple of EdgeReport
        The graph's edges, each with its `presence` and `direction` where they were weighed, its `sign` and its
        `strength`.
    dag : Graph or None
        The likeliest DAG: the graph with a direction for each line. None for a PAG or a skeleton.
    winner : Trial
        The configuration with the lowest loss.
    trials : tuple of Trial
        In the order asked.
    columns : tuple of Column
        What was made of each.
    probabilities : tuple of PairProbability
        Every pair whose presence is at least 0.01, in the graph or not.
    posterior : Posterior or None
        The draws behind those figures, and whether their chains agree.
    frequencies : tuple of EdgeFrequency
        Each edge that a bootstrap saw, with its share of the resamples.
    check : ModelCheck or None
        Whether the data agree with the independences that the graph implies.
    notes : tuple of str
        What the user should know. Each also has a `kind`.

    Examples
    --------
    >>> import tetradauto
    >>> result = tetradauto.discover(tetradauto.simulate(nodes=4).data, trials=1)
    >>> list(result.edge_table())
    ['from', 'to', 'edge', 'presence', 'direction', 'assumed', 'sign', 'strength']
    >>> result.posterior.agreement.disputed
    ()
    """

    graph: Graph
    edges: tuple[EdgeReport, ...]
    winner: Trial
    trials: tuple[Trial, ...]
    columns: tuple[Column, ...]
    rows: int
    seed: int
    digest: str
    # A new field needs a default, which is what a stored run without it then gets.
    probabilities: tuple[PairProbability, ...] = ()
    posterior: Posterior | None = None
    frequencies: tuple[EdgeFrequency, ...] = ()
    check: ModelCheck | None = None
    notes: tuple[Note, ...] = ()
    refined: bool = False
    """Whether the graph was refined from the best trials, and is not simply the winner's."""
    stop_reason: str = ""
    tiers: tuple[tuple[str, ...], ...] = ()
    variable_order: tuple[str, ...] = ()
    """The columns as the learners saw them."""
    seconds: float = 0.0
    recipe: tuple[tuple[str, Any], ...] = ()
    """How the table was loaded. It holds none of the data."""
    options: tuple[tuple[str, Any], ...] = ()
    versions: tuple[tuple[str, str], ...] = ()
    resamples: tuple[Graph, ...] = field(default=(), compare=False)
    """Each resample's own graph. A folder keeps only their `frequencies`."""
    before: tuple[tuple[str, str], ...] = ()
    """Pairs of an earlier and a later variable, from the knowledge. The likeliest DAG keeps to them."""
    unmodelled: tuple[str, ...] = ()
    """Columns that are exogenous, or computed from others. The model check takes their causes as given."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "draws" in state:  # Pickled by version 0.1.0.
            state["posterior"] = posterior_from_text(state["graph"].nodes, state.pop("draws"), state["probabilities"])
            state["notes"] = tuple(map(note_without_kind, state["notes"]))
        vars(self).update(state)

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(self.columns, self.digest)

    @property
    def dag(self) -> Graph | None:
        return dag_of(self.graph, self.edges, self.tiers, self.before)

    @property
    def ranking(self) -> tuple[Trial, ...]:
        """Each algorithm's best trial, best first."""
        best: dict[str, Trial] = {}
        for trial in sorted((trial for trial in self.trials if trial.status == "ok"), key=rank):
            best.setdefault(trial.algorithm, trial)
        return tuple(best.values())

    @property
    def best_tetrad(self) -> Trial | None:
        """The best trial that plain Tetrad can rerun."""
        return next((trial for trial in self.ranking if ALGORITHMS[trial.algorithm].backend == "tetrad"), None)

    def edge_table(self) -> pd.DataFrame:
        """As in edges.csv."""
        rows = [list(edge._asdict().values()) for edge in self.edges]
        table = pd.DataFrame(rows, columns=["from", "to", *EDGE_FIELDS[2:]])
        return table.astype(
            {"presence": float, "direction": float, "assumed": bool, "sign": "Int64", "strength": float}
        )

    def bootstrap_table(self) -> pd.DataFrame:
        """As in bootstrap.csv."""
        return pd.DataFrame(self.frequencies, columns=["from", "to", "edge", "frequency"])

    def trial_table(self) -> pd.DataFrame:
        """As in trials.csv."""
        rows = [
            vars(trial) | {"algorithm": trial.algorithm, "parameters": words(trial.configuration.settings)}
            for trial in self.trials
        ]
        names = [
            "number",
            "algorithm",
            "parameters",
            "loss",
            "seconds",
            "status",
            "reason",
            "origin",
            "edges",
            "finished",
        ]
        return pd.DataFrame(rows, columns=names).astype({"loss": float, "edges": "Int64"})

    def save(self, folder: FilePath, *, overwrite: bool = False) -> None:
        """Writes the run folder, which `load_run` reads back."""
        from tetradauto.runs.folder import claim

        with claim(folder, overwrite=overwrite, inputs=[dict(self.recipe).get("path")]) as run:
            run.write(self)

    def __str__(self) -> str:
        from tetradauto.report.terminal import summary

        return summary(self)

    __repr__ = __str__

    def _repr_svg_(self) -> str:
        from tetradauto.report.pictures import svg_of

        return svg_of(self)
