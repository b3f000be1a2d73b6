"""Actor-critic training, which keeps the best graph that it draws."""

import math
import time
from collections.abc import Iterator

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as surprise

from tetradauto.knowledge.conforming import obedient_dag
from tetradauto.learners.kcrl.networks import ROWS, Agent
from tetradauto.learners.kcrl.reward import Reward
from tetradauto.learners.kcrl.scores import Score
from tetradauto.learners.records import Settings
from tetradauto.search.problem import Problem

_SETTLED_INTERVALS = 3
"""In a row without progress, after which training ends. One or two can be chance."""


class Training:
    def __init__(self, problem: Problem, settings: Settings, deadline: float) -> None:
        self.problem, self.settings, self.deadline = problem, settings, deadline
        self.reward = Reward(Score(problem, settings, deadline), problem.constraints, settings)
        values = problem.sample.values
        if settings["identity"]:
            values = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
        self._values = torch.tensor(values, dtype=torch.float32, device=problem.device)
        self.best = problem.constraints.required.T.copy()
        """The best acyclic graph under the final penalties, as [child, parent]."""
        self.best_cost = self.cost(self.best)
        self.iterations = 0

    def cost(self, graph: np.ndarray) -> float:
        parts = self.reward.parts(graph[None])
        return float(parts.score.sum() + parts.violations.sum())

    def run(self) -> np.ndarray:
        """Returns a DAG as [cause, effect]. It stops on the reward alone, since no true graph is at hand."""
        settings, idle = self.settings, 0
        while idle <= max(0, settings["patience"] - 1) and not self._spent:
            before = self.best_cost
            for _ in self.episode():
                pass
            idle = 0 if settings["patience"] and self.best_cost < before - 0.05 * self.reward.score.nat else idle + 1
        return self._pruned(self.best, settings["pruning"]).T

    @property
    def _spent(self) -> bool:
        return self.iterations >= self.settings["iterations"] or time.time() > self.deadline

    def _pruned(self, graph: np.ndarray, how: str) -> np.ndarray:
        return self.reward.score.pruned(graph, self.problem.constraints.required.T, how, self.reward.prior)

    def _turned(self, graph: np.ndarray) -> np.ndarray:
        """With one covered edge reversed, at random."""
        turnable = np.argwhere(graph & ~self.problem.constraints.forbidden)
        covered = [(child, parent) for child, parent in turnable if (graph[child] != graph[parent]).sum() == 1]
        graph = graph.copy()
        if covered:
            child, parent = covered[torch.randint(len(covered), ())]
            graph[child, parent], graph[parent, child] = False, True
        return graph

    def offer(self, graph: np.ndarray, turns: int = 0) -> float:
        """Keeps a graph if, made acyclic and obedient, it is the best yet. Returns its cost.

        An edge may be needed in this DAG and not in an equivalent one, so pruning by score tries `turns` of those.
        """
        graph = np.ascontiguousarray(obedient_dag(graph.T, self.problem.constraints)[0].T)
        if self.settings["pruning"] == "score":
            graph = walked = self._pruned(graph, "score")
            for _ in range(turns):
                walked = self._pruned(self._turned(walked), "score")
                graph = min(graph, walked, key=self.cost)
        if (cost := self.cost(graph)) < self.best_cost:
            self.best, self.best_cost = graph, cost
        return cost

    def episode(self) -> Iterator[None]:
        """Trains one fresh policy, an iteration for each step, until its graph stays put under the full penalties."""
        settings, reward, device = self.settings, self.reward, self.problem.device
        size, rows = self._values.shape
        agent = Agent(size, settings).to(device)
        weights = list(agent.parameters())
        optimiser = torch.optim.Adam(weights, settings["learningRate"], betas=(0.9, 0.99), eps=1e-7, fused=True)
        reward.restart()
        baseline, lowest, settled = -1.0, math.inf, 0
        leader, leading = self.best, (True, math.inf)
        for step in range(1, settings["iterations"] + 1):
            if self._spent:
                break
            chosen = torch.randint(rows, (settings["instances"], ROWS), device=device)
            logits, value = agent(self._values[:, chosen].transpose(0, 1))
            chance = logits.detach().sigmoid()
            drawn = torch.rand(settings["samples"], *chance.shape, device=device) < chance
            graphs = drawn.flatten(0, 1).cpu().numpy()
            parts = reward.parts(graphs)
            total = reward.total(parts)
            ranks = np.lexsort((parts.score.sum(axis=1) + parts.violations.sum(axis=1), parts.cyclic))
            standing = (
                bool(parts.cyclic[ranks[0]]),
                float(parts.score[ranks[0]].sum() + parts.violations[ranks[0]].sum()),
            )
            if standing < leading:
                leader, leading = graphs[ranks[0]], standing

            baseline = 0.99 * baseline + 0.01 * total.mean()
            target = torch.tensor(total - baseline, dtype=torch.float32, device=device).view(-1, len(value))
            if settings["familyCredit"]:
                # Graphs from one instance share the critic's value, which centring removes with the baseline.
                own = reward.by_child(parts)
                own = (own - own.mean(axis=0)) / (own.std(axis=0) + reward.score.nat)
                advantage = torch.tensor(own, dtype=torch.float32, device=device).view(-1, len(value), size, 1)
            else:
                advantage = (target - value.detach())[..., None, None]
            # The policy gradient of independent edges, in closed form: advantage times (drawn - chance).
            actor = -((advantage * (drawn.float() - chance)).mean(dim=0) * logits).mean()
            decay = 0.96 ** (step / 5000)
            entropy = surprise(logits, logits.sigmoid())
            critic = (target - value).square().mean()
            optimiser.zero_grad()
            (actor - settings["entropy"] * decay * entropy + (critic if not settings["familyCredit"] else 0)).backward()
            gradients = [weight.grad for weight in weights if weight.grad is not None]
            torch._foreach_div_(gradients, torch._foreach_clamp_min(torch._foreach_norm(gradients), 1.0))
            optimiser.param_groups[0]["lr"] = settings["learningRate"] * decay
            optimiser.step()
            self.iterations += 1

            if step % settings["interval"] == 0:
                cost = self.offer(leader)
                settled = settled + 1 if reward.at_its_caps and cost >= lowest else 0
                lowest, leading = min(lowest, cost), (True, math.inf)
                reward.tighten(reward.score.of(self.best))
                if settled >= _SETTLED_INTERVALS:
                    break
            yield
        self.offer(leader, turns=200)
