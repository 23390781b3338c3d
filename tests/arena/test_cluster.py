import asyncio
import os
import signal
import socket
import subprocess
import time

import msgspec
import pytest
from distributed import Client, LocalCluster, Scheduler

from agent.models.store import FOLDER_VARIABLE
from crayonrails import BadInput, CrayonError, load_board
from crayonrails.arena import Arena, named_entrants, schedule
from crayonrails.arena.identity import RunIdentity
from crayonrails.pool import cluster as clustering
from tests.arena.support import COMMAND, SMALL, bot, other_weights, report, run_apart, untimed
from tests.staging import tiny_board

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def address():
    with LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **LOOPBACK) as cluster:
        yield cluster.scheduler_address


def test_a_crashing_bot_forfeits_and_no_dask_worker_dies(address):
    with Client(address) as client:
        before = client.run(os.getpid)
        found = report("--bots", bot("Exits"), "--games", 1, "--scheduler", address)
        assert "status 7" in found["results"][0]["players"][0]["failure"]
        assert client.run(os.getpid) == before


def test_the_results_are_the_same_with_a_worker_killed_part_way(address):
    fixtures = schedule(load_board(SMALL), named_entrants(["swift", "greedy"]), 16)
    expected = Arena(workers=0).play(fixtures)
    played = []
    with Client(address) as client, Arena(scheduler=address) as cluster:
        process_of = client.run(os.getpid)
        for _, record in cluster.as_played(fixtures):
            played.append(record)
            if len(played) == 1:
                busy = next(worker for worker, tasks in client.processing().items() if tasks)
                os.kill(process_of[busy], getattr(signal, "SIGKILL", signal.SIGTERM))
        assert busy not in client.nthreads()
    played.sort(key=lambda record: record.game)
    assert untimed(msgspec.json.decode(msgspec.json.encode(played))) == untimed(
        msgspec.json.decode(msgspec.json.encode(expected))
    )


def test_a_run_longer_than_the_games_sent_ahead_is_played_whole(address, monkeypatch):
    monkeypatch.setattr(clustering.DaskWorkers, "max_queued", 2)
    found = report("--bots", bot("Idle"), "--games", 7, "--scheduler", address)
    assert [game["game"] for game in found["results"]] == [1, 2, 3, 4, 5, 6, 7]


def test_a_bot_that_the_workers_lack_stops_the_run(address, tmp_path):
    (path := tmp_path / "mine.py").write_text("from tests.arena.bots import Idle")
    fixtures = schedule(tiny_board(), named_entrants([f"{path}:Idle"]), 1)
    path.unlink()
    with (
        Arena(scheduler=address) as cluster,
        pytest.raises(BadInput, match=r"on a worker .*mine\.py: there is no such"),
    ):
        list(cluster.as_played(fixtures))


def test_the_workers_play_the_weights_that_the_run_names(address, tmp_path, monkeypatch):
    run = ("--bots", "swift", "--games", 1)
    shipped = untimed(report(*run, "--workers", 0))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(FOLDER_VARIABLE, other_weights(tmp_path / "w").name)
    assert untimed(report(*run, "--scheduler", address)) == untimed(report(*run, "--workers", 0)) != shipped


def test_a_worker_whose_copy_of_a_bot_differs_stops_the_run(address, tmp_path):
    (path := tmp_path / "mine.py").write_text("from tests.arena.bots import Idle")
    entrants = named_entrants([f"{path}:Idle"])
    identity = RunIdentity(entrants)
    path.write_text("from tests.arena.bots import Careless as Idle")
    with Arena(scheduler=address) as cluster, pytest.raises(BadInput, match=r"on a worker .* different .*mine\.py"):
        next(cluster.as_played(schedule(tiny_board(), entrants, 1), identity=identity))


def test_a_run_that_is_killed_leaves_nothing_on_the_cluster(address):
    def is_clear(client):
        plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
        plugins["scheduler"] = client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.plugins))
        return "crayonrails" not in str(plugins)

    arguments = ["arena", "--map", "simple", "--bots", bot("Stalls"), "--games", "1", "--scheduler", address]
    with Client(address) as client:
        with subprocess.Popen([*COMMAND, *arguments]) as run:
            while run.poll() is None and not any(client.processing().values()):
                time.sleep(0.05)
            assert not is_clear(client)
            run.kill()
        while not is_clear(client):
            time.sleep(0.05)


@pytest.mark.parametrize("in_mid_run", [False, True])
async def test_a_scheduler_that_goes_away_ends_the_run_with_one_error(in_mid_run, monkeypatch):
    monkeypatch.setattr(clustering, "CONNECT_SECONDS", 3)
    fixtures = schedule(tiny_board(), named_entrants([bot("Idle")]), 50)
    async with Scheduler(port=0, dashboard=False, **LOOPBACK) as scheduler:
        with await asyncio.to_thread(Arena, scheduler=scheduler.address) as cluster:
            run = asyncio.to_thread(list, cluster.as_played(fixtures))
            if in_mid_run:
                run = asyncio.create_task(run)
                while not scheduler.tasks:
                    await asyncio.sleep(0.01)
            await scheduler.close()
            with pytest.raises(CrayonError, match="the workers could not finish"):
                await run


@pytest.mark.parametrize("listens", [False, True])
def test_a_port_that_is_closed_or_silent_is_bad_input(listens, monkeypatch):
    monkeypatch.setattr(clustering, "CONNECT_SECONDS", 0.2)
    with socket.socket() as other:
        other.bind(("127.0.0.1", 0))
        if listens:
            other.listen()
        with pytest.raises(BadInput, match="no Dask scheduler answers"):
            Arena(scheduler=f"tcp://127.0.0.1:{other.getsockname()[1]}")


def test_a_wrong_address_gets_one_line(address):
    with Client(address) as client:
        worker = next(iter(client.nthreads()))
    for wrong, words in ((worker, "the address of a worker"), (address.replace("tcp", "http"), "unknown address")):
        done = run_apart("arena", "--map", "simple", "--scheduler", wrong)
        assert (done.returncode, done.stderr.count("\n"), words in done.stderr) == (1, 1, True), done.stderr
