"""Runs KCRL as a learner."""

import torch

from tetradauto.errors import SearchError
from tetradauto.learners.kcrl.training import Training
from tetradauto.learners.records import Configuration, Fit
from tetradauto.learners.torch_state import reset_torch
from tetradauto.search.compiling import compile_search
from tetradauto.search.problem import Problem


def warm_up() -> None:
    compile_search()


def run(problem: Problem, configuration: Configuration, seed: int, deadline: float) -> Fit:
    settings = configuration.settings
    if settings["width"] % settings["heads"]:
        raise SearchError(f"The width, {settings['width']}, must be a multiple of the heads, {settings['heads']}.")
    reset_torch(torch.float32, seed)
    return Fit(problem.graph(Training(problem, settings, deadline).run(), "dag"))
