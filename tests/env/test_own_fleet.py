"""Environments that start their own processes."""

import os
import signal

import psutil
import pytest

from minefleet import MinecraftEnv
from minefleet.env import NoRights, NotSupported
from support.clocks import is_frozen
from support.stage import until

pytestmark = pytest.mark.slow


@pytest.mark.long
def test_with_no_arguments_it_owns_a_paused_world_and_leaves_nothing(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("MINEFLEET_")]:
        if name != "MINEFLEET_CACHE":
            monkeypatch.delenv(name)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    others = set(psutil.Process().children(recursive=True))
    with MinecraftEnv() as env:
        env.reset(options={"inventory": {"coal": 2}})
        assert env.server_paused and is_frozen(env.fleet.console)
        with pytest.raises(NoRights, match="allow_code"):
            env.step("bot.chat('hello')")
        assert env.step("")[0]["inventory"] == {"coal": 2}

        worker = psutil.Process(env.fleet.bot("bot").worker_pid)
        # The worker's own parent is the one that it was forked from.
        supervisor = worker.parent().parent()
        started = [supervisor, *supervisor.children(recursive=True)]
        os.kill(env.fleet.bot("bot").bridge_pid, signal.SIGKILL)
        assert until(env.check_process)["inventory"] == {"coal": 2}
        started += worker.children()

        # Without its supervisor the fleet restarts nothing, so the environment starts it anew.
        supervisor.kill()
        for process in started:
            if process.is_running() and process.name() == "redis-server":
                process.kill()
        seen, *_ = env.step({"action_type": "wait", "seconds": 0})
        assert seen["inventory"] == {"coal": 2} and env.server_paused
        started += psutil.Process().children(recursive=True)
    assert not env.connected and env.close()
    # Those whose parent was killed stay zombies until the system reaps them.
    until(lambda: not [process for process in set(started) - others if process.is_running()])
    assert not list(tmp_path.glob("minefleet-*"))


def test_without_rcon_it_needs_an_operator_and_then_does_everything(stage, tmp_path):
    console = stage.fleet.console
    port = int(stage.fleet.status().server.rpartition(":")[2])
    options = {"inventory": {f"{dye}_wool": 1 for dye in _DYES}, "position": stage.at(2, 64, 2)}
    with MinecraftEnv(bot="carol", home=tmp_path) as env:
        env.set_mc_port(port)
        with pytest.raises(NoRights, match="Run `op carol`"):
            env.reset(options=options)
        assert (env.connected, env.has_reset) == (True, False)
        env.reset(options={"mode": "soft"})
        with pytest.raises(NotSupported, match="carol is not an operator"):
            env.pause()
        assert not env.server_paused

        console("op carol")
        env.reset(options=options)
        assert stage.inventory("carol") == options["inventory"]
        assert stage.position("carol").z == 2.5
        assert env.pause() and is_frozen(console)
        assert not [e for e in env.fleet.memory("carol") if e.data.get("event") == "left"]

        # Without Redis nobody could release the pause, so the worker does.
        supervisor = psutil.Process(env.fleet.bot("carol").worker_pid).parent().parent()
        supervisor.suspend()
        try:
            next(part for part in supervisor.children() if part.name() == "redis-server").kill()
            until(lambda: not is_frozen(console))
        finally:
            supervisor.resume()
        assert env.pause() and is_frozen(console)

        # Told to stop in the middle of a pause, the last worker thaws the world.
        supervisor.terminate()
        until(lambda: not is_frozen(console))


_DYES = (
    "red",
    "blue",
    "green",
    "lime",
    "pink",
    "gray",
    "cyan",
    "black",
    "white",
    "brown",
    "orange",
)
