"""The fleets that a runner keeps running from one trial to the next."""

import shutil
from collections.abc import Hashable
from pathlib import Path

from minefleet.local.home import Home
from minefleet.local.stopping import shut_down

_MOST_KEPT = 2
"""Trials take turns among the conditions, which often differ in the size of the team."""


class WarmFleets:
    def __init__(self, scratch: Path) -> None:
        spares = (scratch.with_name(f"{scratch.name}-{n}") for n in range(2, _MOST_KEPT + 1))
        self._homes = [Home(path) for path in (scratch, *spares)]
        self._kept: dict[Hashable, Home] = {}
        """By what a trial needs of its fleet. The last used comes last."""

    def take(self, needs: Hashable) -> Home:
        """A home in which such a fleet is running, or else an empty one."""
        if home := self._kept.pop(needs, None):
            return home
        free = [home for home in self._homes if home not in self._kept.values()]
        home = free[0] if free else self._kept.pop(next(iter(self._kept)))
        discard(home)
        return home

    def keep(self, needs: Hashable, home: Home) -> None:
        self._kept[needs] = home

    def close(self) -> None:
        while self._kept:
            discard(self._kept.popitem()[1])


def discard(home: Home) -> None:
    """Also ends what a killed trial has left running."""
    shut_down(home)
    shutil.rmtree(home.path, ignore_errors=True)
