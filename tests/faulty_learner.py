"""A learner that goes wrong in the way that its name says."""

import os
import time

import numpy as np

from tetradauto.learners.records import ANY_DATA, Algorithm, Fit, Parameter
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.learners.tetrad.jvm import java


def register(patch, *names):
    for name in names:
        knob = Parameter("knob", 1, "Does nothing", (1, 2))
        record = Algorithm(name, name, "tetradauto", __name__, ANY_DATA, "cpdag", "", (knob,), lambda rows, columns: 0)
        patch.setitem(ALGORITHMS, name, record)


def warm_up():
    pass


def run(problem, configuration, seed, deadline):
    adjacency = np.zeros((problem.sample.columns,) * 2, bool)
    match configuration.algorithm:
        case "raises":
            raise ArithmeticError("no good")
        case "hangs":
            time.sleep(9000)
        case "dies":
            print("my last words", flush=True)
            os._exit(1)
        case "exits-java":
            java().JClass("java.lang.System").exit(1)
        case "fills-heap":
            java().JLong[2**31 - 100]
        case "cyclic":
            adjacency[[0, 1, 2], [1, 2, 0]] = True
    return Fit(problem.graph(adjacency, "cpdag"))
