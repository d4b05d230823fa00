from minefleet.actions.items import Eat
from minefleet.game.food import best_food, is_food
from minefleet.models.results import Code
from minefleet.plugins import Failure, handler

from ..context import JobContext
from ..skills.inventory import eating, holding

_EATEN_WHEN_FULL = ("golden_apple", "chorus_fruit", "honey_bottle", "suspicious_stew")


@handler(Eat)
def run(context: JobContext, action: Eat) -> str:
    item = _choose(context, action.item)
    if context.before.food >= 20 and not item.endswith(_EATEN_WHEN_FULL):
        raise Failure(Code.NOT_HUNGRY, "The bot is not hungry.", "Eat when food is below 20.")
    if not eating.eat(context, item):
        raise Failure(
            Code.NOT_CONFIRMED, f"The server did not let the bot eat {item}.", "Try again."
        )
    context.data |= {"item": item, "food": context.client.last_state.food}
    return f"Ate {item}. Food went from {context.before.food} to {context.data['food']}."


def _choose(context: JobContext, asked: str | None) -> str:
    state, registry = context.before, context.registry
    if asked:
        names = context.names.items(asked)
        if not (foods := [name for name in names if is_food(name, registry)]):
            raise Failure(Code.WRONG_ITEM, f"{names[0]} is not food.", "Leave out `item`.")
        return holding.carried(context, foods, foods[0])
    if food := best_food(state.inventory, registry, desperate=state.food <= eating.STARVING):
        return food
    advice = "Hunt with kill_mob, take some from a chest, or name a harmful one in `item`."
    raise Failure(Code.MISSING_ITEMS, "The bot carries no food that is safe to eat.", advice)
