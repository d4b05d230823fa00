"""What our own tests add to `minefleet.testing`: an outside server, and a few checks.

Under `make test-server` the bots join the server in MINEFLEET_TEST_SERVER. Otherwise
MINEFLEET_TEST_RULES and MINEFLEET_TEST_LATENCY_MS set up the practice world. A job that a test
only waits for runs in lockstep, unless there is latency or MINEFLEET_TEST_LOCKSTEP is 0.
"""

import itertools
import os
from contextlib import contextmanager

from minefleet import testing
from minefleet.game.gamerules import run_in_either_spelling
from minefleet.game.snbt import count_items as items_in
from minefleet.local.home import Home
from minefleet.testing import PROTECTED_Z, until

__all__ = ["PROTECTED_Z", "WORLD", "StageFleet", "items_in", "until"]

WORLD = {
    "view_distance": 3,
    "spawn_protection": 8,
    "rules": os.environ.get("MINEFLEET_TEST_RULES", "paper"),
    "latency_ms": int(os.environ.get("MINEFLEET_TEST_LATENCY_MS", "0")),
}
# In the game, there is weather, and lava lights fires.
_LIKE_THE_PRACTICE_WORLD = (
    "difficulty easy",
    "weather clear",
    *(
        f"gamerule {rule} false"
        for rule in ("doWeatherCycle", "doFireTick", "announceAdvancements")
    ),
)
_USES_LOCKSTEP = os.environ.get("MINEFLEET_TEST_LOCKSTEP") != "0"
_PROCESS = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
_OUTSIDE_PLOTS = itertools.count(1 + 1000 * _PROCESS)
"""Every stage_fleet of every test process shares an outside server."""


class Stage(testing.Stage):
    def __init__(self, *arguments):
        self._marks = {}
        self.may_hurry = False
        super().__init__(*arguments)

    @contextmanager
    def in_lockstep(self):
        """Outside of this the world runs by itself, so that a test can step in during a job."""
        if self.is_lockstep or not self.may_hurry:
            yield
            return
        self.fleet.console("tick lockstep on")
        self.is_lockstep = True
        try:
            yield
        finally:
            self.is_lockstep = False
            self.fleet.console("tick lockstep off")

    def do(self, action_type, bot=None, **parameters):
        with self.in_lockstep():
            return super().do(action_type, bot, **parameters)

    def enter(self, bot, x=0, y=64, z=0):
        super().enter(bot, x, y, z)
        self._marks[bot] = next((entry.id for entry in self.fleet.memory(bot, 1)), "0-0")

    def starve(self, to):
        self.run(f"effect give {self.alice} hunger 60 120")
        until(lambda: self.number(self.alice, "foodLevel") <= to)
        self.run(f"effect clear {self.alice}")

    def remembered(self, bot=None, kinds=()):
        """What the memory has gained since the bot entered."""
        bot = bot or self.alice
        mark = _order(self._marks[bot])
        return [entry for entry in self.fleet.memory(bot, 500, kinds) if _order(entry.id) > mark]

    def _prepare(self):
        if os.environ.get("MINEFLEET_TEST_SERVER"):
            self._level()
        super()._prepare()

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


class StageFleet(testing.StageFleet):
    stage_class = Stage

    def __init__(self, home, bots=("alice", "bob"), **settings):
        self.outside = os.environ.get("MINEFLEET_TEST_SERVER")
        bots = [f"{name}{_PROCESS}" if self.outside else name for name in bots]
        place = {"server": self.outside} if self.outside else {"world": WORLD}
        super().__init__(home, bots, **place | settings)
        has_latency = (place | settings).get("world", {}).get("latency_ms")
        self._may_hurry = _USES_LOCKSTEP and not (self.outside or has_latency)
        if self.outside:
            self._plots = _OUTSIDE_PLOTS
            # A bot joins where an earlier run left it, which is in some test's way.
            for command in (*_LIKE_THE_PRACTICE_WORLD, *(f"tp {bot} 0 64 0" for bot in self.bots)):
                run_in_either_spelling(self.fleet.console, command)

    @contextmanager
    def stage(self, rough=False):
        with super().stage(rough) as stage:
            stage.may_hurry = self._may_hurry and not rough
            yield stage

    def pid(self, part):
        return Home(self.home).read().processes[part].pid


def _order(entry_id):
    return tuple(map(int, entry_id.split("-")))
