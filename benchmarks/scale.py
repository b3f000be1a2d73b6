"""Long and wide tables: errors, time and the largest worker's memory, beside Tetrad's default BOSS."""

import argparse
import contextlib
import threading
import time

import psutil

import tetradauto

TABLES = {
    "10000x50": {"rows": 10_000, "nodes": 50, "degree": 4},
    "100000x50": {"rows": 100_000, "nodes": 50, "degree": 4},
    "1000000x50": {"rows": 1_000_000, "nodes": 50, "degree": 4},
    "1000x1000": {"rows": 1000, "nodes": 1000},
    "discrete": {"rows": 100_000, "nodes": 50, "degree": 3, "data": "discrete", "categories": 4},
}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", nargs="*", default=list(TABLES))
parser.add_argument("--boss-limit", type=float, default=120)
given, peak = parser.parse_args(), [0]


def watch_memory() -> None:
    while True:
        with contextlib.suppress(psutil.Error):
            peak[0] = max([peak[0], *(child.memory_info().rss for child in psutil.Process().children())])
        time.sleep(0.2)


threading.Thread(target=watch_memory, daemon=True).start()
for name in given.tables:
    drawn, peak[0] = tetradauto.simulate(**TABLES[name], seed=7), 0
    result = tetradauto.discover(drawn.data, budget=120)
    errors = tetradauto.compare(result, drawn.graph).metrics.shd
    print(
        f"{name}: {errors} errors on {len(drawn.graph.edges)} edges, {result.seconds:.0f} s, {peak[0] / 2**30:.1f} GB"
    )
    print(f"  first graph after {result.trials[0].finished:.1f} s", *result.notes, sep="\n  ", flush=True)
    try:
        boss = tetradauto.fit(drawn.data, "boss", trial_limit=given.boss_limit)
        print(f"  BOSS: {tetradauto.compare(boss, drawn.graph).metrics.shd} errors, {boss.seconds:.0f} s", flush=True)
    except tetradauto.SearchError as error:
        print(f"  {error}", flush=True)
