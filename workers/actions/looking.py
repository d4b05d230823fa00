"""Questions that change nothing in the world."""

from collections import Counter

from minefleet.actions.looking import Look, Recipe
from minefleet.actions.results import LookData, RecipeData
from minefleet.game.planner.types import (
    CraftStep,
    HuntStep,
    MineStep,
    SmeltStep,
    StepKind,
    exchange,
)
from minefleet.plugins import Code, Failure, handler

from ..context import JobContext
from ..skills.crafting.crafter import describe_step
from ..skills.crafting.obtaining import Obtainer
from ..skills.inventory.containers import listed
from ..skills.movement.walking import approach
from ..skills.sensing import describing
from ..skills.sensing.view import View, box_around

_MARGIN, _FURTHEST = 2, 96


@handler(Look)
def look(context: JobContext, action: Look) -> str:
    if not (region := action.region):
        feet = context.feet()
        box = box_around(feet, action.radius)
        lines = describing.in_full(View(context.client.survey(box), box, feet))
        context.record(LookData(lines=lines))
        return f"Looked {action.radius} blocks around {feet}."
    approach(context, region.centre)
    if (feet := context.feet()).distance_to(region.centre) > _FURTHEST:
        raise Failure(Code.UNREACHABLE, f"{region.centre} is too far off to see.", "Move nearer.")
    spans = zip(region.bounds, feet.xyz, strict=True)
    box = [(min(low, at) - _MARGIN, max(high, at) + _MARGIN) for (low, high), at in spans]
    view = View(context.client.survey(box), box, feet)
    context.record(LookData(lines=describing.layers(view, region.bounds, context.registry)))
    return "Looked at the area from {} to {}.".format(*region.corners)


@handler(Recipe)
def recipe(context: JobContext, action: Recipe) -> str:
    goal, obtainer = context.names.items(action.item), Obtainer(context)
    stock = obtainer.storeroom.last_seen()
    known = context.registry.items
    usable = Counter({item: n for item, n in stock.items() if item in known and item not in goal})
    any_means = StepKind.CRAFT | StepKind.SMELT | StepKind.GATHER
    try:
        steps = obtainer.plan(goal, action.count, any_means, stock=usable)
    except Failure as failure:
        if failure.code is not Code.MISSING_ITEMS:
            raise
        context.record(RecipeData(lines=[], missing=failure.data["missing"]))
        return f"{failure.message} A bot has no way to gather that."
    lines, missing = [], Counter[str]()
    for step in steps:
        takes, gives, station = exchange(step)
        if isinstance(step, MineStep | HuntStep):
            missing += gives
        source = f" from {listed(takes)}" if isinstance(step, CraftStep) else ""
        place = f" at a {station}" if station and not isinstance(step, SmeltStep) else ""
        lines.append(f"{describe_step(step)}{source}{place}")
    context.record(RecipeData(lines=lines, missing=missing))
    need = f"{listed(missing)} must be gathered" if missing else "nothing is missing"
    return f"For {action.count} {goal[0]}, {need}."
