"""What the bot can see, as opposed to what the server has sent."""

from collections.abc import Collection, Mapping

from minefleet.actions.results import NamedBlock
from minefleet.errors import hint
from minefleet.game.block_states import (
    BadBlockState,
    BlockState,
    check_block_state,
    parse_block_state,
)
from minefleet.game.names import UnknownName
from minefleet.models.geometry import Position
from minefleet.models.state import Entity
from minefleet.plugins import Code, Failure

from ...bot.wire import Block
from ...context import JobContext

_MOST_CANDIDATES = 2048


BlockFilter = Mapping[str, Mapping[str, str]]
"""Ids, each with the properties that a block must have."""


def blocks_named(context: JobContext, text: str) -> BlockFilter:
    """For a name that may carry states. Of several kinds, those that can have them."""
    asked, found, errors = parse_block_state(text), {}, []
    for name in context.names.blocks(asked.name):
        try:
            check_block_state(BlockState(name, asked.properties), context.registry)
            found[name] = asked.properties
        except BadBlockState as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return found


def matches(block: Block, names: Collection[str]) -> bool:
    """`names` may be a BlockFilter."""
    properties = names.get(block.name, {}) if isinstance(names, Mapping) else {}
    is_in_state = BlockState(block.name, properties).matches(block.name, block.properties)
    return block.name in names and is_in_state


def describe(names: BlockFilter) -> str:
    return str(BlockState(*next(iter(names.items()))))


def visible_blocks(
    context: JobContext, names: Collection[str], radius: int, count: int
) -> list[NamedBlock]:
    """The nearest that can be seen from here or after a walk. The fleet is told of them."""
    client = context.client
    here = client.state().position.block
    for limit in (4 * count + 16, max(_MOST_CANDIDATES, 2 * count)):
        found = client.search(names, here, radius, limit)
        seen = client.visible(list(found), 1.5 * radius + 8)
        if len(seen) >= count or len(found) < limit:
            break
    sightings = [NamedBlock(name=found[cell], position=cell) for cell in seen[:count]]
    noted = [(sighting.name, sighting.position) for sighting in sightings]
    context.shared(lambda known: known.note_seen(context.dimension, noted))
    return sightings


def remembered_blocks(context: JobContext, names: Collection[str]) -> list[NamedBlock]:
    """What any bot of the fleet has seen, nearest first, less what is known to be gone."""
    dimension = context.dimension
    seen = context.shared(lambda known: {name: known.seen(dimension, name) for name in names})
    noted = [NamedBlock(name=name, position=at) for name in seen for at in seen[name]]
    blocks = context.client.blocks([sighting.position for sighting in noted])
    gone = [s for s, b in zip(noted, blocks, strict=True) if b.loaded and b.name != s.name]
    for one in gone:
        forget_block(context, one.name, one.position)
    # The fleet does not note states, so a block that is out of view may be in any.
    unfit = [s for s, b in zip(noted, blocks, strict=True) if b.loaded and not matches(b, names)]
    here = context.client.last_state.position
    return sorted(set(noted) - {*gone, *unfit}, key=lambda s: here.distance_to(s.position.foot))


def forget_block(context: JobContext, name: str, cell: Position) -> None:
    context.shared(lambda known: known.forget_seen(context.dimension, name, cell))


def none_in_sight(what: str, radius: int) -> Failure:
    return Failure(
        Code.NO_BLOCK,
        f"No {what} can be seen within {radius} blocks.",
        "Try a larger radius, or move elsewhere first.",
    )


def find_player(context: JobContext, name: str) -> Entity:
    players = [entity for entity in context.client.entities() if entity.kind == "player"]
    if player := next((one for one in players if one.name.lower() == name.lower()), None):
        return player
    others = hint(name, [player.name for player in players]) if players else "Move nearer to them."
    raise Failure(Code.NO_ENTITY, f"No player called {name!r} is in sight.", others)


def find_mob(context: JobContext, name: str) -> Entity:
    kinds = context.names.entities(name)
    mobs = [entity for entity in context.client.entities() if entity.kind != "player"]
    if mob := next((mob for mob in mobs if mob.name in kinds), None):
        return mob
    in_sight = ", ".join(dict.fromkeys(mob.name for mob in mobs))
    advice = f"In sight: {in_sight}." if mobs else "Move elsewhere, and look again."
    raise Failure(Code.NO_ENTITY, f"No {kinds[0]} is in sight.", advice)


def find_entity(context: JobContext, name: str) -> Entity:
    try:
        return find_player(context, name)
    except Failure as no_player:
        try:
            return find_mob(context, name)
        except UnknownName as unknown:
            mobs = f" Or the mob {unknown.nearest[0]}?" if unknown.nearest else ""
            message = f"No player or mob called {name!r} is in sight."
            raise Failure(Code.NO_ENTITY, message, no_player.suggestion + mobs) from None


def entity_by_id(context: JobContext, entity_id: int) -> Entity | None:
    return next((entity for entity in context.client.entities() if entity.id == entity_id), None)
