"""Simulated tables of many kinds, with their true graphs. Many have columns that look like the wrong end of an edge.

python benchmarks/draws.py FOLDER [--count N] [--seed S] [--kind KIND]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import tetradauto
from tetradauto.api.simulation import NOISES

KINDS = ("plain", "plain", "skewed-roots", "categories-as-effects", "tables", "cells", "flexible", "many-levels")
ALL_NOISES = NOISES | {
    "lognormal": lambda rng, rows: standard(rng.lognormal(0, 0.5, rows)),
    "gumbel": lambda rng, rows: standard(rng.gumbel(size=rows)),
    "beta": lambda rng, rows: standard(rng.beta(2, 5, rows)),
}
"""The last three are none of the score's own shapes."""


def standard(x: np.ndarray) -> np.ndarray:
    return (x - x.mean()) / (x.std() or 1)


def plain(rng: np.random.Generator, nodes: int, rows: int, degree: float) -> tuple[pd.DataFrame, np.ndarray]:
    drawn = tetradauto.simulate(
        nodes=nodes,
        rows=rows,
        degree=degree,
        data=str(rng.choice(["continuous", "continuous", "mixed", "mixed", "discrete"])),
        link=str(rng.choice(["linear", "linear", "nonlinear"])),
        noise=str(rng.choice(["gaussian", *NOISES])),
        graph=str(rng.choice(["random", "scale-free"])),
        categories=int(rng.choice([2, 4, 8, 20])),
        blanks=float(rng.choice([0, 0, 0, 0.05])),
        seed=int(rng.integers(2**31)),
    )
    return drawn.data, drawn.graph.adjacency()


def levels_for(kind: str, dag: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """0 for a number."""
    size, few = len(dag), rng.integers(2, 5, len(dag))
    first_half = np.arange(size) < size / 2
    return {
        "categories-as-effects": few * (dag.any(axis=0) & (~dag.any(axis=1) | (rng.random(size) < 0.3))),
        "tables": few,
        "cells": few * first_half,
        "many-levels": rng.integers(10, 31, size) * (np.arange(size) < size / 3),
    }.get(kind, np.zeros(size, int))


def cell_of(values: np.ndarray) -> np.ndarray:
    return np.unique(values, axis=1, return_inverse=True)[1].ravel()


def category(numbers: np.ndarray, classes: np.ndarray, levels: int, rng: np.random.Generator) -> np.ndarray:
    """A row of probabilities for each cell of its categorical parents, tilted by the others."""
    cell = cell_of(classes)
    rows = rng.dirichlet(np.full(levels, rng.choice([0.3, 1.0]) if len(classes) else 3.0), cell.max() + 1)
    logits = np.log(rows + 1e-3)[cell] + numbers.T @ rng.normal(size=(len(numbers), levels))
    return (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)


def number(
    kind: str, numbers: np.ndarray, classes: np.ndarray, noise: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    rows = len(noise)
    if kind == "skewed-roots" and not len(numbers):
        roots = [rng.lognormal(0, rng.uniform(0.4, 1), rows), rng.exponential(size=rows), rng.chisquare(3, rows)]
        return standard(roots[rng.integers(3)])
    mean = (rng.uniform(0.4, 1, len(numbers)) * rng.choice([-1, 1], len(numbers))) @ numbers
    if kind == "flexible" and len(numbers) > 1 and rng.random() < 0.5:
        mean = mean + 0.5 * np.tanh(numbers[0]) * numbers[1]
    if kind == "flexible" and len(numbers) and rng.random() < 0.5:
        noise = noise * np.exp(0.5 * np.tanh(numbers[-1]))
    if len(classes) and (kind == "cells" or rng.random() < 0.5):
        cell = cell_of(classes)
        shift, tilt, spread = rng.normal(size=(3, cell.max() + 1))[:, cell]
        return standard(shift + mean * (1 + 0.3 * tilt) + noise * np.exp(0.2 * spread))
    steps = sum(0.7 * rng.normal(size=int(each.max()) + 1)[each.astype(int)] for each in classes)
    return standard(mean + steps + noise)


def draw(kind: str, rng: np.random.Generator, typical: bool) -> tuple[pd.DataFrame, np.ndarray]:
    """A `typical` table has 15 columns and 1,000 rows. Others range from 2 by 100 to 25 by 3,000."""
    nodes = 15 if typical else int(rng.choice([2, 3, 4, 6, 8, 12, 18, 25]))
    rows = 1000 if typical else int(rng.choice([100, 250, 500, 1000, 3000]))
    degree = min(rng.uniform(1.5, 4), 0.6 * nodes - 0.2)
    if kind == "plain":
        return plain(rng, nodes, rows, degree)
    dag, pairs = np.zeros((nodes, nodes), bool), np.transpose(np.triu_indices(nodes, 1))
    dag[*rng.permutation(pairs)[: round(nodes * degree / 2)].T] = True
    levels, values = levels_for(kind, dag, rng), np.zeros((nodes, rows))
    shape = str(rng.choice(["gaussian", *ALL_NOISES])) if kind in ("skewed-roots", "flexible") else "gaussian"
    loudness = rng.choice([0.4, 1, 1, 2])
    for child in range(nodes):
        numbers, classes = (values[dag[:, child] & ((levels > 0) == which)] for which in (False, True))
        if levels[child]:
            values[child] = category(numbers, classes, levels[child], rng)
        else:
            values[child] = number(kind, numbers, classes, loudness * ALL_NOISES[shape](rng, rows), rng)
    order, digits = rng.permutation(nodes), int(rng.choice([1, 2, 6]))
    columns = [[f"c{v:.0f}" for v in values[j]] if levels[j] else values[j].round(digits) for j in order]
    return pd.DataFrame({f"X{place}": column for place, column in enumerate(columns, 1)}), dag[np.ix_(order, order)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=320)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kind", choices=KINDS, help="only this kind, at 15 columns and 1,000 rows")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    for place in range(given.count):
        kind = given.kind or KINDS[place % len(KINDS)]
        frame, truth = draw(kind, np.random.default_rng([given.seed, place]), typical=bool(given.kind))
        name = f"{kind}_{given.seed}_{place}"
        frame.to_csv(given.folder / f"{name}.csv.gz", index=False)
        edges = pd.DataFrame(frame.columns.to_numpy()[np.argwhere(truth)], columns=["from", "to"])
        edges.to_csv(given.folder / f"{name}.truth.csv", index=False)
