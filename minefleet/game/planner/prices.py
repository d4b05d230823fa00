"""What each item costs a bot that carries nothing, in rough seconds."""

from collections.abc import Collection, Iterable
from math import inf

from minefleet.game.planner.methods import Method, ways_to
from minefleet.game.planner.types import StepKind
from minefleet.game.registry import Registry

_WITHOUT_SOURCE = 1e6
# Asking the user for an item must look worse than any work that the means allow.
_LACK_FACTOR = 1e4


class Prices:
    """Covers only the items that were asked about and whatever goes into them."""

    def __init__(
        self,
        registry: Registry,
        means: StepKind,
        in_sight: Collection[str],
        spared: Collection[str],
    ) -> None:
        self._registry = registry
        self._means = means
        self._in_sight = in_sight
        self._spared = spared
        self.ways: dict[str, tuple[Method, ...]] = {}
        self.allowed_ways: dict[str, tuple[Method, ...]] = {}
        self.worth: dict[str, float] = {}
        """The price by any means."""
        self.price: dict[str, float] = {}
        """The price by the means allowed, with a penalty for what would be missing."""
        self.lack_price: dict[str, float] = {}
        """Only for items fit to be reported missing: an ingot, never the nuggets it could be."""
        self.circular: set[str] = set()
        """Items that can be turned into one of their own ingredients."""
        self.made_from: dict[str, set[str]] = {}

    def cover(self, items: Iterable[str]) -> None:
        added: list[str] = []
        for item in items:
            self._explore(item, added)
        for item in added:
            inputs = {name for way in self.ways[item] for name in _inputs(way)}
            if not inputs.isdisjoint(self.made_from.get(item, ())):
                self.circular.add(item)
            self.worth[item] = _WITHOUT_SOURCE if self._may_lack_a_source(item) else inf
        best = _settle(added, self.ways, self.worth)
        for item in added:
            if item not in best or best[item].means not in self._means:
                self.lack_price[item] = min(self.worth[item], _WITHOUT_SOURCE) * _LACK_FACTOR
            self.price[item] = self.lack_price.get(item, inf)
        _settle(added, self.allowed_ways, self.price)

    def worth_of(self, way: Method) -> float:
        return _unit_price(way, self.worth)

    def _explore(self, item: str, added: list[str]) -> None:
        """Lists ingredients before what is made of them, so that prices settle in few rounds."""
        if item in self.ways:
            return
        ways = self.ways[item] = ways_to(item, self._registry, self._in_sight, self._spared)
        self.allowed_ways[item] = tuple(way for way in ways if way.means in self._means)
        for way in ways:
            for need in way.needs:
                for name in need.accepted:
                    self.made_from.setdefault(name, set()).add(item)
                for name in need.worth_making:
                    self._explore(name, added)
        added.append(item)

    def _may_lack_a_source(self, item: str) -> bool:
        # Honey bottles come only from honey blocks and the reverse. The small one is the source.
        unpacked = item in self.circular and any(way.makes > 1 for way in self.ways[item])
        return unpacked or not self.ways[item]


def _inputs(way: Method) -> Iterable[str]:
    return (name for need in way.needs for name in need.worth_making)


def _settle(
    items: list[str], ways: dict[str, tuple[Method, ...]], prices: dict[str, float]
) -> dict[str, Method]:
    """Lowers the prices until no way improves on them, and returns the way that set each."""
    best: dict[str, Method] = {}
    improved = True
    while improved:
        improved = False
        for item in items:
            for way in ways[item]:
                if (price := _unit_price(way, prices)) < prices[item] * (1 - 1e-9):
                    prices[item], best[item], improved = price, way, True
    return best


def _unit_price(way: Method, prices: dict[str, float]) -> float:
    total = way.seconds
    for need in way.needs:
        total += need.count * min(map(prices.__getitem__, need.worth_making), default=inf)
    return total / way.makes
