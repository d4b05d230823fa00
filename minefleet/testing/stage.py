"""Arranges and checks the world through server commands alone, so that it works on any server."""

import itertools
import re
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from minefleet.game.snbt import count_items, read_position
from minefleet.models.geometry import Point, Position
from minefleet.models.results import Result

if TYPE_CHECKING:
    from minefleet.fleet import Fleet
    from minefleet.job import Job

_T = TypeVar("_T")
Cell = tuple[int, int, int]
_HERE = "y=64,distance=..70"


def until(condition: Callable[[], _T], seconds: float = 180) -> _T:
    """Polls until the condition gives something true, and returns that."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, f"the condition never came true: it gave {value!r}"
        time.sleep(0.03)
    return value


class Stage:
    """Coordinates count from the plot's middle, but y is the world's: the ground is at 63."""

    def __init__(self, fleet: "Fleet", bots: Sequence[str], x: int) -> None:
        self.fleet = fleet
        self.bots = bots
        self.alice, self.bob = bots[0], bots[1] if len(bots) > 1 else None
        self._x = x
        self._entered: set[str] = set()
        self.is_lockstep = fleet.stores.clock.is_lockstep()
        self.run("forceload add ~-24 ~-24 ~39 ~39")
        self._prepare()
        self.enter(self.alice)

    def at(self, x: int, y: int, z: int) -> Position:
        return Position(x=self._x + x, y=y, z=z)

    def run(self, command: str) -> str:
        """In the command, ~ counts from the plot's middle."""
        reply = self.fleet.console(f"execute positioned {self._x} 0 0 run {command}")
        assert not re.search(r"<--\[HERE\]|not loaded|Too many blocks", reply), reply
        return reply

    def set(self, x: int, y: int, z: int, block: str) -> Position:
        self.run(f"setblock ~{x} {y} ~{z} {block}")
        return self.at(x, y, z)

    def fill(self, first: Cell, last: Cell, block: str) -> None:
        self.run("fill ~{} {} ~{} ~{} {} ~{} {}".format(*first, *last, block))

    def summon(self, mob: str, x: float, y: float, z: float, nbt: str = "{}") -> None:
        """With no NBT at all, the game would make some zombies babies, and arm others."""
        self.run(f"summon {mob} ~{x} {y} ~{z} {nbt}")

    def kill(self, kind: str) -> None:
        self.run(f"kill @e[type={kind},{_HERE}]")

    def chest(self, x: int, y: int, z: int, *stacks: str, block: str = "chest") -> Position:
        position = self.set(x, y, z, block)
        for slot, stack in enumerate(stacks):
            self.run(f"item replace block ~{x} {y} ~{z} container.{slot} with {stack}")
        return position

    def enter(self, bot: str, x: float = 0, y: float = 64, z: float = 0) -> None:
        """Brings a bot here, healthy and with empty hands."""
        until(lambda: self.fleet.bot(bot).online)
        self.run(f"gamemode survival {bot}")
        self.run(f"clear {bot}")
        self.run(f"effect clear {bot}")
        self.run(f"spawnpoint {bot} ~-20 64 ~-20")
        self.put(bot, x, y, z)
        # The last test may have left it in danger, such as under water.
        until(lambda: not self.fleet.bot(bot).reflex)
        if self.number(bot, "Health") < 20 or self.number(bot, "foodLevel") < 20:
            self.run(f"effect give {bot} instant_health 1 10")
            self.run(f"effect give {bot} saturation 1 20")
            self.tick()
            until(lambda: self.number(bot, "Health") == self.number(bot, "foodLevel") == 20)
            self.run(f"effect clear {bot}")
        self._entered.add(bot)

    def put(self, bot: str, x: float, y: float, z: float) -> None:
        self.run(f"tp {bot} ~{x} {y} ~{z}")

    def give(self, *items: str, to: str | None = None) -> None:
        for item in items:
            self.run(f"give {to or self.alice} {item}")

    def submit(
        self, action_type: str, bot: str | None = None, *, options: Any = None, **parameters: Any
    ) -> "Job":
        """`options` are those of `Fleet.submit`."""
        self.tick()
        action = {"action_type": action_type, **parameters}
        return self.fleet.submit(bot or self.alice, action, **options or {})

    def do(self, action_type: str, bot: str | None = None, **parameters: Any) -> Result:
        return self.submit(action_type, bot, **parameters).wait(240)

    def succeeds(self, action_type: str, bot: str | None = None, **parameters: Any) -> Result:
        result = self.do(action_type, bot, **parameters)
        assert result.success, result
        return result

    def tick(self, ticks: int = 2) -> None:
        """Waits in game time. A server tells players of a change at the end of its tick."""
        end = self._game_time() + ticks
        if self.is_lockstep:
            self.fleet.console(f"tick step {ticks}")
        until(lambda: self._game_time() >= end)

    def holds(self, x: int, y: int, z: int, block: str) -> bool:
        return "passed" in self.run(f"execute if block ~{x} {y} ~{z} {block}")

    def all_hold(self, first: Cell, last: Cell, block: str) -> bool:
        spans = [range(min(pair), max(pair) + 1) for pair in zip(first, last, strict=True)]
        return all(self.holds(x, y, z, block) for x, y, z in itertools.product(*spans))

    def count(self, item: str, bot: str | None = None) -> int:
        return self._count(r"Found (\d+)", f"clear {bot or self.alice} {item} 0")

    def how_many(self, kind: str) -> int:
        return self._count(r"[Cc]ount: (\d+)", f"execute if entity @e[type={kind},{_HERE}]")

    def inventory(self, bot: str | None = None) -> dict[str, int]:
        return dict(count_items(self.run(f"data get entity {bot or self.alice} Inventory")))

    def contents(self, position: Position) -> dict[str, int]:
        return dict(count_items(self.run("data get block {} {} {} Items".format(*position.xyz))))

    def position(self, bot: str | None = None) -> Point:
        """Counted from the plot's middle."""
        x, y, z = read_position(self.run(f"data get entity {bot or self.alice} Pos")).xyz
        return Point(x=x - self._x, y=y, z=z)

    def number(self, entity: str, path: str) -> float:
        return float(re.findall(r": (-?[\d.]+)", self.run(f"data get entity {entity} {path}"))[0])

    def clean_up(self) -> None:
        for bot in self._entered:
            for job in self.fleet.stop(bot):
                job.wait(60)
        self.kill("!player")
        self.run("forceload remove ~-24 ~-24 ~39 ~39")

    def _prepare(self) -> None:
        """What earlier tests left would show in prompts, and tests have no fixed order."""
        redis, keys = self.fleet.database.redis, self.fleet.database.keys
        world = self.fleet.stores.roster.settings().world_key
        known = (keys.locations(world), keys.containers(world), keys.storage(world))
        redis.delete(*known, *map(keys.experiences, self.bots), *map(keys.notes, self.bots))
        redis.delete(keys.blueprints)
        for bot in self.bots:
            redis.xtrim(keys.memory(bot), 0, approximate=False)

    def _count(self, pattern: str, command: str) -> int:
        found = re.search(pattern, self.run(command))
        return int(found[1]) if found else 0

    def _game_time(self) -> int:
        return int(re.findall(r"\d+", self.fleet.console("time query gametime"))[0])
