"""Running R with the package that the fixture `home` has installed."""

import os
import subprocess
import sys

from support import HUNG


def environment(home, **changes):
    values = os.environ | {"R_LIBS": str(home / "library"), "RETICULATE_PYTHON": sys.executable} | changes
    return {name: value for name, value in values.items() if value is not None}


def run(home, *line, **changes):
    done = subprocess.run(
        line, cwd=home, env=environment(home, **changes), capture_output=True, text=True, timeout=HUNG
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def r(home, code, **changes):
    return run(home, "Rscript", "-e", code, **changes)
