"""R itself: the one that called us, or one that rpy2 starts. Only this module imports rpy2."""

import functools
import os
import shutil
from pathlib import Path
from typing import Any

from tetradauto.errors import InputError
from tetradauto.processes import Child


@functools.cache
def rinterface() -> Any:
    os.environ.setdefault("RPY2_CFFI_MODE", "ABI")  # It then works with whichever R is installed.
    try:
        from rpy2 import rinterface

        rinterface.initr()
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"This needs R on the path, and the extra 'r': pip install \".[r]\" ({error})") from None
    return rinterface


def r_call(code: str, *arguments: Any) -> Any:
    """Calls an R function, given as our own code. Users' text goes only into the arguments."""
    caught = "function(f, ...) tryCatch(suppressWarnings(f(...)), error = function(e) e)"
    value = rinterface().evalr(caught)(rinterface().evalr(code), *arguments)
    if "error" in tuple(value.rclass):
        raise RError(value[0][0])
    return value


def r_process() -> Child:
    """A process for R alone. conda's R needs its own C++ library, and another may be loaded here already."""
    libraries = Path(shutil.which("R") or "R").resolve().parents[1] / "lib"
    paths = os.pathsep.join(filter(None, [str(libraries), os.environ.get("LD_LIBRARY_PATH")]))
    return Child({"LD_LIBRARY_PATH": paths} if (libraries.parent / "conda-meta").exists() else {})


class RError(Exception):
    pass
