"""Takes the blocks out of each format's NBT. Damage shows as LookupError or ValueError."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minefleet.blueprints.model import AIR, MAX_SIDE, MAX_VOLUME, UNTOUCHED
from minefleet.game.block_states import BlockState

Tag = Mapping[str, Any]
Cells = NDArray[np.int64]
_AXES = "xyz"


class TooLarge(Exception):
    pass


@dataclass
class Grid:
    source_format: str
    palette: list[str]
    cells: Cells
    """Indexed by y, z and x."""
    data_version: int = 0
    entities: int = 0
    block_entities: Sequence[Tag] = ()


def read_sponge(root: Tag) -> Grid:
    """Version 3 has moved the blocks into a tag of their own."""
    blocks = root.get("Blocks", root)
    shape = checked_shape(int(root[side]) & 0xFFFF for side in ("Width", "Height", "Length"))
    states = {int(index): str(state) for state, index in blocks["Palette"].items()}
    indices = _varints(blocks["Data"] if "Data" in blocks else blocks["BlockData"], prod(shape))
    used, cells = np.unique(indices, return_inverse=True)
    return Grid(
        f"Sponge v{int(root['Version'])}",
        [states[index] for index in used.tolist()],
        cells.reshape(shape),
        int(root.get("DataVersion", 0)),
        len(root.get("Entities", ())),
        blocks.get("BlockEntities", root.get("TileEntities", ())),
    )


def read_litematica(root: Tag) -> Grid:
    """A region may reach in the negative direction. What lies between regions is left alone."""
    regions = list(root["Regions"].values())
    lows, highs = [], []
    for region in regions:
        pairs = [(int(region["Position"][axis]), int(region["Size"][axis])) for axis in _AXES]
        lows.append([at + min(0, size + 1) for at, size in pairs])
        highs.append([at + max(1, size) for at, size in pairs])
    origin = np.min(lows, axis=0)
    shape = checked_shape((np.max(highs, axis=0) - origin).tolist())
    checked_shape([1, 1, 1], volume=int(np.prod(np.subtract(highs, lows), axis=1).sum()))
    palette, cells = [UNTOUCHED], np.zeros(shape, np.int64)
    for region, low, high in zip(regions, lows - origin, highs - origin, strict=True):
        states = [_state_text(state) for state in region["BlockStatePalette"]]
        part = cells[low[1] : high[1], low[2] : high[2], low[0] : high[0]]
        bits = max(2, (len(states) - 1).bit_length())
        indices = _unpacked(region["BlockStates"], bits, part.size).reshape(part.shape)
        is_air = np.array([state.removeprefix("minecraft:") == AIR for state in states])[indices]
        # Where regions overlap, one's air does not erase the other's blocks.
        np.copyto(part, indices + len(palette), where=~is_air | (part == 0))
        palette += states
    return Grid(
        f"Litematica v{int(root['Version'])}",
        palette,
        cells,
        int(root.get("MinecraftDataVersion", 0)),
        sum(len(region.get("Entities", ())) for region in regions),
        [tag for region in regions for tag in region.get("TileEntities", ())],
    )


def read_structure(root: Tag) -> Grid:
    """Places that it does not list are left alone. Of several palettes, the first counts."""
    states = root["palette"] if "palette" in root else root["palettes"][0]
    cells = np.zeros(checked_shape(map(int, root["size"])), np.int64)
    for block in root["blocks"]:
        x, y, z = map(int, block["pos"])
        if min(x, y, z, block["state"]) < 0:
            raise ValueError
        cells[y, z, x] = int(block["state"]) + 1
    return Grid(
        "structure",
        [UNTOUCHED, *map(_state_text, states)],
        cells,
        int(root.get("DataVersion", 0)),
        len(root.get("entities", ())),
        [block["nbt"] for block in root["blocks"] if "nbt" in block],
    )


def checked_shape(size: Iterable[int], volume: int = 0) -> tuple[int, int, int]:
    """From x, y and z, the shape of the cells."""
    width, height, length = size
    if min(width, height, length) < 1:
        raise ValueError
    if max(width, height, length) > MAX_SIDE or max(volume, width * height * length) > MAX_VOLUME:
        spans = f"has {volume:,} places" if volume else f"spans {width} x {height} x {length}"
        raise TooLarge(f"{spans}. The limits are {MAX_SIDE} a side and {MAX_VOLUME:,} in all")
    return height, length, width


def _state_text(tag: Tag) -> str:
    properties = {key: str(value) for key, value in tag.get("Properties", {}).items()}
    return str(BlockState(str(tag["Name"]), properties))


def _varints(data: Any, count: int) -> Cells:
    """Seven bits a byte, the low ones first. The top bit says that another byte follows."""
    raw = np.asarray(data).astype(np.uint8)
    if not count <= raw.size <= 3 * count or raw[-1] >= 0x80:
        raise ValueError
    ends = np.flatnonzero(raw < 0x80)
    starts = np.concatenate(([0], ends[:-1] + 1))
    shifts = 7 * (np.arange(raw.size) - np.repeat(starts, ends - starts + 1))
    values: Cells = np.add.reduceat((raw & 0x7F).astype(np.int64) << shifts, starts)
    return values


def _unpacked(longs: Any, bits: int, count: int) -> Cells:
    """Litematica's values run on from one long into the next."""
    stream = np.asarray(longs).astype("<i8").view(np.uint8)
    digits = np.unpackbits(stream, bitorder="little")[: bits * count].reshape(count, bits)
    values = np.zeros(count, np.int64)
    for bit in range(bits):
        values |= digits[:, bit].astype(np.int64) << bit
    return values
