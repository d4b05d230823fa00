from contextlib import suppress

from minefleet.actions.mining import PlaceBlock
from minefleet.game.blocks import PLACED_AS, block_placed_by
from minefleet.game.names import UnknownName
from minefleet.results import Code

from ..failure import Failure
from ..skills import bounds, hands, placing
from ..skills.walking import approach
from ..work import Work


def run(work: Work, action: PlaceBlock) -> str:
    items = _items_for(work, action.block)
    bounds.refuse_if_protected(work, action.position)
    item = hands.carried(work, items, items[0])
    approach(work, action.position)
    block = placing.place(work, item, action.position)
    # Sand placed over a hole has fallen by now.
    name = block.name if work.registry.blocks[block.name].breakable else item
    work.data |= {"item": item, "block": name, "position": action.position.model_dump()}
    return f"Placed {name} at {action.position}."


def _items_for(work: Work, name: str) -> list[str]:
    """The name may be that of the item, or that of the block that it becomes."""
    registry = work.registry
    blocks: tuple[str, ...] = ()
    with suppress(UnknownName):
        blocks = work.names.blocks(name)
    try:
        items = work.names.items(name)
    except UnknownName:
        if not blocks:
            raise
        items = ()
    sown = [item for item, block in PLACED_AS.items() if block in blocks]
    if placeable := [item for item in (*items, *sown) if block_placed_by(item, registry)]:
        return placeable
    message = f"{(items or blocks)[0]} cannot be placed as a block."
    raise Failure(Code.WRONG_ITEM, message, "Name a block, or an item such as wheat_seeds.")
