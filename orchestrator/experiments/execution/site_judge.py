"""Scores a building or a cleared area by asking the server for each block."""

from collections.abc import Callable
from itertools import product

import numpy as np

from minefleet.blueprints.layout import LayoutReader
from minefleet.blueprints.model import AIR, UNTOUCHED
from minefleet.errors import BadInput
from minefleet.game.placement import wall_form
from minefleet.models.geometry import Position, Region
from minefleet.models.trackers import ClearedTracker, StructureTracker
from minefleet.stock import any_game
from minefleet.store.blueprints import BlueprintStore
from minefleet.store.stores import FleetStores

MAX_JUDGED_BLOCKS = 32_768
_AIRS = ("air", "cave_air")


class SiteJudge:
    def __init__(self, stores: FleetStores, tracker: StructureTracker | ClearedTracker) -> None:
        self._wanted: dict[Position, tuple[str, ...]] = {}
        """The blocks that would be right in each place."""
        self._counts_air = isinstance(tracker, ClearedTracker)
        if isinstance(tracker, ClearedTracker):
            region = Region(corners=tracker.corners)
            _check_size(int(np.prod(region.sides)), tracker)
            places = product(*(range(low, high + 1) for low, high in region.bounds))
            self._wanted = {Position(x=x, y=y, z=z): _AIRS for x, y, z in places}
            return
        game = any_game(stores)
        blueprint = BlueprintStore(stores.database).get(tracker.blueprint)
        layout = LayoutReader(*game).of_blueprint(blueprint, tracker.rotation, {})
        _check_size(layout.cells.size, tracker)
        for (y, z, x), index in np.ndenumerate(layout.cells):
            state = layout.targets[index].state
            on_a_wall = None if state.properties else wall_form(state.name, game[0])
            right = _AIRS if state.name == AIR else tuple(filter(None, (str(state), on_a_wall)))
            if state.name != UNTOUCHED:
                self._wanted[tracker.position.offset(x, y, z)] = right

    @property
    def columns(self) -> set[tuple[int, int]]:
        """One in each chunk."""
        return {(at.x // 16 * 16, at.z // 16 * 16) for at in self._wanted}

    def score(self, run: Callable[[str], str]) -> float:
        """The share of right places. In a building, air counts only where a block is in it."""
        right = wrong = 0
        for at, blocks in self._wanted.items():
            test = f"execute if block {at.x} {at.y} {at.z}"
            if any("passed" in run(f"{test} {block}") for block in blocks):
                right += self._counts_air or blocks != _AIRS
            else:
                wrong += 1
        return right / (right + wrong) if wrong else 1


def _check_size(blocks: int, tracker: object) -> None:
    if blocks > MAX_JUDGED_BLOCKS:
        raise BadInput(
            f'To check that "{tracker}" takes {blocks:,} blocks, and the limit is '
            f"{MAX_JUDGED_BLOCKS:,}. Make it smaller."
        )
