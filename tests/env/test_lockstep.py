"""An environment with `speed="max"`."""

import pytest

from minefleet import BadInput, MinecraftEnv
from support.clocks import game_time

pytestmark = pytest.mark.slow

DIG = {"action_type": "mine_at_position", "position": [3, 63, 0]}


@pytest.mark.long
def test_episodes_count_game_time_and_can_start_in_a_fresh_world(tmp_path):
    with MinecraftEnv(speed="max", home=tmp_path, max_seconds=30) as env:
        env.reset()
        console, bridge = env.fleet.console, env.fleet.bot("bot").bridge_pid
        began = game_time(console)
        *_, info = env.step(DIG)
        assert info["seconds"] == info["result"]["ticks"] / 20 == (game_time(console) - began) / 20
        *_, truncated, info = env.step({"action_type": "wait", "seconds": 600})
        assert truncated and game_time(console) - began == 600

        env.reset()
        assert console("execute if block 3 63 0 air") == "Test passed"
        with pytest.raises(BadInput, match="fresh_world"):
            env.reset(options={"fresh_world": "yes"})
        seen, _ = env.reset(options={"fresh_world": True, "inventory": {"coal": 1}})
        assert console("execute if block 3 63 0 grass_block") == "Test passed"
        assert (seen["inventory"], env.fleet.bot("bot").bridge_pid) == ({"coal": 1}, bridge)
