"""Using and handing over what is carried."""

from collections import Counter
from itertools import takewhile

from minefleet.actions.items import Eat, Equip, GiveItem, TossItem
from minefleet.actions.results import EatData, EquipData, GiveData, TossData
from minefleet.game.facts import EYE_HEIGHT
from minefleet.game.food import STARVING, best_food, is_food
from minefleet.models.geometry import SIDES, Direction, Point
from minefleet.models.state import Entity
from minefleet.plugins import Code, Failure, handler

from ..bot.client import retry_after_reflex
from ..bot.wire import Drop
from ..context import JobContext
from ..skills.inventory import armour, eating, holding
from ..skills.inventory.armour import WORN
from ..skills.inventory.throwing import throw
from ..skills.mining.collecting import Collector
from ..skills.movement import goals
from ..skills.movement.path_options import PathOptions
from ..skills.movement.walking import approach, no_route, walk
from ..skills.sensing import line_of_sight

_EATEN_WHEN_FULL = ("golden_apple", "chorus_fruit", "honey_bottle", "suspicious_stew")
# From this far, a throw at the knees lands at the receiver's feet and outside the giver's reach.
_NEAREST, _FURTHEST, _KNEES = 1.9, 2.9, 0.4
_HANDOVER_SECONDS = 4
"""A thrown item cannot be picked up for 2 s."""
_EATING_SECONDS = 6
_HANDOVER_TRIES = 3
_FLIGHT = 4
_CLEAR_OF_PICKUP = 2.5


@handler(Eat)
def eat(context: JobContext, action: Eat) -> str:
    # Or upkeep might eat first.
    context.client.ignore("hunger", _EATING_SECONDS)
    item = _choose_food(context, action.item)
    if context.before.food >= 20 and not item.endswith(_EATEN_WHEN_FULL):
        raise Failure(Code.NOT_HUNGRY, "The bot is not hungry.", "Eat when food is below 20.")
    if not eating.eat(context, item):
        raise Failure(
            Code.NOT_CONFIRMED, f"The server did not let the bot eat {item}.", "Try again."
        )
    context.record(data := EatData(item=item, food=context.client.last_state.food))
    return f"Ate {item}. Food went from {context.before.food} to {data.food}."


def _choose_food(context: JobContext, asked: str | None) -> str:
    state, registry = context.before, context.registry
    if asked:
        names = context.names.items(asked)
        if not (foods := [name for name in names if is_food(name, registry)]):
            raise Failure(Code.WRONG_ITEM, f"{names[0]} is not food.", "Leave out `item`.")
        return holding.carried(context, foods)
    if food := best_food(state.inventory, registry, desperate=state.food <= STARVING):
        return food
    advice = "Hunt with kill_mob, take some from a chest, or name a harmful one in `item`."
    raise Failure(Code.MISSING_ITEMS, "The bot carries no food that is safe to eat.", advice)


@handler(Equip)
def equip(context: JobContext, action: Equip) -> str:
    names, client = context.names.items(action.item), context.client
    worn = [name for name in context.before.equipment.values() if name in names]
    item = worn[0] if worn else holding.carried(context, names)
    place = next((place for place, (_, ends) in WORN.items() if item.endswith(ends)), "hand")
    sources = [
        slot for name, (slot, _) in WORN.items() if context.before.equipment.get(name) == item
    ]
    view = client.view()
    sources += [i for i in view.own if (stack := view.slots[i]) and stack.name == item]
    if place == "hand" and item in context.before.inventory:
        holding.hold(context, item)
    elif context.before.equipment.get(place) != item:
        slot, target = sources[-1], view.own[view.held - 9] if place == "hand" else WORN[place][0]
        armour.swap(context, slot, target)
    state = client.state(confirmed=True)
    if (state.held_item if place == "hand" else state.equipment.get(place)) != item:
        message = f"The server did not let the bot equip the {item}."
        raise Failure(Code.NOT_CONFIRMED, message, "What it wears there may be cursed.")
    context.record(EquipData(item=item, slot=place))
    return f"Holding {item}." if place == "hand" else f"Wearing {item}."


@handler(GiveItem)
def give_item(context: JobContext, action: GiveItem) -> str:
    context.record(GiveData(given=0))
    names = context.names.items(action.item)
    item = holding.carried(context, names)
    context.needs.reserve(names)
    count = min(action.count, sum(context.before.inventory.get(name, 0) for name in names))
    given, at_hand = 0, count
    for _ in range(_HANDOVER_TRIES):
        receiver = _face(context, action.to)
        handed, at_hand = _hand_over(context, receiver, names, at_hand)
        if handed:
            given += handed
            message = f"Gave {given} {item} to {receiver.name}."
            context.advance(message, GiveData(item=item, given=given))
        if not at_hand:
            break
    if given < count:
        raise Failure(
            Code.NOT_CONFIRMED,
            f"{receiver.name} did not pick up {count - given} {item}.",
            "Their inventory may be full, or they may have moved.",
        )
    if count < action.count:
        raise Failure(Code.MISSING_ITEMS, f"The bot had no more {item}.", "Ask for less.")
    return f"Gave {given} {item} to {receiver.name}."


def _face(context: JobContext, name: str) -> Entity:
    for _ in range(2 * _HANDOVER_TRIES):
        receiver = line_of_sight.find_player(context, name)
        there = receiver.position
        approach(context, there.block)
        if not walk(context, goals.throw(there, _NEAREST, _FURTHEST)):
            break
        if line_of_sight.find_player(context, name).position.distance_to(there) < 0.5:
            context.client.look(Point(x=there.x, y=there.y + _KNEES, z=there.z))
            return receiver
    raise no_route(
        context, f"a place two steps from {receiver.name}", "Have them stand still, in the open."
    )


def _hand_over(
    context: JobContext, receiver: Entity, names: tuple[str, ...], count: int
) -> tuple[int, int]:
    """How many the receiver has got, and how many the bot has fetched back."""
    client = context.client
    state, since = client.state(), client.now()
    hand = Point(x=state.position.x, y=state.position.y + 1.3, z=state.position.z)
    leftovers = Collector(context, spread=1, digging=False)
    thrown = throw(context, names, count)
    # For a job that is stopped before anyone has picked them up.
    context.record(GiveData(in_the_air=thrown))
    context.report(f"Threw {thrown} to {receiver.name}.", always=True)

    def look() -> tuple[list[Drop], Counter[str]]:
        lying, taken = client.drops(since, [hand], 1)
        takers: Counter[str] = Counter()
        for pickup in taken:
            takers[pickup.by] += pickup.count * (pickup.name in names)
        return [drop for drop in lying if drop.name in names], takers

    give_up = client.now() + _HANDOVER_SECONDS
    while look()[1][receiver.name] < thrown and client.now() < give_up:
        retry_after_reflex(client.pause)(0.1)
    lying, takers = look()
    in_part = 0
    if lying:
        could_take = _is_alone_by(context, receiver, lying[0].position)
        leftovers.expect(hand)
        leftovers.finish()
        lying, takers = look()
        # When only a part of a stack fits, the server says nothing. Less just comes back.
        in_part = could_take * max(0, thrown - takers.total() - sum(one.count for one in lying))
    del context.data["in_the_air"]
    handed = min(thrown, takers[receiver.name] + in_part)
    return handed, min(thrown - handed, takers[context.session.username])


def _is_alone_by(context: JobContext, receiver: Entity, place: Point) -> bool:
    players = [entity for entity in context.client.entities() if entity.kind == "player"]
    return [one.name for one in players if one.position.distance_to(place) < 2.5] == [receiver.name]


@handler(TossItem)
def toss_item(context: JobContext, action: TossItem) -> str:
    context.record(TossData(tossed=0))
    names = context.names.items(action.item)
    item = holding.carried(context, names)
    feet, since = context.before.position, context.client.now()
    side = max(SIDES, key=lambda side: _free_length(context, side))
    eye = Point(x=feet.x, y=feet.y + EYE_HEIGHT, z=feet.z)
    context.client.look(Point(x=eye.x + side.vector[0], y=eye.y, z=eye.z + side.vector[2]))
    tossed = throw(context, names, action.count)
    if tossed:
        context.advance(f"Tossed {tossed} {item}.", TossData(item=item, tossed=tossed))
        if _free_length(context, side) < _FLIGHT:
            _back_away(context, eye, since)
    if tossed < action.count:
        raise Failure(Code.MISSING_ITEMS, f"The bot had no more {item}.", "Ask for less.")
    return f"Tossed {tossed} {item}."


def _free_length(context: JobContext, side: Direction) -> int:
    feet = context.before.position.block
    rows = (
        context.client.blocks([feet.step(side, far), feet.step(side, far).offset(dy=1)])
        for far in range(1, _FLIGHT + 1)
    )
    return sum(1 for _ in takewhile(lambda row: not any(block.solid for block in row), rows))


def _back_away(context: JobContext, origin: Point, since: float) -> None:
    """What bounces off a wall would be picked up again."""
    retry_after_reflex(context.client.pause)(0.6)
    lying, _ = context.client.drops(since, [origin], 1)
    if lying and not walk(
        context, goals.away(lying[0].position, _CLEAR_OF_PICKUP), PathOptions(budget=500)
    ):
        context.warn("There is no room to step away, so the bot may pick the items up again.")
