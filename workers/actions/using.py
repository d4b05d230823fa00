"""Using an item or a block, and picking up what lies around."""

import re

from minefleet.actions.items import CollectItems, UseBlock, UseItem
from minefleet.actions.results import UseBlockData, UseData
from minefleet.game.block_states import as_text
from minefleet.game.blocks import block_placed_by, is_air, is_replaceable
from minefleet.models.geometry import Direction, Position
from minefleet.plugins import Code, Failure, handler

from ..bot.client import retry_after_reflex
from ..bot.wire import Block
from ..context import JobContext
from ..skills import protection
from ..skills.building import placing
from ..skills.combat import hunting
from ..skills.farming.field import is_weed
from ..skills.inventory import holding, stacks, using
from ..skills.inventory.containers import listed
from ..skills.mining import breaking
from ..skills.mining.collecting import AreaCollector, Collector
from ..skills.mining.harvesting import collected_text
from ..skills.movement import goals
from ..skills.movement.walking import approach, walk
from ..skills.sensing import line_of_sight

_BUCKETS = ("bucket", "water_bucket", "lava_bucket")
_WORKS_IN_PLACE = ("_hoe", "_axe", "_shovel", "shears", "bone_meal", "honeycomb")
_RESPONDS = (
    r".*_(door|trapdoor|fence_gate|button)|lever|repeater|comparator|note_block|daylight_detector"
    r"|sweet_berry_bush|cave_vines(_plant)?|composter"
)
_PICKED = ("sweet_berry_bush", "cave_vines", "cave_vines_plant", "composter")
_OTHER_ACTIONS = {
    r".*(chest|barrel|shulker_box)|hopper|dispenser|dropper": "use_chest",
    r".*furnace|smoker": "use_furnace",
    r"crafting_table": "craft",
    r".*_bed": "sleep",
}
_MOST_MOBS = 8


@handler(UseItem)
def use_item(context: JobContext, action: UseItem) -> str:
    context.count_gains_as("collected")
    names = context.names.items(action.item)
    item = holding.carried(context, names)
    context.needs.reserve([item])
    context.record(UseData(item=item))
    collector = Collector(context, spread=2, digging=False)
    if action.position:
        target = str(_use_at(context, item, action.position, collector))
    else:
        target = _use_on_mob(context, item, action.entity or "", collector)
    context.did_something = True
    collector.finish()
    return f"Used {item} on the {target}{collected_text(context)}"


def _use_at(context: JobContext, item: str, cell: Position, collector: Collector) -> Block:
    protection.refuse_if_protected(context, cell)
    approach(context, cell)
    before = context.client.block(cell)
    is_put_there = item != "bucket" and (
        item in _BUCKETS or block_placed_by(item, context.registry)
    )
    if is_put_there and not is_replaceable(before.name):
        cell = cell.offset(dy=1)
    if item in _BUCKETS:
        is_done = _use_bucket(context, item, cell)
    elif is_put_there:
        is_done = bool(placing.place(context, item, cell))
    else:
        is_done = _click_with(context, item, before)
    after = context.client.block(cell)
    context.record(UseData(block=after.name, state=as_text(after.properties)))
    if not is_done:
        message = f"Using {item} on the {before} changed nothing."
        raise Failure(Code.NOT_CONFIRMED, message, "It may not work on that block, or not here.")
    collector.expect_from(cell)
    return before


def _use_bucket(context: JobContext, item: str, cell: Position) -> bool:
    there = context.client.block(cell)
    fills_bucket = there.water or there.name in ("lava", "powder_snow")
    if item == "bucket" and not (fills_bucket and there.is_source):
        message = f"A bucket fills only at a source, and there is {there}."
        raise Failure(
            Code.NO_BLOCK, message, "Look for one with `find_block block=water[level=0]`."
        )
    if item != "bucket" and there.solid:
        raise Failure(Code.PLACE_ERROR, f"There is already {there}.", "Choose a free place.")
    return using.use_bucket(context, item, cell)


def _click_with(context: JobContext, item: str, block: Block) -> bool:
    cell = block.position
    if is_air(block.name):
        raise Failure(Code.NO_BLOCK, f"There is only {block}.", "Name the block itself.")
    if not item.endswith(_WORKS_IN_PLACE):
        # Flint and steel, for one, acts beside the block.
        for side in Direction:
            protection.refuse_if_protected(context, cell.step(side))
    above = context.client.block(cell.offset(dy=1))
    is_covered = item.endswith(("_hoe", "_shovel")) and is_weed(above) and not is_air(above.name)
    if is_covered and walk(context, goals.reach([above.position])):
        retry_after_reflex(breaking.clear)(context, above.position, force=False)
    before = using.amount_of(context, item)
    return using.click_block(context, item, cell) or using.amount_of(context, item) < before


def _use_on_mob(context: JobContext, item: str, name: str, collector: Collector) -> str:
    nearest = line_of_sight.find_mob(context, name)
    context.record(UseData(entity=nearest.name))
    mobs = [mob for mob in context.client.mobs(hunting.EVERYWHERE) if mob.name == nearest.name]
    for mob in mobs[:_MOST_MOBS]:
        reached, is_spent = using.use_on_mob(context, item, mob)
        after = hunting.find(context, mob.id)
        if is_spent or (after and after.fleece != reached.fleece):
            collector.expect(reached.position)
            return str(reached)
    message = f"Using {item} on a {nearest.name} changed nothing."
    raise Failure(Code.NOT_CONFIRMED, message, "It may not work on that mob, or on a young one.")


@handler(UseBlock)
def use_block(context: JobContext, action: UseBlock) -> str:
    context.count_gains_as("collected")
    cell = action.position
    approach(context, cell)
    before = context.client.block(cell)
    if not re.fullmatch(_RESPONDS, before.name):
        other = [use for names, use in _OTHER_ACTIONS.items() if re.fullmatch(names, before.name)]
        advice = f"Use {other[0]}." if other else "Name a lever, a button, a door or a berry bush."
        raise Failure(Code.NO_BLOCK, f"The {before} is not used by hand in this way.", advice)
    if before.name in _PICKED:
        protection.refuse_if_protected(context, cell)
    collector = Collector(context, digging=False)
    is_changed = using.click_block(context, None, cell)
    after = context.client.block(cell)
    context.record(UseBlockData(block=after.name, state=as_text(after.properties)))
    if not is_changed:
        advice = "It may be unripe, open only by redstone, or lie in someone's claim."
        raise Failure(Code.NOT_CONFIRMED, f"Using the {before} changed nothing.", advice)
    context.did_something = True
    if before.name in _PICKED:
        collector.expect_from(cell)
        collector.finish()
    return f"Used the {before}{collected_text(context)}"


@handler(CollectItems)
def collect_items(context: JobContext, action: CollectItems) -> str:
    context.count_gains_as("collected")
    names = context.names.items(action.item) if action.item else ()
    collector = AreaCollector(context, context.before.position, action.radius, names)
    collector.finish()
    context.conclude()
    collected = context.data["collected"]
    context.did_something = bool(collected)
    done = f"Collected {listed(collected)}."
    if not (left := collector.lying()):
        return done
    first = (
        f"{done} {len(left)} stacks are left, such as {left[0].name} at {left[0].position.block}."
    )
    if not stacks.has_room_for(context, left[0].name):
        raise Failure(Code.INVENTORY_FULL, first, "Store or toss something first.")
    raise Failure(Code.UNREACHABLE, first, "Make a way there, with `move dig=true build=true`.")
