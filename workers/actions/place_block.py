"""Placing one block in a given state."""

from contextlib import suppress

from minefleet.actions.mining import PlaceBlock
from minefleet.actions.results import PlaceData
from minefleet.game.block_states import BlockState, as_text, parse_block_state
from minefleet.game.blocks import PLACED_AS, block_placed_by, falls
from minefleet.game.names import UnknownName
from minefleet.game.placement import check_placeable, standing_form, wall_form
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure, handler

from ..context import JobContext
from ..skills import protection
from ..skills.building import placing
from ..skills.building.placement_site import is_free, is_half_of, shown_as
from ..skills.inventory import holding
from ..skills.movement.walking import approach


@handler(PlaceBlock)
def place_block(context: JobContext, action: PlaceBlock) -> str:
    cell = action.position
    asked = parse_block_state(action.block)
    blocks = _blocks_by_item(context, asked)
    inventory = context.client.state().inventory
    item = next((name for name in blocks if name in inventory), next(iter(blocks)))
    wanted = BlockState(blocks[item], asked.properties)
    check_placeable(wanted, context.registry)
    protection.refuse_if_protected(context, cell)
    holding.carried(context, [item])
    approach(context, cell)
    _require_both_slabs(context, item, cell, wanted)
    block = placing.place(context, item, cell, wanted)
    context.record(PlaceData(item=item, position=cell))
    if falls(wanted.name) and is_free(block):
        context.record(PlaceData(block=wanted.name, state={}))
        return f"Placed {wanted.name} at {cell}, from where it fell."
    context.record(PlaceData(block=block.name, state=as_text(block.properties)))
    shown = shown_as(block, wanted)
    if is_free(block) and block.name != wanted.name:
        message = f"The {wanted} at {cell} was gone at once: the server shows {block.name}."
        raise Failure(Code.PLACE_ERROR, message, "It may lack support, or lie in someone's claim.")
    if shown.properties != wanted.properties or _fell_off_wall(wanted, block.name):
        context.did_something = True
        message = f"The server shows {shown} at {cell}, not {wanted}."
        raise Failure(Code.PLACE_ERROR, message, "The blocks around it may decide this state.")
    return f"Placed {shown} at {cell}."


def _fell_off_wall(wanted: BlockState, placed: str) -> bool:
    return placed != wanted.name and placed == standing_form(wanted.name)


def _require_both_slabs(context: JobContext, item: str, cell: Position, wanted: BlockState) -> None:
    is_short = (
        wanted.properties.get("type") == "double" and context.client.state().inventory[item] < 2
    )
    if is_short and not is_half_of(context.client.block(cell), wanted):
        message = f"{wanted} takes 2 {item}, and the bot carries 1."
        raise Failure(Code.MISSING_ITEMS, message, f"Get another with `obtain item={item}`.")


def _blocks_by_item(context: JobContext, asked: BlockState) -> dict[str, str]:
    """The name may be that of the item, or that of the block that it becomes."""
    registry = context.registry
    blocks: tuple[str, ...] = ()
    with suppress(UnknownName):
        blocks = context.names.blocks(asked.name)
    try:
        items = context.names.items(asked.name)
    except UnknownName:
        if not blocks:
            raise
        items = ()
    sown = [item for item, block in PLACED_AS.items() if block in blocks]
    found = {item: block for item in (*items, *sown) if (block := block_placed_by(item, registry))}
    if "facing" in asked.properties:
        found = {item: wall_form(block, registry) or block for item, block in found.items()}
    on_walls = {standing_form(block): block for block in blocks if standing_form(block) != block}
    if found := found or on_walls:
        return found
    message = f"{(items or blocks)[0]} cannot be placed as a block."
    raise Failure(Code.WRONG_ITEM, message, "Name a block, or an item such as wheat_seeds.")
