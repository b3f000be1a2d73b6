"""Refit `tetradauto/posterior/weights.json`: how far to trust the evidence's directions, and what each cue is worth.

    python benchmarks/fit_weights.py --real FOLDER... --simulated FOLDER [--leave-out PATTERN] [--cache FOLDER]

A folder holds tables as NAME.csv.gz. A real one has NAME.facts.csv beside it, as `gather_tables.py` writes it, and
`draws.py` writes simulated ones. Trust is a logistic regression that tells the tables whose model is true from the real
ones by their signs of misfit. The cues' weights are one on the direction of the real tables' edges.
"""

import argparse
import json
import math
import re
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
from joblib import Memory, Parallel, delayed
from sklearn.linear_model import LogisticRegression

from tetradauto.data.table import load_table
from tetradauto.diagnostics.misfit import Misfit, misfit_of
from tetradauto.errors import InputError
from tetradauto.posterior import cues, weights
from tetradauto.posterior.compiling import compile_sampler
from tetradauto.posterior.refinement import ROUNDS_FOR_CUES, sample_by_evidence
from tetradauto.runs.study import Study
from tetradauto.search.order_search import OrderSearch
from tetradauto.search.survey import landscape_of, survey

SECONDS = 4
"""For each stage of one table's search."""
RIDGE_OF_TRUST, RIDGE_OF_CUES = 3.0, 5.0
"""On inputs of unit size. The second was chosen by cross-validation over the tables, which is flat around it."""


Reading = SimpleNamespace
"""Its `names`, `misfit`, `presence` and `cues`. A class of this script's own could not be cached by a worker."""


def read(path: Path, with_cues: bool) -> Reading | None:
    """What a search sees of a table. It is given no truth."""
    try:
        study = Study(load_table(path), order_seed=0, standardised=True)
    except InputError as error:
        print(f"{path.name} is left out: {error}", file=sys.stderr)
        return None
    compile_sampler()
    problem, rng = study.problem, np.random.default_rng(0)
    start = survey(problem, 0, time.time() + SECONDS).dag
    search = OrderSearch(landscape := landscape_of(problem, math.inf), start, rng, time.time() + SECONDS / 2)
    search.improve(2 * landscape.size)
    misfit = misfit_of(landscape.evidence, best := search.dag(), problem.constraints.forbidden, rng)
    if not with_cues:
        return Reading(names=study.names, misfit=misfit, presence=best | best.T)
    arrows = sample_by_evidence(landscape, best, ROUNDS_FOR_CUES, rng, time.time() + SECONDS / 2)[0].arrows
    values = cues.cues_of(problem.given, problem.sample, arrows, math.inf)
    return Reading(names=study.names, misfit=misfit, presence=arrows + arrows.T, cues=values)


def known_edges(path: Path, reading: Reading) -> list[np.ndarray]:
    """For each edge whose direction is known, the cause's cues less the effect's."""
    facts = pd.read_csv(path.with_name(path.name.replace(".csv.gz", ".facts.csv")), dtype=str, keep_default_na=False)
    place = {name: j for j, name in enumerate(reading.names)}
    known = {(place[a], place[b]) for a, b, fact in facts.values if fact == "not-before" and {a, b} <= place.keys()}
    edges = sorted((a, b) for a, b in known if (b, a) not in known and reading.presence[a, b] > 0.5)
    return [reading.cues[a] - reading.cues[b] for a, b in edges]


def fit_cues(tables: list[list[np.ndarray]]) -> dict[str, float]:
    """An edge counts for a little less in a table with many, since they share its quirks."""
    rows = np.array([edge for edges in tables for edge in edges])
    shares = np.concatenate([np.full(len(edges), len(edges) ** -0.25) for edges in tables if edges])
    sizes = np.sqrt(np.square(rows).mean(axis=0)) + 1e-9
    model = LogisticRegression(alpha=RIDGE_OF_CUES, fit_intercept=False, max_iter=1000)
    model.fit(np.vstack([rows, -rows]) / sizes, np.repeat([1, 0], len(rows)), np.tile(shares / 2, 2))
    return dict(zip(cues.NAMES, (model.coef_[0] / sizes).round(3).tolist(), strict=True))


def fit_trust(real: list[Reading], simulated: list[Reading]) -> dict[str, float]:
    """Both sorts count equally in all, and each table as the root of its edges."""
    shares = [np.sqrt([(each.presence > 0.5).sum() / 2 for each in group]) for group in (real, simulated)]
    shares = [share / share.sum() * sum(map(np.sum, shares)) / 2 for share in shares]
    rows = np.array([each.misfit for each in real + simulated])
    model = LogisticRegression(alpha=RIDGE_OF_TRUST, max_iter=1000)
    model.fit(rows / rows.std(axis=0), np.repeat([0, 1], [len(real), len(simulated)]), np.concatenate(shares))
    fitted = np.append(model.intercept_, model.coef_[0] / rows.std(axis=0)).round(3).tolist()
    return dict(zip(("intercept", *Misfit._fields), fitted, strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--real", type=Path, nargs="+", required=True)
    parser.add_argument("--simulated", type=Path, required=True)
    parser.add_argument("--leave-out", default="^$", help="real tables whose file names match, to be tested on")
    parser.add_argument("--cache", type=Path, help="keeps each table's reading; empty it when the search changes")
    given = parser.parse_args()
    cached, in_parallel = Memory(given.cache, verbose=0).cache(read), Parallel(n_jobs=-1)
    paths = [path for folder in given.real for path in sorted(folder.glob("*.csv.gz"))]
    paths = [path for path in paths if not re.search(given.leave_out, path.name)]
    readings = in_parallel(delayed(cached)(path, True) for path in paths)
    real = {path: reading for path, reading in zip(paths, readings, strict=True) if reading}
    drawn = in_parallel(delayed(cached)(path, False) for path in sorted(given.simulated.glob("*.csv.gz")))
    edges = [known_edges(path, reading) for path, reading in real.items()]
    fitted = {"trust": fit_trust([*real.values()], [each for each in drawn if each]), "cues": fit_cues(edges)}
    weights.FILE.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")
    print(f"Fitted on {sum(map(len, edges))} edges of {len(real)} real tables, and {len(drawn)} simulated tables.")
