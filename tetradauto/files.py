"""Reading and writing text files."""

import gzip
import io
import os
import zlib
from collections.abc import Mapping
from pathlib import Path

import charset_normalizer

from tetradauto.errors import InputError, TetradautoError
from tetradauto.resources import memory

FilePath = str | os.PathLike[str]


def refuse_size(what: object, size: int) -> None:
    """Reading a table, and the workers' copies of it, take several times its size."""
    if size > (limit := memory() // 8):
        raise InputError(
            f"{what} is past the limit of {limit / 1e9:.2g} GB, an eighth of the memory. Use fewer rows or columns."
        )


def refuse_cells(rows: int, columns: int) -> None:
    refuse_size(f"A table of {rows:,} rows and {columns:,} columns", 8 * rows * columns)


def read_text(path: FilePath) -> str:
    path = Path(path)
    try:
        refuse_size(path, path.stat().st_size)
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            raw = bytearray()
            while chunk := file.read(1 << 24):
                raw += chunk
                refuse_size(path, len(raw))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}. Check the file.") from None
    text = charset_normalizer.from_bytes(bytes(raw), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=9).best()
    if text is None:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    return io.StringIO(str(text), newline=None).read()  # Any line end becomes "\n".


def write_text(path: FilePath, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: FilePath, raw: bytes) -> None:
    write_together({Path(path): raw})


def write_together(files: Mapping[Path, bytes]) -> None:
    """Readers see an old file or a new one, never a part. If one cannot be written, none is replaced."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.part") for path in files}
    try:
        for path, raw in files.items():
            with drafts[path].open("wb") as file:
                file.write(gzip.compress(raw, mtime=0) if path.suffix.lower() == ".gz" else raw)
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()
        raise cannot_write(path, error) from None


def cannot_write(path: Path, error: OSError) -> TetradautoError:
    return TetradautoError(f"Cannot write {path}: {error.strerror}. Free some space or choose another place.")
