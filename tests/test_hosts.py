"""Running inside other programs, and on machines that give little room."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from r_support import environment
from support import HUNG, ROOT, chain, command, running, saved, until
from tetradauto import discover, simulate
from tetradauto.workers.worker import end_idle_workers

IN_POOLS = """
import concurrent.futures, multiprocessing, joblib, psutil, tetradauto

def count(seed):
    result = tetradauto.fit(tetradauto.simulate(nodes=5, seed=seed).data, "boss") if seed else tetradauto.discover(
        tetradauto.simulate(nodes=5).data, trials=1, workers=1)
    return len(result.graph.nodes)

if __name__ == "__main__":
    print(count(1))
    with concurrent.futures.ProcessPoolExecutor(1) as pool:
        print(*pool.map(count, [0, 1]))
    with multiprocessing.Pool(1) as pool:
        print(*pool.map(count, [0, 1]))
    print(*joblib.Parallel(2)(map(joblib.delayed(count), [0, 1])))
    print(*(child.pid for child in psutil.Process().children(recursive=True)))
"""


def test_inside_process_pools_it_returns_and_the_script_ends(tmp_path):
    (tmp_path / "script.py").write_text(IN_POOLS)
    # The fault was a wait of 600 s for an idle worker.
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=550)
    *counts, children = done.stdout.splitlines()
    assert (counts, done.stderr) == (["5", "5 5", "5 5", "5 5"], "")
    until(
        lambda: not any(psutil.pid_exists(pid) and running(psutil.Process(pid)) for pid in map(int, children.split()))
    )


def test_repeated_searches_leave_a_workers_memory_flat():
    def memory_after(calls):
        for _ in range(calls):
            discover(frame, algorithms="order", trials=1, workers=1)
        return sum(child.memory_info().rss for child in filter(running, psutil.Process().children()))

    end_idle_workers()
    frame = simulate(nodes=5, rows=3000, data="mixed", categories=3).data
    before = memory_after(4)
    assert memory_after(20) - before < 15 * 2**20


def test_with_nowhere_to_keep_compiled_code_it_uses_a_private_temporary_folder(tmp_path):
    copy = shutil.copytree(
        ROOT / "tetradauto", tmp_path / "tetradauto", ignore=shutil.ignore_patterns("__pycache__", "jars")
    )
    for folder in [copy, *filter(Path.is_dir, copy.rglob("*"))]:
        (folder / "__pycache__").touch()  # Unlike permissions, a file in its place stops root too.
    code = "import tetradauto.search.survey, numba; print(numba.config.CACHE_DIR)"
    nowhere = {"HOME": os.devnull, "XDG_CACHE_HOME": os.devnull, "TMPDIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | nowhere, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    cache = Path(done.stdout.strip())
    assert cache.parent == tmp_path and cache.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(("kilobytes", "runs"), [(3_000_000, True), (1_000_000, False)])
def test_under_ulimit_v_tetrad_runs_or_one_message_names_the_limit(tmp_path, kilobytes, runs):
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (1024 * kilobytes,) * 2)

    done = command(
        "discover",
        saved(chain(), tmp_path),
        "--algorithms",
        "boss",
        "--trials",
        2,
        "--out",
        "run",
        cwd=tmp_path,
        preexec_fn=capped,
    )
    assert "A  ---  B" in done.stdout if runs else (done.stderr.count("\n"), "ulimit -v" in done.stderr) == (1, True), (
        done.stderr
    )
    assert {path.name for path in tmp_path.iterdir()} <= {"data.csv", "run"}


def test_r_quits_in_silence(home):
    code = "invisible(tetradauto::discover(trees, trials = 2))"
    done = subprocess.run(["Rscript", "-e", code], env=environment(home), capture_output=True, text=True, timeout=HUNG)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
