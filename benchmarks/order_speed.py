"""The time that our order search needs to reach the BIC of FLOP and of Tetrad's BOSS. Warm, on one thread each."""

import itertools
import time

import flopsearch
import numpy as np
from threadpoolctl import threadpool_limits

import tetradauto
from plain_tetrad import launch
from tetradauto.api.simulation import Simulation
from tetradauto.data.table import load_table
from tetradauto.evidence.families.registry import linear_gaussian
from tetradauto.evidence.model import Evidence
from tetradauto.graph.equivalence import nearest_dag
from tetradauto.knowledge.constraints import Constraints
from tetradauto.search.compiling import compile_search
from tetradauto.search.landscape import Landscape
from tetradauto.search.order_search import OrderSearch, neighbourly_order

ROWS = 1000


def bic(x: np.ndarray, pdag: np.ndarray) -> float:
    dag = nearest_dag(pdag)[0]
    left = (x[:, j] - x[:, pa] @ np.linalg.lstsq(x[:, pa], x[:, j])[0] for j, pa in enumerate(dag.T))
    return sum(-ROWS / 2 * np.log(each.var()) for each in left) - dag.sum() * np.log(ROWS)


def seconds_to_reach(drawn: Simulation, target: float) -> float:
    """From the data frame on. Infinite if a minute is not enough."""
    start, sample = time.time(), load_table(drawn.data).sample
    free = Constraints.none(sample.columns)
    evidence = Evidence(sample, linear_gaussian(), free.probable)
    search = OrderSearch(
        Landscape(evidence, free, 2), neighbourly_order(evidence.correlation(), 0), np.random.default_rng(0), start + 60
    )
    search.climb()
    while search.score < target - 1e-3 and not search.late:
        search.kick()
    seconds = time.time() - start
    return seconds if bic(drawn.data.to_numpy(), search.dag()) > target - 1e-3 else np.inf


threadpool_limits(1)
compile_search()
for nodes, degree, seed in itertools.product((50, 200), (4, 8), (11, 12)):
    drawn = tetradauto.simulate(nodes=nodes, degree=degree, rows=ROWS, seed=seed)
    x, start = drawn.data.to_numpy(), time.time()
    flop = np.array(flopsearch.flop(x, 2.0, restarts=20)) > 0
    peers = {"FLOP": (time.time() - start, flop)}
    seconds, boss = launch(drawn.data, "boss", 2, fits=4 if nodes == 50 else 1)
    peers["BOSS"] = seconds, boss.over(drawn.data).adjacency()
    ratios = (
        f"{name} {t:.2f} s, ours {seconds_to_reach(drawn, bic(x, graph)) / t:.3f} of that"
        for name, (t, graph) in peers.items()
    )
    print(f"{nodes} variables, degree {degree}:", "; ".join(ratios), flush=True)
