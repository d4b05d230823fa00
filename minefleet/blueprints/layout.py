"""A blueprint or a fill as a builder takes it: turned, with substitutes, by today's names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from minefleet.actions.building import (
    MAX_BUILD_SIDE,
    MAX_BUILD_VOLUME,
)
from minefleet.blueprints.inline import state_named
from minefleet.blueprints.model import AIR, UNTOUCHED, Blueprint, Cells
from minefleet.blueprints.renaming import name_in
from minefleet.blueprints.rotation import rotated
from minefleet.blueprints.targets import Target, target_of
from minefleet.errors import BadInput
from minefleet.game.block_states import BlockState, parse_block_state
from minefleet.game.names import Names
from minefleet.game.registry import Registry


@dataclass(frozen=True)
class Layout:
    name: str
    targets: tuple[Target, ...]
    cells: Cells


class LayoutReader:
    def __init__(self, registry: Registry, names: Names) -> None:
        self._registry, self._names = registry, names

    def of_blueprint(
        self, blueprint: Blueprint, rotation: int, substitutes: Mapping[str, str]
    ) -> Layout:
        _check_size(blueprint)
        states, cells = list(map(parse_block_state, blueprint.palette)), blueprint.cells()
        states = [
            BlockState(name_in(self._registry, s.name) or s.name, s.properties) for s in states
        ]
        for old, new in substitutes.items():
            renamed = self._substitution(old, new)
            states = [BlockState(renamed.get(s.name, s.name), s.properties) for s in states]
        quarters = rotation // 90
        turned = np.rot90(cells, -quarters, axes=(1, 2))
        return self._layout(blueprint.name, [rotated(state, quarters) for state in states], turned)

    def of_fill(self, block: str, sides: Sequence[int], *, hollow: bool) -> Layout:
        state = state_named(block, self._registry, self._names)
        if state.name == AIR:
            raise BadInput("Air is not placed. Use clear_area to empty an area.")
        width, height, length = sides
        cells = np.ones((height, length, width), np.uint16)
        if hollow:
            # A flat area becomes a frame.
            inside = tuple(slice(1, -1) if side > 1 else slice(None) for side in cells.shape)
            cells[inside] = int(cells.size == 1)
        layout = self._layout(state.name, [BlockState(UNTOUCHED), state], cells)
        if not layout.targets[1].item:
            raise BadInput(f"No player can place {state}. Choose another block.")
        return layout

    def _layout(self, name: str, states: Sequence[BlockState], cells: Cells) -> Layout:
        targets = tuple(target_of(state, self._registry) for state in states)
        return Layout(name, targets, np.ascontiguousarray(cells))

    def _substitution(self, old: str, new: str) -> dict[str, str]:
        """Of one block, or of all whose names start with a kind, such as `oak` or `red`."""
        blocks = self._registry.blocks
        before, after = ("_".join(text.casefold().split()) for text in (old, new))
        kind = {
            name: renamed
            for name in blocks
            if name.removeprefix("stripped_").startswith(f"{before}_")
            and (renamed := name.replace(before, after, 1)) in blocks
        }
        if kind and before not in blocks:
            return kind
        state = state_named(new, self._registry, self._names)
        return dict.fromkeys(self._names.blocks(old), state.name)


def _check_size(blueprint: Blueprint) -> None:
    x, y, z = blueprint.size
    if max(x, z) > MAX_BUILD_SIDE or x * y * z > MAX_BUILD_VOLUME:
        raise BadInput(
            f"{blueprint.name} spans {x} x {y} x {z} blocks. A build may be {MAX_BUILD_SIDE} wide, "
            f"and hold {MAX_BUILD_VOLUME:,}. Export it in parts."
        )
