"""Plans are run by a bot on paper, which checks each step against the rules of the game."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from minefleet.game.drops import drops_of, mobs_dropping
from minefleet.game.families import words
from minefleet.game.item_uses import uses_for
from minefleet.game.planner.planning import plan as make_plan
from minefleet.game.planner.types import (
    CraftStep,
    HuntStep,
    ItemPlan,
    MineStep,
    NoRecipe,
    PlannerInput,
    SmeltStep,
    Step,
    StepKind,
    UseStep,
)
from minefleet.game.registry import Registry
from minefleet.game.smelting import burn_ticks, smelting_result
from minefleet.game.tools import best_tool, yields_drop
from support.registries import registry_for

pytestmark = pytest.mark.slow

EVERYTHING = StepKind.CRAFT | StepKind.SMELT | StepKind.GATHER

GOALS = words("""
    stick oak_planks crafting_table chest torch furnace wooden_pickaxe stone_pickaxe iron_pickaxe
    diamond_pickaxe iron_ingot iron_nugget iron_block gold_ingot lantern anvil bucket shield
    oak_fence birch_door barrel red_bed blue_wool glass_pane charcoal cobblestone smooth_stone
    blast_furnace piston hopper cooked_beef bookshelf campfire obsidian coal rail clock smoker
""")
CARRIED = words("""
    oak_log birch_log spruce_log crimson_stem stripped_oak_log oak_planks birch_planks
    warped_planks stick bamboo cobblestone cobbled_deepslate blackstone coal charcoal coal_block
    raw_iron iron_ore iron_ingot iron_nugget iron_block gold_nugget diamond crafting_table furnace
    wooden_pickaxe stone_pickaxe iron_pickaxe golden_pickaxe white_wool black_wool red_dye sand beef
""")
SIGHTS = words("""
    oak_log birch_log spruce_log warped_stem bamboo stone deepslate coal_ore iron_ore
    deepslate_iron_ore nether_gold_ore sand red_sand poppy cow sheep spider
""")


@dataclass
class PaperBot:
    registry: Registry
    inventory: Counter[str] = field(default_factory=Counter)
    uses: Counter[str] = field(default_factory=Counter)
    stations: frozenset[str] = frozenset()
    in_sight: frozenset[str] = frozenset()

    def plan(self, goal: str, count: int, means: StepKind = EVERYTHING) -> ItemPlan:
        situation = PlannerInput(+self.inventory, +self.uses, self.stations, self.in_sight)
        return make_plan((goal,), count, situation, self.registry, means=means)

    def receive(self, item: str, count: int) -> None:
        self.inventory[item] += count
        self.uses[item] += count * self.registry.items[item].max_durability

    def run(self, step: Step, luck: Random | None = None) -> None:
        """With `luck`, a mining step finds any of its blocks, not the first."""
        match step:
            case MineStep():
                self._mine(step, luck)
            case HuntStep():
                assert set(step.mobs) & set(mobs_dropping(step.items[0]))
                self.receive(step.items[0], step.count)
            case CraftStep():
                self._craft(step)
            case SmeltStep():
                assert smelting_result(step.input, self.registry) == step.output
                assert burn_ticks(step.fuel) * step.fuel_count >= 200 * step.count > 0
                assert not self.registry.items[step.fuel].max_durability
                self._spend(step.input, step.count)
                self._spend(step.fuel, step.fuel_count)
                assert "furnace" in self.stations or self.inventory["furnace"]
                self.receive(step.output, step.count)
            case UseStep(use):
                assert use in uses_for(use.item, self.registry)
                assert not use.tools or any(self.inventory[tool] for tool in use.tools)
                if use.input:
                    self._spend(use.input, step.count)
                self.receive(use.item, step.count)

    def _mine(self, step: MineStep, luck: Random | None) -> None:
        assert step.count > 0
        left = step.count
        while left > 0:
            block = self.registry.blocks[luck.choice(step.blocks) if luck else step.blocks[0]]
            item = next(i for i in step.items if i in drops_of(block.name, self.registry))
            if block.harvest_tools:
                tool = best_tool(block, +self.uses)
                assert tool and yields_drop(block, tool), f"no tool for {block.name}"
                self.uses[tool] -= 1
                if self.uses[tool] % self.registry.items[tool].max_durability == 0:
                    self.inventory[tool] -= 1
            found = min(left, items_from_one_block(item))
            self.receive(item, found)
            left -= found

    def _craft(self, step: CraftStep) -> None:
        cells = [cell for row in step.grid for cell in row]
        assert any(
            recipe.makes == step.makes
            and [len(row) for row in recipe.grid] == [len(row) for row in step.grid]
            and all(
                cell in wanted if wanted else cell is None
                for cell, wanted in zip(cells, sum(recipe.grid, ()), strict=True)
            )
            for recipe in self.registry.recipes[step.item]
        )
        assert step.times > 0
        for cell in filter(None, cells):
            self._spend(cell, step.times)
        if len(step.grid) > 2 or len(step.grid[0]) > 2:
            assert step.needs_table
            assert "crafting_table" in self.stations or self.inventory["crafting_table"]
        self.receive(step.item, step.times * step.makes)

    def _spend(self, item: str, count: int) -> None:
        assert self.inventory[item] >= count, f"{count} {item} are not carried"
        self.inventory[item] -= count


def items_from_one_block(item: str) -> int:
    """Rounded up, for the blocks that need a tool and give several items."""
    several = {"raw_copper": 3, "redstone": 5, "lapis_lazuli": 7}
    return several.get(item, 4 if item in ("gold_nugget", "amethyst_shard", "snowball") else 1)


@st.composite
def bots(draw: st.DrawFn) -> PaperBot:
    registry = registry_for(draw(st.sampled_from(["1.21.4", "1.16.5", "1.20.6", "26.1"])))
    bot = PaperBot(
        registry,
        stations=draw(st.frozensets(st.sampled_from(["crafting_table", "furnace"]))),
        in_sight=draw(st.frozensets(st.sampled_from(SIGHTS), max_size=5)),
    )
    piles = draw(st.dictionaries(st.sampled_from(CARRIED), st.integers(1, 12), max_size=10))
    for item, count in piles.items():
        if item.endswith("_pickaxe"):
            bot.inventory[item], bot.uses[item] = 1, count
        elif item in registry.items:
            bot.receive(item, count)
    return bot


goals = st.sampled_from(GOALS)
counts = st.integers(1, 5) | st.integers(1, 70)
examples = settings(
    max_examples=120,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


@examples
@given(bots(), goals, counts)
def test_running_a_whole_plan_reaches_the_goal(bot: PaperBot, goal: str, count: int) -> None:
    # A pickaxe that is asked for may also be dug with, and break.
    made = 0
    result = bot.plan(goal, count)
    assert not result.missing
    for step in result.steps:
        before = bot.inventory[goal]
        bot.run(step)
        if not (goal.endswith("_pickaxe") and isinstance(step, MineStep)):
            assert bot.inventory[goal] >= before
            made += bot.inventory[goal] - before
    assert made >= count


@settings(examples, max_examples=60)
@given(bots(), goals, st.integers(1, 9), st.integers(0, 99))
def test_planning_again_after_each_step_reaches_the_goal(
    bot: PaperBot, goal: str, count: int, seed: int
) -> None:
    luck = Random(seed)
    target = bot.inventory[goal] + count
    for _ in range(2 * len(bot.plan(goal, count).steps) + 15):
        if bot.inventory[goal] >= target:
            break
        bot.run(bot.plan(goal, target - bot.inventory[goal]).steps[0], luck)
    assert bot.inventory[goal] >= target


@examples
@given(bots(), goals, counts, st.sampled_from([StepKind.CRAFT, StepKind.CRAFT | StepKind.SMELT]))
def test_what_is_missing_is_enough_to_finish(
    bot: PaperBot, goal: str, count: int, means: StepKind
) -> None:
    try:
        missing = bot.plan(goal, count, means).missing
    except NoRecipe:
        assert goal not in bot.registry.recipes
        return
    for item, lacking in missing.items():
        bot.receive(item, lacking)
    before = bot.inventory[goal]
    result = bot.plan(goal, count, means)
    assert not result.missing
    for step in result.steps:
        assert isinstance(step, CraftStep) or (
            isinstance(step, SmeltStep) and StepKind.SMELT in means
        )
        bot.run(step)
    assert bot.inventory[goal] >= before + count


def test_every_craftable_item_has_a_plan_that_works(registry: Registry) -> None:
    for goal in registry.recipes:
        if goal.endswith("_smithing_template"):
            continue
        bot = PaperBot(registry)
        result = bot.plan(goal, 1)
        if result.missing:
            assert goal not in result.missing
            for item, count in result.missing.items():
                bot.receive(item, count)
            result = bot.plan(goal, 1)
        for step in result.steps:
            bot.run(step)
        assert bot.inventory[goal] >= 1, goal
