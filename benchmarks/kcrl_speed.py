"""One KCRL iteration against one of gCastle's RL, both at their default sizes, on one thread and 11 variables."""

import logging
import math
import time

import psutil
import torch
from castle.algorithms import RL

import tetradauto
from tetradauto.data.table import load_table
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.kcrl.training import Training
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.search.problem import Problem

logging.disable()
torch.set_num_threads(1)
frame = tetradauto.simulate(nodes=11, degree=3, rows=853).data


def peer_seconds(iterations: int) -> float:
    start = time.time()
    RL(nb_epoch=iterations).learn(frame.to_numpy())
    return time.time() - start


peer_seconds(2)
theirs = (peer_seconds(55) - peer_seconds(5)) / 50
torch.set_default_dtype(torch.float32)
sample = load_table(frame).sample
training = Training(Problem(sample, Constraints.none(11)), ALGORITHMS["kcrl"].configure({}, sample).settings, math.inf)
start, memory = time.time(), []
while training.iterations < 6000:
    for _ in training.episode():
        pass
    memory.append(psutil.Process().memory_info().rss >> 20)
ours = (time.time() - start) / training.iterations
print(f"gCastle's RL {1000 * theirs:.0f} ms, KCRL {1000 * ours:.1f} ms, {theirs / ours:.0f}x")
print(f"memory over {training.iterations} iterations: {memory[0]} MB, then {memory[-1]} MB")
