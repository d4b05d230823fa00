"""A blueprint or a fill as a builder takes it: turned, with substitutes, by today's names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minefleet.actions.building import (
    AIR_SIGN,
    MAX_BUILD_SIDE,
    MAX_BUILD_VOLUME,
    UNTOUCHED_SIGN,
    InlineBlueprint,
)
from minefleet.blueprints.model import AIR, UNTOUCHED, Blueprint
from minefleet.blueprints.renaming import name_in
from minefleet.blueprints.rotation import rotated
from minefleet.blueprints.targets import Target, target_of
from minefleet.errors import BadInput
from minefleet.game.block_states import BlockState, check_block_state, parse_block_state
from minefleet.game.blocks import is_air
from minefleet.game.names import Names
from minefleet.game.placement import wall_form
from minefleet.game.registry import Registry
from minefleet.models.geometry import SIDES, Direction

Cells = NDArray[np.uint16]
"""An index into a palette for each place, by y, z and x."""


@dataclass(frozen=True)
class Layout:
    targets: tuple[Target, ...]
    cells: Cells


class LayoutReader:
    def __init__(self, registry: Registry, names: Names) -> None:
        self._registry, self._names = registry, names

    def of_blueprint(
        self, blueprint: Blueprint | InlineBlueprint, rotation: int, substitutes: Mapping[str, str]
    ) -> Layout:
        if isinstance(blueprint, InlineBlueprint):
            states, cells = self._inline(blueprint)
        else:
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
        return self._layout([rotated(state, quarters) for state in states], turned)

    def of_fill(self, block: str, sides: Sequence[int], *, hollow: bool) -> Layout:
        state = self._state(block)
        if state.name == AIR:
            raise BadInput("Air is not placed. Use clear_area to empty an area.")
        width, height, length = sides
        cells = np.ones((height, length, width), np.uint16)
        if hollow:
            # A flat area becomes a frame.
            inside = tuple(slice(1, -1) if side > 1 else slice(None) for side in cells.shape)
            cells[inside] = int(cells.size == 1)
        layout = self._layout([BlockState(UNTOUCHED), state], cells)
        if not layout.targets[1].item:
            raise BadInput(f"No player can place {state}. Choose another block.")
        return layout

    def _layout(self, states: Sequence[BlockState], cells: Cells) -> Layout:
        targets = tuple(target_of(state, self._registry) for state in states)
        return Layout(targets, np.ascontiguousarray(cells))

    def _state(self, text: str) -> BlockState:
        asked = parse_block_state(text)
        name = self._names.blocks(asked.name)[0]
        if "facing" in asked.properties:
            name = wall_form(name, self._registry) or name
        check_block_state(state := BlockState(name, asked.properties), self._registry)
        return BlockState(AIR) if is_air(name) else state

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
        return dict.fromkeys(self._names.blocks(old), self._state(new).name)

    def _inline(self, blueprint: InlineBlueprint) -> tuple[list[BlockState], Cells]:
        signs = {UNTOUCHED_SIGN: BlockState(UNTOUCHED), AIR_SIGN: BlockState(AIR)}
        signs |= {sign: self._state(text) for sign, text in blueprint.palette.items()}
        states, index = list(signs.values()), {sign: i for i, sign in enumerate(signs)}
        layers = blueprint.layers
        width = max(len(row) for layer in layers for row in layer)
        cells = np.zeros((len(layers), max(map(len, layers)), width), np.uint16)
        for y, layer in enumerate(layers):
            for z, row in enumerate(layer):
                cells[y, z, : len(row)] = [index[sign] for sign in row]
        for first in range(len(signs)):
            self._pair_up(states, cells, first)
        return states, cells

    def _pair_up(self, states: list[BlockState], cells: Cells, first: int) -> None:
        """People write a door or a bed in one of its places, or in both with the same sign."""
        state = states[first]
        known = self._registry.properties_of(state.name) if state.name else {}
        is_tall = "half" in known and "upper" in known["half"].values
        key, value = ("half", "upper") if is_tall else ("part", "head")
        if key not in known or state.properties.get(key) == value:
            return
        facing = state.properties.get("facing")
        sides = [Direction.UP] if is_tall else [Direction(facing)] if facing else SIDES

        def put(at: tuple[int, ...], one: BlockState) -> None:
            states.extend([] if one in states else [one])
            cells[at] = states.index(one)

        for foot in map(tuple, np.argwhere(cells == first)):
            heads = {side: _beside(cells, foot, side) for side in sides if cells[foot] == first}
            fitting = [
                (states[cells[head]].name != state.name, side, head)
                for side, head in heads.items()
                if head and states[cells[head]].name in (state.name, AIR, UNTOUCHED)
            ]
            if fitting:
                _, side, head = min(fitting)
                turned = state if is_tall else state.having(facing=side.name.lower())
                put(foot, turned)
                put(head, turned.having(**{key: value}))


def _beside(cells: Cells, at: tuple[int, ...], side: Direction) -> tuple[int, ...] | None:
    dx, dy, dz = side.vector
    there = (at[0] + dy, at[1] + dz, at[2] + dx)
    return there if all(0 <= i < n for i, n in zip(there, cells.shape, strict=True)) else None


def _check_size(blueprint: Blueprint) -> None:
    x, y, z = blueprint.size
    if max(x, z) > MAX_BUILD_SIDE or x * y * z > MAX_BUILD_VOLUME:
        raise BadInput(
            f"{blueprint.name} spans {x} x {y} x {z} blocks. A build may be {MAX_BUILD_SIDE} wide, "
            f"and hold {MAX_BUILD_VOLUME:,}. Export it in parts."
        )
