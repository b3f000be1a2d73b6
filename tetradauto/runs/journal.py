"""journal.jsonl: each trial on disk as soon as it ends, so that a killed search can go on."""

import contextlib
import functools
import json
import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.errors import InputError
from tetradauto.files import cannot_write, write_bytes, write_text
from tetradauto.graph.model import SYMBOLS, Edge, Graph, GraphKind
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.results.stored import plain_trial, trial_from_plain
from tetradauto.tuning.trials import Evaluation, Finished, Trial

JOURNAL = "journal.jsonl"
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


def started_with(folder: Path) -> tuple[int, str]:
    """The seed and the table's digest. 0 and nothing where there is no sound journal, which reading it then reports."""
    with contextlib.suppress(OSError, *_DAMAGE), (folder / JOURNAL).open("rb") as file:
        subject = json.loads(file.readline())
        return int(subject["seed"]), str(subject["data"])
    return 0, ""


def knowledge_started_with(folder: Path) -> str:
    """Its digest, or nothing."""
    with contextlib.suppress(OSError, *_DAMAGE), (folder / JOURNAL).open("rb") as file:
        return str(json.loads(file.readline())["knowledge"])
    return ""


class Journal:
    """The first line says what was searched. Trials are comparable only while that stays the same."""

    def __init__(self, folder: Path, subject: Mapping[str, Any]) -> None:
        self._path, self._subject = folder / JOURNAL, dict(subject)
        self._lock = threading.Lock()
        self._replacing = self._path.exists() or (folder / "run.json").exists()
        self._unwritten: list[str] | None = [json.dumps(self._subject)]
        self.damaged = 0
        """How many lines could not be read."""

    def read(self, nodes: list[str], sample: Sample) -> list[Finished]:
        """In the order asked, and numbered without the gaps that unfinished trials left."""
        if not self._path.exists():
            return []
        first, *lines = self._path.read_bytes().split(b"\n")

        @functools.cache
        def graph(kind: GraphKind, *edges: str) -> Graph:
            return Graph.of(nodes, (Edge(a, b, *SYMBOLS[mark]) for a, mark, b in map(str.split, edges)), kind)

        try:
            subject = json.loads(first)
            changed = [name for name in self._subject if subject[name] != self._subject[name]]
        except _DAMAGE:
            raise InputError(
                f"The first line of {self._path} is damaged, so nothing says what was searched. "
                "Start again with the option overwrite."
            ) from None
        if changed:
            raise InputError(
                f"The run in {self._path.parent} cannot go on, as its {changed[0]} has changed. "
                "Give what it was started with, or start again in another folder."
            )
        sound = {}
        for line in lines[:-1]:  # What follows the last line end is a trial that was being written.
            try:
                sound[line] = _restored(json.loads(line), graph, sample)
            except _DAMAGE:
                self.damaged += 1
        write_bytes(self._path, b"\n".join([first, *sound, b""]))
        found = sorted(sound.values(), key=lambda each: each[0].number)
        self._unwritten = None
        return [(replace(trial, number=number), rest) for number, (trial, rest) in enumerate(found, 1)]

    def append(self, trial: Trial, evaluation: Evaluation | None) -> None:
        if trial.status == "stopped":
            return
        entry: dict[str, Any] = {"trial": plain_trial(trial)}
        if evaluation:
            graph = evaluation.graph
            entry["graph"] = graph and {"kind": graph.kind, "edges": list(map(str, graph.edges))}
            entry["detail"] = evaluation.detail
        line = json.dumps(entry, default=np.ndarray.tolist)
        with self._lock:
            if self._unwritten is None:
                self._add(f"{line}\n".encode())
                return
            self._unwritten.append(line)
            if trial.status == "ok" or not self._replacing:  # An earlier run stays until there is a graph to keep.
                self.begin()

    def begin(self) -> None:
        """Takes the place of any earlier run's journal."""
        if self._unwritten is not None:
            write_text(self._path, "".join(f"{each}\n" for each in self._unwritten))
            self._unwritten = None

    def _add(self, line: bytes) -> None:
        size = self._path.stat().st_size
        try:
            with self._path.open("ab") as file:
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            os.truncate(self._path, size)  # Half a line would spoil the next.
            raise cannot_write(self._path, error) from None

    def discard(self) -> None:
        """For a search in which no trial gave a graph."""
        if not self._replacing:
            self._path.unlink(missing_ok=True)


def _restored(entry: dict[str, Any], graph: Callable[..., Graph], sample: Sample) -> Finished:
    trial = trial_from_plain(entry["trial"])
    # The algorithm may have gained parameters since, whose defaults are what it did then.
    trial = replace(trial, configuration=ALGORITHMS[trial.algorithm].configure(trial.configuration.settings, sample))
    if (trial.status == "ok") != (isinstance(trial.loss, int | float) and bool(entry.get("graph"))) or trial.number < 1:
        raise ValueError(entry)
    if "graph" not in entry:
        return trial, None
    plain = entry["graph"]
    return trial, Evaluation(plain and graph(plain["kind"], *plain["edges"]), trial.loss, (), entry["detail"])
