"""StARS and OCT on 30 Tetrad configurations and a 1,000 x 10 table, against one Java launch for each fit and no cache.

The peer costs the same for every configuration of an algorithm, so by default it runs one of each and is scaled up.
"""

import argparse
import time

import numpy as np
from sklearn.ensemble import RandomForestRegressor

import tetradauto
from plain_tetrad import launch
from tetradauto.tuning.losses.oct import markov_boundaries

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--every", type=int, default=10, help="the peer runs every so many configurations")
every = parser.parse_args().every

frame, rng = tetradauto.simulate(nodes=10, degree=3, seed=1).data, np.random.default_rng(0)
configurations = [
    *(
        (name, "penaltyDiscount", penalty)
        for name in ("boss", "fges")
        for penalty in np.linspace(0.4, 2.2, 10).round(1)
    ),
    *(("pc", "alpha", alpha) for alpha in np.linspace(0.005, 0.05, 10).round(3)),
]


def peer_stars(name: str, setting: float) -> None:
    for _ in range(20):
        launch(frame.iloc[rng.permutation(1000)[:500]], name, setting)


def peer_oct(name: str, setting: float) -> None:
    for test in np.array_split(rng.permutation(1000), 10):
        train = frame.drop(test)
        for target, boundary in enumerate(markov_boundaries(launch(train, name, setting)[1])):
            if boundary:
                forest = RandomForestRegressor().fit(train.iloc[:, list(boundary)], train.iloc[:, target])
                forest.predict(frame.iloc[test, list(boundary)])


launch(frame, "boss", 2)
for loss, peer in (("stars", peer_stars), ("oct", peer_oct)):
    # A user's own configurations are all queued before any ends, so none is dropped.
    own = [f"{name} {parameter}={value}" for name, parameter, value in configurations]
    start = time.time()
    result = tetradauto.discover(frame, loss=loss, algorithms="boss", also=own, trials=30, workers=1)
    ours = time.time() - start
    assert all(trial.status == "ok" for trial in result.trials)
    start, timed = time.time(), configurations[every // 2 :: every]
    for name, _, value in timed:
        peer(name, value)
    theirs = (time.time() - start) * 30 / len(timed)
    print(
        f"{loss}: ours {ours:.1f} s on one worker, with its start; the peer {theirs:.0f} s; {theirs / ours:.0f}x",
        flush=True,
    )
