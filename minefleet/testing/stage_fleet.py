"""A fleet for tests, which gives each test a plot of its own."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from minefleet.testing.stage import Stage

PLOT_SPACING = 160
PROTECTED_Z = (20, 24)
"""Each plot has a strip in which the fleet may break, place and open nothing."""
_FAR = 1_000_000
_CALM = (
    "gamerule doDaylightCycle false",
    "gamerule doMobSpawning false",
    "gamerule randomTickSpeed 0",
    "time set midnight",
)
_ADDRESSES = ("NAME", "REDIS_URL", "SERVER", "SERVER_VERSION", "RCON", "RCON_PASSWORD")


class StageFleet:
    stage_class = Stage

    def __init__(self, home: Path, bots: Sequence[str] = ("alice", "bob"), **settings: Any) -> None:
        """`settings` are keys of a fleet file."""
        # Imported here, since pytest loads this module in every project that has minefleet.
        from unittest.mock import patch

        from minefleet.fleet import Fleet
        from minefleet.game.gamerules import run_in_either_spelling

        self.home = home
        self.bots = list(bots)
        self._plots: Iterator[int] = itertools.count(1)
        south, north = PROTECTED_Z
        usual: dict[str, Any] = {
            "bots": self.bots,
            "flower": False,
            # A bot that eats or walks off by itself would race the test.
            "upkeep": dict.fromkeys(("eat", "armour", "recover", "night"), False),
            "protected": [{"name": "garden", "corners": [[0, 0, south], [_FAR, 99, north]]}],
            "containers": [{"corners": [[-_FAR, -64, -_FAR], [_FAR, 320, south - 1]]}],
        }
        with patch.dict(os.environ):
            # Variables left in a shell must not turn the tests on a real server or fleet.
            for name in () if settings.get("server") else _ADDRESSES:
                os.environ.pop(f"MINEFLEET_{name}", None)
            self.fleet = Fleet.launch(home=home, **usual | settings)
        for command in _CALM:
            run_in_either_spelling(self.fleet.console, command)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.fleet.close()

    @contextmanager
    def stage(self, rough: bool = False) -> Iterator[Stage]:
        """On a `rough` one, parts are killed, and errors in the logs are to be expected."""
        stage = self.stage_class(self.fleet, self.bots, PLOT_SPACING * next(self._plots))
        faults = self.faults()
        try:
            yield stage
        finally:
            stage.clean_up()
        assert rough or self.faults() == faults, f"There are new errors in {self.home / 'logs'}"

    def faults(self) -> list[str]:
        logs = (self.home / "logs").glob("w*.log")
        lines = [line for log in sorted(logs) for line in log.read_text().splitlines()]
        return [line for line in lines if re.search(r"\bERROR\b|Traceback|node: \w*Error", line)]
