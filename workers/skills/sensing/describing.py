"""Puts a view into few words, for a language model."""

import math
from collections import Counter, defaultdict
from itertools import product
from string import ascii_letters

from minefleet.game.block_states import BlockState
from minefleet.game.blocks import is_air, is_fluid, is_ground, is_log, is_natural, is_ore
from minefleet.game.placement import chosen_part
from minefleet.game.registry import Registry
from minefleet.models.geometry import Xyz
from minefleet.store.knowledge import is_container

from ...bot.wire.routing import Box
from .view import View

_SITE_SIDE, _SITE_HEIGHT = 5, 4
_KINDS_IN_BRIEF, _KINDS_IN_FULL, _PLACES_IN_FULL = 8, 24, 6
_SIGNS = f"#{ascii_letters}0123456789"
_OBSTACLE = 4
"""Rated as this many blocks of levelling."""


def in_brief(view: View) -> list[str]:
    return [*_ground(view), *_level_site(view), *_blocks(view, _KINDS_IN_BRIEF, 1)]


def in_full(view: View) -> list[str]:
    return [*_heights(view), *_level_site(view), *_blocks(view, _KINDS_IN_FULL, _PLACES_IN_FULL)]


def layers(view: View, box: Box, registry: Registry) -> list[str]:
    """As a blueprint is written."""
    xs, ys, zs = (range(low, high + 1) for low, high in box)
    signs: dict[str, str] = {}

    def sign(at: Xyz) -> str:
        if not (state := view.seen.get(at)) or is_air(state.name):
            return "." if state else "?"
        name = str(chosen_part(BlockState(state.name, state.properties), registry))
        return signs.setdefault(name, _SIGNS[min(len(signs), len(_SIGNS) - 1)])

    rows = [f"y={y}: {' '.join(''.join(sign((x, y, z)) for x in xs) for z in zs)}" for y in ys]
    order = f"Rows from z={zs[0]} to {zs[-1]}, each from x={xs[0]} to {xs[-1]}."
    key = "".join(f", {sign} {name}" for name, sign in signs.items())
    return [f"{order} . air, ? hidden{key}", *rows]


def _ground(view: View) -> list[str]:
    tops = [top for top in view.surfaces.values() if not is_fluid(top[1])]
    if not tops:
        return ["No ground is in sight."]
    low, high = min(tops)[0], max(tops)[0]
    kinds = " and ".join(name for name, _ in Counter(name for _, name in tops).most_common(2))
    heights = f"y={low}" if low == high else f"y={low} to {high}"
    return [f"The ground is {kinds}. The first free block above it is at {heights}."]


def _level_site(view: View) -> list[str]:
    """The square that takes the least work, and of those the nearest."""
    tops, feet, rated = view.surfaces, view.feet, []
    clear = {at: view.is_clear(at[0], y, at[1], _SITE_HEIGHT) for at, (y, _) in tops.items()}
    for x, z in tops:
        square = list(product(range(x, x + _SITE_SIDE), range(z, z + _SITE_SIDE)))
        if all(at in tops and not is_fluid(tops[at][1]) for at in square):
            heights = sorted(tops[at][0] for at in square)
            y = heights[len(heights) // 2]
            work = sum(abs(one - y) for one in heights)
            work += _OBSTACLE * sum(not clear[at] for at in square)
            away = math.hypot(x + _SITE_SIDE // 2 - feet.x, z + _SITE_SIDE // 2 - feet.z)
            rated.append((work, away, x, y, z, heights[0], heights[-1]))
    if not rated:
        return []
    work, _, x, y, z, low, high = min(rated)
    state = "has something on it" if low == high else f"varies from y={low} to {high}"
    return [
        f"The best {_SITE_SIDE} x {_SITE_SIDE} building site has its north-west corner at "
        f"({x}, {y}, {z}), and {state if work else 'is level and empty'}."
    ]


def _heights(view: View) -> list[str]:
    xs, _, zs = (range(low, high + 1) for low, high in view.box)
    tops = view.surfaces

    def word(x: int, z: int) -> str:
        if not (top := tops.get((x, z))):
            return "?"
        return (
            "~" if is_fluid(top[1]) else f"{top[0]}{'' if view.is_clear(x, top[0], z, 2) else '*'}"
        )

    title = f"The y of the first free block above the ground, from x={xs[0]} to {xs[-1]}."
    rows = (f"z={z}: {' '.join(word(x, z) for x in xs)}" for z in zs)
    return [f"{title} * something stands there, ~ water or lava, ? hidden", *rows]


def _blocks(view: View, most_kinds: int, most_places: int) -> list[str]:
    """All but the ground. What a bot can use comes first."""
    places = defaultdict[str, list[Xyz]](list)
    for at, state in view.seen.items():
        places[state.name].append(at)
    for found in places.values():
        found.sort(key=lambda at: (math.dist(at, view.feet.xyz), at))

    def rank(name: str) -> tuple[bool, bool, float, str]:
        is_usable = is_container(name) or name.endswith(("crafting_table", "_bed", "lava"))
        is_growth = is_natural(name) and not (is_ore(name) or is_log(name))
        return not is_usable, is_growth, math.dist(places[name][0], view.feet.xyz), name

    def words(name: str) -> str:
        found = places[name]
        nearest = ", ".join(map(str, found[:most_places]))
        count = f"{len(found)} {name}" if len(found) > 1 else name
        return f"{count}{', nearest' if len(found) > most_places else ''} at {nearest}"

    names = sorted((name for name in places if not (is_air(name) or is_ground(name))), key=rank)
    return [f"Blocks: {'; '.join(map(words, names[:most_kinds]))}."] if names else []
