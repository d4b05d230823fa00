"""The game's Simplified Chinese names, composed from the tables in data/."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Literal

Kind = Literal["block", "item", "entity"]

_FILES = {"block": "blocks", "item": "items", "entity": "entities"}

# An id that is a member of the first group, then one of the second, fills the second's template.
_PAIRS = (
    ("colour", "dyed"),
    ("tree", "growth"),
    ("timber", "sawn"),
    ("wood", "shape"),
    ("material", "gear"),
    ("emblem", "banner"),
    ("trim", "template"),
    ("motif", "sherd"),
)


def chinese_name(name: str, kind: Kind) -> str | None:
    """The official name of an id that the game has. An id it lacks may get a made-up one."""
    return _table(_FILES[kind]).get(name) or _name_of_thing(name)


def _name_of_thing(name: str) -> str | None:
    listed = _table("blocks").get(name) or _table("items").get(name)
    return listed or next(_composed(name), None)


def _composed(name: str) -> Iterator[str]:
    """The names that the rules give, the most specific rule first."""
    parts = _table("parts")
    if name.startswith("music_disc_"):
        yield "音乐唱片"
    if name.startswith("pottery_shard_"):
        # The ids of 1.19.4.
        yield from _composed(f"{name.removeprefix('pottery_shard_')}_pottery_sherd")
    if "wall_" in name and (standing := _name_of_thing(name.replace("wall_", ""))):
        yield f"墙上的{standing.replace('失活的', '失活')}"
    for head, tail in _splits(name):
        for first, second in _PAIRS:
            if f"{first}.{head}" in parts and f"{second}.{tail}" in parts:
                yield parts[f"{second}.{tail}"].format(parts[f"{first}.{head}"])
        if f"ofmob.{tail}" in parts and head in _table("entities"):
            yield parts[f"ofmob.{tail}"].format(_table("entities")[head])
    for head, tail in _splits(name):
        if f"shape.{tail}" in parts and (material := _name_of_block(head)):
            # 石英块 is a block of quartz, and its stairs are 石英楼梯.
            yield parts[f"shape.{tail}"].format(material.removesuffix("块"))
    for head, tail in _splits(name):
        if f"prefix.{head}" in parts and (rest := _name_of_block(tail)):
            # Of two adjectives in a row, only the first keeps its 的.
            yield parts[f"prefix.{head}"].format(
                rest.replace("的", "") if head == "waxed" else rest
            )
        if f"suffix.{tail}" in parts and (rest := _name_of_thing(head)):
            yield parts[f"suffix.{tail}"].format(rest)


def _name_of_block(stem: str) -> str | None:
    """Inside a longer id, `bricks` is spelt `brick` and `copper_block` is `copper`."""
    blocks = _table("blocks")
    spellings = (stem, f"{stem}s", f"{stem}_block", stem.removesuffix("_bush"))
    listed = next((blocks[name] for name in spellings if name in blocks), None)
    return listed or next(_composed(stem), None)


def _splits(name: str) -> Iterator[tuple[str, str]]:
    return ((name[:at], name[at + 1 :]) for at, letter in enumerate(name) if letter == "_")


@cache
def _table(which: str) -> dict[str, str]:
    text = (files("minefleet.game") / "data" / f"chinese_{which}.txt").read_text("utf-8")
    entries = (entry for line in text.splitlines() for entry in line.partition("#")[0].split())
    return dict(entry.split("=") for entry in entries)
