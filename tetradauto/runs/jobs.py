"""The jobs that come before and after the trials."""

from dataclasses import dataclass

from tetradauto.graph.model import Graph
from tetradauto.posterior.model import Refined
from tetradauto.report.progress import Progress
from tetradauto.search.problem import Problem, Survey
from tetradauto.workers.job import Job
from tetradauto.workers.pool import Pool


def start_java() -> None:
    from tetradauto.learners.tetrad.jvm import java

    java()


def load_kernels() -> None:
    """A warm-up that never compiles, which takes long enough to be announced first."""
    from tetradauto.posterior.compiling import compile_sampler, is_compiled

    if is_compiled():
        compile_sampler()


def compile_in(pool: Pool, progress: Progress) -> bool:
    """Returns whether there was anything to compile."""
    if pool.run(_IsCompiledJob()).value_or_raise("Starting a worker"):
        return False
    progress.say("Compiling the search for this machine. It takes about a minute, and happens once.")
    pool.run(_CompileJob()).value_or_raise("Compiling")
    return True


class _IsCompiledJob(Job[bool]):
    def run(self, problem: Problem, deadline: float) -> bool:
        from tetradauto.posterior.compiling import is_compiled

        return is_compiled()


class _CompileJob(Job[None]):
    def run(self, problem: Problem, deadline: float) -> None:
        from tetradauto.posterior.compiling import compile_sampler

        compile_sampler()


class GpuJob(Job[None]):
    """Fails unless torch can use one."""

    def warm_up(self) -> None:
        from tetradauto.learners.torch_state import require_gpu

        require_gpu()

    def run(self, problem: Problem, deadline: float) -> None:
        pass


@dataclass(frozen=True)
class SurveyJob(Job[Survey]):
    seed: int

    def warm_up(self) -> None:
        from tetradauto.search.compiling import compile_search

        compile_search()

    def run(self, problem: Problem, deadline: float) -> Survey:
        from tetradauto.search.survey import survey

        return survey(problem, self.seed, deadline)


@dataclass(frozen=True)
class RefineJob(Job[Refined]):
    graphs: tuple[Graph, ...]
    seed: int
    effort: float

    def warm_up(self) -> None:
        from tetradauto.posterior.compiling import compile_sampler

        compile_sampler()

    def run(self, problem: Problem, deadline: float) -> Refined:
        from tetradauto.posterior.refinement import refine

        return refine(problem, self.graphs, self.seed, self.effort, deadline)
