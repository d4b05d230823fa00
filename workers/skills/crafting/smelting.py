"""Carries out one smelting step of a plan."""

from minefleet.actions.results import CraftingData
from minefleet.game.planner.types import SmeltStep
from minefleet.game.smelting import SMELT_TICKS, burn_ticks
from minefleet.plugins import Code, Failure

from ...bot.wire import Block
from ...context import JobContext
from .. import claims
from ..inventory import holding
from ..inventory.furnaces import FUEL, INPUT, OUTPUT, Furnace


def fuelled_for(context: JobContext, block: Block) -> int:
    """Looks how many items the furnace can smelt with the fuel that is in it."""
    fuel = Furnace(context, block).window.view.slots[FUEL]
    context.client.close()
    return fuel.count * burn_ticks(fuel.name) // SMELT_TICKS if fuel else 0


def smelt(context: JobContext, step: SmeltStep, block: Block, *, waits: bool = False) -> bool:
    """False, with nothing changed, when the furnace is in use by someone else.

    With `waits`, it lets a teammate finish first.
    """
    if waits:
        with claims.in_turn(context, block.position, 1, f"Waiting for the {block}."):
            return _smelt_if_free(context, step, block)
    with claims.claimed(context, block.position) as is_ours:
        return is_ours and _smelt_if_free(context, step, block)


def _smelt_if_free(context: JobContext, step: SmeltStep, block: Block) -> bool:
    holding.stow_off_hand(context, (step.input, step.fuel))
    furnace = Furnace(context, block)
    slots = furnace.window.view.slots
    is_jammed = (fuel := slots[FUEL]) is not None and not burn_ticks(fuel.name)
    is_cold = not (step.fuel or fuel)
    if is_free := not (slots[INPUT] or slots[OUTPUT] or is_jammed or is_cold):
        # If the job is interrupted, this is where its items are.
        context.record(CraftingData(furnace=block.position))
        _run_furnace(context, furnace, step)
    context.client.close()
    return is_free


def _run_furnace(context: JobContext, furnace: Furnace, step: SmeltStep) -> None:
    loaded = fuelled = taken = 0
    is_working = True
    while is_working and taken < step.count:
        window, own = furnace.window, furnace.window.view.own
        loaded += window.move([step.input], step.count - loaded, own, [INPUT])
        if (spent := window.view.slots[FUEL]) and not burn_ticks(spent.name):
            window.shift(FUEL)
        fuelled += window.move([step.fuel], step.fuel_count - fuelled, own, [FUEL])
        is_working = furnace.watch()
        if fresh := furnace.window.shift(OUTPUT):
            taken += fresh
            claims.claim(context, furnace.block.position)
            context.client.state()
            context.report(f"Smelted {taken} of {step.count} {step.output}.", always=True)
            is_working = True
    window = furnace.window
    window.shift(INPUT)
    window.move([step.fuel], fuelled, [FUEL], window.view.own)
    if fuelled and (spent := window.view.slots[FUEL]) and not burn_ticks(spent.name):
        window.shift(FUEL)
    if window.view.slots[OUTPUT]:
        message = f"There is no room for the {step.output}, which is left in the {furnace.block}."
        raise Failure(Code.INVENTORY_FULL, message, "Make room, then take it with use_furnace.")
    if not taken:
        message = f"The {furnace.block} did not smelt the {step.input}."
        raise Failure(Code.NOT_CONFIRMED, message, "Look into it with use_furnace.")
