"""Actions and observations are JSON, which none of Gymnasium's own spaces describes."""

from collections.abc import Sequence
from typing import Any

from gymnasium import Space
from pydantic import TypeAdapter, ValidationError

from minefleet.actions.published import PluginReport
from minefleet.control.steps import read_step
from minefleet.env.observation import FIELDS, Observation
from minefleet.errors import BadInput

_BLOCKS = ("grass_block", "dirt", "oak_log", "stone", "coal_ore", "iron_ore")
_ITEMS = ("oak_planks", "stick", "crafting_table", "wooden_pickaxe", "stone_pickaxe")
_CHECKS: dict[str, TypeAdapter[Any]] = {name: TypeAdapter(kind) for name, kind in FIELDS.items()}


class _JsonSpace(Space[Any]):
    @property
    def is_np_flattenable(self) -> bool:
        return False

    def _one_of(self, choices: Sequence[Any]) -> Any:
        return choices[int(self.np_random.integers(len(choices)))]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class ActionSpace(_JsonSpace):
    """Every action and every code step. Samples are short actions that need no position."""

    plugins = PluginReport()
    """Known from the first reset on."""

    def contains(self, x: Any) -> bool:
        try:
            read_step(x, self.plugins.stand_ins)
        except BadInput:
            return False
        return True

    def sample(self, mask: Any = None, probability: Any = None) -> dict[str, Any]:
        block, side = self._one_of(_BLOCKS), self._one_of(("+x", "-x", "+z", "-z"))
        choices = (
            {"action_type": "wait", "seconds": self._one_of((0.05, 0.1, 0.2))},
            {"action_type": "find_block", "block": block, "radius": 8},
            {"action_type": "mine_by_type", "block_type": block, "radius": 4},
            {"action_type": "mine_in_direction", "direction": side, "count": 1},
            {"action_type": "craft", "item": self._one_of(_ITEMS)},
        )
        return dict(self._one_of(choices))


class ObservationSpace(_JsonSpace):
    """Dicts of the known fields. A warm-up leaves some out."""

    def contains(self, x: Any) -> bool:
        if not isinstance(x, dict) or not x.keys() <= FIELDS.keys():
            return False
        try:
            for name, value in x.items():
                _CHECKS[name].validate_python(value, strict=True)
        except ValidationError:
            return False
        return True

    def sample(self, mask: Any = None, probability: Any = None) -> Observation:
        levels = {name: float(self._one_of(range(21))) for name in ("health", "hunger", "oxygen")}
        return {name: kind() for name, kind in FIELDS.items()} | {
            **levels,
            "position": {axis: float(self.np_random.uniform(0, 128)) for axis in "xyz"},
            "nearby_blocks": [self._one_of(_BLOCKS)],
            "equipment": [None] * 6,
            "inventory": {self._one_of(_ITEMS): self._one_of(range(1, 65))},
        }
