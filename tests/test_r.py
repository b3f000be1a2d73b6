"""The R package as users get it, and R from the command line. The testthat suite runs inside R CMD check."""

import re
import signal
import subprocess

import pandas as pd

from r_support import environment, r, run
from support import HUNG, chain, command, interruptible, saved
from tetradauto import discover, simulate


def test_r_cmd_check(home):
    run(home, "R", "CMD", "build", "source")
    (tarball,) = home.glob("*.tar.gz")
    report = run(home, "R", "CMD", "check", "--no-manual", "--no-build-vignettes", tarball)
    assert re.findall(r"checking (.*) \.\.\. (?:WARNING|ERROR)", report) == ["package subdirectories"], report
    assert "FAIL 0 | WARN 0 | SKIP 0" in (home / "tetradauto.Rcheck/tests/testthat.Rout").read_text()


def test_lintr(home):
    code = 'library(tetradauto); setwd("source"); for (part in c("r", "tests")) print(lintr::lint_dir(part))'
    assert "Linter" not in (printed := r(home, code)) and "_linter" not in printed, printed


def test_setting_up_from_nothing(home):
    fresh = {"RETICULATE_PYTHON": None, "R_USER_DATA_DIR": str(home / "data"), "NUMBA_OPT": "0"}
    assert "Run install_tetradauto() once" in r(home, "cat(tetradauto::tetradauto_doctor()$detail)", **fresh)
    run(home, "R", "CMD", "INSTALL", "source")
    code = "library(tetradauto); install_tetradauto(); print(discover(trees, trials = 2))"
    assert "Volume" in r(home, code, **fresh)


def test_the_worked_example(home):
    printed = run(home, "Rscript", "source/examples/worked_example.R", "source/examples/diabetes.csv")
    assert "Adjust for" in printed and (home / "graph.png").exists()


def test_r_python_and_the_command_line_agree(home):
    file = saved(simulate(nodes=8, rows=200, data="mixed", categories=4, blanks=0.05).data, home)
    load = 'frame <- read.csv("data.csv", na.strings = "", stringsAsFactors = TRUE)'
    r(
        home,
        f'{load}; saveRDS(frame, "t.rds"); save(frame, file = "t.RData");'
        'tetradauto::discover(frame, trials = 3, seed = 5, out = "r")',
    )
    discover(pd.read_csv(file), trials=3, seed=5, out=home / "python")
    for name in ("data.csv", "t.rds", "t.RData"):
        assert command("discover", name, "--trials", 3, "--seed", 5, "--out", f"from {name}", cwd=home).returncode == 0
    folders = ("r", "python", "from data.csv", "from t.rds", "from t.RData")
    assert len({(home / folder / "edges.csv").read_text() for folder in folders}) == 1


def test_ctrl_c_returns_to_r_with_the_best_so_far(home):
    code = 'found <- tetradauto::discover(swiss, algorithms = "boss", trials = 1e6, progress = TRUE);'
    code += 'cat("back with", nrow(found$trials))'
    with subprocess.Popen(
        ["Rscript", "-e", code],
        env=environment(home),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=interruptible,
    ) as process:
        shown = b""
        while b"trial(s)" not in shown and process.poll() is None:
            shown += process.stderr.read1()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=HUNG)[0].startswith(b"back with")


def test_bnlearn_can_be_added_to_the_usual_algorithms():
    result = discover(chain(), algorithms="default,tabu", trials=6)
    assert {"order", "boss", "tabu"} <= {trial.algorithm for trial in result.trials if trial.status == "ok"}
