"""Whether 95% intervals cover the true effect when the graph is learned, on 200 linear tables."""

import itertools
import time

import numpy as np

import tetradauto
from tetradauto.effects.adjustment import in_class
from tetradauto.graph.equivalence import cpdag
from tetradauto.report.page import page

ROWS, rows = 1000, []
for seed in itertools.count(3000):
    if len(rows) == 200:
        break
    # The first rows are the table, and the rest give the true effect to three digits.
    drawn, rng = tetradauto.simulate(nodes=8, degree=2.5, rows=300_000, seed=seed), np.random.default_rng(seed)
    pdag, table = cpdag(drawn.graph.adjacency()), drawn.data[:ROWS]
    found = {pair: in_class(pdag, *pair).adjustments for pair in itertools.permutations(range(8), 2)}
    if pairs := [pair for pair, sets in found.items() if len(sets) == 1 and sets[0] is not None]:
        names = [table.columns[j] for j in pairs[rng.integers(len(pairs))]]
        truth, oracle = (tetradauto.effect(drawn.graph, *names, data=data) for data in (drawn.data[ROWS:], table))
        ours = tetradauto.effect(tetradauto.discover(table, trials=1), *names, data=table)
        covers = ours.low <= truth.estimate <= ours.high
        rows.append((covers, covers and ours.status == "identified", ours.high - ours.low, oracle.high - oracle.low))
covered, settled, width, oracle_width = np.array(rows).T
print(f"coverage {covered.mean():.1%}, or {settled.mean():.1%} if a range counts as a miss")
print(f"median width {np.median(width) / np.median(oracle_width):.2f}x that with the true graph")

result = tetradauto.discover(tetradauto.simulate(nodes=50, degree=4).data, trials=2)
start = time.time()
page(result)
print(f"the report at 50 variables: {time.time() - start:.2f} s")
