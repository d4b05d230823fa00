"""Nicknames and names for whole groups, read from data/everyday_names.toml."""

import tomllib
from collections.abc import Iterable
from fnmatch import filter as matching
from functools import cache
from importlib.resources import files

from minefleet.game.blocks import FLOWERS
from minefleet.game.chinese import Kind
from minefleet.game.families import FUNGI, TREES, WOODS, trunk_of, words
from minefleet.game.registry import Registry
from minefleet.game.spelling import key_of

_SECTIONS = {
    "block": ("blocks_and_items", "blocks"),
    "item": ("blocks_and_items", "items"),
    "entity": ("entities",),
}


@cache
def everyday_names(kind: Kind) -> dict[str, tuple[str, ...]]:
    """Patterns for `ids_matching`, by the key of each name."""
    text = (files("minefleet.game") / "data" / "everyday_names.toml").read_text("utf-8")
    sections = tomllib.loads(text)
    return {
        key_of(name): words(patterns)
        for section in _SECTIONS[kind]
        for names, patterns in sections[section].items()
        for name in words(names)
    }


def ids_matching(pattern: str, ids: Iterable[str], registry: Registry) -> Iterable[str]:
    """The ids that a pattern stands for, some of which this game version may lack."""
    if pattern == "@trunks":
        # The last two are all the logs there were before 1.13.
        return (*map(trunk_of, (*TREES, *FUNGI)), "log", "log2")
    if pattern == "@flowers":
        return FLOWERS
    if pattern == "@hostile":
        return (entity.name for entity in registry.entities.values() if entity.hostile)
    if pattern.startswith("@wood_"):
        return (wood + pattern.removeprefix("@wood") for wood in WOODS)
    if "*" in pattern:
        return (name for name in matching(ids, pattern) if not name.startswith("potted_"))
    return (pattern,)
