"""MineCollab's `techtree`, `cooking` and `construction` tasks, as Mindcraft keeps them in JSON."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from minefleet.errors import BadInput
from minefleet.game.families import words
from minefleet.models.thinking_settings import MAX_GOAL_LENGTH
from minefleet.models.validation import Input, Name, Seconds, fold, shorten

from ..spec.tasks import TeamSize, bot_names
from .construction import MineCollabBlueprint, task_keys
from .cooking import lacking_ingredients
from .entries import Count, Items, Reading

TITLE = "MineCollab"
KINDS = ("techtree", "cooking", "construction")
VARY = {"model": ["baseline"], "private": [True]}
DEFAULTS = {"world": "wilds", "max_turns": 10_000}
CAVEATS = (
    "The bots play in the practice world, not in Mindcraft's, and have other actions. "
    "Scores cannot be compared with published ones.",
)

_DESCRIPTIVE = words("""
    depth max_depth missing_items requires_ctable requires_crafting_table recipes task_type
    difficulty difficulty_metrics
""")
_NO_GOAL = "Help your teammates."
_RECIPE_LOOKUP = "!getCraftingPlan"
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
_Tracker = dict[str, object]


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
    blocked_access_to_recipe: tuple[Count, ...] = ()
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
    bots, kind = bot_names(entry.agent_count), fold(entry.type)
    task = {"goal": (goal := _goal(entry, bots, reading)), "max_seconds": entry.timeout}
    inventories = _inventories(entry, reading)
    if kind == "construction":
        if not entry.blueprint:
            raise BadInput("It has no blueprint.")
        task |= task_keys(entry.blueprint, f"{goal.rstrip('.')}.", reading)
        return task | {"starts": _starts(entry, inventories, [{}] * len(bots), reading)}
    if _is_hells_kitchen(entry, reading):
        dishes = _own_dishes(entry, reading)
        parts = [_all_of(own, bot, reading) for bot, own in zip(bots, dishes, strict=True)]
        task["tracker"] = _joined("and", parts)
        pooled = sum(map(Counter, inventories), Counter[str]())
        # Where the team has it all, they can hand it over.
        if lacking_ingredients(sum(map(Counter, dishes), Counter()), pooled, reading.registry):
            pairs = zip(inventories, dishes, strict=True)
            inventories = [_with_ingredients([own], dish, reading)[0] for own, dish in pairs]
    else:
        dishes = [wanted := _target(entry, reading)] * len(bots)
        task["tracker"] = _held_by_one(wanted, bots, reading)
        if kind == "cooking":
            inventories = _with_ingredients(inventories, wanted, reading)
    if kind == "cooking":
        task |= {"world": "flat", "scene": "kitchen"}
    return task | {"starts": _starts(entry, inventories, dishes, reading)}


def _is_hells_kitchen(entry: _MineCollabTask, reading: Reading) -> bool:
    """Each agent cooks a dish of its own, whose recipe only the others have."""
    return fold(entry.type) == "cooking" and reading.name.endswith("hells_kitchen")


def _starts(
    entry: _MineCollabTask,
    inventories: list[dict[str, int]],
    targets: list[dict[str, int]],
    reading: Reading,
) -> list[dict[str, Any]]:
    goals = {} if isinstance(entry.goal, str) or entry.blueprint else entry.goal
    are_distinct = len({goals.get(str(index)) for index in range(entry.agent_count)}) > 1
    starts = []
    for index, commands in enumerate(_blocked_commands(entry, reading)):
        is_untold = _RECIPE_LOOKUP in commands or index in entry.blocked_access_to_recipe
        is_untold |= _is_hells_kitchen(entry, reading)
        start = {
            "inventory": inventories[index],
            "blocked_actions": _our_actions(commands, reading),
            "goal": (goals.get(str(index)) or _NO_GOAL) if are_distinct else None,
            "unknown_recipes": list(targets[index]) if is_untold else None,
        }
        starts.append({key: value for key, value in start.items() if value})
    return starts


def _goal(entry: _MineCollabTask, bots: list[str], reading: Reading) -> str:
    """For a team that shares what it knows."""
    if isinstance(entry.goal, str):
        return entry.goal
    goals = dict(zip(bots, _by_agent(entry.goal, entry, "goal", reading), strict=True))
    if len(distinct := set(filter(None, goals.values()))) == 1:
        return str(distinct.pop())
    listed = [f"{bot}: {goal}" for bot, goal in goals.items() if goal]
    room = MAX_GOAL_LENGTH // len(bots) - 1
    if len("\n".join(listed)) > MAX_GOAL_LENGTH:
        reading.note("Together the agents' goals are too long, so the shared goal has each cut.")
        listed = [line[:room] for line in listed]
    return "\n".join(listed)


def _with_ingredients(
    inventories: list[dict[str, int]], dishes: Mapping[str, int], reading: Reading
) -> list[dict[str, int]]:
    carried = [Counter(items) for items in inventories]
    lacking = lacking_ingredients(dishes, sum(carried, Counter[str]()), reading.registry)
    for turn, item in enumerate(sorted(lacking.elements())):
        if reading.supplies_missing:
            reading.note(f"The bots are dealt the {item} that they lack.")
            carried[turn % len(carried)][item] += 1
        else:
            reading.warn(
                f"It cannot be solved without {item}, which neither the agents nor the kitchen "
                "have. --supply-missing deals it to the bots."
            )
    return [dict(items) for items in carried]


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


def _blocked_commands(entry: _MineCollabTask, reading: Reading) -> list[tuple[str, ...]]:
    given = entry.blocked_actions
    if not isinstance(given, dict):
        return [given] * entry.agent_count
    return [commands or () for commands in _by_agent(given, entry, "blocked_actions", reading)]


def _our_actions(commands: tuple[str, ...], reading: Reading) -> list[str]:
    actions: list[str] = []
    for command in commands:
        actions += (ours := _ACTIONS.get(command, ()))
        if ours:
            reading.note(f"Blocking {command} becomes blocking {', '.join(ours)}.")
        elif command == _RECIPE_LOOKUP:
            reading.note(f"Blocking {command} becomes not knowing the target's recipe.")
        else:
            reading.note(f"{shorten(command)} cannot be blocked: it has no exact equivalent.")
    return list(dict.fromkeys(actions))


def _target(entry: _MineCollabTask, reading: Reading) -> dict[str, int]:
    target, number = entry.target, entry.number_of_target
    if not isinstance(target, dict):
        items = [target] if isinstance(target, str) else target
        target = number if isinstance(number, dict) else dict.fromkeys(items, number)
    if not (wanted := reading.items(target)):
        raise BadInput("It has no target.")
    return wanted


def _own_dishes(entry: _MineCollabTask, reading: Reading) -> list[dict[str, int]]:
    if not isinstance(entry.target, tuple) or len(entry.target) != entry.agent_count:
        raise BadInput("Its target should list one dish for each agent.")
    return [reading.items({dish: 1}) for dish in entry.target]


def _held_by_one(wanted: Mapping[str, int], bots: list[str], reading: Reading) -> _Tracker:
    if len(wanted) == 1:
        return reading.holding(*next(iter(wanted.items())), pooled=False)
    return _joined("or", [_all_of(wanted, bot, reading) for bot in bots])


def _all_of(wanted: Mapping[str, int], bot: str, reading: Reading) -> _Tracker:
    return _joined("and", [reading.holding(*pair, bot=bot) for pair in wanted.items()])


def _joined(kind: str, parts: list[_Tracker]) -> _Tracker:
    return parts[0] if len(parts) == 1 else {"type": kind, "trackers": parts}


def _by_agent(
    given: Mapping[str, Any], entry: _MineCollabTask, what: str, reading: Reading
) -> list[Any]:
    indexes = [str(index) for index in range(entry.agent_count)]
    for key in sorted(given.keys() - set(indexes)):
        if given[key]:
            reading.note(f"There is no agent {shorten(key)}, so its {what} entry is dropped.")
    return [given.get(index) for index in indexes]
