"""Works back from a goal to a list of steps that is correct, but not yet merged or sorted."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import ceil, floor, inf

from minefleet.game.crops import CROPS
from minefleet.game.families import TOOL_STONES, TREES, WOODS, logs_of
from minefleet.game.planner.inventory import PlannedInventory, ToolWear
from minefleet.game.planner.methods import Method
from minefleet.game.planner.prices import Prices
from minefleet.game.planner.types import (
    CraftStep,
    HuntStep,
    MineStep,
    PlannerInput,
    SmeltStep,
    Step,
    StepKind,
    UseStep,
)
from minefleet.game.recipes import CraftingRecipe, Ingredient
from minefleet.game.registry import BlockType, Registry
from minefleet.game.smelting import SMELT_TICKS, burn_ticks
from minefleet.game.sources import FAR_AWAY, search_seconds
from minefleet.game.tools import lowest_tool

# Each takes a slot, so a long dig is done in rounds.
_MOST_TOOLS_AT_ONCE = 4
_COALS = ("coal", "charcoal")
_RARE_FUELS = ("coal_block", "dried_kelp_block", "blaze_rod", "lava_bucket")


class Draft:
    """`making` is always the chain of items that wait for the current one, which it may not use."""

    def __init__(
        self, goal: Collection[str], situation: PlannerInput, registry: Registry, allowed: StepKind
    ) -> None:
        self._goal = goal
        self._registry = registry
        self._allowed = allowed
        self._in_sight = situation.in_sight
        self.prices = Prices(registry, allowed, situation.in_sight, goal)
        self._stock = PlannedInventory(situation, self.prices, goal)
        self._wear = ToolWear(situation, registry)
        self._fuelled = situation.fuelled
        self.steps: list[Step] = []
        self.missing: Counter[str] = Counter()

    def reach(self, methods: Sequence[Method], count: int) -> None:
        """Adds the steps that bring `count` of the goal by one or more of these methods."""
        self._produce(methods, (), count, frozenset(), tuple(self._goal))

    def _get(
        self, items: Sequence[str], count: int, making: frozenset[str], also: Sequence[str] = ()
    ) -> None:
        """Adds `count` of the items to the stock. A gathering step may bring `also` instead."""
        items = [item for item in items if item not in making] or items
        self.prices.cover(items)
        methods = [method for item in items for method in self.prices.allowed_methods[item]]
        self._produce([] if items[0] in making else methods, items, count, making, (*items, *also))

    def _produce(
        self,
        methods: Sequence[Method],
        reportable: Sequence[str],
        count: int,
        making: frozenset[str],
        accepted: Sequence[str],
    ) -> None:
        # What is carried is used up first, so one birch log and two of oak make twelve planks.
        while count > 0 and (covered := self._covered_by_stock(methods, count, making)):
            count -= self._follow(*covered, making, accepted)
        if count <= 0:
            return
        costs = {method: self._stock.cost(method, count, making) for method in methods}
        method = min(costs, key=costs.__getitem__, default=None)
        lack_prices = self.prices.lack_price
        lacking = min(reportable, key=lambda item: lack_prices.get(item, inf), default=None)
        if method and (not lacking or costs[method] < lack_prices.get(lacking, inf) * count):
            self._follow(method, count, making, accepted)
        elif lacking:
            self._lack(lacking, count)

    def _covered_by_stock(
        self, methods: Sequence[Method], count: int, making: frozenset[str]
    ) -> tuple[Method, int] | None:
        """The cheapest method that needs nothing new, and how many of `count` it can give."""
        stock = self._stock
        stock.take_stock()
        covered = (method for method in methods if stock.cost(method, 1, making) == 0)
        if (method := min(covered, key=self.prices.worth_of, default=None)) is None:
            return None
        amounts = range(1, count + 1)
        return method, bisect_left(amounts, True, key=lambda n: stock.cost(method, n, making) > 0)

    def _lack(self, item: str, count: int) -> None:
        """Notes the item as missing and goes on as if it were there, to find all that is."""
        self.missing[item] += count
        self._gain(item, count)

    def _gain(self, item: str, count: int) -> None:
        self._stock.add(item, count)
        self._wear.add(item, count)

    def _follow(
        self, method: Method, count: int, making: frozenset[str], accepted: Sequence[str]
    ) -> int:
        """Adds the steps of one method, and returns how many of the item they bring."""
        batches = ceil(count / method.makes)
        if method.use:
            self._use(method, count, making)
        elif method.kind is StepKind.GATHER:
            self._gather(method, count, making, accepted)
        else:
            inputs = self._reserve_inputs(method, batches, making | {method.item}, accepted)
            if method.recipe:
                self._craft(method.recipe, batches, inputs)
            else:
                self._smelt(method.item, inputs[method.needs[0].cell])
        self._gain(method.item, batches * method.makes)
        return batches * method.makes

    def _reserve_inputs(
        self, method: Method, batches: int, making: frozenset[str], accepted: Sequence[str]
    ) -> dict[Ingredient, Counter[str]]:
        def usable(items: Sequence[str]) -> list[str]:
            return [item for item in items if item not in making] or list(items)

        def worth(items: Sequence[str]) -> float:
            return min((self.prices.worth[item] for item in items), default=0)

        # Costliest first: an oak fence takes its oak planks before any plank becomes a stick.
        consumed = (need for need in method.needs if not need.is_tool)
        needs = sorted(consumed, key=lambda need: -worth(need.worth_making))
        inputs = {n.cell: self._stock.reserve(usable(n.accepted), n.count * batches) for n in needs}
        for need in needs:
            # Making one ingredient can leave some of the next over.
            short = need.count * batches - inputs[need.cell].total()
            inputs[need.cell] += self._stock.reserve(usable(need.accepted), short)
            if short := need.count * batches - inputs[need.cell].total():
                items = usable(need.worth_making or need.accepted)
                self._get(items, short, making, self._other_logs(method, accepted))
                inputs[need.cell] += self._stock.reserve(items, short)
        return inputs

    def _other_logs(self, method: Method, accepted: Sequence[str]) -> list[str]:
        """Where any plank will do, so will any tree that the bot comes across."""
        if not method.item.endswith("_planks"):
            return []
        return [logs_of(wood)[0] for wood in WOODS if f"{wood}_planks" in accepted]

    def _craft(
        self, recipe: CraftingRecipe, times: int, inputs: dict[Ingredient, Counter[str]]
    ) -> None:
        for items in inputs.values():
            self._stock.carried -= items
        if recipe.needs_table:
            self._have_station("crafting_table")
        self.steps += _crafts(recipe, times, inputs)

    def _use(self, method: Method, count: int, making: frozenset[str]) -> None:
        use = method.use
        assert use
        inputs = self._reserve_inputs(method, count, making | {method.item}, ())
        times = ceil(count / use.average)
        if use.tools and (short := times - self._wear.left_in(use.tools)) > 0:
            durability = self._registry.items[use.tools[0]].max_durability
            self._get(use.tools[:1], ceil(short / durability), frozenset())
        self._wear.use(use.tools, times)
        for items in inputs.values():
            self._stock.carried -= items
        self.steps.append(UseStep(use, count))

    def _have_station(self, station: str) -> None:
        if not self._stock.has_station(station):
            self._get([station], 1, frozenset())

    def _smelt(self, output: str, inputs: Counter[str]) -> None:
        self._have_station("furnace")
        for item, left in inputs.items():
            if count := min(left, self._fuelled):
                self._stock.carried -= Counter({item: count})
                self.steps.append(SmeltStep(item, output, count, "", 0))
                left, self._fuelled = left - count, self._fuelled - count
            while left:
                fuel = self._fuel_for(left)
                ticks = burn_ticks(fuel)
                count = min(left, self._stock.free[fuel] * ticks // SMELT_TICKS)
                burnt = self._stock.reserve([fuel], ceil(count * SMELT_TICKS / ticks))
                self._stock.carried -= burnt + Counter({item: count})
                self.steps.append(SmeltStep(item, output, count, fuel, burnt[fuel]))
                left -= count

    def _fuel_for(self, count: int) -> str:
        """A fuel of which enough for one item is in stock, got for all `count` if need be."""
        planks = self._fuels(f"{wood}_planks" for wood in WOODS)
        if fuel := self._in_stock(self._fuels(_COALS)) or self._in_stock(planks):
            return fuel
        logs = self._fuels(log for tree in TREES for log in logs_of(tree))
        pieces = ceil(count * SMELT_TICKS / burn_ticks("oak_planks"))
        log = self._in_stock(logs)
        can_saw = StepKind.CRAFT in self._allowed
        # A log burns as long as one plank, and makes four.
        sawn = [plank for plank in planks if log in logs_of(plank.removesuffix("_planks"))]
        scraps = self._fuels(("stick", "bamboo", *(f"{wood}_slab" for wood in WOODS), *_RARE_FUELS))
        if log and sawn and can_saw:
            self._get(sawn, min(pieces, 4 * self._stock.free[log]), frozenset())
        elif log:
            return log
        elif StepKind.GATHER in self._allowed and self._prefers_coal(logs):
            self._get(["coal"], ceil(count * SMELT_TICKS / burn_ticks("coal")), frozenset())
        elif StepKind.GATHER in self._allowed and logs:
            self._get(planks if can_saw and planks else logs, pieces, frozenset())
        elif scrap := self._in_stock(scraps):
            return scrap
        else:
            wanted = self._fuels((*_COALS, *planks, *_RARE_FUELS))[0]
            self._lack(wanted, ceil(count * SMELT_TICKS / burn_ticks(wanted)))
            return wanted
        return self._fuel_for(count)

    def _prefers_coal(self, logs: Sequence[str]) -> bool:
        """In a cave, the next tree may be a long search away."""
        can_mine = any(n and tool.endswith("_pickaxe") for tool, n in self._stock.free.items())
        sees_coal = not self._in_sight.isdisjoint(("coal_ore", "deepslate_coal_ore"))
        is_fuel = bool(self._fuels(["coal"]))
        return can_mine and sees_coal and is_fuel and self._in_sight.isdisjoint(logs)

    def _fuels(self, items: Iterable[str]) -> list[str]:
        known = (item for item in items if item in self._registry.items)
        return [item for item in known if burn_ticks(item) and item not in self._goal]

    def _in_stock(self, fuels: Sequence[str]) -> str | None:
        free = self._stock.free
        lasting = (f for f in fuels if free[f] and free[f] * burn_ticks(f) >= SMELT_TICKS)
        return max(lasting, key=free.__getitem__, default=None)

    def _gather(
        self, method: Method, count: int, making: frozenset[str], accepted: Sequence[str]
    ) -> None:
        methods = self._equivalent_methods(method, accepted)
        sources = tuple(dict.fromkeys(each.source for each in methods))
        items = tuple(dict.fromkeys(each.item for each in methods))
        if method.block is None:
            self.steps.append(HuntStep(sources, items, count))
            return
        while count:
            share = count
            if method.block.harvest_tools:
                self._have_tools(method.block, ceil(count / method.average), method.item, making)
                share = min(count, floor(self._wear.left_for(method.block) * method.average))
                self._wear.dig(method.block, ceil(share / method.average))
            self.steps.append(MineStep(sources, items, share))
            count -= share

    def _equivalent_methods(self, method: Method, accepted: Sequence[str]) -> list[Method]:
        """The method itself, then other sources that serve with the same tools."""

        def serves(other: Method) -> bool:
            if other.kind is not StepKind.GATHER or (other.block is None) != (method.block is None):
                return False
            # A crop is harvested in its own way.
            if other.use or (other.source in CROPS) != (method.source in CROPS):
                return False
            if method.block and other.block and other.block.harvest_tools:
                tools = method.block.harvest_tools
                if not tools or not tools <= other.block.harvest_tools:
                    return False
            return search_seconds(other.source, self._in_sight) < FAR_AWAY

        self.prices.cover(item for item in accepted if item in self._registry.items)
        others = (other for item in accepted for other in self.prices.methods.get(item, ()))
        return [method, *sorted(filter(serves, others), key=lambda other: other.seconds)]

    def _have_tools(self, block: BlockType, digs: int, drop: str, making: frozenset[str]) -> None:
        if self._wear.left_for(block) >= digs:
            return
        tool = self._tool_for(block, digs, drop, making)
        uses = self._registry.items[tool].max_durability
        count = ceil((digs - self._wear.left_for(block)) / uses)
        self._get([tool], min(count, _MOST_TOOLS_AT_ONCE), frozenset())

    def _tool_for(self, block: BlockType, digs: int, drop: str, making: frozenset[str]) -> str:
        """The lowest that works, but stone for wood if the stone is at hand or the dig is long."""
        lowest = lowest_tool(block)
        assert lowest is not None
        better = "stone_pickaxe"
        # Stone that is dug for a purpose is promised as it comes, and would never become a tool.
        digs_its_material = drop in TOOL_STONES
        if lowest != "wooden_pickaxe" or digs_its_material or better in (*making, *self._goal):
            return lowest
        self.prices.cover([better])
        is_long = digs > self._registry.items[lowest].max_durability
        has_stone = sum(self._stock.free[s] for s in ("cobblestone", "cobbled_deepslate")) >= 3
        return better if is_long or has_stone else lowest


def _crafts(
    recipe: CraftingRecipe, times: int, inputs: dict[Ingredient, Counter[str]]
) -> Iterator[CraftStep]:
    """Deals the inputs into grids, with a new step each time one kind of plank runs out."""
    while times:
        used: dict[Ingredient, Counter[str]] = {cell: Counter() for cell in inputs}
        grid = tuple(
            tuple(_deal(inputs[cell], used[cell]) if cell else None for cell in row)
            for row in recipe.grid
        )
        repeats = min(inputs[cell][item] // n for cell in used for item, n in used[cell].items())
        for cell, items in used.items():
            inputs[cell] -= Counter({item: n * repeats for item, n in items.items()})
        yield CraftStep(recipe.item, repeats, recipe.makes, grid, recipe.needs_table)
        times -= repeats


def _deal(pile: Counter[str], used: Counter[str]) -> str:
    item = next(item for item, count in pile.items() if count > used[item])
    used[item] += 1
    return item
