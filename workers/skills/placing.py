"""Places one block, in the state that is asked for."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from minefleet.game.block_states import BlockState
from minefleet.game.blocks import block_placed_by
from minefleet.game.placement import is_set_by_hand
from minefleet.game.rubble import RUBBLE
from minefleet.game.tools import yields_drop
from minefleet.geometry import SIDES, Direction, Position
from minefleet.results import Code

from ..body import resumed
from ..failure import Failure
from ..percepts import Block
from ..work import Work
from . import bounds, breaking, goals, hands
from .mining import Miner
from .placement_site import PlacementSite, is_free, is_half_of, refusal, taken
from .walking import no_way, walk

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
            advice += " A bot that carries dirt sets one down for the moment by itself."
        message = f"{wanted} at {cell} must be placed against a suitable block {where}."
        super().__init__(Code.PLACE_ERROR, message, advice)


def place(work: Work, item: str, cell: Position, wanted: BlockState | None = None) -> Block:
    """Walks to where it can be done. Returns what the server has put there, right or wrong."""
    bounds.refuse_if_protected(work, cell)
    wanted = wanted or BlockState(block_placed_by(item, work.registry) or item)
    try:
        block = _set(work, item, cell, wanted)
    except _Unsupported as unsupported:
        with _temporary_support(work, item, unsupported):
            block = _set(work, item, cell, wanted)
    if is_half_of(block, wanted):
        work.advance(f"Placed one {item}.")
        block = _set(work, item, cell, wanted)
    return _adjust(work, block, wanted)


@resumed
def _set(work: Work, item: str, cell: Position, wanted: BlockState) -> Block:
    for attempt in range(_TRIES + 1):
        choices = [
            {"name": choice.name, "properties": dict(choice.properties)}
            for choice in PlacementSite(work, cell).choices(wanted)
        ]
        carried = work.body.state().inventory.get(item, 0)
        hands.hold(work, item)
        match work.body.place(cell, choices):
            case "placed":
                return _confirmed(work, item, cell, wanted, carried)
            case "refused":
                raise refusal(work, wanted, cell)
            case "unsupported":
                raise _Unsupported(wanted, cell, work.body.supports(cell, choices))
        if attempt == _TRIES or not walk(work, {**goals.place(cell), "choices": choices}):
            break
    raise no_way(
        work,
        f"a place from which {wanted} can be set at {cell}",
        "The bot must see the face that it clicks, from within 4.5 blocks. "
        "Give it something to stand on nearby, or clear a way.",
    )


def _confirmed(work: Work, item: str, cell: Position, wanted: BlockState, carried: int) -> Block:
    """Some blocks change their name when placed. Only another player's block costs no item."""
    state = work.body.state(confirmed=True)
    block = work.body.block(cell)
    is_spent = state.inventory.get(item, 0) < carried or state.game_mode == "creative"
    if block.name != wanted.name and not is_spent and not is_free(block):
        raise taken(block)
    return block


def _adjust(work: Work, block: Block, wanted: BlockState) -> Block:
    """Opens a door or sets a repeater, which placing alone cannot do."""
    by_hand = {k: v for k, v in wanted.properties.items() if is_set_by_hand(block.name, k)}
    for _ in range(_MOST_SETTINGS):
        if BlockState(block.name, by_hand).matches(block.name, block.properties):
            break
        work.did_something = True
        if not _click(work, block.position):
            break
        block = work.body.block(block.position)
    return block


@resumed
def _click(work: Work, cell: Position) -> bool:
    outcome = work.body.adjust(cell)
    if outcome == "out_of_reach" and walk(work, goals.reach([cell])):
        outcome = work.body.adjust(cell)
    return outcome == "placed"


@contextmanager
def _temporary_support(work: Work, item: str, unsupported: _Unsupported) -> Iterator[None]:
    """A log on its side, or stairs upside down, need a block to be placed against."""
    material = _support_material(work, item)
    support = material and _set_support(work, material, unsupported.spots)
    if not support:
        raise unsupported
    left = f"The {support} was set down to place against, and is still there."
    work.warnings.append(left)
    try:
        yield
    except Failure:
        _take_back(work, support, left)
        raise
    work.did_something = True
    _take_back(work, support, left)


def _support_material(work: Work, item: str) -> str | None:
    """The carried block that is quickest to take back whole."""
    inventory = work.body.state().inventory
    wood = [name for name in inventory if name.endswith(("_planks", "_log"))]
    kinds = [
        work.registry.blocks[name]
        for name in (*RUBBLE, *wood)
        # Mined, these two become something else.
        if inventory.get(name, 0) > (name == item) and name not in ("stone", "deepslate")
    ]
    usable = [kind for kind in kinds if yields_drop(kind, hands.tool_for(work, kind, inventory))]
    return min(usable, key=lambda kind: kind.hardness).name if usable else None


def _set_support(work: Work, material: str, spots: list[Position]) -> Block | None:
    here = work.body.state().position
    for spot in sorted(work.body.blocks(spots), key=lambda b: -here.distance_to(b.position.foot)):
        if is_free(spot) and not bounds.protection_of(work, spot.position):
            with suppress(Failure):
                return _set(work, material, spot.position, BlockState(material))
    return None


@resumed
def _take_back(work: Work, support: Block, warning: str) -> None:
    miner, cell = Miner(work), support.position
    with suppress(Failure):
        if work.body.block(cell).name == support.name and walk(work, goals.reach([cell])):
            miner.mine(breaking.inspect(work, cell))
        miner.collector.finish()
    if work.body.block(cell).name != support.name:
        work.warnings.remove(warning)
