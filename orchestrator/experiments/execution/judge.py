"""Reads a tracker from the server's console. No bot, memory or model has a say in it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from minefleet.errors import ServerUnavailable
from minefleet.game.snbt import count_items, read_position
from minefleet.models.geometry import Position, dimension_id
from minefleet.models.state import GameState
from minefleet.models.trackers import (
    ContainerSnapshot,
    ContainerTracker,
    Evidence,
    LocationTracker,
    Tracker,
)

from .site_judge import SiteJudge

_SITE_TICKS = 200
"""Between two readings of a site, which take a command for each block."""
_RIGHT_OF = {"north": (1, 0), "east": (0, 1), "south": (-1, 0), "west": (0, -1)}


class Judge:
    def __init__(
        self,
        run: Callable[[str], str],
        tracker: Tracker,
        bots: Mapping[str, GameState],
        sites: Mapping[str, SiteJudge] | None = None,
    ) -> None:
        """Of the `bots`' states, all that a tracker looks at is replaced by the server's word.

        `sites` are by their trackers' keys.
        """
        self._sites = sites or {}
        self._scores: dict[str, float] = {}
        self._scored_at = 0
        self._run = run
        self._tracker = tracker
        self._bots = bots
        leaves = list(tracker.leaves())
        self._needs_places = any(isinstance(leaf, LocationTracker) for leaf in leaves)
        self._places = {
            (leaf.position, dimension_id(leaf.dimension or "overworld"))
            for leaf in leaves
            if isinstance(leaf, ContainerTracker)
        }
        self._forced: list[str] = []
        self._is_limited = False
        columns = {(at.x, at.z, dimension) for at, dimension in self._places}
        columns |= {(*at, "overworld") for site in self._sites.values() for at in site.columns}
        for x, z, dimension in columns:
            # The server answers only for loaded land, and the bots may walk far away.
            loading = f"{_inside(dimension)}forceload {{}} {x} {z}"
            if "Marked" in run(loading.format("add")):
                self._forced.append(loading.format("remove"))
        self._start = self._look()

    def progress(self, *, is_last: bool = False) -> float:
        """Success is read twice, since an item between two holders could count double."""
        if self._sites and (
            is_last or not self._scores or self.game_time() >= self._scored_at + _SITE_TICKS
        ):
            self._scored_at = self.game_time()
            self._scores = {key: site.score(self._run) for key, site in self._sites.items()}
        share = self._measure()
        return self._measure() if share >= 1 else share

    def game_time(self) -> int:
        found = re.search(r"\d+", self._run("time query gametime"))
        return int(found[0]) if found else 0

    def run_until(self, game_time: int) -> bool:
        """Lets a world in lockstep run no further. Whether it has got there after a short wait."""
        self._is_limited = True
        return "has stopped" in self._run(f"tick limit {game_time}")

    def close(self) -> None:
        if self._is_limited:
            self._run("tick limit none")
        for command in self._forced:
            self._run(command)

    def _measure(self) -> float:
        start = self._start
        now = replace(self._look(), start=start.states, start_containers=start.containers)
        return self._tracker.progress(now)

    def _look(self) -> Evidence:
        states = {bot: self._state(bot) for bot in self._bots}
        return Evidence(states, [self._box(*place) for place in self._places], work=self._scores)

    def _state(self, bot: str) -> GameState:
        items = count_items(self._entity(bot, "Inventory"))
        if tuple(map(int, re.findall(r"\d+", self._bots[bot].version))) >= (1, 21, 5):
            # Since that version, what is worn is kept apart.
            items += count_items(self._run(f"data get entity {bot} equipment"))
        facts: dict[str, object] = {"inventory": items, "equipment": {}}
        if self._needs_places:
            facts["position"] = read_position(self._entity(bot, "Pos"))
            facts["dimension"] = dimension_id(self._entity(bot, "Dimension").strip(' "'))
        return self._bots[bot].but(**facts)

    def _entity(self, bot: str, path: str) -> str:
        reply = self._run(f"data get entity {bot} {path}")
        if not (data := reply.partition("entity data:")[2]):
            raise ServerUnavailable(f"Asked for the {path} of {bot}, the server said {reply!r}.")
        return data

    def _box(self, at: Position, dimension: str) -> ContainerSnapshot:
        contents = Counter[str]()
        for half in filter(None, (at, self._other_half(at, dimension))):
            command = f"{_inside(dimension)}data get block {half.x} {half.y} {half.z} Items"
            contents += count_items(self._run(command))
        return ContainerSnapshot(at, dimension, contents)

    def _other_half(self, at: Position, dimension: str) -> Position | None:
        def is_it(block: str) -> bool:
            test = f"{_inside(dimension)}execute if block {at.x} {at.y} {at.z} {block}"
            return "passed" in self._run(test)

        for block in filter(is_it, ("chest", "trapped_chest")):
            for side, sign in (("left", 1), ("right", -1)):
                for facing, (dx, dz) in _RIGHT_OF.items() if is_it(f"{block}[type={side}]") else ():
                    if is_it(f"{block}[facing={facing}]"):
                        return at.offset(dx=sign * dx, dz=sign * dz)
        return None


def _inside(dimension: str) -> str:
    return "" if dimension == "overworld" else f"execute in {dimension} run "
