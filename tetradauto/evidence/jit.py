"""How kernels are compiled."""

import math
import os
import stat
import tempfile
from pathlib import Path

import numpy as np
from numba import config, njit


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
entry = njit(**_OPTIONS, _nrt=False, cache=True)
"""For Python to call. Its cache holds the kernels that it uses, and does not notice changes to their files."""
counted_entry = njit(**_OPTIONS, _nrt=True, cache=True)
addressed_entry = njit(**_OPTIONS | {"no_cfunc_wrapper": False}, _nrt=True, cache=True)
"""For compiled code to call by its address."""


@kernel
def log_add(a: float, b: float) -> float:
    """log(exp(a) + exp(b))"""
    high, low = max(a, b), min(a, b)
    return high if low == -np.inf or high - low > 20 else high + math.log1p(math.exp(low - high))
