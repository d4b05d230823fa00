from contextlib import closing

import pytest

from minefleet import BadInput
from minefleet.errors import ServerUnavailable
from minefleet.local.processes import free_port
from minefleet.local.world import start_world
from minefleet.models.settings import WorldSettings
from minefleet.rcon import Rcon


def test_long_replies_arrive_whole_and_a_restart_goes_unnoticed(tmp_path):
    def start(port=0):
        return start_world(WorldSettings(), None, tmp_path / "log", "secret", rcon_port=port)

    world = start()
    try:
        with closing(Rcon(world.rcon_address, "secret")) as rcon:
            rcon.run("/setblock 0 64 0 chest")
            for slot in range(27):
                rcon.run(f"item replace block 0 64 0 container.{slot} with stone")
            for _ in range(4):
                rcon.run("summon cow 3 64 3")
            reply = rcon.run("execute as @e[type=cow] run data get block 0 64 0 Items")
            assert len(reply) > 4096 and reply.count("minecraft:stone") == 4 * 27

            world.stop()
            world = start(world.rcon_port)
            assert "players online" in rcon.run("list")
    finally:
        world.stop()


def test_a_closed_port_is_named():
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(ServerUnavailable, match=f"{address} does not answer"):
        Rcon(address, "secret").run("list")


@pytest.mark.parametrize("command", ["", " / ", "say a\nstop", "say " + "长" * 500], ids=len)
def test_what_rcon_cannot_carry_is_refused_before_it_is_sent(command):
    with pytest.raises(BadInput):
        Rcon(f"127.0.0.1:{free_port()}", "secret").run(command)
