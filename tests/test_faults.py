import contextlib
import errno
import json
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import distributed
import psutil
import pytest

from support import chain, collider, command, interruptible, saved, skeleton
from tetradauto import InputError, Knowledge, TetradautoError, discover, fit, load_run
from tetradauto.runs.folder import claim


def until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


def journalled(folder):
    file = folder / "journal.jsonl"
    return [json.loads(line)["trial"] for line in file.read_text().split("\n")[1:-1]] if file.exists() else []


def running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_signal_loses_no_trial_and_leaves_no_process(tmp_path, how):
    file, out = saved(collider(), tmp_path), tmp_path / "run"
    line = [
        sys.executable,
        "-m",
        "tetradauto",
        "discover",
        file,
        "--out",
        out,
        "--algorithms",
        "boss",
        "--trials",
        "99999",
        "--budget",
        "120s",
    ]
    with psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=interruptible) as process:
        until(lambda: len(journalled(out)) > 5)
        children = process.children(recursive=True)
        process.send_signal(how)
        status = process.wait(60)
    until(lambda: not any(map(running, children)))
    if how != signal.SIGKILL:
        assert status == 0 and load_run(out).stop_reason == "it was interrupted"
    before = journalled(out)
    with (out / "journal.jsonl").open("a") as journal:
        journal.write('{"trial": {"numb')
    result = discover(file, out=out, algorithms="boss", trials=len(before) + 3, resume=True)
    assert [trial.seconds for trial in result.trials[:-3]] == [trial["seconds"] for trial in before]
    assert len({trial.configuration for trial in result.trials}) == len(journalled(out)) == len(before) + 3


@pytest.mark.parametrize("preset", [None, "autocd+", "oct"])
def test_a_finished_run_is_extended(tmp_path, preset):
    options = {"out": tmp_path, "preset": preset, "algorithms": "fges score=sem-bic"}
    first, second = discover(chain(), trials=2, **options), discover(chain(), trials=4, resume=True, **options)
    assert second.trials[:2] == first.trials and len(second.trials) == 4 and skeleton(second) >= {"AB", "BC"}


def test_resuming_refuses_what_has_changed(tmp_path):
    discover(chain(), trials=1, out=tmp_path)
    for frame, options, what in (
        (chain(seed=1), {}, "data"),
        (chain(), {"knowledge": Knowledge(tiers="AB")}, "knowledge"),
    ):
        with pytest.raises(InputError, match=f"its {what} has changed"):
            discover(frame, trials=2, out=tmp_path, resume=True, **options)


def test_two_runs_cannot_share_a_folder(tmp_path):
    with claim(tmp_path / "run", overwrite=True):
        done = command("fit", saved(chain(), tmp_path), "--algorithm", "boss", "--out", tmp_path / "run", "--overwrite")
    assert done.returncode == 2 and "Another run" in done.stderr


def test_a_full_disk_is_named_and_spares_the_earlier_run(tmp_path, monkeypatch):
    def full(path, raw):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    earlier = fit(chain(), "boss", out=tmp_path)
    files = set(tmp_path.iterdir())
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(TetradautoError, match="No space left on device"):
        discover(collider(), trials=1, out=tmp_path, overwrite=True)
    assert load_run(tmp_path) == earlier and set(tmp_path.iterdir()) == files


def test_limits_under_a_memory_cap(tmp_path):
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (8 * 2**30, 8 * 2**30))

    with (tmp_path / "huge.csv").open("w") as file:
        file.truncate(2 * 2**30)
    (tmp_path / "wide.csv").write_text("\n".join(",".join(f"x{j}" for j in range(5001)) for _ in range(20)))
    for name, message in (("huge.csv", "limit of 1.1 GB"), ("wide.csv", "limit is 5,000")):
        done = command("fit", name, "--algorithm", "boss", cwd=tmp_path, preexec_fn=capped)
        assert done.returncode == 2 and message in done.stderr
    assert (
        command("fit", saved(chain(), tmp_path), "--algorithm", "boss", cwd=tmp_path, preexec_fn=capped).returncode == 0
    )
    with pytest.raises(InputError, match="limit is 1,000"):
        fit(chain(rows=2000), "boss", categorical="A")


def test_a_cluster_gives_the_local_result_and_survives_a_lost_worker(tmp_path):
    from tetradauto.report.progress import Progress

    options = {"algorithms": "boss,fges", "trials": 20, "bootstrap": 4}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        victim = psutil.Process(cluster.workers[0].pid)

        class Killer(Progress):
            def trial(self, trial):
                if trial.number == 6:
                    victim.kill()

        found = discover(collider(rows=80), cluster=client, progress=Killer(), **options)
        assert not running(victim)
        line = ["fit", saved(chain(), tmp_path), "--algorithm", "boss", "--cluster", cluster.scheduler_address]
        assert "A  ---  B" in command(*line, cwd=tmp_path).stdout
    local = discover(collider(rows=80), **options)
    assert (found.edges, found.frequencies) == (local.edges, local.frequencies)
    assert [trial.loss for trial in found.trials] == [trial.loss for trial in local.trials]
