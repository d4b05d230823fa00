from collections.abc import Mapping

import pytest

from minefleet.errors import BadInput
from minefleet.game.families import words
from minefleet.game.planner.planning import plan
from minefleet.game.planner.types import (
    CraftStep,
    HuntStep,
    ItemPlan,
    MineStep,
    NoRecipe,
    PlannerInput,
    SmeltStep,
    StepKind,
)
from minefleet.game.registry import Registry
from minefleet.game.sources import ore_depth
from support.registries import registry_for

EVERYTHING = StepKind.CRAFT | StepKind.SMELT | StepKind.GATHER
WORKSHOP = "crafting_table furnace"


def planned(
    goal: str,
    count: int = 1,
    *,
    means: StepKind = EVERYTHING,
    last: StepKind | None = None,
    beside: str = "",
    seeing: str = "",
    uses: Mapping[str, int] | None = None,
    version: str = "1.21.4",
    **inventory: int,
) -> ItemPlan:
    situation = PlannerInput(
        inventory, uses or {}, frozenset(words(beside)), frozenset(words(seeing))
    )
    return plan(words(goal), count, situation, registry_for(version), means=means, last=last)


def outline(result: ItemPlan) -> list[str]:
    def line(step: MineStep | HuntStep | CraftStep | SmeltStep) -> str:
        if isinstance(step, CraftStep):
            return step.item
        if isinstance(step, SmeltStep):
            return f"smelt {step.count} with {step.fuel_count} {step.fuel}"
        return f"{step.count} {step.blocks[0] if isinstance(step, MineStep) else step.mobs[0]}"

    return [line(step) for step in result.steps]


def test_an_iron_pickaxe_takes_one_trip_each_for_wood_stone_and_iron(
    any_registry: Registry,
) -> None:
    assert outline(planned("iron_pickaxe", version=any_registry.version)) == [
        *("6 oak_log", "oak_planks", "stick", "crafting_table", "wooden_pickaxe", "11 stone"),
        *("stone_pickaxe", "3 iron_ore", "furnace", "smelt 3 with 2 oak_planks", "iron_pickaxe"),
    ]


def test_the_wood_in_sight_comes_first_but_any_tree_will_do() -> None:
    felling, sawing, _ = planned("crafting_table", seeing="spruce_log").steps
    assert isinstance(felling, MineStep) and isinstance(sawing, CraftStep)
    assert felling.blocks[0] == "spruce_log" and "oak_log" in felling.blocks
    assert sawing.item == "spruce_planks"


def test_a_birch_door_is_made_of_birch_whatever_is_in_sight() -> None:
    first = planned("birch_door", seeing="oak_log", beside=WORKSHOP).steps[0]
    assert first == MineStep(("birch_log",), ("birch_log",), 2)


def test_odd_planks_are_mixed_in_one_grid() -> None:
    (step,) = planned("crafting_table", means=StepKind.CRAFT, oak_planks=3, birch_planks=1).steps
    grid = (("oak_planks", "oak_planks"), ("oak_planks", "birch_planks"))
    assert step == CraftStep("crafting_table", 1, 1, grid, needs_table=False)


def test_the_wood_that_a_fence_needs_is_not_whittled_into_its_sticks() -> None:
    result = planned("oak_fence", means=StepKind.CRAFT, beside=WORKSHOP, oak_log=1, birch_log=1)
    assert outline(result) == ["oak_planks", "birch_planks", "stick", "oak_fence"]


def test_cobbled_deepslate_serves_as_cobblestone() -> None:
    assert outline(planned("furnace", beside="crafting_table", cobbled_deepslate=8)) == ["furnace"]


def test_a_table_is_made_only_if_none_is_near_or_carried() -> None:
    assert outline(planned("chest", oak_planks=12)) == ["crafting_table", "chest"]
    assert outline(planned("chest", oak_planks=12, crafting_table=1)) == ["chest"]
    assert outline(planned("chest", oak_planks=12, beside="crafting_table")) == ["chest"]


@pytest.mark.parametrize(
    ("carried", "missing"),
    [
        ({}, {"iron_ingot": 3, "oak_log": 2}),
        ({"iron_ingot": 1, "stick": 2, "crafting_table": 1}, {"iron_ingot": 2}),
        ({"iron_nugget": 20, "oak_log": 2}, {"iron_ingot": 1}),
        ({"iron_block": 1, "oak_log": 2}, {}),
    ],
)
def test_crafting_lists_exactly_what_is_missing(
    carried: dict[str, int], missing: dict[str, int]
) -> None:
    result = plan(
        ("iron_pickaxe",), 1, PlannerInput(carried), registry_for("1.21.4"), means=StepKind.CRAFT
    )
    assert result.missing == missing
    assert bool(result.steps) != bool(missing)


def test_what_has_no_source_is_missing_even_when_gathering() -> None:
    assert planned("beacon").missing == {"nether_star": 1}


def test_ingots_are_never_made_from_the_ingots_already_carried() -> None:
    result = planned("iron_ingot", beside=WORKSHOP, iron_ingot=20, stone_pickaxe=1, coal=1)
    assert outline(result) == ["1 iron_ore", "smelt 1 with 1 coal"]


def test_last_forces_the_way_to_the_goal() -> None:
    carried = {"iron_block": 1, "raw_iron": 1, "coal": 1}
    situation = PlannerInput(carried, stations=frozenset(words(WORKSHOP)))
    for last, kind in ((StepKind.CRAFT, CraftStep), (StepKind.SMELT, SmeltStep)):
        result = plan(("iron_ingot",), 1, situation, registry_for("1.21.4"), means=last, last=last)
        assert [type(step) for step in result.steps] == [kind]


def test_coal_is_burnt_first_and_logs_are_sawn_before_burning() -> None:
    result = planned("glass", 11, beside=WORKSHOP, sand=11, coal=1, birch_log=4)
    assert outline(result) == ["smelt 8 with 1 coal", "birch_planks", "smelt 3 with 2 birch_planks"]


def test_neither_tools_nor_the_goal_are_burnt() -> None:
    result = planned(
        "charcoal", means=StepKind.SMELT, beside=WORKSHOP, oak_log=1, charcoal=9, wooden_axe=1
    )
    assert result.missing == {"coal": 1}


def test_a_pickaxe_that_will_not_last_is_replaced_beforehand() -> None:
    def with_uses(left: int) -> list[str]:
        uses = {"stone_pickaxe": left}
        return outline(
            planned(
                "raw_iron", 5, beside=WORKSHOP, uses=uses, stone_pickaxe=1, stick=2, blackstone=3
            )
        )

    assert with_uses(5) == ["5 iron_ore"]
    assert with_uses(4) == ["stone_pickaxe", "5 iron_ore"]


def test_spare_wood_is_never_the_only_reason_to_fell_a_tree() -> None:
    result = planned("cobblestone", beside=WORKSHOP, oak_planks=3, stick=2)
    assert outline(result) == ["wooden_pickaxe", "1 stone"]


def test_cobblestone_is_never_taken_from_a_wall_in_sight() -> None:
    (step,) = planned("cobblestone", 4, seeing="cobblestone", wooden_pickaxe=1).steps
    assert step == MineStep(("stone",), ("cobblestone",), 4)


def test_meat_is_hunted_and_cooked() -> None:
    result = planned("cooked_beef", 3, beside=WORKSHOP, coal=1)
    assert outline(result) == ["3 cow", "smelt 3 with 1 coal"]


def test_carried_wool_of_any_colour_is_dyed() -> None:
    result = planned("blue_wool", means=StepKind.CRAFT, red_wool=1, lapis_lazuli=1)
    assert outline(result) == ["blue_dye", "blue_wool"]


@pytest.mark.parametrize(
    ("goal", "last", "advice"),
    [
        ("glass", StepKind.CRAFT, "Use smelt"),
        ("stick", StepKind.SMELT, "Use craft"),
        ("oak_log", StepKind.CRAFT, "Use obtain"),
        ("iron_ore", None, "gives raw_iron"),
        ("torchflower_seeds", None, "Use mine_by_type"),
        ("saddle", None, "from a chest"),
        ("oak_wood oak_log", StepKind.CRAFT, "Ask for oak_wood alone"),
    ],
)
def test_an_impossible_goal_is_refused_with_advice(
    goal: str, last: StepKind | None, advice: str
) -> None:
    with pytest.raises(NoRecipe, match=advice):
        planned(goal, last=last)


def test_a_goal_must_be_an_item() -> None:
    with pytest.raises(BadInput, match="item ids"):
        planned("lava")


def test_a_goal_that_is_met_needs_no_steps() -> None:
    assert planned("stick", 0) == ItemPlan((), {})


def test_ores_are_sought_where_the_version_puts_them(registry: Registry) -> None:
    blocks = ("diamond_ore", "iron_ore", "deepslate_iron_ore", "stone")
    assert [ore_depth(block, registry) for block in blocks] == [-58, 16, -2, None]
    assert ore_depth("diamond_ore", registry_for("1.16.5")) == 11


@pytest.mark.parametrize(
    ("seeing", "fuel"), [("coal_ore", "coal"), ("coal_ore oak_log", "oak_planks")]
)
def test_coal_in_sight_is_the_fuel_where_no_tree_is(seeing: str, fuel: str) -> None:
    found = planned("iron_ingot", beside="furnace", seeing=seeing, raw_iron=1, stone_pickaxe=1)
    assert outline(found)[-1] == f"smelt 1 with 1 {fuel}"
