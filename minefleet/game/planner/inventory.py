"""The inventory as it will be when a plan has run so far, and what that makes cheap."""

from collections import Counter
from collections.abc import Collection, Iterable
from math import ceil, inf

from minefleet.game.planner.methods import Method, Need
from minefleet.game.planner.prices import Prices
from minefleet.game.planner.types import PlannerInput, StepKind
from minefleet.game.registry import BlockType, Registry
from minefleet.game.tools import best_tool

_NEW_FURNACE_SECONDS = 40


class ToolWear:
    """The uses left in each tool."""

    def __init__(self, situation: PlannerInput, registry: Registry) -> None:
        self._registry = registry
        self._uses: Counter[str] = Counter()
        for item, count in situation.inventory.items():
            if count > 0:
                self.add(item, count)
                if item in situation.tool_uses:
                    self._uses[item] = max(situation.tool_uses[item], 0)

    def add(self, item: str, count: int) -> None:
        if (known := self._registry.items.get(item)) and known.max_durability:
            self._uses[item] += count * known.max_durability

    def left_for(self, block: BlockType) -> int:
        return self.left_in(block.harvest_tools)

    def left_in(self, tools: Iterable[str]) -> int:
        return sum(self._uses[tool] for tool in tools)

    def use(self, tools: Iterable[str], count: int) -> None:
        for tool in tools:
            used = min(count, self._uses[tool])
            self._uses[tool] -= used
            count -= used

    def dig(self, block: BlockType, count: int) -> bool:
        """Wears the tools in the order a bot picks them, and says whether they lasted."""
        while count and block.harvest_tools:
            tool = best_tool(block, (name for name in block.harvest_tools if self._uses[name]))
            if tool is None:
                return False
            used = min(count, self._uses[tool])
            self._uses[tool] -= used
            count -= used
        return True


class PlannedInventory:
    def __init__(self, situation: PlannerInput, prices: Prices, spared: Collection[str]) -> None:
        self._prices = prices
        self._stations = situation.stations
        self.carried = +Counter(situation.inventory)
        self.free = Counter({item: n for item, n in self.carried.items() if item not in spared})
        """What is carried and not yet promised to a step."""
        self._helped: set[str] = set()
        """Items that something carried goes into. All others cost their list price."""

    def add(self, item: str, count: int) -> None:
        self.carried[item] += count
        self.free[item] += count

    def reserve(self, items: Iterable[str], count: int) -> Counter[str]:
        """Promises up to `count` of the items, from the largest pile first."""
        taken: Counter[str] = Counter()
        for item in sorted(filter(self.free.get, items), key=lambda name: -self.free[name]):
            if share := min(count - taken.total(), self.free[item]):
                taken[item] = share
                self.free[item] -= share
        return taken

    def has_station(self, station: str) -> bool:
        return station in self._stations or self.carried[station] > 0

    def take_stock(self) -> None:
        """Call before `cost`, whenever the stock or the prices have changed."""
        self._helped = set()
        waiting = [item for item, count in self.free.items() if count]
        while waiting:
            products = self._prices.made_from.get(waiting.pop(), set()) - self._helped
            self._helped |= products
            waiting += products

    def cost(self, method: Method, count: int, making: frozenset[str]) -> float:
        """The work left to get `count` by this method: 0 if the stock covers it, inf if circular.

        Only an estimate, since two ingredients may count on the same carried item.
        """
        if method.kind is StepKind.GATHER and not method.needs:
            return method.seconds * count
        batches = ceil(count / method.makes)
        making |= {method.item}
        total = sum(self._cost_of_need(need, need.count * batches, making) for need in method.needs)
        if method.kind is StepKind.SMELT and not self.has_station("furnace"):
            return total + _NEW_FURNACE_SECONDS
        return total + (method.seconds * count if method.use else 0)

    def _cost_of_need(self, need: Need, count: int, making: frozenset[str]) -> float:
        if need.is_tool:
            is_carried = any(self.carried[tool] > 0 for tool in need.accepted)
            return 0 if is_carried else self._prices.price[need.worth_making[0]]
        carried = [item for item in need.accepted if self.free.get(item) and item not in making]
        short = count - sum(self.free[item] for item in carried)
        if short <= 0:
            return 0
        items = (item for item in need.worth_making if item not in making)
        # What was just counted cannot also go into making the rest.
        spent = making.union(carried)
        return min((self._cost_of_item(item, short, spent) for item in items), default=inf)

    def _cost_of_item(self, item: str, count: int, making: frozenset[str]) -> float:
        prices = self._prices
        if item not in self._helped and item not in prices.circular:
            return prices.price[item] * count
        costs = (self.cost(method, count, making) for method in prices.allowed_methods[item])
        return min(prices.lack_price.get(item, inf) * count, min(costs, default=inf))
