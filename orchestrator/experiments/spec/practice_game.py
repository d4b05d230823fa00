"""The practice world's items, for judging a file before any bot has joined."""

import json
import subprocess
from functools import cache

from minefleet.errors import SetupError
from minefleet.game.registry import Registry
from minefleet.local import toolchain

_DESCRIBE = """
const { correctRegistry, describeRegistry } = require(`${process.argv[1]}/bot/registry`)
const { VERSION } = require(`${process.argv[1]}/world/data/registry`)
const registry = require('prismarine-registry')(VERSION)
correctRegistry(registry)
process.stdout.write(JSON.stringify(describeRegistry(registry)))
"""


@cache
def practice_registry() -> Registry:
    node, env = toolchain.node_command()
    command = [node, "-e", _DESCRIBE, str(toolchain.bridge_directory())]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode:
        raise SetupError(f"Node could not read the game's data:\n{done.stderr.strip()[-1500:]}")
    return Registry.from_json(json.loads(done.stdout))
