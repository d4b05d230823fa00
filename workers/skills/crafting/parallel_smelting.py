"""Smelts in several furnaces at once. Each takes ten seconds an item, and stone is plentiful."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from math import ceil

from minefleet.actions.results import CraftingData
from minefleet.game.planner.types import SmeltStep
from minefleet.game.smelting import SMELT_TICKS, burn_ticks

from ...bot.wire import Block
from ...context import JobContext
from .. import claims
from ..inventory import holding
from ..inventory.furnaces import FUEL, INPUT, OUTPUT, Furnace

MOST_FURNACES = 4
_STACK = 64


def divide(step: SmeltStep, furnaces: int, spare: Counter[str]) -> list[SmeltStep]:
    """A load for each of up to this many furnaces: for as many as `spare` has fuel."""
    fuels = [item for item in spare if item in ("coal", "charcoal") or item.endswith("_planks")]
    for count in range(min(furnaces, step.count), 1, -1):
        left, loads = spare.copy(), []
        for index in range(count):
            share = (step.count + index) // count
            needs = {f: ceil(share * SMELT_TICKS / burn_ticks(f)) for f in fuels if burn_ticks(f)}
            enough = [fuel for fuel, pieces in needs.items() if pieces <= left[fuel]]
            if share > _STACK or not enough:
                break
            fuel = min(enough, key=lambda name: needs[name] * burn_ticks(name))
            left[fuel] -= needs[fuel]
            loads.append(replace(step, count=share, fuel=fuel, fuel_count=needs[fuel]))
        else:
            return loads
    return []


def smelt_in_all(
    context: JobContext, loads: Sequence[SmeltStep], furnaces: Sequence[Block]
) -> None:
    """The furnaces are the bot's own, and empty."""
    # If the job is interrupted, this is where its items are.
    places = [block.position for block in furnaces]
    context.record(CraftingData(furnace=places[0], furnaces=places))
    holding.stow_off_hand(context, {name for load in loads for name in (load.input, load.fuel)})
    with ExitStack() as held:
        for load, block in zip(loads, furnaces, strict=True):
            held.enter_context(claims.claimed(context, block.position))
            window = Furnace(context, block).window
            window.move([load.input], load.count, window.view.own, [INPUT])
            window.move([load.fuel], load.fuel_count, window.view.own, [FUEL])
            context.client.close()
        for block in furnaces:
            furnace = Furnace(context, block)
            while furnace.watch():
                if furnace.window.shift(OUTPUT):
                    for other in furnaces:
                        claims.claim(context, other.position)
            for slot in (OUTPUT, INPUT, FUEL):
                furnace.window.shift(slot)
            context.client.close()
            context.client.state(confirmed=True)
