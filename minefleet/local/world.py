"""Starts the practice world."""

import json
from dataclasses import dataclass
from pathlib import Path

from minefleet.errors import BadInput, SetupError
from minefleet.local import toolchain
from minefleet.local.processes import LOOPBACK, Child, end
from minefleet.models.settings import WorldSettings

SAVING_SECONDS = 30


@dataclass(frozen=True)
class World:
    child: Child
    port: int
    rcon_port: int

    @property
    def address(self) -> str:
        return f"{LOOPBACK}:{self.port}"

    @property
    def rcon_address(self) -> str:
        return f"{LOOPBACK}:{self.rcon_port}"

    def stop(self) -> None:
        end([self.child.id], SAVING_SECONDS)
        self.child.close()


def start_world(
    settings: WorldSettings,
    directory: Path | None,
    log: Path,
    rcon_password: str,
    port: int = 0,
    rcon_port: int = 0,
    listen: str = LOOPBACK,
) -> World:
    """Returns when the world listens. It saves and stops when this process ends."""
    node, env = toolchain.node_command()
    script = toolchain.bridge_directory() / "world" / "main.js"
    child = Child([node, script], log, env=env, answers=True)
    options = {
        "host": listen,
        "port": port,
        "rconPort": rcon_port,
        "rconPassword": rcon_password,
        "directory": directory and str(directory),
        "generator": settings.generator or "flat",
        "save": settings.save and str(settings.save.absolute()),
        "seed": settings.seed or 0,
        "viewDistance": settings.view_distance,
        "spawnProtection": settings.spawn_protection,
        "connectionThrottleMs": round(settings.connection_throttle * 1000),
        "speed": settings.speed or 1,
        "latencyMs": settings.latency_ms,
        "rules": settings.rules,
        "itemMergeRadius": settings.item_merge_radius,
        "antiXray": settings.anti_xray,
    }
    child.tell(json.dumps(options) + "\n")
    assert child.process.stdout
    if not (line := child.process.stdout.readline()):
        child.close()
        raise SetupError(f"The practice world did not start:\n{child.last_words()}")
    ready = json.loads(line)
    if not ready["ready"]:
        child.close()
        raise BadInput(ready["error"])
    world = World(child, ready["port"], ready["rconPort"])
    save = ready["save"]
    generator, seed = (None, None) if save else (ready["generator"], ready["seed"])
    if settings.generator not in (None, generator) or settings.seed not in (None, seed):
        world.stop()
        held = f"changes to the save {save}" if save else f"a {generator} world with seed {seed}"
        raise BadInput(
            f"{directory} holds {held}. Remove --world and --seed "
            "to continue with it, or start in another folder (or MINEFLEET_HOME) for a new one."
        )
    return world
