"""Tidies a draft, so that each kind of work is done once and the wood is cut first."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from math import ceil

from minefleet.game.blocks import is_log
from minefleet.game.drops import block_yields
from minefleet.game.planner.inventory import ToolWear
from minefleet.game.planner.types import (
    CraftStep,
    HuntStep,
    MineStep,
    PlannerInput,
    SmeltStep,
    Step,
    UseStep,
    exchange,
)
from minefleet.game.registry import Registry
from minefleet.game.smelting import SMELT_TICKS, burn_ticks
from minefleet.game.sources import ore_depth

# Enough for another table and the handles of four tools, should any be lost underground.
_SPARE_LOGS = 2
# Below this, the way down alone wears out a pickaxe or two.
_DEEP_Y = 12


def tidy(
    steps: Sequence[Step], goal: Collection[str], situation: PlannerInput, registry: Registry
) -> tuple[Step, ...]:
    def place(step: Step) -> int:
        if _cuts_logs(step):
            return 0
        # What needs no tool is found on the surface. Hunting waits, as animals may be far away.
        return 1 if isinstance(step, MineStep) and not _needs_tool(step, registry) else 2

    merged = _merged(sorted(steps, key=place), situation, registry)
    return tuple(_with_spare_logs(merged, goal, registry))


def _merged(steps: Sequence[Step], situation: PlannerInput, registry: Registry) -> list[Step]:
    """Folds each step into an earlier one of its kind, where the plan up to it still works."""
    done: list[Step] = []
    latest: dict[Hashable, int] = {}
    for step in steps:
        kind = _kind(step, registry)
        if (at := latest.get(kind)) is not None:
            trial = [*done[:at], _sum(done[at], step), *done[at + 1 :]]
            if _works(trial, situation, registry):
                done = trial
                continue
        latest[kind] = len(done)
        done.append(step)
    return done


def _kind(step: Step, registry: Registry) -> Hashable:
    match step:
        case MineStep():
            return step.blocks[0], step.items[0]
        case HuntStep():
            return step.mobs[0], step.items[0]
        case SmeltStep():
            return step.input, step.output, step.fuel
        case UseStep():
            return object()
        case CraftStep():
            # Tools do not stack, so each is made when its turn comes.
            return object() if registry.items[step.item].max_durability else (step.item, step.grid)


def _sum(first: Step, second: Step) -> Step:
    match first, second:
        case MineStep(), MineStep():
            blocks, items = _both(first.blocks, second.blocks), _both(first.items, second.items)
            return MineStep(blocks, items, first.count + second.count)
        case HuntStep(), HuntStep():
            mobs, items = _both(first.mobs, second.mobs), _both(first.items, second.items)
            return HuntStep(mobs, items, first.count + second.count)
        case SmeltStep(), SmeltStep():
            count = first.count + second.count
            fuel_count = ceil(count * SMELT_TICKS / burn_ticks(first.fuel)) if first.fuel else 0
            return replace(first, count=count, fuel_count=fuel_count)
    assert isinstance(first, CraftStep) and isinstance(second, CraftStep)
    return replace(first, times=first.times + second.times)


def _both(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in first if name in second)


def _works(steps: Sequence[Step], situation: PlannerInput, registry: Registry) -> bool:
    carried = Counter(situation.inventory)
    wear = ToolWear(situation, registry)
    for step in steps:
        used, gained, station = exchange(step)
        ((item, count),) = gained.items()
        if isinstance(step, MineStep) and _needs_tool(step, registry):
            digs = ceil(count / block_yields(step.blocks[0], registry)[item])
            if not wear.dig(registry.blocks[step.blocks[0]], digs):
                return False
        carried.subtract(used)
        if any(carried[name] < 0 for name in used):
            return False
        if station and station not in situation.stations and carried[station] <= 0:
            return False
        carried[item] += count
        wear.add(item, count)
    return True


def _with_spare_logs(steps: list[Step], goal: Collection[str], registry: Registry) -> list[Step]:
    """Adds only to logs that are cut anyway, or each new plan would cut more."""
    digs = [step for step in steps if isinstance(step, MineStep) and _needs_tool(step, registry)]
    first = steps[0] if steps else None
    if (
        not digs
        or not isinstance(first, MineStep)
        or not _cuts_logs(first)
        or first.items[0] in goal
    ):
        return steps
    depths = (ore_depth(step.blocks[0], registry) for step in digs)
    is_deep = any(y is not None and y < _DEEP_Y for y in depths)
    return [replace(first, count=first.count + _SPARE_LOGS + is_deep), *steps[1:]]


def _cuts_logs(step: Step) -> bool:
    return isinstance(step, MineStep) and is_log(step.blocks[0])


def _needs_tool(step: MineStep, registry: Registry) -> bool:
    return bool(registry.blocks[step.blocks[0]].harvest_tools)
