import pytest

from minefleet.game.families import COLOURS
from minefleet.game.registry import Registry
from support.registries import evaluate, registry_for

DIG_TIMES = """
[['iron_ore', 'iron_pickaxe'], ['obsidian', 'diamond_pickaxe'], ['iron_ore', 'wooden_pickaxe'],
 ['pumpkin', 'iron_axe'], ['cobweb', 'iron_sword'], ['oak_slab', 'stone_axe']
].map(([block, tool]) =>
  require('prismarine-block')(registry)
    .fromStateId(registry.blocksByName[block].defaultState, 0)
    .digTime(registry.itemsByName[tool].id, false, false, false))
"""


def test_dig_times_are_the_games_own(any_registry: Registry) -> None:
    assert evaluate(any_registry.version, DIG_TIMES) == [750, 9400, 7500, 250, 400, 750]


def test_a_block_that_needs_a_pickaxe_is_dug_faster_with_one(any_registry: Registry) -> None:
    blocks = [b for b in any_registry.blocks.values() if "iron_pickaxe" in b.harvest_tools]
    assert len(blocks) > 200
    assert {block.tool_speeds.get("iron_pickaxe") for block in blocks} == {6}


def test_items_have_their_real_figures(any_registry: Registry) -> None:
    steak = any_registry.items["cooked_beef"]
    assert (steak.food_points, steak.saturation, steak.stack_size) == (8, 12.8, 64)
    assert any_registry.items["stone_pickaxe"].max_durability == 131


def test_copper_ore_is_hard_in_1_18() -> None:
    assert registry_for("1.18.2").blocks["copper_ore"].hardness == 3


def test_thirteen_blocks_are_unbreakable_in_1_20() -> None:
    blocks = registry_for("1.20.4").blocks.values()
    assert sum(block.hardness < 0 and not block.breakable for block in blocks) == 13


def test_bedrock_air_and_fluids_cannot_be_dug(any_registry: Registry) -> None:
    names = ("bedrock", "air", "water", "lava", "obsidian", "torch")
    assert [n for n in names if any_registry.blocks[n].breakable] == ["obsidian", "torch"]
    assert [n for n in names if any_registry.blocks[n].solid] == ["bedrock", "obsidian"]


def test_only_mobs_that_strike_first_are_hostile(any_registry: Registry) -> None:
    entities = any_registry.entities
    assert all(entities[n].hostile for n in ("zombie", "creeper", "slime", "phantom", "hoglin"))
    for name in ("cow", "bee", "enderman", "zombified_piglin", "strider", "villager", "player"):
        assert entities[name].living and not entities[name].hostile, name
    for name in ("item", "arrow", "end_crystal", "evoker_fangs", "armor_stand"):
        assert not entities[name].living and not entities[name].hostile, name


@pytest.mark.parametrize(
    ("item", "ingredient"),
    [
        ("crafting_table", "birch_planks"),
        ("oak_planks", "stripped_oak_log"),
        ("torch", "charcoal"),
        ("furnace", "blackstone"),
        ("barrel", "spruce_slab"),
        ("blue_wool", "white_wool"),
    ],
)
def test_a_recipe_takes_every_alternative(
    any_registry: Registry, item: str, ingredient: str
) -> None:
    (recipe,) = any_registry.recipes[item]
    assert any(ingredient in cell for cell in recipe.ingredients)


def test_a_recipe_for_one_wood_takes_no_other(any_registry: Registry) -> None:
    assert any_registry.recipes["oak_door"][0].ingredients == {("oak_planks",): 6}


def test_any_wool_can_be_dyed_from_1_20_and_only_white_before() -> None:
    def dyeable(version: str) -> set[str]:
        cells = registry_for(version).recipes["blue_wool"][0].ingredients
        return {name for cell in cells for name in cell} - {"blue_dye"}

    assert dyeable("1.18.2") == {"white_wool"}
    assert dyeable("1.21.4") == {f"{colour}_wool" for colour in COLOURS} - {"blue_wool"}


def test_a_version_from_before_modern_ids_still_loads() -> None:
    old = registry_for("1.12.2")
    assert old.blocks["stone"].tool_speeds["iron_pickaxe"] == 6
    assert old.recipes["stick"][0].makes == 4
