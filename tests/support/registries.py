"""Real registries, built the way a bot builds them."""

import json
import subprocess
from functools import cache
from typing import Any

from minefleet.game.registry import Registry
from minefleet.local.toolchain import bridge_directory, node_command

_PRELUDE = """
const { correctRegistry, describeRegistry } = require(process.argv[1])
const registry = require('prismarine-registry')(process.argv[2])
correctRegistry(registry)
"""


def evaluate(version: str, expression: str) -> Any:
    """The value of a JavaScript expression that sees the corrected `registry` of a version."""
    node, env = node_command()
    script = f"{_PRELUDE}\nprocess.stdout.write(JSON.stringify({expression}))"
    module = bridge_directory() / "bot" / "registry.js"
    done = subprocess.run(
        [node, "-e", script, module, version], env=env, stdout=subprocess.PIPE, check=True
    )
    return json.loads(done.stdout)


@cache
def registry_for(version: str) -> Registry:
    return Registry.from_json(evaluate(version, "describeRegistry(registry)"))
