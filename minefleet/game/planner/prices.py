"""What each item costs a bot that carries nothing, in rough seconds."""

from collections.abc import Collection, Iterable
from math import inf

from minefleet.game.planner.methods import Method, methods_for
from minefleet.game.planner.types import StepKind
from minefleet.game.registry import Registry

_WITHOUT_SOURCE = 1e6
# Asking the user for an item must look worse than any allowed work.
_LACK_FACTOR = 1e4
_TOOL_SHARE = 1 / 3
"""Of its price. Most plans use a tool for a few items."""


class Prices:
    """Covers only the items that were asked about and whatever goes into them."""

    def __init__(
        self,
        registry: Registry,
        allowed: StepKind,
        in_sight: Collection[str],
        spared: Collection[str],
    ) -> None:
        self._registry = registry
        self._allowed = allowed
        self._in_sight = in_sight
        self._spared = spared
        self.methods: dict[str, tuple[Method, ...]] = {}
        self.allowed_methods: dict[str, tuple[Method, ...]] = {}
        self.worth: dict[str, float] = {}
        """The price by any kind of step."""
        self.price: dict[str, float] = {}
        """The price by the allowed kinds of step, with a penalty for what would be missing."""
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
            inputs = {name for method in self.methods[item] for name in _inputs(method)}
            if not inputs.isdisjoint(self.made_from.get(item, ())):
                self.circular.add(item)
            self.worth[item] = _WITHOUT_SOURCE if self._may_lack_a_source(item) else inf
        best = _settle(added, self.methods, self.worth)
        for item in added:
            if item not in best or best[item].kind not in self._allowed:
                self.lack_price[item] = min(self.worth[item], _WITHOUT_SOURCE) * _LACK_FACTOR
            self.price[item] = self.lack_price.get(item, inf)
        _settle(added, self.allowed_methods, self.price)

    def worth_of(self, method: Method) -> float:
        return _unit_price(method, self.worth)

    def _explore(self, item: str, added: list[str]) -> None:
        """Lists ingredients before what is made of them, so that prices settle in few rounds."""
        if item in self.methods:
            return
        methods = self.methods[item] = methods_for(
            item, self._registry, self._in_sight, self._spared
        )
        self.allowed_methods[item] = tuple(
            method for method in methods if method.kind in self._allowed
        )
        for method in methods:
            for need in method.needs:
                for name in need.accepted:
                    self.made_from.setdefault(name, set()).add(item)
                for name in need.worth_making:
                    self._explore(name, added)
        added.append(item)

    def _may_lack_a_source(self, item: str) -> bool:
        # Honey bottles come only from honey blocks and the reverse. The small one is the source.
        unpacked = item in self.circular and any(method.makes > 1 for method in self.methods[item])
        return unpacked or not self.methods[item]


def _inputs(method: Method) -> Iterable[str]:
    return (name for need in method.needs for name in need.worth_making)


def _settle(
    items: list[str], methods: dict[str, tuple[Method, ...]], prices: dict[str, float]
) -> dict[str, Method]:
    """Lowers the prices until no method improves on them, and returns the method that set each."""
    best: dict[str, Method] = {}
    improved = True
    while improved:
        improved = False
        for item in items:
            for method in methods[item]:
                if (price := _unit_price(method, prices)) < prices[item] * (1 - 1e-9):
                    prices[item], best[item], improved = price, method, True
    return best


def _unit_price(method: Method, prices: dict[str, float]) -> float:
    total = method.seconds
    for need in method.needs:
        share = _TOOL_SHARE if need.is_tool else need.count
        total += share * min(map(prices.__getitem__, need.worth_making), default=inf)
    return total / method.makes
