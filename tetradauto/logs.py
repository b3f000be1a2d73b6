"""The log. Each module writes below the logger "tetradauto", and never above INFO, so by default nothing shows."""

import contextlib
import logging
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def showing_the_log() -> Iterator[None]:
    # R's stand-in for sys.stderr may not be called from another thread, and workers are followed on threads.
    logger, handler = logging.getLogger("tetradauto"), logging.StreamHandler(sys.__stderr__)
    handler.setFormatter(logging.Formatter("%(asctime)s.%(msecs)03d %(message)s", "%H:%M:%S"))
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        logger.setLevel(level)
        logger.removeHandler(handler)
