"""Chests and furnaces."""

from collections.abc import Sequence

from minefleet.actions.containers import FurnaceOperation, Operation, UseChest, UseFurnace
from minefleet.actions.results import ChestData
from minefleet.game.smelting import burn_ticks, can_cook, smelting_result
from minefleet.plugins import Code, handler
from minefleet.store.knowledge import is_container

from ..context import JobContext
from ..skills.inventory import holding, stacks
from ..skills.inventory.containers import (
    TransferLog,
    chest_window,
    details_in,
    find_container,
    listed,
    share_contents,
    wanted,
)
from ..skills.inventory.furnaces import FUEL, INPUT, OUTPUT, SLOTS, Furnace, describe, is_furnace


@handler(UseChest)
def use_chest(context: JobContext, action: UseChest) -> str:
    operations = [(one, _items_of(context, one)) for one in action.operations]
    _set_aside(context, operations)
    block = find_container(context, action.position, is_container, "chest")
    transfers = TransferLog(context, block)
    with chest_window(context, block) as window:
        try:
            transfers.transfer_all(window, operations, window.view.other)
        finally:
            contents = stacks.contents(window.view, window.view.other)
            if window.is_settled:
                free_slots = window.view.slots[: window.view.own_start].count(None)
                context.record(ChestData(contents=contents, free_slots=free_slots))
    if details := details_in(context, window.view):
        context.record(ChestData(details=details))
    special = f" Among them: {'; '.join(map(str, details))}." if details else ""
    return transfers.close(f"The {block.name} holds {listed(contents)}.{special}")


def _items_of(context: JobContext, operation: Operation) -> Sequence[str]:
    if not operation.means_everything:
        return context.names.items(operation.item)
    return [*context.before.inventory] or ["items"]


def _set_aside(context: JobContext, operations: Sequence[tuple[Operation, Sequence[str]]]) -> None:
    """What is to be put in must be where the window shows it, and must not be eaten."""
    items = {name for operation, names in operations if operation.puts for name in names}
    context.needs.reserve(items & context.registry.items.keys())
    holding.stow_off_hand(context, items)


@handler(UseFurnace)
def use_furnace(context: JobContext, action: UseFurnace) -> str:
    operations = [(one, context.names.items(one.item)) for one in action.operations]
    _set_aside(context, operations)
    block = find_container(context, action.position, is_furnace, "furnace")
    transfers = TransferLog(context, block)
    furnace = Furnace(context, block)
    try:
        for operation, names in operations:
            if operation.puts:
                _load_furnace(context, furnace, transfers, operation, names)
                continue
            if action.wait and operation.slot in (None, "output"):
                _await_smelting(context, furnace)
            _unload_furnace(context, furnace, transfers, operation, names)
        if action.wait and not operations:
            _await_smelting(context, furnace)
    finally:
        view = furnace.window.view
        if furnace.window.is_settled:
            context.record(describe(view))
            share_contents(context, block, view)
    held = [f"{stack.count} {stack.name}" if stack else "empty" for stack in view.slots[:3]]
    return transfers.close(f"Input: {held[INPUT]}; fuel: {held[FUEL]}; output: {held[OUTPUT]}.")


def _await_smelting(context: JobContext, furnace: Furnace) -> None:
    while furnace.watch():
        if left := furnace.window.view.slots[INPUT]:
            context.report(f"Waiting for {left.count} {left.name} to smelt.")


def _load_furnace(
    context: JobContext,
    furnace: Furnace,
    transfers: TransferLog,
    operation: FurnaceOperation,
    names: tuple[str, ...],
) -> None:
    window, kind = furnace.window, furnace.block.name
    carried = stacks.contents(window.view, window.view.own)
    item = next((name for name in names if name in carried), names[0])
    can_smelt = smelting_result(item, context.registry)
    slot_name = operation.slot or ("input" if can_smelt else "fuel")
    slot = SLOTS[slot_name]
    there = window.view.slots[slot]
    if slot == INPUT and not can_cook(kind, item, context.registry):
        advice = "Use a plain furnace." if can_smelt else "Check the slot."
        transfers.fall_short(Code.WRONG_ITEM, f"A {kind} does not smelt {item}.", advice)
    elif slot == FUEL and not burn_ticks(item):
        what = "is no fuel" if operation.slot else "can be neither smelted nor burned"
        transfers.fall_short(Code.WRONG_ITEM, f"{item} {what}.", "Coal, logs and planks burn.")
    elif there and there.name not in names:
        message = f"The {slot_name} slot already holds {there.count} {there.name}."
        transfers.fall_short(Code.SLOT_OCCUPIED, message, "Take that out first, or wait for it.")
    else:
        fitting = [there.name if there else item]
        transfers.transfer_all(window, [(operation, fitting)], [slot])


def _unload_furnace(
    context: JobContext,
    furnace: Furnace,
    transfers: TransferLog,
    operation: FurnaceOperation,
    names: tuple[str, ...],
) -> None:
    window, moved = furnace.window, 0
    slots = [SLOTS[operation.slot]] if operation.slot else [OUTPUT, INPUT, FUEL]
    product = window.view.slots[OUTPUT]
    if OUTPUT in slots and product and product.name in names and (moved := window.shift(OUTPUT)):
        transfers.note(product.name, moved)
        if moved > wanted(operation):
            context.warn(f"A furnace's output cannot be split, so all {moved} were taken.")
    others = [slot for slot in slots if slot != OUTPUT]
    rest = stacks.Transfer(names, wanted(operation) - moved, puts=False)
    moved += sum(transfers.transfer(window, [rest], others))
    transfers.check(window, operation, names, slots, moved)
