"""One seed and one job in lockstep give one run."""

import pytest

from minefleet import Fleet
from minefleet.control.fresh_world import regenerate_world
from minefleet.store.forgetting import forget_all
from support.clocks import game_time

pytestmark = [pytest.mark.practice_world, pytest.mark.slow]


def play(fleet):
    job = {"action_type": "obtain", "item": "wooden_pickaxe"}
    results = [job.wait() for job in fleet.submit_together({"alice": job, "bob": job}).values()]
    assert [result.status for result in results] == ["succeeded"] * 2
    queries = [f"{bot} {path}" for bot in ("alice", "bob") for path in ("Pos", "Inventory")]
    seen = [fleet.console(f"data get entity {query}") for query in queries]
    return [result.ticks for result in results], game_time(fleet.console), seen


def test_a_team_repeats_its_run_in_a_regenerated_world(tmp_path):
    world = {"generator": "hills", "seed": 1, "speed": "max", "view_distance": 2}
    with Fleet.launch(home=tmp_path, bots=2, flower=False, world=world) as fleet:
        assert fleet.status().speed == "max"
        first, bridge = play(fleet), fleet.bot("alice").bridge_pid
        regenerate_world(fleet)
        forget_all(fleet.database)
        assert game_time(fleet.console) == 0
        assert fleet.console("data get entity alice Inventory").endswith("[]")
        assert play(fleet) == first
        assert fleet.bot("alice").bridge_pid == bridge
