"""bnlearn's errors on a folder of tables, and what a call from R costs over one from Python. Needs the R package."""

import subprocess
import sys
import timeit
from pathlib import Path

import tetradauto
from suites import tables

for name in ("tabu", "mmhc"):
    errors = [
        tetradauto.compare(tetradauto.fit(frame, name), truth).metrics.shd
        for _, frame, truth in tables(Path(sys.argv[1]))
    ]
    print(f"{name}: {sum(errors)} errors", flush=True)

frame = tetradauto.simulate(nodes=50, rows=100_000, degree=0).data
python = min(timeit.repeat(lambda: tetradauto.fit(frame, "boss"), number=1, repeat=4))
code = """frame <- as.data.frame(matrix(rnorm(5e6), ncol = 50))
cat(min(replicate(4, system.time(tetradauto::fit(frame, "boss"))[["elapsed"]])))"""
r = float(subprocess.run(["Rscript", "-e", code], capture_output=True, text=True, check=True).stdout)
print(f"a warm fit at 100,000 x 50: {python:.2f} s from Python, {r:.2f} s from R")
