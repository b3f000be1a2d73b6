"""Dask, on a real scheduler with worker processes on loopback."""

import distributed
import psutil
import pytest

from support import chain, collider, command, running, saved, until
from tetradauto import TetradautoError, discover
from tetradauto.report.progress import Progress


@pytest.fixture
def client(request):
    workers, threads = request.param
    with (
        distributed.LocalCluster(
            n_workers=workers, threads_per_worker=threads, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def at_trial(number, action):
    class Saboteur(Progress):
        def trial(self, trial):
            if trial.number == number and not done:
                done.append(number)
                action()

    done = []
    return Saboteur()


@pytest.mark.parametrize("client", [(2, 1)], indirect=True)
def test_a_cluster_gives_the_local_result_and_survives_a_lost_worker(tmp_path, client):
    options = {"algorithms": "boss,fges", "trials": 20, "bootstrap": 4}
    victim, children = psutil.Process(client.cluster.workers[0].pid), []

    def kill():
        children.extend(victim.children(recursive=True))
        victim.kill()

    found = discover(collider(rows=80), cluster=client, progress=at_trial(6, kill), **options)
    until(lambda: not any(map(running, [victim, *children])))
    line = ["fit", saved(chain(), tmp_path), "--algorithm", "boss", "--cluster", client.cluster.scheduler_address]
    assert "A  ---  B" in command(*line, cwd=tmp_path).stdout
    local = discover(collider(rows=80), **options)
    assert (found.edges, found.frequencies) == (local.edges, local.frequencies)
    assert [trial.loss for trial in found.trials] == [trial.loss for trial in local.trials]


@pytest.mark.parametrize("client", [(1, 2)], indirect=True)
def test_the_table_travels_once_and_does_not_stay(client):
    def held():
        from tetradauto.workers import cluster

        return len(cluster._held)

    sent, run = [], client.run
    client.run = lambda function, *parts, **options: sent.extend(parts) or run(function, *parts, **options)
    discover(collider(), cluster=client, algorithms="boss", trials=6, bootstrap=4)
    kinds = [type(part).__name__ for part in sent]
    assert (kinds.count("Problem"), kinds.count("Survey")) == (1, 1) and set(run(held).values()) == {0}


@pytest.mark.parametrize("client", [(1, 2)], indirect=True)
def test_an_interruption_ends_the_trial_on_the_cluster_too(client):
    def interrupt():
        raise KeyboardInterrupt

    slow = "golem num_iter=10000000"
    result = discover(
        chain(), cluster=client, algorithms="boss", also=slow, progress=at_trial(2, interrupt), budget=9000
    )
    assert result.trials[0].status == "stopped" and result.edges
    until(lambda: not any(client.run(lambda dask_worker: dask_worker.state.executing_count).values()))


@pytest.mark.parametrize("client", [(1, 1)], indirect=True)
def test_a_lost_scheduler_is_named_and_the_run_goes_on_without_it(tmp_path, client):
    options = {"algorithms": "boss", "out": tmp_path}
    address, stop = client.cluster.scheduler_address, at_trial(2, client.cluster.close)
    with pytest.raises(TetradautoError, match="The Dask cluster failed"):
        discover(chain(), cluster=address, trials=500, progress=stop, **options)
    assert {trial.status for trial in discover(chain(), trials=20, resume=True, **options).trials} == {"ok"}


def test_without_a_cluster_nothing_listens():
    def look():
        processes = [psutil.Process(), *filter(running, psutil.Process().children(recursive=True))]
        listening.append([each for p in processes for each in p.net_connections() if each.status == "LISTEN"])

    listening = []
    discover(chain(), trials=4, progress=at_trial(4, look))
    assert listening == [[]]
