"""Running a bootstrap's fits."""

from tetradauto.learners.records import Configuration
from tetradauto.posterior.bootstrap import Ensemble, ResampleJob, tally
from tetradauto.posterior.ensembles import Resampling
from tetradauto.runs.run import Run
from tetradauto.tuning.fitting import FitJob
from tetradauto.workers.job import Timing


def bootstrap(run: Run, configuration: Configuration, resampling: Resampling, limit: float) -> Ensemble | None:
    """An interruption keeps the resamples that have ended. None if there are none."""
    fit, count, futures = FitJob.of(configuration, run.seed), resampling.resamples + resampling.add_original, []
    if resampling.size == 100 and not resampling.with_replacement:
        run.note(
            "Each resample is the whole table, as it takes every row without replacement. "
            "The frequencies say nothing of how sure an edge is. Resample with replacement, or fewer rows.",
            "bootstrap",
        )
    try:
        for number in range(count):
            futures.append(run.pool.submit(ResampleJob(fit, resampling, number), Timing(limit)))
        for number, future in enumerate(futures, 1):
            run.progress.stage(f"Bootstrap {number} of {count}")
            future.result()
    except KeyboardInterrupt:
        run.pool.stop()
    outcomes = [outcome for future in futures if (outcome := future.result()).status != "stopped"]
    if len(outcomes) < count:
        run.note(f"The bootstrap was interrupted after {len(outcomes)} of {count} resamples.", "bootstrap")
    if failed := [outcome for outcome in outcomes if outcome.status != "ok"]:
        run.note(f"{len(failed)} of {count} resamples gave no graph, and do not count: {failed[0].reason}", "bootstrap")
    graphs = [outcome.value for outcome in outcomes if outcome.value]
    return tally(graphs, run.study.problem.constraints, resampling.ensemble) if graphs else None
