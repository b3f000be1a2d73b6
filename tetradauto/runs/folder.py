"""The run folder. It holds only text, so loading a run executes nothing from it."""

import contextlib
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import filelock

from tetradauto.checks import a_path, spare_inputs, true_or_false
from tetradauto.data.table import Fingerprint
from tetradauto.errors import InputError
from tetradauto.files import FilePath, read_text, write_together
from tetradauto.graph.formats.edge_list import to_csv
from tetradauto.graph.formats.tetrad_text import to_text
from tetradauto.results.result import Result
from tetradauto.results.stored import FORMAT, from_plain, to_plain
from tetradauto.runs.journal import JOURNAL, Journal, started_with
from tetradauto.runs.sharing import shareable, with_table_found

FILES = {
    "run.json": rb'\{\s*"format": \d+,\s*"graph"',
    "edges.csv": rb"from,to,edge,presence,direction,assumed",
    "graph.txt": rb"Graph Nodes:",
    "trials.csv": rb"number,algorithm,parameters,loss,seconds,status,",
    "bootstrap.csv": rb"from,to,edge,frequency",
    "report.html": rb"(?s)<!doctype html>.*Content-Security-Policy.*<title>Causal graph</title>",
    JOURNAL: rb'(?s)\{"data": "[0-9a-f]{64}"|.*\{"trial": \{"number"',
}
"""How each of a run's files starts, which tells it from a file of the user's with the same name."""
_LOCK = ".tetradauto.lock"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._journal: Journal | None = None

    def open_journal(self, searched: Mapping[str, object]) -> Journal:
        self._journal = Journal(self.path, searched)
        return self._journal

    def write(self, result: Result, deadline: float = math.inf) -> None:
        """Past the deadline, the page goes without a picture."""
        from tetradauto.report.page import page  # Jinja loads only if needed.

        if self._journal:
            self._journal.begin()
        result = shareable(result, self.path)
        tables = {"edges.csv": result.edge_table(), "trials.csv": result.trial_table()}
        if result.frequencies:
            tables["bootstrap.csv"] = result.bootstrap_table()
        texts = {
            name: to_csv(list(table), table.astype(object).where(table.notna(), None).itertuples(index=False))
            for name, table in tables.items()
        }
        texts |= {"graph.txt": to_text(result.graph, result.frequencies), "report.html": page(result, deadline)}
        # Last, since it marks the run as finished.
        texts["run.json"] = json.dumps(to_plain(result), indent=1, ensure_ascii=False) + "\n"
        write_together({self.path / name: text.encode() for name, text in texts.items()})
        for name in set(FILES) - {*texts, self._journal and JOURNAL}:
            (self.path / name).unlink(missing_ok=True)


@contextlib.contextmanager
def claim(
    folder: FilePath, *, overwrite: bool, resume: bool = False, inputs: Iterable[object] = ()
) -> Iterator[RunFolder]:
    """Holds the folder for one run. An earlier run stays whole until the new one is written."""
    path, overwrite = Path(a_path(folder, "The folder")), true_or_false(overwrite, "overwrite")
    spare_inputs([path, *(path / name for name in FILES)], inputs)
    lock = filelock.FileLock(path / _LOCK, timeout=0)
    made = not path.exists()
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"Another run is using {path}. Wait for it, or choose another folder.") from None
    except OSError as error:
        raise InputError(f"Cannot write to the folder {path}: {error.strerror}. Choose another.") from None
    try:
        taken = _own_files(path)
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
            (path / _LOCK).unlink()
        lock.release()
        if made and not any(path.iterdir()):
            path.rmdir()


def _own_files(folder: Path) -> list[str]:
    """Refuses a folder in which something else has one of their names."""
    taken = [name for name in FILES if (folder / name).exists()]
    foreign = [name for name in taken if not _starts_as(folder / name, FILES[name])]
    if taken == ["graph.txt"]:  # Tetrad's own files start the same way.
        foreign = taken
    if foreign:
        raise InputError(
            f"{folder / foreign[0]} is not a run's own file, and a run would replace it. "
            "Choose another folder, or move that file."
        )
    return taken


def _starts_as(path: Path, pattern: bytes) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return bool(re.match(pattern, file.read(4096)))
    return False


def fingerprint_of(folder: Path) -> Fingerprint | None:
    """Of the table that the journal's trials were run on."""
    digest = started_with(folder)[1]
    with contextlib.suppress(InputError):
        if (finished := load_run(folder).fingerprint).digest == digest:
            return finished
    return Fingerprint((), digest) if digest else None


def load_run(folder: FilePath) -> Result:
    """Read a run folder back, as any version wrote it.

    Parameters
    ----------
    folder : path
        The `out` of `discover` or `fit`, or the folder of `Result.save`.

    Returns
    -------
    Result
        Equal to the one that was saved.

    Examples
    --------
    >>> import tetradauto
    >>> result = tetradauto.fit(tetradauto.simulate(nodes=4).data, "boss", out="first-run")
    >>> tetradauto.load_run("first-run") == result
    True
    """
    file = Path(a_path(folder, "The folder")) / "run.json"
    if not file.exists():
        raise InputError(f"{folder} holds no finished run, as it has no run.json.")
    try:
        plain = json.loads(read_text(file))
        if plain["format"] > FORMAT:
            raise InputError(f"{file} was written by a newer tetradauto. Upgrade to read it.")
        return with_table_found(from_plain(plain), Path(folder))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{file} is damaged ({type(error).__name__}: {error}). Run the search again.") from None
