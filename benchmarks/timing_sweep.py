"""Seconds for each feature at the command line, and with warm workers in Python and in R, on two sizes of table."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import tetradauto

SIZES = {"small": {"nodes": 12, "rows": 800}, "large": {"nodes": 50, "rows": 30_000}}
# Each feature: the function, and its arguments in order and by name.
FEATURES = {
    "discover": ("discover", ["t.csv"], {"out": "run", "overwrite": True, "seed": 0}),
    "discover, mixed with blanks": ("discover", ["mixed.csv"], {"out": "other", "overwrite": True, "seed": 0}),
    "discover --latent": ("discover", ["t.csv"], {"latent": True, "out": "other", "overwrite": True, "seed": 0}),
    "discover --lags 1": ("discover", ["series.csv"], {"lags": 1, "out": "other", "overwrite": True, "seed": 0}),
    "fit": ("fit", ["t.csv"], {"algorithm": "boss", "out": "other", "overwrite": True}),
    "fit, decimal commas": ("fit", ["commas.csv"], {"algorithm": "boss", "out": "other", "overwrite": True}),
    "fit, Excel": ("fit", ["t.xlsx"], {"algorithm": "boss", "out": "other", "overwrite": True}),
    "fit, Parquet": ("fit", ["t.parquet"], {"algorithm": "boss", "out": "other", "overwrite": True}),
    "fit, Stata": ("fit", ["t.dta"], {"algorithm": "boss", "out": "other", "overwrite": True}),
    "fit --bootstrap 20": ("fit", ["t.csv"], {"algorithm": "boss", "bootstrap": 20, "out": "other", "overwrite": True}),
    "effect": ("effect", ["run", "X1", "X2"], {}),
    "check": ("check", ["run"], {}),
    "compare": ("compare", ["run", "truth.csv"], {}),
    "export": ("export", ["run"], {"format": "dagitty"}),
    "draw": ("draw", ["run"], {"out": "graph.png", "overwrite": True}),
}
IN_R = {"effect": "causal_effect", "check": "check_graph", "compare": "compare_graphs"}
IN_R |= {"export": "export_graph", "draw": "draw_graph"}
R_SCRIPT = """library(tetradauto); given <- jsonlite::parse_json(commandArgs(TRUE))
invisible(fit(trees, "boss")); invisible(discover(trees, trials = 4))
for (call in given) cat(system.time(do.call(call[[1]], c(call[[2]], call[[3]])))[["elapsed"]], "")"""


def write_tables(size: dict[str, int]) -> None:
    drawn = tetradauto.simulate(**size, degree=3, seed=31)
    frame = drawn.data.round(4)
    frame.to_csv("t.csv", index=False)
    frame.to_csv("commas.csv", index=False, sep=";", decimal=",")
    frame[:10_000].to_excel("t.xlsx", index=False)
    frame.to_parquet("t.parquet")
    frame.to_stata("t.dta", write_index=False)
    tetradauto.export(drawn.graph, "csv", out="truth.csv")
    for name, options in {"mixed": {"data": "mixed", "categories": 5, "blanks": 0.03}, "series": {"lags": 1}}.items():
        tetradauto.simulate(**size, **options, seed=32).data.round(4).to_csv(f"{name}.csv", index=False)


def at_the_command_line(function: str, arguments: list[str], options: dict[str, object]) -> float:
    flags = (f"--{name}" + f"={value}" * (value is not True) for name, value in options.items())
    line, begun = [sys.executable, "-m", "tetradauto", function, *arguments, *flags], time.time()
    if (done := subprocess.run(line, capture_output=True, text=True)).returncode:
        sys.exit(f"{shlex.join(line)}: {done.stderr}")
    return time.time() - begun


def in_python(function: str, arguments: list[str], options: dict[str, object]) -> float:
    begun = time.time()
    getattr(tetradauto, function)(*arguments, **options)
    return time.time() - begun


def in_r(calls: list[tuple[str, list[str], dict[str, object]]]) -> list[float]:
    Path("sweep.R").write_text(R_SCRIPT)
    given = json.dumps([(IN_R.get(function, function), *rest) for function, *rest in calls])
    environment = os.environ | {"RETICULATE_PYTHON": sys.executable}
    return list(map(float, subprocess.check_output(["Rscript", "sweep.R", given], env=environment).split()))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("size", choices=SIZES)
parser.add_argument("--without-r", action="store_true", help="The R package is not installed.")
given = parser.parse_args()
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    write_tables(SIZES[given.size])
    times = {"command line": [at_the_command_line(*call) for call in FEATURES.values()]}
    tetradauto.discover(tetradauto.simulate().data, trials=4)
    times["Python"] = [in_python(*call) for call in FEATURES.values()]
    times |= {} if given.without_r else {"R": in_r(list(FEATURES.values()))}
    print(pd.DataFrame(times, list(FEATURES)).round(2).to_string())
