"""Arranges and checks the world through server commands alone, so that it works on any server.

Under `make test-server` the bots join the server in MINEFLEET_TEST_SERVER. Otherwise
MINEFLEET_TEST_RULES and MINEFLEET_TEST_LATENCY_MS set up the practice world.
"""

import itertools
import os
import re
import time
from collections import Counter
from contextlib import contextmanager

from minefleet import Fleet
from minefleet.game.gamerules import run_in_either_spelling
from minefleet.local.home import Home
from minefleet.models.geometry import Point, Position

PLOT_SPACING = 160
PROTECTED_Z = (20, 24)
"""Each plot has a strip in which the fleet may break, place and open nothing."""
_FAR = 1_000_000
WORLD = {
    "view_distance": 3,
    "spawn_protection": 8,
    "rules": os.environ.get("MINEFLEET_TEST_RULES", "paper"),
    "latency_ms": int(os.environ.get("MINEFLEET_TEST_LATENCY_MS", "0")),
}
_CALM = ("gamerule doDaylightCycle false", "gamerule doMobSpawning false", "time set midnight")
# In the game, leaves decay, grass spreads and lava lights fires.
_LIKE_THE_PRACTICE_WORLD = (
    "difficulty easy",
    "weather clear",
    "gamerule randomTickSpeed 0",
    *(
        f"gamerule {rule} false"
        for rule in ("doWeatherCycle", "doFireTick", "announceAdvancements")
    ),
)
_PROCESS = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
_OUTSIDE_PLOTS = itertools.count(1 + 1000 * _PROCESS)
"""Every theatre of every test process shares an outside server."""


def until(condition, seconds=180):
    """Polls until the condition gives something true, and returns that."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "the condition never came true"
        time.sleep(0.03)
    return value


class Theatre:
    def __init__(self, home, cast=("alice", "bob"), **settings):
        self.home = home
        self.outside = os.environ.get("MINEFLEET_TEST_SERVER")
        self.bots = [f"{name}{_PROCESS}" if self.outside else name for name in cast]
        self._plots = _OUTSIDE_PLOTS if self.outside else itertools.count(1)
        south, north = PROTECTED_Z
        settings = {
            "bots": self.bots,
            "flower": False,
            "protected": [{"name": "garden", "corners": [[0, 0, south], [_FAR, 99, north]]}],
            "containers": [{"corners": [[-_FAR, -64, -_FAR], [_FAR, 320, south - 1]]}],
            **({"server": self.outside} if self.outside else {"world": WORLD}),
            **settings,
        }
        self.fleet = Fleet.launch(home=home, **settings)
        for command in _CALM:
            run_in_either_spelling(self.fleet.console, command)
        if self.outside:
            # A bot joins where an earlier run left it, which is in some test's way.
            for command in (*_LIKE_THE_PRACTICE_WORLD, *(f"tp {bot} 0 64 0" for bot in self.bots)):
                run_in_either_spelling(self.fleet.console, command)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.fleet.close()

    @contextmanager
    def stage(self, rough=False):
        """On a `rough` one, parts are killed, and errors in the logs are to be expected."""
        stage = Stage(self, PLOT_SPACING * next(self._plots))
        faults = self.faults()
        try:
            yield stage
        finally:
            stage.strike()
        assert rough or self.faults() == faults

    def pid(self, part):
        return Home(self.home).read().processes[part].pid

    def faults(self):
        logs = (self.home / "logs").glob("w*.log")
        lines = [line for log in sorted(logs) for line in log.read_text().splitlines()]
        return [line for line in lines if re.search(r"\bERROR\b|Traceback|node: \w*Error", line)]


class Stage:
    """Coordinates count from the plot's middle, but y is the world's: the ground is at 63."""

    def __init__(self, theatre, x):
        self.fleet = theatre.fleet
        self.bots = theatre.bots
        self.alice, self.bob = (*theatre.bots, None)[:2]
        self._x = x
        self._marks = {}
        self.run("forceload add ~-24 ~-24 ~39 ~39")
        if theatre.outside:
            self._level()
        self._forget()
        self.enter(self.alice)

    def at(self, x, y, z):
        return Position(x=self._x + x, y=y, z=z)

    def run(self, command):
        """In the command, ~ counts from the plot's middle."""
        reply = self.fleet.console(f"execute positioned {self._x} 0 0 run {command}")
        assert not re.search(r"<--\[HERE\]|not loaded|Too many blocks", reply), reply
        return reply

    def set(self, x, y, z, block):
        self.run(f"setblock ~{x} {y} ~{z} {block}")
        return self.at(x, y, z)

    def fill(self, first, last, block):
        self.run(f"fill {_relative(first)} {_relative(last)} {block}")

    def summon(self, mob, x, y, z, nbt="{}"):
        """With no NBT at all, the game would make some zombies babies, and arm others."""
        self.run(f"summon {mob} ~{x} {y} ~{z} {nbt}")

    def kill(self, kind):
        self.run(f"kill @e[type={kind},{_HERE}]")

    def chest(self, x, y, z, *stacks, block="chest"):
        position = self.set(x, y, z, block)
        for slot, stack in enumerate(stacks):
            self.run(f"item replace block ~{x} {y} ~{z} container.{slot} with {stack}")
        return position

    def enter(self, bot, x=0, y=64, z=0):
        """Brings a bot here, healthy and with empty hands."""
        until(lambda: self.fleet.bot(bot).online)
        self.run(f"gamemode survival {bot}")
        self.run(f"clear {bot}")
        self.run(f"effect clear {bot}")
        self.run(f"spawnpoint {bot} ~-20 64 ~-20")
        self.put(bot, x, y, z)
        if self.number(bot, "Health") < 20 or self.number(bot, "foodLevel") < 20:
            self.run(f"effect give {bot} instant_health 1 10")
            self.run(f"effect give {bot} saturation 1 20")
            until(lambda: self.number(bot, "Health") == self.number(bot, "foodLevel") == 20)
            self.run(f"effect clear {bot}")
        self._marks[bot] = next((entry.id for entry in self.fleet.memory(bot, 1)), "0-0")

    def put(self, bot, x, y, z):
        self.run(f"tp {bot} ~{x} {y} ~{z}")

    def give(self, *items, to=None):
        for item in items:
            self.run(f"give {to or self.alice} {item}")

    def starve(self, to):
        self.run(f"effect give {self.alice} hunger 60 120")
        until(lambda: self.number(self.alice, "foodLevel") <= to)
        self.run(f"effect clear {self.alice}")

    def submit(self, action_type, bot=None, *, options=None, **parameters):
        self.tick()
        action = {"action_type": action_type, **parameters}
        return self.fleet.submit(bot or self.alice, action, **options or {})

    def do(self, action_type, bot=None, **parameters):
        return self.submit(action_type, bot, **parameters).wait(240)

    def succeeds(self, action_type, bot=None, **parameters):
        result = self.do(action_type, bot, **parameters)
        assert result.success, result
        return result

    def tick(self, ticks=2):
        """Waits in game time. A server tells players of a change at the end of its tick."""
        end = self._game_time() + ticks
        until(lambda: self._game_time() >= end)

    def holds(self, x, y, z, block):
        return "passed" in self.run(f"execute if block ~{x} {y} ~{z} {block}")

    def all_hold(self, first, last, block):
        spans = [range(min(pair), max(pair) + 1) for pair in zip(first, last, strict=True)]
        return all(self.holds(*cell, block) for cell in itertools.product(*spans))

    def count(self, item, bot=None):
        found = re.search(r"Found (\d+)", self.run(f"clear {bot or self.alice} {item} 0"))
        return int(found[1]) if found else 0

    def inventory(self, bot=None):
        return items_in(self.run(f"data get entity {bot or self.alice} Inventory"))

    def contents(self, position):
        return items_in(self.run(f"data get block {position.x} {position.y} {position.z} Items"))

    def position(self, bot=None):
        """Counted from the plot's middle."""
        reply = self.run(f"data get entity {bot or self.alice} Pos")
        x, y, z = map(float, re.findall(r"(-?[\d.]+(?:[eE]-?\d+)?)d", reply))
        return Point(x=x - self._x, y=y, z=z)

    def number(self, entity, path):
        reply = self.run(f"data get entity {entity} {path}")
        return float(re.search(r": (-?[\d.]+)", reply)[1])

    def how_many(self, kind):
        found = re.search(
            r"[Cc]ount: (\d+)", self.run(f"execute if entity @e[type={kind},{_HERE}]")
        )
        return int(found[1]) if found else 0

    def remembered(self, bot=None, kinds=()):
        """What the memory has gained since the bot entered."""
        bot = bot or self.alice
        mark = _order(self._marks[bot])
        return [entry for entry in self.fleet.memory(bot, 500, kinds) if _order(entry.id) > mark]

    def strike(self):
        for bot in self._marks:
            for job in self.fleet.stop(bot):
                job.wait(60)
        self.kill("!player")
        self.run("forceload remove ~-24 ~-24 ~39 ~39")

    def _forget(self):
        """What earlier tests left would show in prompts, and tests have no fixed order."""
        redis, keys = self.fleet.database.redis, self.fleet.database.keys
        world = self.fleet.stores.roster.settings().world_key
        redis.delete(
            keys.locations(world), keys.containers(world), *map(keys.experiences, self.bots)
        )
        for bot in self.bots:
            redis.xtrim(keys.memory(bot), 0, approximate=False)

    def _game_time(self):
        return int(re.search(r"\d+", self.fleet.console("time query gametime"))[0])

    def _level(self):
        """Undoes what an earlier run built here. The game loads forced chunks in its own time."""
        chunks = itertools.product(range(-32, 48, 16), repeat=2)
        loaded = " ".join(f"if loaded ~{x} 64 ~{z}" for x, z in chunks)
        until(lambda: "passed" in self.run(f"execute {loaded}"))
        # From the top down, so that nothing falls or flows into what is done.
        sky = ((y, y + 7, "air") for y in (72, 64))
        ground = ((63, 63, "grass_block"), (60, 62, "dirt"), (56, 59, "stone"), (48, 55, "stone"))
        for low, high, block in (*sky, *ground):
            self.fill((-24, low, -24), (39, high, 39), block)
        self.kill("!player")
        self.kill("item")


_HERE = "y=64,distance=..70"


def _relative(cell):
    return "~{} {} ~{}".format(*cell)


def _order(entry_id):
    return tuple(map(int, entry_id.split("-")))


def items_in(reply):
    """Totals by name, from a list of stacks in the game's text form."""
    flat = reply
    while (flatter := re.sub(r"(?<!data): \{[^{}]*\}", "", flat)) != flat:
        flat = flatter
    totals = Counter()
    for stack in re.findall(r"\{[^{}]*\}", flat):
        count = re.search(r"count: (\d+)", stack)
        totals[re.search(r'id: "minecraft:(\w+)"', stack)[1]] += int(count[1]) if count else 1
    return dict(totals)
