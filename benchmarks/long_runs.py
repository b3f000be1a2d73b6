"""What an overnight run rests on: kills, steady memory, more workers, and the tuner's own pace."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import distributed
import psutil

import tetradauto
from tetradauto.data.table import load_table
from tetradauto.tuning.proposer import Proposer
from tetradauto.tuning.space import default_space

ENDLESS = 10**9


def search(folder: Path, *options: object) -> psutil.Popen:
    line = [sys.executable, "-m", "tetradauto", "discover", folder / "table.csv", *options]
    return psutil.Popen(list(map(str, line)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def dask_client(size: int) -> distributed.Client:
    return distributed.Client(n_workers=size, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


def kills(folder: Path) -> None:
    """Every other run is killed twice. The moments span the start, the trials, the refinement and the writing."""
    tetradauto.simulate(nodes=12, data="mixed", categories=4, blanks=0.03).data.to_csv(
        folder / "table.csv", index=False
    )
    options, rng, begun = ["--trials", 150, "--algorithms", "order,boss,fges,pc"], random.Random(0), time.time()
    search(folder, *options, "--out", folder / "whole").wait()
    whole, resumed, lost, redone, orphans = time.time() - begun, 0, 0, 0, 0
    for number in range(20):
        out, kept = folder / f"run{number}", []
        for again in range(1 + number % 2):
            process = search(folder, *options, "--out", out, *["--resume"] * again)
            time.sleep(moment := rng.uniform(0, whole))
            children = process.children(recursive=True)
            process.kill()
            process.wait()
            left = psutil.wait_procs(children, timeout=5)[1]
            orphans += sum(child.status() != psutil.STATUS_ZOMBIE for child in left)
            lines = (out / "journal.jsonl").read_text().split("\n")[1:-1] if (out / "journal.jsonl").exists() else []
            kept += [json.loads(line)["trial"] for line in lines]
            print(f"  run {number} killed at {moment:.1f} of {whole:.1f} s, with {len(lines)} trials", flush=True)
        resumed += search(folder, *options, "--out", out, "--resume").wait() == 0
        trials = tetradauto.load_run(out).trials
        lost += len({(each["finished"], each["seconds"]) for each in kept} - {(t.finished, t.seconds) for t in trials})
        redone += 150 - len({trial.configuration for trial in trials})
    print(f"{resumed} of 20 resumed, with {lost} trials lost, {redone} run twice and {orphans} processes left behind")


def memory(folder: Path) -> None:
    tetradauto.simulate(nodes=20, degree=3, seed=1).data.to_csv(folder / "table.csv", index=False)
    process = search(folder, "--trials", ENDLESS, "--budget", "14m", "--out", folder / "run")
    for minute in range(1, 11):
        time.sleep(60)
        done = (folder / "run/journal.jsonl").read_bytes().count(b"\n") - 1
        busy = [each for each in (process, *process.children(recursive=True)) if each.memory_info().rss > 50e6]
        sizes = ", ".join(f"{each.memory_info().rss / 1e6:.0f} MB and {each.num_threads()} threads" for each in busy)
        print(f"minute {minute}: {done:,} trials; {sizes}", flush=True)
    process.terminate()
    process.wait()
    print(f"It ended with {len(tetradauto.load_run(folder / 'run').trials):,} trials on record")


def calls(_: Path) -> None:
    frame = tetradauto.simulate(nodes=8, data="mixed", categories=3).data
    for call in range(1, 151):
        tetradauto.discover(frame, algorithms="order", trials=1, workers=1)
        if call in (10, 150):
            processes = (psutil.Process(), *psutil.Process().children())
            print(f"call {call}:", ", ".join(f"{each.memory_info().rss / 1e6:.0f} MB" for each in processes))


def workers(_: Path) -> None:
    """The same trials each time. One worker and two take turns, so that a slow spell of the machine hits both."""
    frame = tetradauto.simulate(nodes=25, degree=3, seed=1).data
    options = {"preset": "autocd", "algorithms": "boss score=sem-bic numStarts=2"}

    def timed(**where: object) -> float:
        tetradauto.discover(frame, trials=6, **options, **where)  # This warms the workers.
        return tetradauto.discover(frame, trials=24, **options, **where).seconds

    def through_dask(size: int) -> float:
        with dask_client(size) as client:
            return timed(cluster=client)

    for name, run in {"Through Dask": through_dask, "Locally": lambda size: timed(workers=size)}.items():
        one, two, two_again, one_again = map(run, (1, 2, 2, 1))
        ratio, each = (one + one_again) / (two + two_again), (one + one_again) / 48
        print(f"{name}: two workers have {ratio:.2f} times the pace of one, at {each:.1f} s a trial", flush=True)


def ceiling(folder: Path) -> None:
    sample = load_table(tetradauto.simulate(nodes=20).data).sample
    proposer, seen, rng = Proposer(default_space(sample, 15), 0), set(), random.Random(0)
    for _ in range(4):
        begun = time.time()
        for _ in range(2500):
            seen.add(configuration := proposer.ask(seen)[0])
            proposer.tell(configuration, len(configuration.algorithm) + rng.random())
        print(f"SMAC alone, up to trial {len(seen):,}: {2500 / (time.time() - begun):.0f} a second", flush=True)

    def pace(name: str, **where: object) -> None:
        tiny = tetradauto.simulate(nodes=3, rows=50).data
        trials = tetradauto.discover(tiny, algorithms="pc,boss", trials=2000, out=folder / name, **where).trials
        print(f"All in, {name}: {1500 / (trials[-1].finished - trials[499].finished):.0f} a second", flush=True)

    pace("locally")
    with dask_client(2) as client:
        pace("through Dask", cluster=client)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (kills, memory, calls, workers, ceiling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    with tempfile.TemporaryDirectory() as scratch:
        parts[parser.parse_args().part](Path(scratch))
