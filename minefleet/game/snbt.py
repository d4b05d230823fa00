"""Reads the server's replies to `data get`, which are in SNBT, the game's text form of NBT."""

import re
from collections import Counter

from minefleet.models.geometry import Point

# The apostrophe of "Dragon's Breath has the following entity data" does not open a string.
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|(?<!\w)'(?:\\.|[^'\\])*'|[\w.+-]+|[{}:]""")
_DOUBLE = re.compile(r"(-?[\d.]+(?:E-?\d+)?)d\b", re.IGNORECASE)


def count_items(reply: str) -> Counter[str]:
    """Totals by item id, from a list of stacks, from `equipment`, or from single stacks.

    Only the outermost stacks count: a player can write an item's name and fill its contents.
    """
    tokens = _TOKEN.findall(reply)
    # For each compound that is open: its own keys, and the items found inside it so far.
    levels: list[tuple[dict[str, str], Counter[str]]] = [({}, Counter())]
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token == "{":
            levels.append(({}, Counter()))
        elif token == ":":
            levels[-1][0][before.lower()] = after
        elif token == "}" and len(levels) > 1:
            keys, items = levels.pop()
            if "id" in keys:
                count = re.match(r"\d+", keys.get("count", ""))
                name = keys["id"].strip("\"'").removeprefix("minecraft:")
                items = Counter({name: int(count[0]) if count else 1})
            levels[-1][1].update(items)
    return levels[0][1]


def read_position(reply: str) -> Point:
    """From the reply to `data get entity NAME Pos`."""
    x, y, z = map(float, _DOUBLE.findall(reply.rpartition("[")[2]))
    return Point(x=x, y=y, z=z)
