"""Places one block, in the state that is asked for."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from minefleet.game.block_states import BlockState
from minefleet.game.blocks import block_placed_by
from minefleet.game.placement import is_set_by_hand
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.game.tools import yields_drop
from minefleet.models.geometry import SIDES, Direction, Position
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Block
from ...bot.wire.routing import BlockChoice
from ...context import JobContext
from .. import protection
from ..inventory import holding
from ..mining import breaking
from ..mining.harvesting import Harvester
from ..movement import goals
from ..movement.walking import no_route, walk
from .placement_site import PlacementSite, is_free, is_half_of, refusal, taken

_ABOVE_OR_BELOW = {Direction.DOWN: "below it", Direction.UP: "above it"}
_TRIES = 3
_MOST_SETTINGS = 4
"""Of a repeater."""


class _Unsupported(Failure):
    """No neighbour has a face that gives the state."""

    def __init__(self, wanted: BlockState, cell: Position, supports: dict[Direction, bool]) -> None:
        self.spots = [cell.step(side) for side, is_lasting in supports.items() if not is_lasting]
        """Where a block would do that is taken away again."""
        level = " or ".join(side.name.lower() for side in supports if side in SIDES)
        sides = [words for side, words in _ABOVE_OR_BELOW.items() if side in supports]
        where = " or ".join([*sides, f"to its {level}"] if level else sides)
        advice = "Put a whole block there first."
        if self.spots:
            advice += " A bot that carries dirt places a temporary one by itself."
        message = f"{wanted} at {cell} must be placed against a suitable block {where}."
        super().__init__(Code.PLACE_ERROR, message, advice)


def place(
    context: JobContext, item: str, cell: Position, wanted: BlockState | None = None
) -> Block:
    """Walks to where it can be done. Returns what the server has put there, right or wrong."""
    protection.refuse_if_protected(context, cell)
    wanted = wanted or BlockState(block_placed_by(item, context.registry) or item)
    try:
        block = _set(context, item, cell, wanted)
    except _Unsupported as unsupported:
        with _temporary_support(context, item, unsupported):
            block = _set(context, item, cell, wanted)
    if is_half_of(block, wanted):
        context.advance(f"Placed one {item}.")
        block = _set(context, item, cell, wanted)
    context.shared(lambda known: known.note_placed(context.dimension, block.name, cell))
    return _adjust(context, block, wanted)


@retry_after_reflex
def _set(context: JobContext, item: str, cell: Position, wanted: BlockState) -> Block:
    for attempt in range(_TRIES + 1):
        choices = [
            BlockChoice(choice.name, dict(choice.properties))
            for choice in PlacementSite(context, cell).choices(wanted)
        ]
        carried = context.client.state().inventory.get(item, 0)
        holding.hold(context, item)
        match context.client.place(cell, choices):
            case "placed":
                return _confirmed(context, item, cell, wanted, carried)
            case "refused":
                raise refusal(context, wanted, cell)
            case "unsupported":
                raise _Unsupported(wanted, cell, context.client.supports(cell, choices))
        if attempt == _TRIES or not walk(context, goals.place(cell, choices)):
            break
    raise no_route(
        context,
        f"a place from which {wanted} can be placed at {cell}",
        "The bot must see the face that it clicks, from within 4.5 blocks. "
        "Give it something to stand on nearby, or clear a way.",
    )


def _confirmed(
    context: JobContext, item: str, cell: Position, wanted: BlockState, carried: int
) -> Block:
    """Some blocks change their name when placed. Only another player's block costs no item."""
    state = context.client.state(confirmed=True)
    block = context.client.block(cell)
    is_spent = state.inventory.get(item, 0) < carried or state.game_mode == "creative"
    if block.name != wanted.name and not is_spent and not is_free(block):
        raise taken(block)
    return block


def _adjust(context: JobContext, block: Block, wanted: BlockState) -> Block:
    """Opens a door or sets a repeater, which placing alone cannot do."""
    by_hand = {k: v for k, v in wanted.properties.items() if is_set_by_hand(block.name, k)}
    for _ in range(_MOST_SETTINGS):
        if BlockState(block.name, by_hand).matches(block.name, block.properties):
            break
        context.did_something = True
        if not _click(context, block.position):
            break
        block = context.client.block(block.position)
    return block


@retry_after_reflex
def _click(context: JobContext, cell: Position) -> bool:
    outcome = context.client.adjust(cell)
    if outcome == "out_of_reach" and walk(context, goals.reach([cell])):
        outcome = context.client.adjust(cell)
    return outcome == "placed"


@contextmanager
def _temporary_support(context: JobContext, item: str, unsupported: _Unsupported) -> Iterator[None]:
    """A log on its side, or stairs upside down, need a block to be placed against."""
    material = _support_material(context, item)
    support = material and _set_support(context, material, unsupported.spots)
    if not support:
        raise unsupported
    left = f"The {support} was placed as a temporary support, and is still there."
    context.warnings.append(left)
    try:
        yield
    except Failure:
        _take_back(context, support, left)
        raise
    context.did_something = True
    _take_back(context, support, left)


def _support_material(context: JobContext, item: str) -> str | None:
    """The carried block that is quickest to take back whole."""
    inventory = context.client.state().inventory
    wood = [name for name in inventory if name.endswith(("_planks", "_log"))]
    kinds = [
        context.registry.blocks[name]
        for name in (*SCAFFOLD_BLOCKS, *wood)
        # Mined, these two become something else.
        if inventory.get(name, 0) > (name == item) and name not in ("stone", "deepslate")
    ]
    usable = [
        kind for kind in kinds if yields_drop(kind, holding.tool_for(context, kind, inventory))
    ]
    return min(usable, key=lambda kind: kind.hardness).name if usable else None


def _set_support(context: JobContext, material: str, spots: list[Position]) -> Block | None:
    here = context.client.state().position
    for spot in sorted(
        context.client.blocks(spots), key=lambda b: -here.distance_to(b.position.foot)
    ):
        if is_free(spot) and not protection.protection_of(context, spot.position):
            with suppress(Failure):
                return _set(context, material, spot.position, BlockState(material))
    return None


@retry_after_reflex
def _take_back(context: JobContext, support: Block, warning: str) -> None:
    harvester, cell = Harvester(context), support.position
    with suppress(Failure):
        if context.client.block(cell).name == support.name and walk(context, goals.reach([cell])):
            harvester.mine(breaking.inspect(context, cell))
        harvester.collector.finish()
    if context.client.block(cell).name != support.name:
        context.warnings.remove(warning)
