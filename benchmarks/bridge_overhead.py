"""A warm `fit`, from data frame to result, against the same search in plain Java, at 1,000 x 50."""

import statistics
import timeit
from functools import partial

import tetradauto
from plain_tetrad import launch

FITS = 60

for degree in (2, 4):
    frame = tetradauto.simulate(nodes=50, degree=degree, seed=degree).data
    for algorithm, setting in (("boss", 2), ("fges", 2), ("pc", 0.01)):
        java, graph = launch(frame, algorithm, setting, FITS)
        ours = statistics.median(
            timeit.repeat(partial(tetradauto.fit, frame, algorithm), number=1, repeat=FITS)[FITS // 2 :]
        )
        apart = tetradauto.compare(tetradauto.fit(frame, algorithm), graph).metrics.dag_shd
        print(f"{algorithm}, degree {degree}: Java {java:.3f} s, fit {ours:.3f} s, {ours / java:.2f}x, {apart} apart")
