"""What a run returns: plain, immutable data."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from tetradauto.data.columns import Column
from tetradauto.data.table import Fingerprint
from tetradauto.files import FilePath
from tetradauto.graph.model import Edge, Graph
from tetradauto.inference.model_check import ModelCheck
from tetradauto.learners.records import words
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.tuning.losses import rank
from tetradauto.tuning.trials import Trial


class EdgeReport(NamedTuple):
    source: str
    target: str
    edge: str
    presence: float | None
    """The probability that the two are adjacent."""
    direction: float | None
    """The probability of source -> target, given that they are adjacent."""
    assumed: bool
    """Whether the knowledge requires it."""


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


@dataclass(frozen=True, repr=False)
class Result:
    graph: Graph
    edges: tuple[EdgeReport, ...]
    probabilities: tuple[PairProbability, ...]
    """Every pair whose presence is at least 0.01, in the graph or not."""
    frequencies: tuple[EdgeFrequency, ...]
    """Each edge that a bootstrap saw, with its share of the resamples."""
    draws: tuple[str, ...]
    """Some DAGs from the posterior, as pairs of node numbers. `sampled_dags` reads them."""
    check: ModelCheck | None
    winner: Trial
    trials: tuple[Trial, ...]
    refined: bool
    """Whether the graph was refined from the best trials, and is not simply the winner's."""
    stop_reason: str
    tiers: tuple[tuple[str, ...], ...]
    columns: tuple[Column, ...]
    rows: int
    notes: tuple[str, ...]
    variable_order: tuple[str, ...]
    """The columns as the learners saw them."""
    seed: int
    seconds: float
    digest: str
    recipe: tuple[tuple[str, Any], ...]
    """How the table was loaded. It holds none of the data."""
    options: tuple[tuple[str, Any], ...]
    versions: tuple[tuple[str, str], ...]
    resamples: tuple[Graph, ...] = field(default=(), compare=False)
    """Each resample's own graph. A folder keeps only their `frequencies`."""

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(self.columns, self.digest)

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

    def sampled_dags(self) -> list[Graph]:
        nodes = self.graph.nodes
        pairs = ((pair.split(">") for pair in draw.split()) for draw in self.draws)
        return [Graph.of(nodes, (Edge(nodes[int(a)], nodes[int(b)]) for a, b in draw)) for draw in pairs]

    def edge_table(self) -> pd.DataFrame:
        table = pd.DataFrame(self.edges, columns=["from", "to", *EdgeReport._fields[2:]])
        return table.astype({"presence": float, "direction": float, "assumed": bool})

    def bootstrap_table(self) -> pd.DataFrame:
        return pd.DataFrame(self.frequencies, columns=["from", "to", "edge", "frequency"])

    def trial_table(self) -> pd.DataFrame:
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
        from tetradauto.api.pictures import draw

        return draw(self)
