import time
from collections import Counter

from minefleet.actions.items import GiveItem
from minefleet.models.geometry import Point
from minefleet.models.results import Code
from minefleet.models.state import Entity
from minefleet.plugins import Failure, handler

from ..bot.client import resumed
from ..bot.wire import Drop
from ..context import JobContext
from ..skills.inventory import holding
from ..skills.inventory.throwing import throw
from ..skills.mining.collecting import Collector
from ..skills.movement import goals
from ..skills.movement.walking import approach, no_route, walk
from ..skills.sensing import line_of_sight

# From this far, a throw at the knees lands at the receiver's feet and outside the giver's reach.
_NEAREST, _FURTHEST, _KNEES = 1.9, 2.9, 0.4
_HANDOVER_SECONDS = 4
"""A thrown item cannot be picked up for 2 s."""
_TRIES = 3


@handler(GiveItem)
def run(context: JobContext, action: GiveItem) -> str:
    context.data["given"] = given = 0
    names = context.names.items(action.item)
    item = holding.carried(context, names, names[0])
    count = min(action.count, sum(context.before.inventory.get(name, 0) for name in names))
    at_hand = count
    for _ in range(_TRIES):
        receiver = _face(context, action.to)
        handed, at_hand = _hand_over(context, receiver, names, at_hand)
        if handed:
            given += handed
            context.advance(f"Gave {given} {item} to {receiver.name}.", item=item, given=given)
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
    for _ in range(2 * _TRIES):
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
    state, since = client.state(), time.time()
    hand = Point(x=state.position.x, y=state.position.y + 1.3, z=state.position.z)
    leftovers = Collector(context, spread=1, digging=False)
    thrown = throw(context, names, count)
    # For a job that is stopped before anyone has picked them up.
    context.data["in_the_air"] = thrown
    context.report(f"Threw {thrown} to {receiver.name}.", always=True)

    def look() -> tuple[list[Drop], Counter[str]]:
        lying, taken = client.drops(since, [hand], 1)
        takers: Counter[str] = Counter()
        for pickup in taken:
            takers[pickup.by] += pickup.count * (pickup.name in names)
        return [drop for drop in lying if drop.name in names], takers

    give_up = time.monotonic() + _HANDOVER_SECONDS
    while look()[1][receiver.name] < thrown and time.monotonic() < give_up:
        resumed(client.pause)(0.1)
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
