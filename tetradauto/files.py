"""Reading and writing files, compressed or not."""

import contextlib
import io
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import charset_normalizer
from pandas.io.common import get_handle, infer_compression

from tetradauto.errors import InputError, TetradautoError
from tetradauto.resources import memory

STANDARD_INPUT = "-"

FilePath = str | os.PathLike[str]


def refuse_size(what: object, size: int) -> None:
    """Reading a table, and the workers' copies of it, take several times its size."""
    if size > (limit := memory() // 8):
        raise InputError(
            f"{what} is past the limit of {limit / 1e9:.2g} GB, an eighth of the memory. Use fewer rows or columns."
        )


def refuse_cells(rows: int, columns: int, *, at_least: bool = False) -> None:
    refuse_size(f"A table of {'at least ' * at_least}{rows:,} rows and {columns:,} columns", 8 * rows * columns)


def compression(path: FilePath) -> str | None:
    return infer_compression(Path(path).name, "infer")


def ending(path: FilePath) -> str:
    """That of what the file holds: ".csv" for table.csv.gz."""
    return Path(Path(path).stem if compression(path) else path).suffix.lower()


@contextlib.contextmanager
def reading(path: FilePath, advice: str = "Check the file.") -> Iterator[None]:
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:  # Each library has errors of its own.
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise InputError(f"Cannot read {path}: {cause.rstrip('.')}. {advice}") from None


def read_chunks(path: FilePath) -> Iterator[bytes]:
    """Unpacked, and refused as soon as they pass the limit."""
    with reading(path):
        if str(path) != STANDARD_INPUT:
            refuse_size(path, Path(path).stat().st_size)
        # An absolute path is never taken for a URL.
        source = sys.stdin.buffer if str(path) == STANDARD_INPUT else Path(path).absolute()
        with get_handle(source, "rb", compression=compression(path), is_text=False) as opened:
            size = 0
            while chunk := opened.handle.read(1 << 24):
                refuse_size(path, size := size + len(chunk))
                yield chunk


def decoded(raw: bytes, path: FilePath) -> str:
    text = charset_normalizer.from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=9).best()
    if text is None:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    return io.IncrementalNewlineDecoder(None, translate=True).decode(str(text), final=True)


def read_text(path: FilePath) -> str:
    return decoded(b"".join(read_chunks(path)), path)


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
                file.write(_packed(raw, path))
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()
        raise cannot_write(path, error) from None


def _packed(raw: bytes, path: Path) -> bytes:
    method, packed = compression(path), io.BytesIO()
    options: dict[str | None, dict[str, object]] = {"gzip": {"mtime": 0}, "zip": {"archive_name": path.stem}}
    with get_handle(packed, "wb", compression={"method": method, **options.get(method, {})}, is_text=False) as opened:
        opened.handle.write(raw)
    return packed.getvalue()


def cannot_write(path: Path, error: OSError) -> TetradautoError:
    return TetradautoError(f"Cannot write {path}: {error.strerror}. Free some space or choose another place.")
