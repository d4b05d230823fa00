import pytest

from minefleet.game.block_states import BadBlockState, BlockState, parse_block_state
from minefleet.game.placement import check_placeable, missing_ground, standing_form, wall_form
from minefleet.game.registry import Registry


@pytest.mark.parametrize(
    ("text", "name", "properties"),
    [
        ("Oak Stairs", "Oak Stairs", {}),
        ("stone[]", "stone", {}),
        ("minecraft:oak_log[axis=x]", "minecraft:oak_log", {"axis": "x"}),
        (
            "Oak Stairs [ FACING = East, half='top', ] ",
            "Oak Stairs",
            {"facing": "east", "half": "top"},
        ),
        ("橡木楼梯【facing=east，half=top】", "橡木楼梯", {"facing": "east", "half": "top"}),
    ],
)
def test_states_are_read_as_people_write_them(text, name, properties) -> None:
    assert parse_block_state(text) == BlockState(name, properties)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("oak_log[axis=x", "Write it like"),
        ("[axis=x]", "Write it like"),
        ("chest[facing=east]{Items:[]}", "Write it like"),
        ("oak_log[x]", "'x' is not a property with a value"),
        ("oak_log[axis=x,axis=y]", "axis twice"),
        ("oak_log[facing=east]", "It has: axis (x, y, z)."),
        ("oak_stairs[facing=up]", "Use one of: north, south, west, east."),
        ("stone[lit=true]", "stone has no states"),
        ("wheat[age=7]", "A newly placed one has age=0"),
        ("furnace[lit=true]", "A newly placed one has lit=false"),
        ("iron_door[open=true]", "open=true cannot be chosen"),
        ("barrel[open=true]", "open=true cannot be chosen"),
        ("oak_leaves[persistent=false]", "has persistent=true"),
        ("oak_stairs[shape=inner_left]", "follows from the blocks around it"),
        ("oak_door[half=upper]", "position of its lower part"),
        ("red_bed[part=head]", "position of its foot part"),
        ("oak_hanging_sign[attached=false,rotation=3]", "0, 4, 8 or 12"),
    ],
)
def test_a_bad_state_is_refused_with_the_fix(registry: Registry, text, words) -> None:
    with pytest.raises(BadBlockState) as refusal:
        check_placeable(parse_block_state(text), registry)
    assert words in str(refusal.value)


def test_every_version_describes_its_states(any_registry: Registry) -> None:
    def described(block, key):
        found = any_registry.properties_of(block)[key]
        return " ".join(found.values), found.default

    assert described("oak_stairs", "half") == ("top bottom", "bottom")
    assert described("repeater", "delay") == ("1 2 3 4", "1")
    assert described("wheat", "age") == ("0 1 2 3 4 5 6 7", "0")
    assert described("campfire", "lit") == ("true false", "true")
    whole = "oak_door[facing=east,half=lower,hinge=right,open=true,powered=false]"
    check_placeable(parse_block_state(whole), any_registry)


def test_each_wall_block_belongs_to_an_item(any_registry: Registry) -> None:
    on_walls = [name for name in any_registry.blocks if "wall_" in name]
    assert len(on_walls) > 40
    for name in on_walls:
        assert standing_form(name) in any_registry.items
        assert wall_form(standing_form(name), any_registry) == name


def test_plants_need_their_own_ground() -> None:
    assert missing_ground("wheat", "dirt") == "farmland"
    assert missing_ground("peony", "stone")
    assert not missing_ground("peony", "coarse_dirt")
    assert not missing_ground("seagrass", "sand")
    assert not missing_ground("grass_block", "stone")
