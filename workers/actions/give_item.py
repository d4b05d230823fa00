import time

from minefleet.actions.items import GiveItem
from minefleet.geometry import Point
from minefleet.results import Code
from minefleet.state import Entity

from ..body import resumed
from ..failure import Failure
from ..skills import goals, hands, looking
from ..skills.collecting import Collector
from ..skills.throwing import throw
from ..skills.walking import approach, no_way, walk
from ..work import Work

# From this far, a throw at the knees lands at the receiver's feet and outside the giver's reach.
_NEAREST, _FURTHEST, _KNEES = 1.9, 2.9, 0.4
_HANDOVER_SECONDS = 4
"""A thrown item cannot be picked up for 2 s."""
_TRIES = 3


def run(work: Work, action: GiveItem) -> str:
    work.data["given"] = given = 0
    names = work.names.items(action.item)
    item = hands.carried(work, names, names[0])
    count = min(action.count, sum(work.before.inventory.get(name, 0) for name in names))
    for _ in range(_TRIES):
        receiver = _face(work, action.to)
        if handed := _hand_over(work, receiver, names, count - given):
            given += handed
            work.advance(f"Gave {given} {item} to {receiver.name}.", item=item, given=given)
        if given >= count or not any(name in work.body.state().inventory for name in names):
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


def _face(work: Work, name: str) -> Entity:
    for _ in range(2 * _TRIES):
        receiver = looking.find_player(work, name)
        there = receiver.position
        approach(work, there.block)
        if not walk(work, goals.throw(there, _NEAREST, _FURTHEST)):
            break
        if looking.find_player(work, name).position.distance_to(there) < 0.5:
            work.body.look(Point(x=there.x, y=there.y + _KNEES, z=there.z))
            return receiver
    raise no_way(
        work, f"a place two steps from {receiver.name}", "Have them stand still, in the open."
    )


def _hand_over(work: Work, receiver: Entity, names: tuple[str, ...], count: int) -> int:
    """Returns how many the server gave to the receiver. The rest is fetched back."""
    body = work.body
    feet, since = body.state().position, time.time()
    hand = Point(x=feet.x, y=feet.y + 1.3, z=feet.z)
    leftovers = Collector(work, spread=1, digging=False)
    thrown = throw(work, names, count)
    give_up = time.monotonic() + _HANDOVER_SECONDS
    while True:
        resumed(body.pause)(0.1)
        lying, taken = body.drops(since, [hand], 1)
        handed = sum(p.count for p in taken if p.by == receiver.name and p.name in names)
        if handed >= thrown or time.monotonic() > give_up:
            break
    if lying:
        leftovers.expect(hand)
        leftovers.finish()
    return min(handed, thrown)
