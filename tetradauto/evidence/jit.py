"""How kernels are compiled. A kernel is a function that Numba turns into machine code."""

import functools
import math
import os
import stat
import tempfile
from pathlib import Path

import numpy as np
from numba import config, njit
from numba.core import caching

_PACKAGE = Path(__file__).parents[1]
_NEGLIGIBLE = 20.0
"""A term this far below another, on the log scale, changes their sum by 2e-9 of it."""


@functools.cache
def last_edited(folder: Path) -> float:
    """When the code that a folder's kernels can call was last changed."""
    folders = {folder, _PACKAGE / "evidence", _PACKAGE / "search"}
    return max(file.stat().st_mtime for each in folders for file in each.rglob("*.py"))


class _WatchesCallees:
    """Numba's own cache watches a function's file alone, and so would miss an edit to a kernel that it calls."""

    _py_file: str

    def get_source_stamp(self) -> float:
        file = Path(self._py_file)
        return last_edited(file.parent) if file.is_relative_to(_PACKAGE) else file.stat().st_mtime


class ChosenFolder(_WatchesCallees, caching.UserProvidedCacheLocator):
    pass


class BesideTheSource(_WatchesCallees, caching.InTreeCacheLocator):
    pass


class AtHome(_WatchesCallees, caching.UserWideCacheLocator):
    pass


config.CACHE_LOCATOR_CLASSES = ",".join(f"{__name__}.{each.__name__}" for each in _WatchesCallees.__subclasses__())


def _temporary_cache() -> str:
    """Numba runs what it finds there, so the folder must be this user's alone."""
    if hasattr(os, "getuid"):
        folder = Path(tempfile.gettempdir(), f"tetradauto-{os.getuid()}")
        folder.mkdir(0o700, exist_ok=True)
        if (found := folder.lstat()).st_uid == os.getuid() and found.st_mode == stat.S_IFDIR | 0o700:
            return str(folder)
    return tempfile.mkdtemp()


try:
    njit(cache=True)(_temporary_cache)  # This compiles nothing. It looks for a cache beside the source, then at home.
except RuntimeError:
    config.CACHE_DIR = _temporary_cache()

_FAST = {"reassoc", "contract", "arcp", "nsz"}  # Not "nnan" or "ninf": both values have a meaning in the kernels.
_OPTIONS = {"nogil": True, "fastmath": _FAST, "error_model": "numpy", "no_cfunc_wrapper": True}

# Kernels allocate nothing, so they can do without reference counts, which would cost more than their arithmetic.
kernel = njit(**_OPTIONS, _nrt=False, no_cpython_wrapper=True)
"""Only for other compiled code to call."""
inline = njit(**_OPTIONS, _nrt=False, inline="always")
"""A short kernel, which is copied into its callers."""
entry = njit(**_OPTIONS, _nrt=False, cache=True)
"""For Python to call. It is kept on disk, with the kernels that it uses."""
counted_entry = njit(**_OPTIONS, _nrt=True, cache=True)
"""An entry that may allocate arrays."""
addressed_entry = njit(**_OPTIONS | {"no_cfunc_wrapper": False}, _nrt=True, cache=True)
"""For compiled code to call by its address."""


@kernel
def log_add(a: float, b: float) -> float:
    """log(exp(a) + exp(b))"""
    high, low = max(a, b), min(a, b)
    return high if low == -np.inf or high - low > _NEGLIGIBLE else high + math.log1p(math.exp(low - high))
