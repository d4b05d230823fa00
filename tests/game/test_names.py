import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minefleet.errors import BadInput
from minefleet.game.chinese import Kind, chinese_name
from minefleet.game.names import Names, UnknownName, load_language_file
from minefleet.game.nicknames import everyday_names, ids_matching
from minefleet.game.registry import Registry
from support.registries import registry_for, versions

examples = settings(max_examples=100, derandomize=True, deadline=None, database=None)

GERMAN = {
    "block.minecraft.iron_ore": "Eisenerz",
    "block.minecraft.white_wool": "Weiße Wolle",
    "item.minecraft.stick": "Stock",
    "entity.minecraft.cow": "Kuh",
    "menu.quit": "Spiel beenden",
}


@cache
def names(version: str = "1.21.4") -> Names:
    return Names(registry_for(version))


@pytest.mark.parametrize(
    "text",
    [
        *("iron_ore", "minecraft:iron_ore", "Iron Ore", "IRON_ORE", " iron  ores ", "iron-ore"),
        *("ｉｒｏｎ　ｏｒｅ", "铁矿石", "铁矿", "铁 矿", "iron"),
    ],
)
def test_an_ore_is_understood_in_any_spelling_with_its_deepslate_form(text: str) -> None:
    assert names().blocks(text) == ("iron_ore", "deepslate_iron_ore")


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("深层铁矿石", "deepslate_iron_ore"),
        ("深板岩铁矿", "deepslate_iron_ore"),
        ("钻石矿", "diamond_ore deepslate_diamond_ore"),
        ("橡木", "oak_wood oak_log"),
        ("oak_wood", "oak_wood"),
        ("岩浆", "lava"),
        ("岩浆块", "magma_block"),
        ("红羊毛", "red_wool"),
        ("Blocks of Iron", "iron_block"),
        ("torches", "torch"),
        ("grass", "short_grass"),
    ],
)
def test_a_block_name_means_what_a_player_means(text: str, blocks: str) -> None:
    assert names().blocks(text) == tuple(blocks.split())


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("铁镐", "iron_pickaxe"),
        ("石头镐子", "stone_pickaxe"),
        ("wood pickaxe", "wooden_pickaxe"),
        ("Steak", "cooked_beef"),
        ("烤土豆", "baked_potato"),
        ("oak plank", "oak_planks"),
        ("brick", "brick"),
        ("bricks", "bricks"),
        ("iron", "iron_ingot"),
    ],
)
def test_an_item_name_means_what_a_player_means(text: str, item: str) -> None:
    assert names().items(text) == (item,)


def test_a_mob_is_understood_by_name_and_nickname() -> None:
    found = [names().entities(text) for text in ("Endermen", "苦力怕", "小白", "wolves")]
    assert found == [("enderman",), ("creeper",), ("skeleton",), ("wolf",)]


@pytest.mark.parametrize("text", ["log", "logs", "Wood", "木头"])
def test_wood_is_any_tree_of_the_version(any_registry: Registry, text: str) -> None:
    found = names(any_registry.version).blocks(text)
    assert {"oak_log", "spruce_log", "crimson_stem"} <= set(found) <= any_registry.blocks.keys()
    assert "stripped_oak_log" not in found


def test_an_old_version_has_no_deepslate_and_its_own_ids() -> None:
    assert names("1.16.5").blocks("铁矿") == ("iron_ore",)
    assert names("1.16.5").blocks("short_grass") == ("grass",)


@pytest.mark.parametrize("version", versions("1.16.5 1.21.4 26.1"))
def test_everything_has_a_chinese_name_that_leads_back_to_it(version: str) -> None:
    registry, known = registry_for(version), names(version)
    kinds: tuple[Kind, ...] = ("block", "item", "entity")
    tables = (registry.blocks, registry.items, registry.entities)
    for kind, table, find in zip(
        kinds, tables, (known.blocks, known.items, known.entities), strict=True
    ):
        for name in table:
            chinese = chinese_name(name, kind)
            assert chinese and not re.search("[_{}]", chinese), name
            assert name in find(chinese)


def test_composed_names_are_the_official_ones() -> None:
    expected = {
        "waxed_exposed_cut_copper_stairs": "涂蜡的斑驳切制铜楼梯",
        "dark_oak_wall_hanging_sign": "墙上的悬挂式深色橡木告示牌",
        "light_blue_candle_cake": "插上淡蓝色蜡烛的蛋糕",
        "nether_brick_fence": "下界砖栅栏",
        "chicken": "生鸡肉",
    }
    assert {name: chinese_name(name, "item") for name in expected} == expected


def test_every_everyday_name_stands_for_something(registry: Registry) -> None:
    kinds: tuple[Kind, ...] = ("block", "item", "entity")
    tables = (registry.blocks, registry.items, registry.entities)
    for kind, table in zip(kinds, tables, strict=True):
        for key, patterns in everyday_names(kind).items():
            meant = (name for each in patterns for name in ids_matching(each, table, registry))
            assert any(name in table for name in meant), key


@pytest.mark.parametrize(
    ("text", "meant"),
    [("iron_oer", "iron_ore"), ("cobelstone", "cobblestone"), ("钻石旷石", "diamond_ore")],
)
def test_a_slip_is_answered_with_the_nearest_name(text: str, meant: str) -> None:
    with pytest.raises(UnknownName, match=f"Did you mean {meant}") as raised:
        names().blocks(text)
    assert (raised.value.text, raised.value.nearest[0]) == (text, meant)


def test_a_name_of_another_kind_is_called_that() -> None:
    with pytest.raises(UnknownName, match="'stick' is an item, not a block"):
        names().blocks("stick")


@examples
@given(st.data(), st.sampled_from([str.upper, str.title, str.lower]), st.sampled_from("_ -"))
def test_case_and_separators_never_change_the_first_match(
    data: st.DataObject, recase: Callable[[str], str], separator: str
) -> None:
    item = data.draw(st.sampled_from(sorted(registry_for("1.21.4").items)))
    prefix = data.draw(st.sampled_from(["", "minecraft:", " "]))
    assert names().items(recase(prefix + item.replace("_", separator)))[0] == item


@examples
@given(st.text(max_size=30) | st.text("铁矿石木头深层ores_ ", max_size=8))
def test_any_text_gives_real_ids_or_real_suggestions(text: str) -> None:
    try:
        found = names().blocks(text)
        assert found
    except UnknownName as error:
        found = error.nearest
    assert set(found) <= registry_for("1.21.4").blocks.keys()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_language_file_adds_its_names(registry: Registry, tmp_path: Path, encoding: str) -> None:
    path = tmp_path / "de_de.json"
    path.write_text(json.dumps(GERMAN, ensure_ascii=False), encoding)
    known = Names(registry, [load_language_file(path)])
    assert known.blocks("eisenerz") == known.blocks("铁矿") == ("iron_ore", "deepslate_iron_ore")
    assert known.items("WEISSE WOLLE") == ("white_wool",)
    assert (known.items("Stock"), known.entities("Kuh")) == (("stick",), ("cow",))


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("de_de.json", "[]", "not a JSON object"),
        ("de_de.json", '{"menu.quit": "Ende"}', "names no block"),
        ("de_de.json", '{"block.minecraft.stone": 1}', "is not text"),
        ("de_de.json", '{"block.minecraft.stone": ', "line 1"),
        ("de_DE.lang", "tile.stone.name=Stein", "old .lang format"),
    ],
)
def test_a_wrong_language_file_is_refused_with_the_cause(
    tmp_path: Path, file: str, text: str, message: str
) -> None:
    (tmp_path / file).write_text(text)
    with pytest.raises(BadInput, match=message):
        load_language_file(tmp_path / file)
