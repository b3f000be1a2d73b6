"""Whether edge probabilities mean what they say, on fresh draws, beside BOSS on 20 bootstrap samples."""

import itertools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import tetradauto

DRAWS, WELL_FILLED = 24, 50
BINS = (0.1, 0.3, 0.5, 0.7, 0.9)


def arrow_chances(result: tetradauto.Result) -> np.ndarray:
    arrows, place = np.zeros((len(result.graph.nodes),) * 2), result.graph.nodes.index
    for a, b, presence, direction in result.probabilities:
        arrows[place(a), place(b)], arrows[place(b), place(a)] = presence * direction, presence * (1 - direction)
    return arrows


def bootstrapped_boss(frame: pd.DataFrame, kind: str) -> np.ndarray:
    # BDeu's default prior of 10 rows exhausts the heap on repeated rows.
    settings = {"mixed": {"penaltyDiscount": 1}, "discrete": {"score": "disc-bic", "penaltyDiscount": 1}}.get(kind)
    return arrow_chances(tetradauto.fit(frame, "boss", set=settings, bootstrap=20))


def forecasts(arrows: np.ndarray, truth: np.ndarray) -> dict[str, np.ndarray]:
    """Each is rows of (probability, outcome). A true edge that was never seen gets an even chance of each direction."""
    present, joined, upper = arrows + arrows.T, truth | truth.T, np.triu(np.ones_like(truth), 1)
    direction = np.divide(arrows, present, out=np.full(arrows.shape, 0.5), where=present > 0)
    return {
        "presence": np.c_[present[upper], joined[upper]],
        "direction": np.c_[direction[joined & upper], truth[joined & upper]],
    }


figure, axes = plt.subplots(1, 2, figsize=(8, 3.8), sharey=True, layout="constrained")
for kind in ("continuous", "discrete", "mixed"):
    runs, arrows_drawn = [], np.zeros(2)
    shapes = itertools.cycle(itertools.product((12, 18), (2, 3.5), ("random", "scale-free")))
    for seed, (nodes, degree, graph) in zip(range(5000, 5000 + DRAWS), shapes, strict=False):
        drawn = tetradauto.simulate(
            data=kind, nodes=nodes, degree=degree, graph=graph, rows=600, weakest=0.1, categories=6, seed=seed
        )
        result, truth = tetradauto.discover(drawn.data, trials=2), drawn.graph.adjacency()
        runs.append(
            [forecasts(arrows, truth) for arrows in (arrow_chances(result), bootstrapped_boss(drawn.data, kind))]
        )
        one_way = (found := result.graph.adjacency()) & ~found.T
        arrows_drawn += (one_way & truth).sum(), (one_way & truth.T).sum()
    print(f"{kind}: {arrows_drawn[1] / arrows_drawn.sum():.1%} of arrows on true edges point backwards")
    for axis, what in zip(axes, ("presence", "direction"), strict=True):
        (said, happened), peer = (np.vstack([run[who][what] for run in runs]).T for who in (0, 1))
        groups = [group for k in range(len(BINS) + 1) if (group := np.digitize(said, BINS) == k).sum() >= WELL_FILLED]
        x, y = np.array([(said[group].mean(), happened[group].mean()) for group in groups]).T
        briers = f"Brier {np.mean((said - happened) ** 2):.3f} against {np.mean((peer[0] - peer[1]) ** 2):.3f}"
        print(f"  {what}: largest gap {np.abs(x - y).max():.2f} in {len(x)} bins; {briers}", flush=True)
        axis.plot(x, y, "o-", label=kind)
        axis.set(title=what.capitalize(), xlabel="Stated probability")
for axis in axes:
    axis.fill_between([0, 1], [-0.1, 0.9], [0.1, 1.1], color="0.92", zorder=0)
axes[0].set(ylabel="Share that is true", ylim=(-0.03, 1.03))
axes[0].legend()
figure.savefig("calibration.png", dpi=110)
