import asyncio
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from minefleet import Fleet, FleetUnavailable, Status, StillRunning
from minefleet.actions import Chat, Move, Observe, Wait
from minefleet.local.home import Home
from minefleet.local.processes import is_alive
from support.stage import until

pytestmark = [pytest.mark.xdist_group("the Python client"), pytest.mark.slow]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return Home(tmp_path_factory.mktemp("fleet") / "a home 家")


@pytest.fixture(scope="module")
def launched(home):
    with Fleet.launch(home=home.path, bots=["alice"], flower=False) as fleet:
        yield fleet
        processes = home.read().processes.values()
    assert not any(map(is_alive, processes))
    with pytest.raises(FleetUnavailable):
        Fleet.connect(home=home.path)


@pytest.fixture
def fleet(launched):
    yield launched
    for job in launched.stop("alice"):
        job.wait()


def test_a_typed_action_is_done_and_the_server_agrees(fleet):
    result = fleet.submit("alice", Move(x=6, y=64, z=-4)).wait()
    assert (result.status, result.bot, result.action) == (Status.SUCCEEDED, "alice", "move")
    assert result.submitted_at <= result.started_at <= result.finished_at
    assert fleet.state("alice").position.block.xyz == (6, 64, -4)
    assert "alice has the following entity data: 6." in fleet.console(
        "data get entity alice Pos[0]"
    )


def test_jobs_can_be_awaited_together(fleet):
    async def both():
        return await asyncio.gather(*(fleet.submit("alice", Observe()) for _ in range(2)))

    first, second = asyncio.run(both())
    assert first.success and second.success and first.finished_at <= second.started_at


def test_one_client_serves_many_threads(fleet):
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(lambda _: fleet.submit("alice", Observe()).wait(), range(16)))
    assert len({result.job_id for result in results if result.success}) == 16


def test_another_client_finds_a_job_and_cancels_it(fleet, home):
    job = fleet.submit("alice", Wait(seconds=600))
    follower = fleet.submit("alice", Observe(), after=[job])
    with pytest.raises(StillRunning):
        job.wait(0.05)
    with Fleet.connect(home=home.path) as other:
        other.cancel(job.id)
    assert job.wait().status is Status.CANCELLED
    assert follower.wait().code == "SKIPPED"


def test_bad_input_is_a_value_error_and_queues_nothing(fleet):
    with pytest.raises(ValueError, match="Did you mean 'alice'"):
        fleet.submit("alicia", Observe())
    with pytest.raises(ValueError, match="job 2: wait: seconds should"):
        fleet.submit_all([{"action_type": "wait"}, {"action_type": "wait", "seconds": -1}])
    assert (fleet.bot("alice").queued, fleet.bot("alice").running) == (0, None)


def test_the_memory_can_be_followed(fleet):
    entries = fleet.follow("alice", fleet.memory("alice", 1)[0].id, kinds=["conversation"])
    fleet.submit("alice", Chat(message="你好"))
    assert next(entries).text == "<alice> 你好"


@pytest.mark.parametrize("part", ["redis", "worker-alice"])
def test_a_part_that_dies_is_started_again(fleet, home, part):
    killed = home.read().processes[part]
    psutil.Process(killed.pid).kill()
    until(lambda: home.read().processes[part] != killed)
    assert fleet.submit("alice", Observe()).wait().success
