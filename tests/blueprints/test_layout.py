import pytest

from minefleet.actions.building import Build, InlineBlueprint
from minefleet.blueprints.inline import read_inline
from minefleet.blueprints.layout import LayoutReader
from minefleet.blueprints.targets import Work
from minefleet.errors import BadInput
from minefleet.game.names import Names
from support.registries import registry_for


def layout_of(palette, layers, rotation=0, **substitutes):
    registry = registry_for("1.21.4")
    names, written = Names(registry), InlineBlueprint(palette=palette, layers=layers)
    blueprint = read_inline(written, "test", registry, names)
    return LayoutReader(registry, names).of_blueprint(blueprint, rotation, substitutes)


def states(layout):
    return [str(layout.targets[index].state) for index in layout.cells.ravel()]


def test_a_quarter_turn_moves_the_blocks_and_turns_their_states():
    palette = {
        "s": "oak_stairs[facing=north]",
        "L": "oak_log[axis=x]",
        "p": "oak_sign[rotation=14]",
    }
    layout = layout_of(palette, [["sL", "p."]], rotation=90)
    assert states(layout) == [
        "oak_sign[rotation=2]",
        "oak_stairs[facing=east]",
        "air",
        "oak_log[axis=z]",
    ]


@pytest.mark.parametrize("layers", [[["D"]], [["D"], ["."]], [["D"], ["D"]]])
def test_a_door_takes_two_places_however_it_is_written(layers):
    layout = layout_of({"D": "oak_door"}, layers)
    assert states(layout) == ["oak_door", "oak_door[half=upper]"]
    assert [layout.targets[index].item for index in layout.cells.ravel()] == ["oak_door", ""]


def test_a_bed_lies_the_way_that_it_is_written():
    assert states(layout_of({"B": "red_bed"}, [["B.", "B."]]))[::2] == [
        "red_bed[facing=south]",
        "red_bed[facing=south,part=head]",
    ]


def test_a_kind_of_wood_is_substituted_but_not_one_that_ends_like_it():
    palette = {
        "a": "oak_slab[type=top]",
        "b": "dark_oak_planks",
        "c": "stripped_oak_log",
        "d": "玻璃",
    }
    layout = layout_of(palette, [["abcd"]], oak="Spruce", glass="air")
    assert states(layout) == [
        "spruce_slab[type=top]",
        "dark_oak_planks",
        "stripped_spruce_log",
        "air",
    ]


@pytest.mark.parametrize(
    ("wanted", "name", "properties", "work"),
    [
        ("oak_fence[east=true]", "oak_fence", {"east": "false"}, Work.NONE),
        ("oak_stairs[facing=east]", "oak_stairs", {"facing": "west"}, Work.DIG),
        ("oak_trapdoor[open=true]", "oak_trapdoor", {"open": "false"}, Work.ADJUST),
        ("oak_slab[type=double]", "oak_slab", {"type": "top"}, Work.PLACE),
        ("dirt", "grass_block", {}, Work.NONE),
        ("farmland", "grass_block", {}, Work.ADJUST),
        ("stone", "short_grass", {}, Work.PLACE),
        ("stone", "snow", {"layers": "3"}, Work.DIG),
    ],
)
def test_only_what_a_player_can_change_is_work(wanted, name, properties, work):
    layout = layout_of({"x": wanted}, [["x"]])
    assert layout.targets[layout.cells.item()].work_at(name, properties) is work


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            {"blueprint": {"palette": {"#": "stone"}, "layers": [["#x"]]}},
            "use 'x', which the palette lacks",
        ),
        ({"blueprint": {"palette": {"##": "stone"}, "layers": [["#"]]}}, "should be one character"),
        ({"blueprint": '{"palette": '}, "is not valid JSON"),
        ({"blueprint": "hut", "rotation": 45}, "rotation should be 0, 90, 180 or 270"),
    ],
)
def test_a_bad_build_is_refused(given, message):
    with pytest.raises(BadInput, match=message):
        Build.read({"position": [0, 64, 0], **given}, "build")


def test_a_torch_above_air_goes_on_a_wall():
    layout = layout_of({"#": "stone", "t": "torch"}, [["#."], ["tt"]])
    assert states(layout) == ["stone", "air", "torch", "wall_torch"]
