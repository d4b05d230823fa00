"""Looks up the blocks, items and mobs that an action names, before it is sent."""

from collections.abc import Callable

from minefleet.game.block_states import parse_block_state
from minefleet.game.names import Names, UnknownName
from minefleet.models.validation import Input


def require_known_names(action: Input, names: Names) -> None:
    """Raises the UnknownName that the job would end with."""
    lookups = {"item": names.items, "entity": names.entities}
    for field, lookup in lookups.items():
        if text := getattr(action, field, None):
            lookup(text)
    if block := getattr(action, "block", None) or getattr(action, "block_type", None):
        is_placed = getattr(action, "action_type", None) == "place_block"
        name = parse_block_state(block).name
        # A crop is placed by the name of its seeds, which are no block.
        if not (is_placed and is_known(names.items, name)):
            names.blocks(name)
    for operation in getattr(action, "operations", ()):
        if not operation.means_everything:
            require_known_names(operation, names)
    for text in getattr(getattr(action, "blueprint", None), "palette", {}).values():
        names.blocks(parse_block_state(text).name)
    for text in (*getattr(action, "keep", ()), *getattr(action, "items", ())):
        names.items(text)


def is_known(lookup: Callable[[str], object], text: str) -> bool:
    try:
        return bool(lookup(text))
    except UnknownName:
        return False
