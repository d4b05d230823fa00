"""The containers that the user has given to the fleet."""

from collections import Counter
from functools import partial

from minefleet.actions.results import FetchData, NamedBlock, StockData, StorageData, UnloadData
from minefleet.actions.storage import (
    AddStorage,
    Fetch,
    RemoveStorage,
    SortStorage,
    StockChest,
    Unload,
)
from minefleet.plugins import Code, Failure, handler
from minefleet.plurals import counted
from minefleet.store.knowledge import Knowledge, is_container, total_in

from ..bot.wire import Block
from ..context import JobContext
from ..skills.inventory import holding, stacks
from ..skills.inventory.containers import chest_window, find_container, listed, other_half
from ..skills.movement.walking import approach
from ..skills.storage.sorting import Sorter
from ..skills.storage.storeroom import Storeroom
from ..skills.storage.supplies import spare_items

_MOST_IDLE_ROUNDS = 2


@handler(AddStorage)
def add_storage(context: JobContext, action: AddStorage) -> str:
    storeroom, added = Storeroom(context), list[NamedBlock]()
    context.record(StorageData(containers=[]))
    if not (blocks := storeroom.find_in(action.region)):
        message = "There is no chest, barrel or shulker box between the corners."
        raise Failure(Code.NO_CONTAINER, message, "Check the corners, and their heights.")
    for block in blocks:
        if storeroom.look_into(block.position):
            cells = [block.position, other_half(block) or block.position]
            context.shared(partial(Knowledge.add_storage, dimension=context.dimension, cells=cells))
            added.append(NamedBlock(name=block.name, position=block.position))
            done = StorageData(containers=added, contents=_all_in(storeroom))
            context.advance(f"Added {counted(len(added), 'container')} to storage.", done)
    if len(added) < len(blocks):
        message = f"{counted(len(blocks) - len(added), 'container')} could not be opened."
        raise Failure(Code.NO_CONTAINER, message, "The warnings say why.")
    return f"Added {counted(len(added), 'container')}. Storage holds {listed(_all_in(storeroom))}."


@handler(RemoveStorage)
def remove_storage(context: JobContext, action: RemoveStorage) -> str:
    storeroom, holds = Storeroom(context), partial(action.region.holds, dimension=context.dimension)
    boxes = [box for box in storeroom.known() if any(map(holds, box.cells))]
    for box in boxes:
        context.shared(partial(Knowledge.remove_storage, dimension=box.dimension, cells=box.cells))
    kept = {box.position for box in storeroom.known()}
    removed = [
        NamedBlock(name=b.block, position=b.position) for b in boxes if b.position not in kept
    ]
    context.record(StorageData(containers=removed, contents=_all_in(storeroom)))
    context.did_something = bool(removed)
    if len(removed) < len(boxes):
        message = (
            f"The fleet file keeps {counted(len(boxes) - len(removed), 'container')} in storage."
        )
        raise Failure(Code.BAD_INPUT, message, "Change [[storage]] there, and start it again.")
    return f"Removed {counted(len(removed), 'container')} from storage."


def _all_in(storeroom: Storeroom) -> dict[str, int]:
    return dict(total_in(storeroom.known()))


@handler(Fetch)
def fetch(context: JobContext, action: Fetch) -> str:
    names, storeroom = context.names.items(action.item), Storeroom(context)
    context.record(FetchData(taken={}))
    context.needs.reserve(names)
    storeroom.require()
    taken = storeroom.take(names, action.count, searching=True)
    done = f"Took {listed(taken)} from storage."
    if taken:
        context.advance(done, FetchData(taken=taken))
    if action.to and taken:
        done = f"{done} Gave it to {action.to}."
        _hand_over(context, action.to, taken, action.count)
    if taken.total() >= action.count:
        return done
    if not action.to and any(storeroom.stock()[name] for name in names):
        message = f"The bot has no room for more {names[0]}."
        raise Failure(Code.INVENTORY_FULL, message, "Use unload first.")
    message = f"Storage has no {'more ' if taken else ''}{names[0]} that the bot could take."
    raise Failure(Code.MISSING_ITEMS, message, f"`obtain item={names[0]}` makes what is lacking.")


def _hand_over(context: JobContext, receiver: str, items: Counter[str], wanted: int) -> None:
    given = 0
    for item, count in items.items():
        context.run({"action_type": "give_item", "to": receiver, "item": item, "count": count})
        given += count
        context.advance(f"Gave {given} of {wanted} to {receiver}.", FetchData(given=given))


@handler(Unload)
def unload(context: JobContext, action: Unload) -> str:
    keep = {name for text in action.keep for name in context.names.items(text)}
    context.record(UnloadData(stored={}))
    storeroom = Storeroom(context)
    storeroom.require()
    items = spare_items(context, keep)
    if stored := storeroom.put(items):
        context.advance(f"Stored {listed(stored)}.", UnloadData(stored=stored))
    if left := items - stored:
        message = f"Storage has no room for {listed(left)}."
        raise Failure(Code.CONTAINER_FULL, message, "Give it more containers with add_storage.")
    return f"Stored {listed(stored)}."


@handler(SortStorage)
def sort_storage(context: JobContext, _: SortStorage) -> str:
    storeroom = Storeroom(context)
    storeroom.require()
    done = Sorter(context, storeroom).sort()
    return f"Storage is in order. It moved {done.moved} items, and freed {done.freed} slots."


@handler(StockChest)
def stock_chest(context: JobContext, action: StockChest) -> str:
    wanted = {context.names.items(text): count for text, count in action.items.items()}
    context.record(StockData(put={}))
    context.needs.reserve(name for names in wanted for name in names)
    chest = find_container(context, action.position, is_container, "chest")
    context.needs.spared_chests |= {chest.position, other_half(chest) or chest.position}
    context.needs.packs_stations = True
    put, idle_rounds = Counter[str](), 0
    failures: dict[tuple[str, ...], Failure] = {}
    while True:
        before = put.total()
        lacking = _fill(context, chest, wanted, put)
        idle_rounds = idle_rounds + 1 if put.total() == before else 0
        if not lacking:
            return f"Put in {listed(put)}. The {chest.name} has all that was asked for."
        if full := [names[0] for names in lacking if holding.count(context, names)]:
            message = f"The {chest} has no room for more {full[0]}."
            raise Failure(Code.CONTAINER_FULL, message, "Take something out, or ask for less.")
        if lacking.keys() <= failures.keys() or idle_rounds > _MOST_IDLE_ROUNDS:
            stalled = Failure(Code.NOT_CONFIRMED, "The chest does not keep what is put in.", "")
            raise next(iter(failures.values()), stalled)
        for names in [names for names in lacking if names not in failures]:
            if failure := _get(context, names[0], lacking[names]):
                failures[names] = failure


def _get(context: JobContext, item: str, count: int) -> Failure | None:
    try:
        context.run({"action_type": "obtain", "item": item, "count": count})
    except Failure as failure:
        # With a full inventory, it delivers what it has and goes again.
        if failure.code is not Code.INVENTORY_FULL or not holding.count(context, [item]):
            return Failure(failure.code, failure.message, failure.suggestion)
    return None


def _fill(
    context: JobContext, chest: Block, wanted: dict[tuple[str, ...], int], put: Counter[str]
) -> dict[tuple[str, ...], int]:
    """From the inventory. Returns what the chest lacks afterwards."""
    holding.stow_off_hand(context, {name for names in wanted for name in names})
    approach(context, chest.position)
    with chest_window(context, chest) as window:
        slots, before = window.view.other, window.view
        for names, count in wanted.items():
            if (short := count - stacks.count_of(window.view, slots, names)) > 0:
                window.move(names, short, window.view.own, slots)
        if moved := -stacks.gains(before, window.view):
            put.update(moved)
            context.advance(f"Put in {listed(put)}.", StockData(put=put))
        held = {names: stacks.count_of(window.view, slots, names) for names in wanted}
        lacking = {names: count - held[names] for names, count in wanted.items()}
        lacking = {names: count for names, count in lacking.items() if count > 0}
        missing = {names[0]: count for names, count in lacking.items()}
        context.record(StockData(contents=stacks.contents(window.view, slots), missing=missing))
    context.client.close()
    return lacking
