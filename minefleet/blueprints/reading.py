"""Reads a blueprint in any of the formats, which it tells by the contents."""

import os
from collections.abc import Callable

import numpy as np

from minefleet.blueprints import formats
from minefleet.blueprints.formats import Grid, Tag, TooLarge
from minefleet.blueprints.legacy import LegacyNames, read_legacy
from minefleet.blueprints.model import MAX_STATES, UNTOUCHED, Blueprint
from minefleet.blueprints.nbt_file import EXPORT_AGAIN, read_nbt
from minefleet.blueprints.renaming import renewed
from minefleet.errors import BadInput

_LONGEST_STATE = 400


def read_blueprint(
    path: str | os.PathLike[str], name: str, legacy_names: Callable[[], LegacyNames]
) -> Blueprint:
    root = read_nbt(path)
    try:
        grid = _grid_of(root.get("Schematic", root), legacy_names)
        if grid is not None:
            return _blueprint_of(grid, name)
    except TooLarge as error:
        raise BadInput(f"{path} {error}. Split the build.") from None
    except (LookupError, ValueError, TypeError, AttributeError, OverflowError):
        raise BadInput(f"{path} is damaged: its blocks cannot be read. {EXPORT_AGAIN}") from None
    raise BadInput(f"{path} is an NBT file, but not a blueprint. {EXPORT_AGAIN}")


def _grid_of(root: Tag, legacy_names: Callable[[], LegacyNames]) -> Grid | None:
    if "Regions" in root:
        return formats.read_litematica(root)
    if "size" in root and "blocks" in root:
        return formats.read_structure(root)
    if "Width" not in root:
        return None
    return formats.read_sponge(root) if "Version" in root else read_legacy(root, legacy_names())


def _blueprint_of(grid: Grid, name: str) -> Blueprint:
    if len(grid.palette) > MAX_STATES:
        raise TooLarge(f"has over {MAX_STATES:,} block states")
    if any(len(text) > _LONGEST_STATE for text in grid.palette):
        raise ValueError
    states = [renewed(text, grid.data_version) for text in grid.palette]
    is_command = np.array([state.name.endswith("command_block") for state in states])
    texts = [UNTOUCHED if skip else str(one) for one, skip in zip(states, is_command, strict=True)]
    palette, merged = np.unique(texts, return_inverse=True)
    filled = [tag for tag in grid.block_entities if len(_items_in(tag))]
    left_out = {
        "command blocks": int(is_command[grid.cells].sum()),
        "containers' contents": len(filled),
        "other blocks' data, such as the text of signs": len(grid.block_entities) - len(filled),
        "entities": grid.entities,
    }
    notes = [f"Not carried over: {what} ({count})." for what, count in left_out.items() if count]
    return Blueprint.of(name, grid.source_format, palette.tolist(), merged[grid.cells], notes)


def _items_in(tag: Tag) -> list[Tag]:
    """Sponge v3 keeps a block's own tags under `Data`."""
    own = tag["Data"] if isinstance(tag.get("Data"), dict) else tag
    return list(own.get("Items", ()))
