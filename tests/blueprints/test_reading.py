import gzip
import random

import pytest
from nbtlib import Compound, Int, List, String

from minefleet.blueprint_client import legacy_names
from minefleet.blueprints.materials import bill_of_materials
from minefleet.blueprints.picture import picture_of
from minefleet.blueprints.reading import read_blueprint
from minefleet.errors import BadInput
from support import blueprints as files
from support.registries import registry_for

HUT = {
    (0, 0, 0): "cobblestone",
    (2, 0, 0): "cobblestone",
    (2, 0, 1): "oak_stairs[facing=east,half=top]",
    (0, 1, 1): "oak_slab[type=double]",
    (1, 1, 0): "short_grass",
}
FORMATS = {
    "Sponge v2": files.sponge(first_index=126),
    "Sponge v3": files.sponge(version=3),
    "Litematica v6": files.litematica(),
    "structure": files.structure(),
}


@pytest.fixture
def read(tmp_path):
    def read(root):
        path = tmp_path / "小屋.SCHEM"
        path.write_bytes(root) if isinstance(root, bytes) else files.save(path, root)
        return read_blueprint(path, "hut", legacy_names)

    return read


def blocks_of(blueprint, but=("air", "")):
    cells = blueprint.cells()
    found = {
        (x, y, z): blueprint.palette[cells[y, z, x]] for x, y, z in files.places(blueprint.size)
    }
    return {place: state for place, state in found.items() if state not in but}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_building(read, name):
    hut = read(FORMATS[name])
    assert (hut.source_format, hut.size, blocks_of(hut), hut.notes) == (name, (3, 2, 2), HUT, ())


def test_litematica_joins_regions_and_reads_values_that_span_two_longs(read):
    row = {(x, 0, 0): f"minecraft:wheat[age={x % 7}]" for x in range(30)}
    post = files.region({(0, 1, 0): "minecraft:stone"}, (-2, 5, 3), (1, 2, 1))
    found = blocks_of(read(files.litematica(files.region(row, (0, 5, 3), (30, 1, 1)), post)), [""])
    wheat = {(x + 2, 0, 0): f"wheat[age={x % 7}]" for x in range(30)}
    assert found == wheat | {(0, 0, 0): "air", (0, 1, 0): "stone"}


def test_legacy_numbers_get_todays_names_and_halves_share_their_state(read):
    door, lilac = (
        {(0, 0, 0): (64, 1), (0, 1, 0): (64, 9)},
        {(1, 0, 0): (175, 1), (1, 1, 0): (175, 8)},
    )
    found = blocks_of(read(files.legacy(door | lilac | {(2, 0, 0): (44, 8)}, (3, 2, 1))))
    assert found == {
        (0, 0, 0): "oak_door[facing=south,half=lower,hinge=right,open=false,powered=false]",
        (0, 1, 0): "oak_door[facing=south,half=upper,hinge=right,open=false,powered=false]",
        (1, 0, 0): "lilac[half=lower]",
        (1, 1, 0): "lilac[half=upper]",
        (2, 0, 0): "smooth_stone_slab[type=top]",
    }


def test_what_is_not_carried_over_is_told(read):
    chest = Compound(Items=List[Compound]([Compound(id=String("minecraft:diamond"))]))
    blocks = {(0, 0, 0): "minecraft:chain_command_block", (1, 0, 0): "minecraft:chest"}
    extras = {"BlockEntities": List[Compound]([chest]), "Entities": List[Compound]([{}, {}])}
    found = read(files.sponge(blocks, **extras))
    assert blocks_of(found) == {(1, 0, 0): "chest"}
    assert [note.removeprefix("Not carried over: ") for note in found.notes] == [
        "command blocks (1).",
        "containers' contents (1).",
        "entities (2).",
    ]


def test_the_bill_counts_items_and_lists_what_cannot_be_placed(read):
    states = [
        *(
            "oak_door[half=lower]",
            "oak_door[half=upper]",
            "red_bed[part=head]",
            "red_bed[part=foot]",
        ),
        *("oak_slab[type=double]", "wall_torch[facing=east]", "potted_poppy", "candle[candles=3]"),
        *("water[level=0]", "water[level=2]", "wheat[age=3]", "chain", "bedrock", "mod:gadget"),
    ]
    row = read(files.sponge({(x, 0, 0): s for x, s in enumerate(states)}, (len(states), 1, 1)))
    once = [
        "oak_door",
        "red_bed",
        "torch",
        "flower_pot",
        "poppy",
        "water_bucket",
        "wheat_seeds",
        "chain",
    ]
    assert bill_of_materials(row, registry_for("1.21.4")) == (
        dict.fromkeys(once, 1) | {"oak_slab": 2, "candle": 3},
        {"bedrock": 1, "mod:gadget": 1},
    )


def test_the_picture_shows_the_nearest_block_from_each_side(read):
    assert picture_of(read(files.sponge()))[:5] == [
        "From above    From the south",
        "#=#           %=",
        "% +           # +",
        "",
        "# cobblestone",
    ]


ENDLESS_LIST = b"\x0a\x00\x00\x09\x00\x01a%b\x7f\xff\xff\xff"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a blueprint"),
        (b"PK\x03\x04", "not a blueprint"),
        ({"Data": Int(1)}, "an NBT file, but not a blueprint"),
        (ENDLESS_LIST % b"\x01", "damaged"),
        (ENDLESS_LIST % b"\x00", "damaged"),
        (gzip.compress(bytes(65 * 2**20), 1), "unpacks to over 64 MB"),
        (files.sponge() | files.sides((500, 300, 500)), "spans 500 x 300 x 500"),
        (files.sponge() | files.sides((4, 2, 2)), "damaged"),
        (files.structure(size=(1, 1, 1)), "damaged"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(BadInput, match=message):
        read(content)


@pytest.mark.parametrize("name", FORMATS)
def test_damage_anywhere_gives_a_blueprint_or_a_clear_error(read, tmp_path, name):
    whole = gzip.decompress(files.save(tmp_path / "whole", FORMATS[name]).read_bytes())
    chance, refused = random.Random(1), 0
    for place in range(len(whole)):
        damaged = whole[:place] + bytes([chance.randrange(256)]) + whole[place + 1 :]
        try:
            picture_of(read(damaged))
        except BadInput:
            refused += 1
    assert len(whole) / 4 < refused < len(whole)
