"""What a builder takes from storage at a time, and when it should go for more."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

Layers = Sequence[Counter[str]]
"""The items that each layer takes, the lowest first."""

_MOST_TRIPS_AHEAD = 3


@dataclass(frozen=True)
class Loader:
    room: int
    """In slots."""
    stack_size: Callable[[str], int]

    def load(self, layers: Layers) -> Counter[str]:
        """As much as fits, the lowest first."""
        load, free = Counter[str](), max(0, self.room)
        for layer in layers:
            for item, count in layer.most_common():
                size = self.stack_size(item)
                slots = math.ceil(load[item] / size)
                load[item] = min(load[item] + count, (slots + free) * size)
                free -= math.ceil(load[item] / size) - slots
        return +load

    def is_time_to_go(self, layers: Layers, carried: Counter[str]) -> bool:
        """Whether going now makes no more trips than going when something has run out.

        The higher the building, the longer a trip takes, so the earliest such time is the best.
        """
        later = self._trips(layers, carried)
        return 0 < later <= _MOST_TRIPS_AHEAD and self._trips(layers, self.load(layers)) < later

    def _trips(self, layers: Layers, carried: Counter[str]) -> int:
        trips = 0
        for index, layer in enumerate(layers):
            while lacking := layer - carried:
                if (trips := trips + 1) > _MOST_TRIPS_AHEAD:
                    return trips
                layer, carried = lacking, self.load([lacking, *layers[index + 1 :]])
            carried = carried - layer
        return trips


def from_stock(layers: Iterable[Counter[str]], own: Counter[str], stock: Counter[str]) -> Layers:
    """What the stock can give to each layer, after the bot's own items have been used."""
    drawn = []
    for layer in layers:
        drawn.append((layer - own) & stock)
        own, stock = own - layer, stock - drawn[-1]
    return drawn
