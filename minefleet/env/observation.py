"""An observation: a scene under the names that a warm-up knows, less what it still hides."""

import re
from collections.abc import Iterable, Mapping
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any

from minefleet.control.steps import Scene
from minefleet.errors import BadInput, hint
from minefleet.models.geometry import Point
from minefleet.models.state import GameState

Observation = dict[str, Any]

FIELDS: dict[str, Any] = {
    "context": str,
    "biome": str,
    "time": str,
    "nearby_blocks": list[str],
    "other_blocks": list[str],
    "nearby_entities": dict[str, float],
    "health": float,
    "hunger": float,
    "oxygen": float,
    "position": dict[str, float],
    "equipment": list[str | None],
    "inventory": dict[str, int],
    "chests": dict[str, dict[str, int] | str],
    "completed_tasks": list[str],
    "failed_tasks": list[str],
}
OPTIONAL_ITEMS = "optional_inventory_items"
WARM_UP = dict.fromkeys(FIELDS, 0) | {
    **dict.fromkeys(("context", "time", "health", "hunger"), 15),
    **dict.fromkeys(("biome", "other_blocks"), 10),
    OPTIONAL_ITEMS: 7,
    "nearby_entities": 5,
}
"""How many tasks must be completed before each is shown."""

_BASIC_ITEM = re.compile(
    r"stick|crafting_table|furnace|cobblestone|dirt|coal|\w+_(log|planks|pickaxe|sword|axe)"
)


def read_warm_up(given: Any) -> Any:
    """True stands for the defaults, and a mapping changes some of them."""
    if isinstance(given, bool):
        return dict(WARM_UP) if given else {}
    if not isinstance(given, Mapping):
        raise ValueError('should be True, or counts of tasks such as {"biome": 3}')
    if unknown := [str(name) for name in given if name not in WARM_UP]:
        raise ValueError(f"unknown field {unknown[0]!r}. {hint(unknown[0], WARM_UP)}")
    return WARM_UP | dict(given)


def observation_of(
    scene: Scene, context: str, completed: list[str], failed: list[str]
) -> Observation:
    status, near = scene["status"], scene["voxels"]
    entities = status["entities"] | status.get("players", {})
    nearest_first = sorted(entities, key=entities.get)
    at_hand = {*near, *scene["inventory"]}
    whole = {
        "context": context,
        "biome": status["biome"],
        "time": status["timeOfDay"],
        "nearby_blocks": near,
        "other_blocks": [name for name in scene["blockRecords"] if name not in at_hand],
        "nearby_entities": {name: float(entities[name]) for name in nearest_first},
        "health": float(status["health"]),
        "hunger": float(status["food"]),
        "oxygen": float(20 if status.get("oxygen") is None else status["oxygen"]),
        "position": {axis: float(status["position"][axis]) for axis in "xyz"},
        "equipment": status["equipment"],
        "inventory": scene["inventory"],
        "chests": scene["nearbyChests"],
        "completed_tasks": completed,
        "failed_tasks": failed,
    }
    return deepcopy(whole)


def shown(whole: Observation, warm_up: Mapping[str, int], completed: int) -> Observation:
    seen = {name: value for name, value in whole.items() if completed >= warm_up.get(name, 0)}
    if "inventory" in seen and completed < warm_up.get(OPTIONAL_ITEMS, 0):
        carried = seen["inventory"].items()
        seen["inventory"] = {name: count for name, count in carried if _BASIC_ITEM.fullmatch(name)}
    return deepcopy(seen)


def read_fields(fields: str | Iterable[str] | None) -> list[str]:
    names = list(FIELDS if fields is None else [fields] if isinstance(fields, str) else fields)
    if unknown := [str(name) for name in names if name not in FIELDS]:
        raise BadInput(f"An observation has no field {unknown[0]!r}. {hint(unknown[0], FIELDS)}")
    return names


def state_of(scene: Scene) -> GameState:
    """As much of a game state as trackers read."""
    status = scene["status"]
    slots = ("head", "chest", "legs", "feet", None, "off_hand")
    worn = zip(slots, status["equipment"], strict=True)
    return GameState(
        time=datetime.now(UTC),
        version="",
        dimension=status.get("dimension", "overworld"),
        game_mode="",
        position=Point(**status["position"]),
        health=status["health"],
        food=status["food"],
        oxygen=status.get("oxygen") or 0,
        inventory=scene["inventory"],
        used_slots=status["inventoryUsed"],
        equipment={slot: item for slot, item in worn if slot and item},
    )


def as_text(observation: Observation) -> str:
    return "\n".join(f"{name}: {value}" for name, value in observation.items())
