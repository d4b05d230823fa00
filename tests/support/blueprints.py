"""Writes one small building in each format, from the formats' descriptions."""

import nbtlib
from nbtlib import ByteArray, Compound, Int, List, LongArray, Short, String

STAIRS = "minecraft:oak_stairs[facing=east,half=top]"
HUT = {
    (0, 0, 0): "minecraft:cobblestone",
    (2, 0, 0): "minecraft:cobblestone",
    (2, 0, 1): STAIRS,
    (0, 1, 1): "minecraft:oak_slab[type=double]",
    (1, 1, 0): "minecraft:grass",
}
SIZE = (3, 2, 2)
AIR = "minecraft:air"


def places(size):
    return [(x, y, z) for y in range(size[1]) for z in range(size[2]) for x in range(size[0])]


def save(path, root):
    nbtlib.File(root).save(path, gzipped=True)
    return path


def sides(size):
    return dict(zip(("Width", "Height", "Length"), map(Short, size), strict=True))


def signed_bytes(values):
    return ByteArray([value - 256 * (value > 127) for value in values])


def sponge(blocks=HUT, size=SIZE, version=2, first_index=0, **more):
    palette = {s: first_index + i for i, s in enumerate(dict.fromkeys([AIR, *blocks.values()]))}
    data = []
    for place in places(size):
        index = palette[blocks.get(place, AIR)]
        data += [index] if index < 128 else [index % 128 + 128, index // 128]
    indices = Compound({state: Int(index) for state, index in palette.items()})
    root = {"Version": Int(version), "DataVersion": Int(2586), **sides(size), **more}
    if version == 2:
        return root | {"Palette": indices, "BlockData": signed_bytes(data)}
    inner = Compound({"Palette": indices, "Data": signed_bytes(data)})
    return {"Schematic": Compound(root | {"Blocks": inner})}


def state_tag(text):
    name, _, rest = text.rstrip("]").partition("[")
    pairs = (pair.split("=") for pair in rest.split(",") if pair)
    return Compound(Name=String(name), Properties=Compound({k: String(v) for k, v in pairs}))


def vector(values):
    return Compound(dict(zip("xyz", map(Int, values), strict=True)))


def region(blocks, position, size):
    palette = list(dict.fromkeys([AIR, *blocks.values()]))
    bits, cells = max(2, (len(palette) - 1).bit_length()), places([abs(side) for side in size])
    stream = sum(palette.index(blocks.get(at, AIR)) << bits * i for i, at in enumerate(cells))
    longs = [stream >> start & 2**64 - 1 for start in range(0, bits * len(cells), 64)]
    return Compound(
        Position=vector(position),
        Size=vector(size),
        BlockStatePalette=List[Compound](map(state_tag, palette)),
        BlockStates=LongArray([value - 2**64 * (value >= 2**63) for value in longs]),
    )


def litematica(*regions):
    named = {str(i): one for i, one in enumerate(regions or [region(HUT, (2, 0, 1), (-3, 2, -2))])}
    return {"Version": Int(6), "Regions": Compound(named)}


def structure(blocks=HUT, size=SIZE):
    palette = list(dict.fromkeys(blocks.values()))
    entries = (
        Compound(pos=List[Int](place), state=Int(palette.index(state)))
        for place, state in blocks.items()
    )
    return {
        "size": List[Int](size),
        "palette": List[Compound](map(state_tag, palette)),
        "blocks": List[Compound](entries),
    }


def legacy(blocks, size):
    ids, data = zip(*(blocks.get(place, (0, 0)) for place in places(size)), strict=True)
    return {**sides(size), "Blocks": signed_bytes(ids), "Data": signed_bytes(data)}
