"""The run folder. It holds only text, so loading a run executes nothing from it."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import filelock

from tetradauto.data.columns import Column
from tetradauto.errors import InputError
from tetradauto.files import FilePath, read_text, write_together
from tetradauto.graph.formats.edge_list import to_csv
from tetradauto.graph.formats.tetrad_text import to_text
from tetradauto.graph.model import SYMBOLS, Edge, Graph
from tetradauto.inference.model_check import ModelCheck, Violation
from tetradauto.names import tetrad_aliases
from tetradauto.runs.journal import JOURNAL, plain_trial, trial_from_plain
from tetradauto.runs.result import EdgeFrequency, EdgeReport, PairProbability, Result

FORMAT = 1
FILES = ("run.json", "edges.csv", "graph.txt", "trials.csv", "bootstrap.csv", "report.html", JOURNAL)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, result: Result, *, journalled: bool = False) -> None:
        from tetradauto.report.page import page  # It draws through modules that read run folders.

        tables = {"edges.csv": result.edge_table(), "trials.csv": result.trial_table()}
        if result.frequencies:
            tables["bootstrap.csv"] = result.bootstrap_table()
        texts = {
            name: to_csv(list(table), table.astype(object).where(table.notna(), None).itertuples(index=False))
            for name, table in tables.items()
        }
        texts |= {"graph.txt": to_text(result.graph, result.frequencies), "report.html": page(result)}
        # Last, since it marks the run as finished.
        texts["run.json"] = json.dumps(to_plain(result), indent=1, ensure_ascii=False) + "\n"
        write_together({self.path / name: text.encode() for name, text in texts.items()})
        for name in set(FILES) - {*texts, journalled and JOURNAL}:
            (self.path / name).unlink(missing_ok=True)


@contextlib.contextmanager
def claim(folder: FilePath, *, overwrite: bool, resume: bool = False) -> Iterator[RunFolder]:
    """Holds the folder for one run. An earlier run stays whole until the new one is written."""
    path = Path(folder)
    lock = filelock.FileLock(path / ".lock", timeout=0)
    made = not path.exists()
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"Another run is using {path}. Wait for it, or choose another folder.") from None
    except OSError as error:
        raise InputError(f"Cannot write to the folder {path}: {error.strerror}. Choose another.") from None
    try:
        taken = [name for name in FILES if (path / name).exists()]
        if taken and not overwrite and not (resume and JOURNAL in taken):
            raise InputError(
                f"{path} already holds {taken[0]}. Choose another folder, or replace that run "
                "with --overwrite (overwrite=True in Python)." + " Or go on with it, by --resume." * (JOURNAL in taken)
            )
        for draft in (draft for name in FILES for draft in path.glob(f".{name}.*.part")):  # Left by a killed run.
            draft.unlink()
        yield RunFolder(path)
    finally:
        with contextlib.suppress(OSError):
            (path / ".lock").unlink()
        lock.release()
        if made and not any(path.iterdir()):
            path.rmdir()


def to_plain(result: Result) -> dict[str, Any]:
    return (
        {"format": FORMAT}
        | {field.name: getattr(result, field.name) for field in fields(result)}
        | {
            "graph": {"nodes": result.graph.nodes, "kind": result.graph.kind},
            "edges": [edge._asdict() for edge in result.edges],
            "probabilities": [pair._asdict() for pair in result.probabilities],
            "winner": result.winner.number,
            "check": result.check and asdict(result.check),
            "trials": [plain_trial(trial) for trial in result.trials],
            "columns": [asdict(column) for column in result.columns],
            "options": dict(result.options),
            "versions": dict(result.versions),
            "aliases": tetrad_aliases(result.graph.nodes),
        }
    )


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


def from_plain(plain: dict[str, Any]) -> Result:
    edges = tuple(EdgeReport(**edge) for edge in plain["edges"])
    trials = tuple(map(trial_from_plain, plain["trials"]))
    check = plain["check"]
    drawn = (Edge(edge.source, edge.target, *SYMBOLS[edge.edge]) for edge in edges)
    values: dict[str, Any] = {field.name: frozen(plain[field.name]) for field in fields(Result)} | {
        "graph": Graph.of(plain["graph"]["nodes"], drawn, plain["graph"]["kind"]),
        "edges": edges,
        "probabilities": tuple(PairProbability(**pair) for pair in plain["probabilities"]),
        "frequencies": tuple(EdgeFrequency(*row) for row in plain["frequencies"]),
        "check": check and ModelCheck(**check | {"violations": tuple(Violation(*row) for row in check["violations"])}),
        "winner": trials[plain["winner"] - 1],
        "trials": trials,
        "columns": tuple(
            Column(**{name: frozen(value) for name, value in column.items()}) for column in plain["columns"]
        ),
        "options": frozen(list(plain["options"].items())),
        "versions": tuple(plain["versions"].items()),
    }
    return Result(**values)


def load_run(folder: FilePath) -> Result:
    """The result that a run folder holds."""
    file = Path(folder) / "run.json"
    if not file.exists():
        raise InputError(f"{folder} holds no finished run, as it has no run.json.")
    try:
        plain = json.loads(read_text(file))
        if plain["format"] > FORMAT:
            raise InputError(f"{file} was written by a newer tetradauto. Upgrade to read it.")
        return from_plain(plain)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{file} is damaged ({type(error).__name__}: {error}). Run the search again.") from None
