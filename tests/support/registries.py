"""Real registries, built the way a bot builds them."""

import json
import os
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


_RELEASES = """
const { supportedVersions } = require('minecraft-data')
const { latestSupportedVersion } = require('mineflayer/lib/version')
const releases = supportedVersions.pc.filter((name) => /^[\\d.]+$/.test(name))
const last = releases.indexOf(latestSupportedVersion)
console.log(JSON.stringify(releases.slice(releases.indexOf('1.16.5'), last + 1)))
"""


def run_node(*arguments: object) -> Any:
    """The JSON that a script prints. It finds the bridge's packages."""
    node, env = node_command()
    command = [node, *map(str, arguments)]
    return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)


def versions(sample: str) -> list[str]:
    """The sample, or under `make test-versions` every release that has data, from 1.16.5 on."""
    return _releases() if os.environ.get("MINEFLEET_TEST_ALL_VERSIONS") else sample.split()


@cache
def _releases() -> list[str]:
    return run_node("-e", _RELEASES)


def evaluate(version: str, expression: str) -> Any:
    """The value of a JavaScript expression that sees the corrected `registry` of a version."""
    script = f"{_PRELUDE}\nprocess.stdout.write(JSON.stringify({expression}))"
    return run_node("-e", script, bridge_directory() / "bot" / "registry.js", version)


@cache
def registry_for(version: str) -> Registry:
    return Registry.from_json(evaluate(version, "describeRegistry(registry)"))
