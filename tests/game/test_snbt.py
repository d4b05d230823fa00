import pytest

from minefleet.game.snbt import count_items, read_position


@pytest.mark.parametrize(
    ("reply", "items"),
    [
        (
            '0, 64, 6 has the following block data: [{count: 3, Slot: 0b, id: "minecraft:coal"}, '
            '{Slot: 1b, id: "minecraft:coal", count: 64}, {Slot: 2b, id: "minecraft:stick"}]',
            {"coal": 67, "stick": 1},
        ),
        ('{head: {count: 1, id: "minecraft:iron_helmet"}}', {"iron_helmet": 1}),
        (
            'Dragon\'s Breath has the following entity data: {id: "minecraft:dragon_breath"}'
            "Jack o'Lantern has the following entity data: "
            '{count: 2, id: "minecraft:jack_o_lantern"}',
            {"dragon_breath": 1, "jack_o_lantern": 2},
        ),
        ("alice has the following entity data: []", {}),
        ("The target block is not a block entity", {}),
        ("Expected value...ock 0 0 }<--[HERE]", {}),
    ],
)
def test_stacks_are_summed(reply, items):
    assert count_items(reply) == items


def test_an_items_name_or_contents_cannot_pass_for_an_item():
    text = """[{Slot: 0b, id: "minecraft:dirt", Count: 3b,
        tag: {display: {Name: '}, {id: "diamond"'}}},
        {components: {"minecraft:container": [{item: {count: 9, id: "minecraft:diamond"}}]},
        count: 1, Slot: -106b, id: "minecraft:shulker_box"}, {id: "minecraft:dirt"}]"""
    assert count_items(text) == {"dirt": 4, "shulker_box": 1}


def test_a_position_is_read_whatever_the_bot_is_called():
    reply = "r2d has the following entity data: [-0.5d, 64.0d, 1.0E-4d]"
    assert read_position(reply).xyz == (-0.5, 64, 0.0001)
