"""What the tests ask of a server that they did not start, before they change anything on it."""

import os
import time
from contextlib import closing

from minefleet.errors import BadInput
from minefleet.rcon import Rcon

VARIABLES = {
    "MINEFLEET_TEST_SERVER": "the game's HOST:PORT",
    "MINEFLEET_RCON": "RCON's HOST:PORT",
    "MINEFLEET_RCON_PASSWORD": "the server's rcon.password",
}
WARNING = (
    "WARNING: these tests REWRITE THE WORLD at {}. They level its land, kill its mobs, and change "
    "its game rules, time and difficulty."
)

_GROUND = {59: "stone", 60: "dirt", 63: "grass_block", 64: "air"}
# Far apart, and where no test builds.
_SAMPLES = ((0, -400), (1000, -400), (5000, -400))


def check():
    """Returns the warning to show, or raises an error that says why the tests must not run."""
    if missing := [name for name in VARIABLES if not os.environ.get(name)]:
        wanted = "".join(f"\n  {name}: {VARIABLES[name]}" for name in missing)
        raise BadInput(
            f"These variables are not set:{wanted}\n"
            "The tests rewrite the world, so name a disposable server: docs/how-to/test-a-server.md"
        )
    server, address, password = (os.environ[name] for name in VARIABLES)
    with closing(Rcon(address, password)) as rcon:
        if not all(_is_flat(rcon, x, z) for x, z in _SAMPLES):
            raise BadInput(
                f"The world at {server} is not flat with grass at y=63, so it was left alone. "
                "Make a new one with tests/server.properties, as docs/how-to/test-a-server.md says."
            )
    return WARNING.format(server)


def _is_flat(rcon, x, z):
    is_ours = "Marked" in rcon.run(f"forceload add {x} {z}")
    try:
        give_up = time.monotonic() + 60
        while "passed" not in (reply := rcon.run(f"execute if loaded {x} 64 {z}")):
            if "failed" not in reply or time.monotonic() > give_up:
                raise BadInput(
                    f'The server answered `execute if loaded` with "{reply}". '
                    "The tests need the commands of game version 1.21.4."
                )
            time.sleep(0.05)
        layers = " ".join(f"if block {x} {y} {z} {block}" for y, block in _GROUND.items())
        return "passed" in rcon.run(f"execute {layers}")
    finally:
        if is_ours:
            rcon.run(f"forceload remove {x} {z}")
