"""Carries out a plan's steps that use an item: shears, buckets, stripping and concrete."""

from contextlib import suppress

from minefleet.game.families import COLOURS
from minefleet.game.item_uses import ItemUse, UseKind
from minefleet.game.planner.types import MineStep, UseStep
from minefleet.models.geometry import SIDES, Position
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Mob
from ...context import JobContext
from .. import protection
from ..building import placing
from ..combat import hunting
from ..farming import animals
from ..inventory import holding, using
from ..mining import breaking
from ..mining.harvesting import Harvester
from ..movement import goals
from ..movement.path_options import PathOptions
from ..movement.walking import no_route, plan, target_of, walk
from .gathering import Gatherer
from .searching import WIDE
from .stations import Stations

_ON_FOOT = PathOptions(budget=12_000)
_MOST_CANDIDATES = 256
_LAVA_DEPTH = -54


class ItemUser:
    def __init__(self, context: JobContext, gatherer: Gatherer, stations: Stations) -> None:
        self._context = context
        self._gatherer = gatherer
        self._stations = stations
        self._tried: set[int | Position] = set()

    def carry_out(self, step: UseStep) -> None:
        """Returns early when a tool has worn out, which the next plan sees to."""
        context, use = self._context, step.use
        if use.kind is UseKind.CUT:
            self._gatherer.mine(MineStep((use.source,), (use.item,), step.count), tool="shears")
            return
        total = holding.count(context, [use.item]) + step.count
        self._gatherer.search.start()
        self._tried.clear()
        while holding.count(context, [use.item]) < total and self._is_equipped(use):
            self._gatherer.look_after_bot()
            if not self._use_once(use):
                source = "water" if use.kind is UseKind.SOAK else use.source
                self._gatherer.search.go_on((source,), _LAVA_DEPTH if source == "lava" else None)

    def _is_equipped(self, use: ItemUse) -> bool:
        carried = self._context.client.last_state.inventory.keys()
        has_tool = not use.tools or not carried.isdisjoint(use.tools)
        return has_tool and (use.input is None or use.input in carried)

    def _use_once(self, use: ItemUse) -> bool:
        """False when there is nothing here to use it on."""
        context, item = self._context, use.input or use.tools[0]
        match use.kind:
            case UseKind.SHEAR | UseKind.ON_MOB:
                if (mob := self._find_mob(use)) is None:
                    return False
                # A cow gives milk again and again.
                self._tried.add(mob.id)
                with suppress(Failure):
                    if use.kind is UseKind.SHEAR:
                        animals.shear(context, mob)
                    elif using.use_on_mob(context, item, mob)[1]:
                        self._tried.discard(mob.id)
            case UseKind.FILL | UseKind.SOAK:
                source = "water" if use.kind is UseKind.SOAK else use.source
                if (cell := self._find_source(source)) is None:
                    return False
                self._tried.add(cell)
                with suppress(Failure):
                    work = self._soak if use.kind is UseKind.SOAK else using.use_bucket
                    if work(context, item, cell):
                        self._tried.discard(cell)
            case UseKind.REWORK:
                self._rework(use, item)
            case _:
                holding.hold(context, item)
                client = context.client
                work_it = client.sign_book if use.kind is UseKind.SIGN else client.use_in_air
                if not using.has_effect(context, retry_after_reflex(work_it)):
                    raise _refused(use)
        return True

    def _find_mob(self, use: ItemUse) -> Mob | None:
        """Shearing and milking do no harm, so a kept animal serves where there is no wild one."""

        def suits(mob: Mob) -> bool:
            return (
                source_name(mob) == use.source
                if use.kind is UseKind.SHEAR
                else mob.name == use.source
            )

        context = self._context
        mobs = context.client.mobs(hunting.EVERYWHERE)
        found = [mob for mob in mobs if suits(mob) and not mob.young and mob.id not in self._tried]
        wild = next((mob for mob in found if hunting.is_fair_game(context, mob)), None)
        is_harmless = use.input != "water_bucket"
        return wild or next(iter(found if is_harmless else ()), None)

    def _find_source(self, name: str) -> Position | None:
        """Not the water of a field or a well: a lone source would be gone for good."""
        context = self._context
        wanted = {name: {"level": "0"} if name in ("water", "lava") else {}}
        found = context.client.search(
            wanted,
            context.feet(),
            WIDE,
            _MOST_CANDIDATES,
            without=[cell for cell in self._tried if isinstance(cell, Position)],
            spared=protection.protected_boxes(context),
        )
        above = context.client.blocks([cell.offset(dy=1) for cell in found])
        cells = [cell for cell, top in zip(found, above, strict=True) if top.name != name]
        if name == "water":
            cells = [cell for cell in cells if not self._waters_a_field(cell)]
        route = (
            plan(context, goals.reach(cells, dry=True, step_off=True), _ON_FOOT) if cells else None
        )
        return target_of(route) if route and route.found else None

    def _waters_a_field(self, cell: Position) -> bool:
        beside = self._context.client.blocks([cell.step(side) for side in SIDES])
        names = [block.name for block in beside]
        return "farmland" in names and names.count("water") < 2

    def _soak(self, context: JobContext, powder: str, cell: Position) -> bool:
        if not walk(context, goals.reach([cell], dry=True, step_off=True), _ON_FOOT):
            return False
        placing.place(context, powder, cell)
        self._mine_back(cell)
        # The water takes a moment to close again.
        retry_after_reflex(context.client.pause)(0.3)
        return True

    def _rework(self, use: ItemUse, item: str) -> None:
        context = self._context
        cell = self._stations.put_down(item).position
        is_changed = using.click_block(context, holding.carried(context, use.tools), cell)
        self._mine_back(cell)
        if not is_changed:
            raise _refused(use)

    @retry_after_reflex
    def _mine_back(self, cell: Position) -> None:
        """The bot has placed it, so water beside it is no reason to leave it."""
        context = self._context
        harvester = Harvester(context, force=True)
        if not walk(context, goals.reach([cell])):
            raise no_route(context, str(cell))
        if (site := breaking.inspect(context, cell)).target.solid:
            harvester.mine(site)
        harvester.collector.collect()


def source_name(mob: Mob) -> str:
    """As the planner knows it: a sheep that has its wool is named with the colour."""
    return mob.name if mob.fleece is None else f"{COLOURS[mob.fleece]}_{mob.name}"


def _refused(use: ItemUse) -> Failure:
    message = f"The server did not turn the {use.input} into {use.item}."
    return Failure(Code.NOT_CONFIRMED, message, "Its rules may differ. Get the item another way.")
