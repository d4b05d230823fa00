"""Takes ripe plants, and plants them again."""

from minefleet.game.block_states import BlockState
from minefleet.game.crops import CROPS
from minefleet.models.geometry import Position
from minefleet.plugins import Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Block
from ...context import JobContext
from .. import protection
from ..building import placing
from ..inventory.using import click_block
from ..mining import breaking
from ..mining.harvesting import Harvester
from ..movement import goals
from ..movement.walking import approach, no_route, walk


class CropPicker:
    def __init__(self, context: JobContext) -> None:
        self.harvested = self.planted = 0
        self._context = context
        self._harvester = Harvester(context)
        self._bare: dict[Position, BlockState] = {}
        """Where a plant was taken while the bot had no seed for it."""

    @property
    def pending(self) -> int:
        """Plants whose drops have not been picked up yet."""
        return self._harvester.collector.pending

    def take(self, plant: Block) -> bool:
        """False if it has changed meanwhile. Cane, melons and pumpkins grow back by themselves."""
        context, cell, crop = self._context, plant.position, CROPS.get(plant.name)
        protection.refuse_if_protected(context, cell)
        if crop and crop.seed is None:
            is_taken = click_block(context, None, cell)
            self._harvester.collector.expect_from(cell)
        else:
            is_taken = self._break(plant)
        self.harvested += is_taken
        if is_taken and crop and crop.seed:
            facing = {k: str(v) for k, v in plant.properties.items() if k == "facing"}
            self._bare[cell] = BlockState(plant.name, facing)
            if crop.seed not in context.client.state().inventory:
                self._harvester.collector.collect()
            self._replant()
        self._harvester.collect_if_due()
        return is_taken

    def plant(self, seed: str, cell: Position, state: BlockState | None = None) -> None:
        placing.place(self._context, seed, cell, state)
        self.planted += 1

    def collect(self) -> None:
        self._harvester.collector.collect()
        self._replant()

    def finish(self) -> None:
        self._harvester.collector.finish()
        self._replant()
        for cell, state in self._bare.items():
            self._context.warn(f"The {state.name} at {cell} could not be replanted.")
        self._bare.clear()

    @retry_after_reflex
    def _break(self, plant: Block) -> bool:
        context, cell = self._context, plant.position
        approach(context, cell)
        for is_second_try in (False, True):
            if not walk(context, goals.reach([cell], step_off=is_second_try)):
                break
            site = breaking.inspect(context, cell)
            if (site.target.name, site.target.properties) != (plant.name, plant.properties):
                return False
            if (dug := self._harvester.mine(site)) != "out_of_reach":
                return dug == "broken"
        raise no_route(context, f"the {plant}")

    def _replant(self) -> None:
        for cell, state in list(self._bare.items()):
            seed = CROPS[state.name].seed
            if seed and seed in self._context.client.state().inventory:
                del self._bare[cell]
                try:
                    self.plant(seed, cell, state)
                except Failure as failure:
                    self._context.warn(f"The {state.name} was not replanted. {failure.message}")
