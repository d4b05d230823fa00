import subprocess
import sys

import pytest

from minefleet.control import Pause
from minefleet.plugins import Failure
from minefleet.workers.bot.freezing import set_frozen
from support.clocks import is_frozen, pass_player_ticks
from support.stage import until


def test_a_burning_furnace_makes_no_progress_while_paused(stage, env):
    console = stage.fleet.console
    at = stage.chest(3, 64, 0, "raw_iron 8", "coal 8", block="furnace")

    def furnace():
        return console("data get block {} {} {}".format(*at.xyz))

    until(lambda: stage.holds(3, 64, 0, "furnace[lit=true]"))
    assert (env.pause(), env.pause(), env.server_paused) == (True, True, True)
    before = furnace()
    env.observe()
    pass_player_ticks(console, stage.alice, 20)
    assert furnace() == before
    assert (env.unpause(), env.unpause(), env.server_paused) == (False, False, False)
    until(lambda: furnace() != before)


def test_a_paused_bot_hangs_in_the_air_and_is_not_kicked_for_it(stage, env):
    env.pause()
    stage.fill((0, 63, 0), (0, 63, 0), "water")
    stage.put(stage.alice, 0, 90, 0)
    until(lambda: stage.position().y < 90)
    pass_player_ticks(stage.fleet.console, stage.alice, 90)
    assert stage.position().y > 88
    assert not [entry for entry in stage.remembered() if entry.data.get("event") == "left"]
    env.unpause()
    until(lambda: stage.position().y < 65)
    # Until it is in the water, a teleport would carry the fall into the next test.
    pass_player_ticks(stage.fleet.console, stage.alice, 10)


def test_the_world_runs_while_any_bot_works_and_stands_while_anyone_holds_it(stage, attach):
    console = stage.fleet.console
    stage.enter(stage.bob, 4)
    first = attach(pause_between_steps=True)
    second = attach(stage.bob, pause_between_steps=True)
    assert is_frozen(console)
    assert first.step("await bot.waitForTicks(2)")[4]["result"]["success"]
    assert is_frozen(console)

    job = stage.fleet.submit(stage.bob, {"action_type": "wait", "seconds": 600})
    until(lambda: not is_frozen(console))
    first.step({"action_type": "observe"})
    assert (first.pause(), first.server_paused, is_frozen(console)) == (False, False, False)
    job.cancel()
    job.wait(60)
    assert is_frozen(console)

    assert first.unpause() is True
    second.close()
    assert (first.server_paused, is_frozen(console)) == (False, False)


def test_a_step_ends_a_pause_that_was_asked_for(stage, env):
    env.pause()
    env.step(None)
    assert (env.server_paused, is_frozen(stage.fleet.console)) == (False, False)


def test_a_pause_mends_a_thaw_behind_its_back(stage):
    pause = Pause(stage.fleet)
    with pause.held():
        stage.fleet.console("tick unfreeze")
        assert pause.hold() and is_frozen(stage.fleet.console)
    assert not is_frozen(stage.fleet.console)


def test_a_holder_that_is_killed_does_not_leave_the_world_frozen(stage, trusting):
    script = (
        "import sys; from minefleet import Fleet; from minefleet.control import Pause\n"
        "pause = Pause(Fleet.connect(home=sys.argv[1]))\n"
        "print(pause.hold(), 'gymnasium' in sys.modules, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, trusting.home], **pipes) as holder:
        assert holder.stdout.readline() == "True False\n"
        assert is_frozen(stage.fleet.console)
        holder.kill()
    until(lambda: not is_frozen(stage.fleet.console))


def test_a_mods_toggle_is_checked_against_the_games_clock(stage):
    console = stage.fleet.console

    def modded(command):
        if command != "pause":
            return console(command)
        console("tick unfreeze" if is_frozen(console) else "tick freeze")
        return ""

    for frozen in (True, True, False, False):
        set_frozen(modded, frozen, "/pause")
        assert is_frozen(console) == frozen
    with pytest.raises(Failure, match="did not stop the game's clock"):
        set_frozen(console, True, "/pause")


def test_a_server_without_tick_freeze_is_said_not_to_support_it(stage):
    with pytest.raises(Failure, match="not supported"):
        set_frozen(lambda command: stage.fleet.console(f"no{command}"), True, None)
