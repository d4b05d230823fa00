"""Numeric observations and a discrete set of actions, for training a network."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import RecordConstructorArgs
from numpy.typing import NDArray

from minefleet.actions.base import Action
from minefleet.actions.crafting import Craft
from minefleet.actions.mining import MineByType
from minefleet.actions.registry import parse_action
from minefleet.actions.results import HIDDEN
from minefleet.env.observation import Observation
from minefleet.env.single import MinecraftEnv
from minefleet.errors import BadInput
from minefleet.game.blocks import is_lava, is_water
from minefleet.game.names import Names
from minefleet.game.planner.planning import plan
from minefleet.game.planner.types import NoRecipe, PlannerInput, StepKind
from minefleet.game.registry import Registry
from minefleet.models.geometry import Point
from minefleet.models.state import INVENTORY_SLOTS
from minefleet.stock import any_game

STEPS = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}
BLOCKS = ("log", "stone", "coal_ore", "iron_ore", "crafting_table")
CRAFTED = ("planks", "stick", "crafting_table", "wooden_pickaxe", "stone_pickaxe", "furnace")
ITEMS = ("log", "cobblestone", "coal", "raw_iron", *CRAFTED)
ACTIONS: tuple[str | Mapping[str, Any], ...] = (
    *STEPS,
    {"action_type": "wait", "seconds": 0.5},
    *({"action_type": "mine_by_type", "block_type": name, "radius": 8} for name in BLOCKS[:4]),
    *({"action_type": "craft", "item": name} for name in CRAFTED),
)
_UNSEEN, _OPEN, _SOLID, _WATER, _LAVA, _FIRST_NAMED = range(6)
_MOST_BLOCKS = 250
_FOOTING_RADIUS = 3

Arrays = dict[str, NDArray[Any]]


class NumericObservation(
    gymnasium.ObservationWrapper[Arrays, Any, Observation], RecordConstructorArgs
):
    """`blocks` is a cube of classes, `inventory` counts `items`, and `vitals` are 0 to 1."""

    def __init__(
        self,
        env: gymnasium.Env[Observation, Any],
        radius: int = 3,
        blocks: Sequence[str] = BLOCKS,
        items: Sequence[str] = ITEMS,
    ) -> None:
        RecordConstructorArgs.__init__(self, radius=radius, blocks=blocks, items=items)
        super().__init__(env)
        if len(blocks) > _MOST_BLOCKS:
            raise BadInput(f"There are {len(blocks)} blocks. Name at most {_MOST_BLOCKS}.")
        self._radius, self._blocks, self._items = radius, blocks, items
        cube, most = (2 * radius + 1,) * 3, _FIRST_NAMED + len(blocks) - 1
        self.observation_space = spaces.Dict(  # type: ignore[assignment]
            blocks=spaces.Box(0, most, cube, np.uint8),
            inventory=spaces.Box(0, (INVENTORY_SLOTS + 1) * 64, (len(items),), np.float32),
            vitals=spaces.Box(0, 1, (3,), np.float32),
        )

    def observation(self, observation: Observation) -> Arrays:
        env = _inner(self)
        grid, names = env.block_grid(self._radius), any_game(env.fleet.stores)[1]
        named = {one: i for i, text in enumerate(self._blocks) for one in names.blocks(text)}

        def class_of(name: str) -> int:
            if name in named or name == HIDDEN:
                return _FIRST_NAMED + named[name] if name in named else _UNSEEN
            return _WATER if is_water(name) else _LAVA if is_lava(name) else _OPEN

        blocks = np.array(list(map(class_of, grid.palette)), np.uint8)[grid.cells]
        blocks[(blocks == _OPEN) & grid.solid] = _SOLID
        carried = observation.get("inventory", {})
        counts = [sum(carried.get(one, 0) for one in names.items(text)) for text in self._items]
        levels = [observation.get(key, 0) / 20 for key in ("health", "hunger", "oxygen")]
        return {
            "blocks": blocks,
            "inventory": np.array(counts, np.float32),
            "vitals": np.array(levels, np.float32).clip(0, 1),
        }


class DiscreteActions(gymnasium.Wrapper[Any, int, Any, Any], RecordConstructorArgs):
    """An index into `actions`. Each is an action, or a step `north`, `south`, `west` or `east`."""

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        actions: Sequence[str | Mapping[str, Any] | Action] = ACTIONS,
    ) -> None:
        RecordConstructorArgs.__init__(self, actions=actions)
        super().__init__(env)
        if not actions or any(isinstance(one, str) and one not in STEPS for one in actions):
            raise BadInput(f"Each of the actions should be an action, or {', '.join(STEPS)}.")
        self.actions = [one if isinstance(one, str) else parse_action(one) for one in actions]
        self.action_space = spaces.Discrete(len(actions))  # type: ignore[assignment]
        self._choices: list[Any] = [None] * len(actions)

    def action_masks(self) -> NDArray[np.bool_]:
        """The actions that can work now. Any other only observes."""
        return np.array([choice is not None for choice in self._choices])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        return observation, self._with_mask(info)

    def step(self, action: int) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise BadInput(f"The action should be 0 to {len(self.actions) - 1}, not {action!r}.")
        choice = self._choices[action]
        observation, reward, terminated, truncated, info = self.env.step(choice)
        success = choice is not None and info["result"]["success"]
        return observation, reward, terminated, truncated, self._with_mask(info, success)

    def _with_mask(self, info: dict[str, Any], success: bool = False) -> dict[str, Any]:
        """Only numbers are passed on, since a vector environment stacks them."""
        scene = info["events"][-1][1]
        game = any_game(_inner(self).fleet.stores)
        self._choices = [self._choice(action, scene, *game) for action in self.actions]
        return {
            **{key: info[key] for key in ("steps", "seconds", "progress")},
            "success": success,
            "action_mask": self.action_masks().astype(np.int8),
        }

    def _choice(
        self, action: str | Action, scene: Mapping[str, Any], registry: Registry, names: Names
    ) -> Any:
        env = _inner(self)
        if isinstance(action, str):
            (dx, dz), feet = STEPS[action], Point(**scene["status"]["position"]).block
            dy = env.block_grid(_FOOTING_RADIUS).footing(dx, dz)
            return None if dy is None else {"action_type": "move", **dict(feet.offset(dx, dy, dz))}
        if isinstance(action, MineByType):
            is_near = not {*names.blocks(action.block_type.partition("[")[0])}.isdisjoint(
                env.block_grid(min(action.radius, 8)).palette
            )
            return action if is_near else None
        if isinstance(action, Craft):
            goal = names.items(action.item)
            at_hand = PlannerInput(scene["inventory"], stations=frozenset(scene["voxels"]))
            try:
                if plan(goal, action.count, at_hand, registry, means=StepKind.CRAFT).missing:
                    return None
            except NoRecipe as error:
                raise BadInput(f"{error} Remove it from the actions.") from None
        return action


def make_numeric(**settings: Any) -> gymnasium.Env[Any, int]:
    """A `MinecraftEnv` in both wrappers."""
    own = {key: settings.pop(key) for key in ("radius", "blocks", "items") if key in settings}
    actions = settings.pop("actions", ACTIONS)
    return DiscreteActions(NumericObservation(MinecraftEnv(**settings), **own), actions)


def _inner(env: gymnasium.Env[Any, Any]) -> MinecraftEnv:
    assert isinstance(env.unwrapped, MinecraftEnv), "These wrappers take a MinecraftEnv."
    return env.unwrapped
