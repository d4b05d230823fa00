"""Counts the blocks of some pieces of a world, by the game's commands alone."""

import json
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

from minefleet.rcon import Rcon

_ORES = ("coal", "copper", "iron", "gold", "redstone", "lapis", "diamond")
# What stands on another block comes first, or it would drop when that one is replaced.
_KINDS = (
    *("short_grass", "oak_leaves", "birch_leaves", "oak_log", "birch_log", "water", "lava"),
    *("sand", "gravel", "grass_block", "dirt", "andesite", "diorite", "granite", "tuff"),
    *(f"{rock}{ore}_ore" for ore in _ORES for rock in ("", "deepslate_")),
    *("stone", "deepslate", "bedrock", "air"),
)
_BOXES = (
    # The land round the spawn, with its grove and its rock.
    (-20, 62, -20, 19, 69, 19),
    (-20, 70, -20, 19, 81, 19),
    # Two shafts far away, in terrain that no save holds.
    *((x, y, z, x + 9, y + 79, z + 9) for x, z in ((203, -310), (-1500, 905)) for y in (-64, 16)),
)


def census(console):
    """It turns them into glass, so it is the last thing to do in a world."""
    console("tick freeze")
    counts = {}
    for box in _BOXES:
        console("forceload add {0} {2} {3} {5}".format(*box))
        corners = " ".join(map(str, box))
        replies = {kind: console(f"fill {corners} glass replace {kind}") for kind in _KINDS}
        found = {kind: re.search(r"filled (\d+)", reply) for kind, reply in replies.items()}
        counts[corners] = {kind: int(match[1]) for kind, match in found.items() if match}
        assert counts[corners], replies
    return counts


@contextmanager
def lone_world(env, *flags):
    """The console of `minefleet world`."""
    command = [sys.executable, "-P", "-m", "minefleet", "world", "--json", *flags]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
        try:
            told = json.loads(process.stdout.readline())
            with closing(Rcon(told["rcon"], Path(told["password_file"]).read_text())) as rcon:
                yield rcon.run
        finally:
            process.terminate()
