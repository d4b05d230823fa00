"""Using the held item on a block or a mob, from wherever that can be done."""

from collections.abc import Callable

from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Mob
from ...context import JobContext
from .. import protection
from ..combat import hunting
from ..movement import goals
from ..movement.chasing import close_in
from ..movement.path_options import ON_FOOT, PathOptions
from ..movement.walking import approach, no_route, walk
from . import holding

_MOST_STUCK_TRIES = 6
_LONGEST_CHASE = 60
_BESIDE = 2


@retry_after_reflex
def click_block(context: JobContext, item: str | None, cell: Position) -> bool:
    """With the item, or with an empty hand. Returns whether the block has changed."""
    approach(context, cell)
    for is_second_try in (False, True):
        if not walk(context, goals.reach([cell], step_off=is_second_try)):
            break
        holding.hold(context, item) if item else holding.hold_nothing(context)
        outcome = context.client.adjust(cell) if item else context.client.operate(cell)
        if outcome != "out_of_reach":
            return outcome == "placed"
    raise no_route(context, f"the {context.client.block(cell)}")


@retry_after_reflex
def use_bucket(
    context: JobContext, item: str, cell: Position, options: PathOptions = ON_FOOT
) -> bool:
    """Fills an empty one from the cell, or empties a full one there. Whether the server did."""
    protection.refuse_if_protected(context, cell)
    approach(context, cell)
    before = holding.count(context, [item])
    ways = (
        goals.reach([cell]),
        goals.reach([cell], step_off=True, dry=True),
        goals.throw(cell.offset(dy=1).foot, 0.9, 1.5),
    )
    for goal in ways:
        if walk(context, goal, options):
            holding.hold(context, item)
            if context.client.use_bucket(cell, pours=item != "bucket"):
                is_free = context.client.last_state.game_mode == "creative"
                return holding.count(context, [item]) < before or is_free
    advice = "It must see the fluid, or a whole block's face beside the place to fill."
    raise no_route(context, f"a place from which the {item} reaches {cell}", advice)


@retry_after_reflex
def use_on_mob(context: JobContext, item: str, mob: Mob) -> tuple[Mob, bool]:
    """Returns the mob as it was when it was reached, and whether the item was spent or worn."""
    client, stuck_tries = context.client, 0
    give_up = client.now() + _LONGEST_CHASE + mob.distance
    while stuck_tries < _MOST_STUCK_TRIES and client.now() < give_up:
        if (seen := hunting.find(context, mob.id)) is None:
            raise Failure(Code.NO_ENTITY, f"The {mob} has gone.", "Try again with the next one.")
        mob = seen
        if mob.distance <= 2 * _BESIDE:
            holding.hold(context, item)
            before = amount_of(context, item)
            if client.use_on_mob(mob.id):
                return mob, amount_of(context, item) < before
        if not close_in(context, mob.position, _BESIDE):
            stuck_tries += 1
            client.pause(0.5)
    raise no_route(context, f"the {mob}")


def amount_of(context: JobContext, item: str) -> int:
    """As the server has confirmed: a tool's uses, or else the count."""
    state = context.client.state(confirmed=True)
    return state.tool_uses.get(item) or state.inventory.get(item, 0)


def has_effect(context: JobContext, use: Callable[[], object]) -> bool:
    """Whether `use` changes or wears what the bot carries."""
    before = context.client.state(confirmed=True)
    use()
    after = context.client.state(confirmed=True)
    return (before.inventory, before.tool_uses) != (after.inventory, after.tool_uses)
