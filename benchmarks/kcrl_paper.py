"""KCRL on the paper's tables, by the paper's metrics, beside its baselines. Give the folder of kcrl_*.csv.gz."""

import math
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import torch

import tetradauto
from suites import tables
from tetradauto.data.table import load_table
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.kcrl.training import Training
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.search.problem import Problem

BASELINES = ("notears", "golem", "gran-dag", "anm", "gcastle-ica-lingam", "gcastle-direct-lingam")


def report(table: str, method: str, results: list[tetradauto.Result], truth: tetradauto.Graph) -> None:
    measured = [tetradauto.compare(result, truth).metrics for result in results]
    fdr, tpr, shd = np.mean([(m.fdr, m.tpr, m.dag_shd) for m in measured], axis=0)
    slowest = max(result.seconds for result in results)
    print(f"{table}, {method}: FDR {fdr:.2f}, TPR {tpr:.2f}, SHD {shd:.1f}, at most {slowest:.0f} s", flush=True)


def against_random_graphs(table: str, frame: pd.DataFrame) -> None:
    """One policy against as many random DAGs of the same density, the best of which is pruned in the same way."""
    sample, rng = load_table(frame).sample, np.random.default_rng(0)
    problem, settings = (
        Problem(sample, Constraints.none(sample.columns)),
        ALGORITHMS["kcrl"].configure({}, sample).settings,
    )
    trained, size = Training(problem, settings, math.inf), sample.columns
    for _ in trained.episode():
        pass
    count, density = trained.iterations * settings["samples"], trained.best.sum() / math.comb(size, 2)
    ranks = rng.random((count, size))
    graphs = (ranks[:, :, None] > ranks[:, None]) & (rng.random((count, size, size)) < density)
    random = trained.offer(graphs[trained.reward.score.by_child(graphs).sum(axis=1).argmin()])
    lead = (random - trained.best_cost) / trained.reward.score.nat
    print(f"{table}: the policy leads {count:,} random DAGs by {lead:.0f} nats")


torch.set_num_threads(1)
torch.manual_seed(0)
for table, frame, truth in tables(Path(sys.argv[1]), f"kcrl_{sys.argv[2] if len(sys.argv) > 2 else '*'}"):
    quarter, arrows = round(len(truth.edges) / 4), [edge[:2] for edge in truth.edges]
    known = [
        tetradauto.Knowledge(required=np.random.default_rng(draw).permutation(arrows)[:quarter].tolist())
        for draw in range(5)
    ]
    report(
        table, "KCRL", [tetradauto.fit(frame, "kcrl", knowledge=each, seed=i) for i, each in enumerate(known)], truth
    )
    report(table, "KCRL, no knowledge", [tetradauto.fit(frame, "kcrl", seed=seed) for seed in range(5)], truth)
    report(
        table, "discover", [tetradauto.discover(frame, knowledge=each, budget=20, workers=1) for each in known], truth
    )
    report(table, "discover, no knowledge", [tetradauto.discover(frame, budget=20, workers=1)], truth)
    for name in BASELINES:
        try:
            report(table, name, [tetradauto.fit(frame, name, trial_limit=60)], truth)
        except tetradauto.SearchError as error:
            print(f"{table}, {error}", flush=True)
    against_random_graphs(table, frame)
