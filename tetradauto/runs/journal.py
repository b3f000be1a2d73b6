"""journal.jsonl: each trial on disk as soon as it ends, so that a killed search can go on."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from tetradauto.errors import InputError
from tetradauto.files import cannot_write, write_text
from tetradauto.graph.model import SYMBOLS, Edge, Graph
from tetradauto.learners.records import Configuration
from tetradauto.tuning.evaluation import Evaluation
from tetradauto.tuning.trials import Trial

JOURNAL = "journal.jsonl"


def plain_trial(trial: Trial) -> dict[str, Any]:
    plain = asdict(trial)
    del plain["configuration"]
    return plain | {"algorithm": trial.algorithm, "settings": trial.configuration.settings}


def trial_from_plain(plain: dict[str, Any]) -> Trial:
    rest = {name: value for name, value in plain.items() if name not in ("algorithm", "settings")}
    return Trial(configuration=Configuration(plain["algorithm"], tuple(plain["settings"].items())), **rest)


class Journal:
    """The first line says what was searched. Trials are comparable only while that stays the same."""

    def __init__(self, folder: Path, subject: Mapping[str, Any]) -> None:
        self._path, self._subject = folder / JOURNAL, dict(subject)
        self._resumed = False
        self._opening: list[str] | None = [json.dumps(self._subject)]

    def read(self, nodes: list[str]) -> list[tuple[Trial, Evaluation | None]]:
        if not self._path.exists():
            return []
        self._resumed = True
        # What follows the last line break is a trial that was being written.
        self._opening = self._path.read_bytes().decode(errors="replace").split("\n")[:-1]
        try:
            subject, *entries = map(json.loads, self._opening)
            if changed := [name for name in self._subject if subject[name] != self._subject[name]]:
                raise InputError(
                    f"The run in {self._path.parent} cannot go on, as its {changed[0]} has changed. "
                    "Give what it was started with, or start again in another folder."
                )
            return [_restored(entry, number, nodes) for number, entry in enumerate(entries, 1)]
        except InputError:
            raise
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{self._path} is damaged ({error!r}). Start again with the option overwrite.") from None

    def append(self, trial: Trial, evaluation: Evaluation | None) -> None:
        if trial.status == "stopped":
            return
        entry: dict[str, Any] = {"trial": plain_trial(trial)}
        if evaluation:
            graph = evaluation.graph
            entry["graph"] = graph and {"kind": graph.kind, "edges": list(map(str, graph.edges))}
            entry["detail"] = evaluation.detail
        line = json.dumps(entry, default=np.ndarray.tolist)
        if self._opening is not None:
            # Until a trial gives a graph there is nothing to keep, and an earlier run's journal stays.
            self._opening.append(line)
            if trial.status == "ok" or self._resumed:
                write_text(self._path, "".join(f"{each}\n" for each in self._opening))
                self._opening = None
            return
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(f"{line}\n")
        except OSError as error:
            raise cannot_write(self._path, error) from None


def _restored(entry: dict[str, Any], number: int, nodes: list[str]) -> tuple[Trial, Evaluation | None]:
    trial = replace(trial_from_plain(entry["trial"]), number=number)
    if "graph" not in entry:
        return trial, None
    plain = entry["graph"]
    graph = plain and Graph.of(
        nodes, (Edge(a, b, *SYMBOLS[mark]) for a, mark, b in map(str.split, plain["edges"])), plain["kind"]
    )
    return trial, Evaluation(graph, trial.loss, (), entry["detail"])
