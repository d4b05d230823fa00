"""Plans the steps from an inventory to an item, for `craft`, `smelt` and `obtain` alike.

A plan is meant to be made again after each of its steps, from what the bot then really carries.
"""

from collections import Counter
from dataclasses import replace

from minefleet.errors import BadInput
from minefleet.game.drops import blocks_dropping, drops_of
from minefleet.game.planner.draft import Draft
from minefleet.game.planner.methods import methods_for
from minefleet.game.planner.schedule import tidy
from minefleet.game.planner.types import ItemPlan, NoRecipe, PlannerInput, StepKind
from minefleet.game.registry import Registry

_MOST_RETRIES = 6
_DONE_BY = {StepKind.CRAFT: "crafted", StepKind.SMELT: "smelted", StepKind.GATHER: "gathered"}
_ACTIONS = {StepKind.CRAFT: "craft", StepKind.SMELT: "smelt", StepKind.GATHER: "obtain"}


def plan(
    goal: tuple[str, ...],
    count: int,
    situation: PlannerInput,
    registry: Registry,
    *,
    means: StepKind,
    last: StepKind | None = None,
) -> ItemPlan:
    """Steps that bring `count` more of the `goal` items, in any mix, using up none of them.

    `means` are the allowed kinds of step, and `last` the kind that makes the goal itself.
    Raises NoRecipe if there is none.
    """
    goal = tuple(dict.fromkeys(goal))
    if not goal or any(item not in registry.items for item in goal):
        raise BadInput(f"A goal is one or more item ids of {registry.version}, not {goal!r}.")
    if count <= 0:
        return ItemPlan((), {})
    draft = _draft(goal, count, situation, registry, means, last or means)
    if not draft.missing:
        return ItemPlan(tidy(draft.steps, goal, situation, registry), {})
    # With more items, a draft may choose differently, so the list is tried until it suffices.
    missing: Counter[str] = Counter()
    for _ in range(_MOST_RETRIES):
        missing += draft.missing
        supplied = _supplied(situation, missing, registry)
        draft = _draft(goal, count, supplied, registry, means, last or means)
        if not draft.missing:
            break
    return ItemPlan((), dict(missing))


def _draft(
    goal: tuple[str, ...],
    count: int,
    situation: PlannerInput,
    registry: Registry,
    allowed: StepKind,
    last: StepKind,
) -> Draft:
    draft = Draft(goal, situation, registry, allowed)
    draft.prices.cover(goal)
    methods = [
        method for item in goal for method in draft.prices.methods[item] if method.kind in last
    ]
    if not methods:
        raise NoRecipe(_why_not(goal, last, registry))
    draft.reach(methods, count)
    return draft


def _supplied(situation: PlannerInput, extra: Counter[str], registry: Registry) -> PlannerInput:
    uses = {
        tool: left + extra[tool] * registry.items[tool].max_durability if tool in extra else left
        for tool, left in situation.tool_uses.items()
    }
    return replace(situation, inventory=Counter(situation.inventory) + extra, tool_uses=uses)


def _why_not(goal: tuple[str, ...], tried: StepKind, registry: Registry) -> str:
    item = goal[0]
    cause = f"{item} cannot be {_DONE_BY.get(tried, 'made or found')}"
    methods = methods_for(item, registry, (), ())
    if any(method.kind in tried for method in methods):
        return f"{cause} without using up {' or '.join(goal[1:])}. Ask for {item} alone."
    if methods:
        kind = methods[0].kind
        return f"{cause}, but it can be {_DONE_BY[kind]}. Use {_ACTIONS[kind]}."
    if blocks := [block for block in blocks_dropping(item, registry) if block != item]:
        return f"{cause}: it drops from {blocks[0]}. Use mine_by_type on that."
    if (drops := drops_of(item, registry)) and item not in drops:
        return f"{cause}: mining the block gives {drops[0]}. Ask for that instead."
    return f"{cause}. Take it from a chest, or have it given."
