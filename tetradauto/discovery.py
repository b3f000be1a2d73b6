"""`discover`: a table in, a tuned causal graph out."""

import contextlib
import importlib
import math
import time

from tetradauto import options
from tetradauto.data.reading import DataSource
from tetradauto.data.table import BlankCodes, Names, load_table
from tetradauto.errors import InputError, suggestion
from tetradauto.files import FilePath
from tetradauto.inference.estimate import Estimate
from tetradauto.knowledge.reading import KnowledgeSource
from tetradauto.learners.registry import parse_configuration
from tetradauto.report.progress import Progress, progress_display
from tetradauto.resources import default_workers
from tetradauto.result import Result
from tetradauto.run_folder import claim
from tetradauto.study import Study, compile_in
from tetradauto.tuning.losses import COMPILE, EvidenceLoss, Loss
from tetradauto.tuning.space import default_space, named_space
from tetradauto.tuning.workers import Job, Pool

DEFAULT_BUDGET = 60.0
_SURVEY_SHARE, _REFINING_SHARE = 0.3, 0.25
_GRACE = 3.0
"""Seconds past the budget that a step may take before it is killed."""


def discover(
    data: DataSource,
    *,
    knowledge: KnowledgeSource = None,
    out: FilePath | None = None,
    budget: options.Duration | None = None,
    trials: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    algorithms: str | list[str] | None = None,
    loss: str | None = None,
    categorical: Names = (),
    continuous: Names = (),
    exclude: Names = (),
    na: BlankCodes = (),
    trial_limit: options.Duration | None = None,
    also: str | list[str] | None = None,
    overwrite: bool = False,
    progress: bool | Progress = False,
) -> Result:
    """Chooses an algorithm and its settings, and returns the causal graph with a probability for each edge.

    data: a data frame, or the path of a table.
    knowledge: a `Knowledge`, the path of a knowledge file, or a list of them.
    out: a folder to write the run to. `overwrite` lets it replace an earlier run.
    budget: seconds, or text such as "5m". The default is 60 s, or no limit if `trials` is given.
    trials: how many configurations to try. With it and no budget, a seed gives the same result each time.
    workers: processes to use. The default is one for each core, up to 8.
    algorithms: those to choose from. An entry may fix settings, as in "boss score=bdeu-score".
    loss: what the choice is made by.
    categorical, continuous, exclude: columns to treat as such.
    na: codes for a blank, for all columns (99) or for one ("age=99", or {"age": 99}).
    trial_limit: time for one trial. The default is a quarter of the budget, or 60 s without one.
    also: configurations of your own to try first, such as "boss penaltyDiscount=2".
    progress: whether to show progress on standard error.
    """
    started = progress.started if isinstance(progress, Progress) else time.time()
    trials = None if trials is None else options.whole(trials, "trials", 1)
    seed = options.whole(seed, "seed", 0)
    seconds = options.seconds(budget, "budget") if budget is not None else math.inf if trials else DEFAULT_BUDGET
    usual_limit = seconds / 4 if seconds < math.inf else DEFAULT_BUDGET
    limit = usual_limit if trial_limit is None else options.seconds(trial_limit, "trial_limit")
    workers = default_workers() if workers is None else options.whole(workers, "workers", 1, 256)
    if loss not in (None, "evidence"):
        raise InputError(f"loss cannot be '{loss}'. {suggestion(str(loss), ['evidence'])}")
    named, own = options.items(algorithms), options.items(also)

    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(claim(out, overwrite=overwrite)) if out is not None else None
        pool = stack.enter_context(Pool(workers))
        pool.warm_up("tetradauto.learners.order.compiling:import_kernels", "tetradauto.learners.tetrad.adapter:warm_up")
        table = load_table(data, categorical=categorical, continuous=continuous, exclude=exclude, na=na)
        study = Study(table, knowledge, seed, started, neutral=True, scaled=True)
        sample = study.problem.sample
        space = named_space(named, sample) if named else default_space(sample, limit)
        configurations = [parse_configuration(text, sample) for text in own]
        study.notes += space.notes
        display = stack.enter_context(progress_display(progress, seconds, trials))
        pool.load(study.problem)

        deadline = started + seconds
        if compile_in(pool, display):
            deadline = max(deadline, time.time() + min(seconds, 5))
        display.stage("Looking at the data")
        surveying = pool.submit(study.survey_job(_SURVEY_SHARE * (deadline - time.time()), deadline + _GRACE / 2))
        search_module = importlib.import_module("tetradauto.tuning.search")  # SMAC loads while the survey runs.
        study.adopt_survey(surveying.result())

        display.stage("Trying algorithms")
        left = deadline - time.time()
        search_deadline = time.time() + max((1 - _REFINING_SHARE) * left, min(1.0, left + _GRACE / 2))
        limits = search_module.Limits(started, search_deadline, limit, trials, None if trials else seconds)
        judge = EvidenceLoss(seed)
        search = search_module.Search(pool, judge, limits, lambda trial, graph: display.trial(trial))
        reason = search.run(space, configurations, seed)

        display.stage("Weighing each edge")
        deadline = time.time() + 1 if reason == search_module.INTERRUPTED else deadline
        graph, winner = judge.leaders()[0]
        estimate = _refined(pool, study, judge, deadline)
        refined = estimate is not None and any(each.name == "order" for each in space.algorithms)
        estimate = estimate if estimate and refined else (estimate or Estimate(graph))._replace(graph=graph)
        used = {
            "budget": seconds if seconds < math.inf else None,
            "trials": trials,
            "trial_limit": limit,
            "workers": workers,
            "loss": judge.name,
            "algorithms": [each.name for each in space.algorithms],
            "also": own,
            "standardised": True,
        }
        result = study.result(estimate, winner, search.trials, reason, used, refined)
        if folder:
            folder.write(result)
    return result


def _refined(pool: Pool, study: Study, judge: Loss, deadline: float) -> Estimate | None:
    graphs = [graph for graph, _ in judge.leaders()]
    seconds = max(0.3, deadline - time.time())
    job = Job(
        "tetradauto.inference.refinement:refine", (graphs, study.seed), math.inf, deadline + _GRACE, (COMPILE,), seconds
    )
    try:
        outcome = pool.submit(job).result()
    except KeyboardInterrupt:
        outcome = None
    if outcome and outcome.status == "ok":
        return outcome.value
    why = (
        "was interrupted"
        if outcome is None
        else f"failed ({outcome.reason})"
        if outcome.status == "failed"
        else "ran out of time"
    )
    study.notes.append(f"Weighing the edges {why}, so this is the winner's own graph, without probabilities.")
    return None
