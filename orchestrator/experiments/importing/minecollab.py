"""MineCollab's `techtree` and `construction` tasks, as Mindcraft keeps them in JSON."""

from collections.abc import Mapping
from typing import Any

from minefleet.errors import BadInput
from minefleet.models.validation import Input, Name, Seconds, fold, shorten

from ..spec.tasks import TeamSize, bot_names
from .construction import MineCollabBlueprint, task_keys
from .entries import Count, Items, Reading

TITLE = "MineCollab"
KINDS = ("techtree", "construction")
DEFAULTS = {"world": "hills", "max_turns": 10_000}
CAVEATS = (
    "The bots play in the practice world, not in Mindcraft's, and have other actions. "
    "Scores cannot be compared with published ones.",
)

_DESCRIPTIVE = ("depth", "max_depth", "missing_items", "requires_ctable", "requires_crafting_table")
_MINING = ("mine_at_position", "mine_by_type", "mine_in_direction")
_ACTIONS = {
    "!collectBlocks": (*_MINING, "obtain"),
    "!craftRecipe": ("craft", "obtain"),
    "!smeltItem": ("smelt", "use_furnace", "obtain"),
    "!attack": ("kill_mob", "obtain"),
    "!givePlayer": ("give_item",),
    "!discard": ("toss_item",),
    "!consume": ("eat",),
    "!equip": ("equip",),
    "!placeHere": ("place_block",),
    "!digDown": ("mine_in_direction",),
    "!goToCoordinates": ("move",),
    "!searchForBlock": ("find_block", "move_to_block"),
    "!startConversation": ("chat",),
    "!rememberHere": ("set_location",),
    "!goToRememberedPlace": ("move_to_location",),
}


class _MineCollabTask(Input):
    type: str = ""
    goal: str | dict[str, str]
    target: Name | tuple[Name, ...] | Items = ()
    blueprint: MineCollabBlueprint | None = None
    number_of_target: Count | Items = 1
    agent_count: TeamSize = 1
    human_count: Count = 0
    initial_inventory: dict[str, Items | Count] = {}
    blocked_actions: dict[str, tuple[str, ...]] | tuple[str, ...] = ()
    timeout: Seconds = 300
    conversation: str = ""


def convert(given: Mapping[str, Any], reading: Reading) -> dict[str, Any]:
    descriptive = [key for key in given if fold(key) in map(fold, _DESCRIPTIVE)]
    if descriptive:
        reading.note(f"{', '.join(descriptive)}: these only describe a task, and are dropped.")
    rest = {key: value for key, value in given.items() if key not in descriptive}
    entry = reading.task(rest, _MineCollabTask)
    if entry.human_count:
        raise BadInput("It needs a human player.")
    if entry.conversation:
        reading.note("The opening `conversation` is dropped: all the bots are told the goal.")
    bots = bot_names(entry.agent_count)
    starts = [
        {key: value for key, value in (("inventory", items), ("blocked_actions", blocked)) if value}
        for items, blocked in zip(
            _inventories(entry, reading), _blocked(entry, reading), strict=True
        )
    ]
    task = {"goal": (goal := _goal(entry, bots, reading)), "max_seconds": entry.timeout}
    if fold(entry.type) != "construction":
        return task | {"tracker": _tracker(entry, bots, reading), "starts": starts}
    if not entry.blueprint:
        raise BadInput("It has no blueprint.")
    return task | task_keys(entry.blueprint, f"{goal.rstrip('.')}.", reading) | {"starts": starts}


def _goal(entry: _MineCollabTask, bots: list[str], reading: Reading) -> str:
    if isinstance(entry.goal, str):
        return entry.goal
    goals = dict(zip(bots, _by_agent(entry.goal, entry, "goal", reading), strict=True))
    if len(distinct := set(filter(None, goals.values()))) == 1:
        return str(distinct.pop())
    reading.note("Each agent had a goal of its own. Here every bot sees all of them.")
    return "\n".join(f"{bot}: {goal}" for bot, goal in goals.items() if goal)


def _inventories(entry: _MineCollabTask, reading: Reading) -> list[dict[str, int]]:
    given = entry.initial_inventory
    flat = {item: count for item, count in given.items() if isinstance(count, int)}
    if not flat:
        keyed = _by_agent(given, entry, "initial_inventory", reading)
        return [reading.items(items or {}) for items in keyed]
    if len(flat) < len(given):
        raise BadInput("Its initial_inventory mixes agents and items.")
    reading.note("The initial_inventory names no agent, so each bot gets all of it.")
    return [reading.items(flat)] * entry.agent_count


def _blocked(entry: _MineCollabTask, reading: Reading) -> list[list[str]]:
    given = entry.blocked_actions
    if isinstance(given, dict):
        lists = _by_agent(given, entry, "blocked_actions", reading)
    else:
        lists = [given] * entry.agent_count
    blocked = []
    for commands in lists:
        actions: list[str] = []
        for command in commands or ():
            actions += (ours := _ACTIONS.get(command, ()))
            if ours:
                reading.note(f"Blocking {command} becomes blocking {', '.join(ours)}.")
            elif command == "!getCraftingPlan":
                reading.note(
                    f"{command} cannot be blocked: `craft` and `obtain` work out recipes "
                    "themselves, so the task is easier here."
                )
            else:
                reading.note(f"{shorten(command)} cannot be blocked: it has no exact equivalent.")
        blocked.append(list(dict.fromkeys(actions)))
    return blocked


def _tracker(entry: _MineCollabTask, bots: list[str], reading: Reading) -> dict[str, object]:
    """There, a task is solved when one agent holds all of the target."""
    target, number = entry.target, entry.number_of_target
    if not isinstance(target, dict):
        items = [target] if isinstance(target, str) else target
        target = number if isinstance(number, dict) else dict.fromkeys(items, number)
    if not (wanted := list(reading.items(target).items())):
        raise BadInput("It has no target.")
    if len(wanted) == 1:
        return reading.holding(*wanted[0], pooled=False)
    ways: list[dict[str, object]] = [
        {"type": "and", "trackers": [reading.holding(*pair, bot=bot) for pair in wanted]}
        for bot in bots
    ]
    return ways[0] if len(ways) == 1 else {"type": "or", "trackers": ways}


def _by_agent(
    given: Mapping[str, Any], entry: _MineCollabTask, what: str, reading: Reading
) -> list[Any]:
    indexes = [str(index) for index in range(entry.agent_count)]
    for key in sorted(given.keys() - set(indexes)):
        if given[key]:
            reading.note(f"There is no agent {shorten(key)}, so its {what} entry is dropped.")
    return [given.get(index) for index in indexes]
