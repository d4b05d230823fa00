"""Reads a blueprint that is written as rows of characters."""

import numpy as np

from minefleet.actions.building import AIR_SIGN, UNTOUCHED_SIGN, InlineBlueprint
from minefleet.blueprints.model import AIR, UNTOUCHED, Blueprint, Cells
from minefleet.game.block_states import BlockState, check_block_state, parse_block_state
from minefleet.game.blocks import is_air
from minefleet.game.names import Names
from minefleet.game.placement import wall_form
from minefleet.game.registry import Registry
from minefleet.models.geometry import SIDES, Direction


def state_named(text: str, registry: Registry, names: Names) -> BlockState:
    asked = parse_block_state(text)
    name = names.blocks(asked.name)[0]
    if "facing" in asked.properties:
        name = wall_form(name, registry) or name
    check_block_state(state := BlockState(name, asked.properties), registry)
    return BlockState(AIR) if is_air(name) else state


def read_inline(given: InlineBlueprint, name: str, registry: Registry, names: Names) -> Blueprint:
    signs = {UNTOUCHED_SIGN: BlockState(UNTOUCHED), AIR_SIGN: BlockState(AIR)}
    signs |= {sign: state_named(text, registry, names) for sign, text in given.palette.items()}
    states, index = list(signs.values()), {sign: i for i, sign in enumerate(signs)}
    width = max(len(row) for layer in given.layers for row in layer)
    # One more layer, for the upper half of a door on the last one.
    cells = np.zeros((len(given.layers) + 1, max(map(len, given.layers)), width), np.uint16)
    for y, layer in enumerate(given.layers):
        for z, row in enumerate(layer):
            cells[y, z, : len(row)] = [index[sign] for sign in row]
    for first in range(len(signs)):
        _pair_up(states, cells, first, registry)
    _put_on_walls(states, cells, registry)
    cells = cells if cells[-1].any() else cells[:-1]
    return Blueprint.of(name, "characters", list(map(str, states)), cells, ())


def _put_on_walls(states: list[BlockState], cells: Cells, registry: Registry) -> None:
    """A torch or a sign that is written above air."""
    is_above_air = np.isin(cells[:-1], [i for i, state in enumerate(states) if state.name == AIR])
    for index, state in enumerate(states.copy()):
        on_wall = state.name and not state.properties and wall_form(state.name, registry)
        if on_wall and (places := is_above_air & (cells[1:] == index)).any():
            cells[1:][places] = len(states)
            states.append(BlockState(on_wall))


def _pair_up(states: list[BlockState], cells: Cells, first: int, registry: Registry) -> None:
    """People write a door or a bed in one of its places, or in both with the same sign."""
    state = states[first]
    known = registry.properties_of(state.name) if state.name else {}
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
