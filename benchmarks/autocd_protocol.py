"""AutoCD's protocol: repeated runs, the best of 5 by loss resampled 1,000 times, mean ranks and Wilcoxon tests.

The paper's scale is --runs 25 --budget 3600. Tables come from --folder, or are simulated.
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import tetradauto
from suites import tables
from tetradauto.tuning.presets import PRESETS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--folder", type=Path)
parser.add_argument("--pattern", default="*_10_*", help="which of the folder's tables")
parser.add_argument("--nodes", type=int, nargs="+", default=[10])
parser.add_argument("--methods", nargs="+", default=[*PRESETS, "default"])
parser.add_argument("--runs", type=int, default=2)
parser.add_argument("--budget", type=float, default=10)
parser.add_argument("--workers", type=int)
given = parser.parse_args()


def simulated() -> Iterator[tuple[str, pd.DataFrame, tetradauto.Graph]]:
    for kind, nodes, degree in itertools.product(("continuous", "discrete", "mixed"), given.nodes, (2, 3, 4)):
        drawn = tetradauto.simulate(data=kind, nodes=nodes, degree=degree, weakest=0, seed=100 * nodes + degree)
        yield f"{kind}_{nodes}_{degree}", drawn.data, drawn.graph


def run(frame: pd.DataFrame, truth: tetradauto.Graph, method: str, seed: int) -> tuple[float, float, int]:
    """The loss, the normalised SHD and the finished trials. A run without a graph counts as the empty one."""
    preset = None if method == "default" else method
    try:
        result = tetradauto.discover(frame, preset=preset, budget=given.budget, seed=seed, workers=given.workers)
    except tetradauto.SearchError:
        return np.inf, 1.0, 0
    finished = sum(trial.status == "ok" for trial in result.trials)
    return result.winner.loss, tetradauto.compare(result, truth).metrics.normalised_shd, finished


rng, samples, trials = np.random.default_rng(0), {}, []
for name, frame, truth in tables(given.folder, given.pattern) if given.folder else simulated():
    for method in given.methods:
        losses, errors, finished = np.array([run(frame, truth, method, seed) for seed in range(given.runs)]).T
        picks = rng.integers(given.runs, size=(1000, 5))
        samples[name, method] = errors[picks[np.arange(1000), losses[picks].argmin(axis=1)]]
        trials += [(method, count) for count in finished]
        print(name, method, errors.round(2), finished, flush=True)

resampled = pd.DataFrame(samples).stack(level=0)[given.methods]
means = resampled.groupby(level=1).mean()
print(means.round(2).to_string(), "\nmean", means.mean().round(2).to_dict())
print("mean rank", resampled.rank(axis=1).mean().round(2).to_dict())
print("finished trials in a run", pd.DataFrame(trials).groupby(0)[1].mean().round(1).to_dict())
best = means.mean().idxmin()
# Tables are the independent units; resamples of the same runs are not.
for method in means.columns.drop(best):
    print(f"Wilcoxon, {best} against {method}: p = {stats.wilcoxon(means[best], means[method]).pvalue:.3f}")
