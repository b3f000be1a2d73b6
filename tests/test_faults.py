import json
import os
import resource
import signal
import subprocess
import sys
import threading

import loky
import psutil
import pytest

import faulty_learner
from support import HUNG, chain, collider, command, interruptible, running, saved, skeleton, until
from tetradauto import InputError, Knowledge, discover, fit, load_run, resources
from tetradauto.report.progress import Progress
from tetradauto.runs.folder import claim


def journalled(folder):
    file = folder / "journal.jsonl"
    return [json.loads(line)["trial"] for line in file.read_text().split("\n")[1:-1]] if file.exists() else []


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
    ]
    with psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=interruptible) as process:
        until(lambda: len(journalled(out)) > 5)
        children = process.children(recursive=True)
        process.send_signal(how)
        status = process.wait(HUNG)
    until(lambda: not any(map(running, children)))
    if how != signal.SIGKILL:
        assert status == 0 and load_run(out).stop_reason == "it was interrupted"
    before = journalled(out)
    with (out / "journal.jsonl").open("a") as journal:
        journal.write('{"trial": {"numb')
    result = discover(file, out=out, algorithms="boss", trials=len(before) + 3, resume=True)
    assert sorted(trial.seconds for trial in result.trials[:-3]) == sorted(trial["seconds"] for trial in before)
    assert len({trial.configuration for trial in result.trials}) == len(journalled(out)) == len(before) + 3


@pytest.mark.parametrize("preset", [None, "autocd+", "oct"])
def test_a_finished_run_is_extended(tmp_path, preset):
    options = {"out": tmp_path, "preset": preset, "algorithms": "fges score=sem-bic"}
    first, second = discover(chain(), trials=2, seed=7, **options), discover(chain(), trials=4, resume=True, **options)
    assert second.seed == 7
    assert second.trials[:2] == first.trials and len(second.trials) == 4 and skeleton(second) >= {"AB", "BC"}


def test_resuming_refuses_what_has_changed(tmp_path):
    discover(chain(), trials=1, out=tmp_path)
    for frame, options, what in (
        (chain(seed=1), {}, "data"),
        (chain(), {"knowledge": Knowledge(tiers="AB")}, "knowledge"),
    ):
        with pytest.raises(InputError, match=f"its {what} has changed"):
            discover(frame, trials=2, out=tmp_path, resume=True, **options)


@pytest.mark.parametrize("damage", [b'{"trial": {"numb', b"\0\0\xff", b"[]", b'{"trial": {"number": 2}}'])
def test_a_damaged_line_in_the_journal_costs_only_its_trial(tmp_path, damage):
    first = discover(chain(), algorithms="boss", trials=4, workers=1, out=tmp_path)
    lines = (tmp_path / "journal.jsonl").read_bytes().split(b"\n")
    (tmp_path / "journal.jsonl").write_bytes(b"\n".join([*lines[:2], damage, *lines[3:]]))
    result = discover(chain(), algorithms="boss", trials=4, out=tmp_path, resume=True)
    assert [trial.seconds for trial in result.trials[:3]] == [first.trials[place].seconds for place in (0, 2, 3)]
    assert len(result.trials) == len(journalled(tmp_path)) == 4 and "1 line(s) of the journal" in str(result)


def test_two_runs_cannot_share_a_folder(tmp_path):
    with claim(tmp_path / "run", overwrite=True):
        done = command("fit", saved(chain(), tmp_path), "--algorithm", "boss", "--out", tmp_path / "run", "--overwrite")
    assert done.returncode == 2 and "Another run" in done.stderr


@pytest.mark.parametrize(("trials", "room", "file"), [(1, 3000, "report.html"), (40, 3000, "journal.jsonl")])
def test_a_full_disk_is_named_and_spares_the_earlier_run(tmp_path, trials, room, file):
    def full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    data, out = saved(collider(), tmp_path), tmp_path / "run"
    earlier, table = fit(chain(), "boss", out=out), (out / "edges.csv").read_text()
    line = ["discover", data, "--algorithms", "boss", "--trials", trials, "--out", out, "--overwrite"]
    done = command(*line, preexec_fn=full, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and f"{file}: File too large. Free" in done.stderr
    assert load_run(out) == earlier and (out / "edges.csv").read_text() == table and not list(out.glob(".*"))
    kept = len(journalled(out))
    assert len(discover(data, algorithms="boss", trials=kept + 1, out=out, resume=True).trials) == kept + 1 > 1


def test_a_trial_is_on_disk_while_an_earlier_one_still_runs(tmp_path, monkeypatch):
    def interrupt_after_two():
        until(lambda: len(journalled(tmp_path)) == 2)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    faulty_learner.register(monkeypatch, "hangs")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_after_two, daemon=True).start()
    result = discover(chain(), algorithms="boss", also="hangs", trials=3, trial_limit=HUNG, workers=2, out=tmp_path)
    signal.signal(signal.SIGINT, before)
    assert [trial.status for trial in result.trials] == ["stopped", "ok", "ok"]


def test_an_interrupted_bootstrap_keeps_the_search_and_its_resamples(tmp_path):
    class Impatient(Progress):
        def stage(self, name):
            if name.startswith("Bootstrap 5 "):
                raise KeyboardInterrupt

    result = discover(collider(), trials=2, bootstrap=5000, out=tmp_path, progress=Impatient())
    assert load_run(tmp_path) == result and result.frequencies and "bootstrap was interrupted" in result.notes[-1]


def test_sigterm_to_a_whole_script_saves_the_run_and_then_ends_it(tmp_path):
    code = "import tetradauto as t; t.discover(t.simulate().data, algorithms='boss', trials=99999, out='.'); print(1)"
    with subprocess.Popen(
        [sys.executable, "-c", code], cwd=tmp_path, stdout=subprocess.PIPE, process_group=0
    ) as script:
        until(lambda: len(journalled(tmp_path)) > 5)
        os.killpg(script.pid, signal.SIGTERM)
        assert (script.communicate(timeout=HUNG)[0], script.returncode) == (b"", -signal.SIGTERM)
    assert {trial.status for trial in load_run(tmp_path).trials} <= {"ok", "stopped"}


def test_a_limit_on_an_enclosing_control_group_bounds_the_workers(tmp_path, monkeypatch):
    (tmp_path / "job/step").mkdir(parents=True)
    for name, text in {"own": "0::/job/step", "job/step/memory.max": "max", "job/memory.max": 3 * 2**30}.items():
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(resources, "_GROUPS", tmp_path)
    monkeypatch.setattr(resources, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(loky, "cpu_count", lambda: 64)
    assert (resources.memory(), resources.default_workers(), resources.default_workers(2**27)) == (3 * 2**30, 2, 1)


@pytest.mark.parametrize("name", ["fges", "gfci"])
def test_repeated_fits_gather_no_threads(name):
    def threads_after(fits):
        for _ in range(fits):
            fit(chain(), name)
        return sum(child.num_threads() for child in filter(running, psutil.Process().children()))

    before = threads_after(2)
    assert threads_after(30) < before + 10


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
