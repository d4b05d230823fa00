"""What has been in the bot's line of sight during a job: ore, and places to go."""

from collections.abc import Collection

from minefleet.game.blocks import is_ore
from minefleet.models.geometry import Position

from ...context import JobContext
from . import line_of_sight


class Lookout:
    """From its first `look` to the end of the job, the bridge keeps watch as the bot moves."""

    def __init__(self, context: JobContext) -> None:
        self.floors: dict[Position, str | None] = {}
        """Ground that the bot has seen and not been near, each with the block that roofs it."""
        self._context = context
        self._watched = list(filter(is_ore, context.registry.blocks))
        self._ores: dict[Position, str] = {}

    def look(self) -> None:
        context = self._context
        fresh, self.floors = context.client.watch_blocks(self._watched)
        self._ores |= fresh
        if noted := [(name, cell) for cell, name in fresh.items()]:
            context.shared(lambda known: known.note_seen(context.dimension, noted))

    def recall(self, names: Collection[str]) -> None:
        """Adds what teammates and earlier jobs have seen."""
        self._ores |= {
            s.position: s.name for s in line_of_sight.remembered_blocks(self._context, names)
        }

    def kinds_within(self, radius: float) -> set[str]:
        here = self._context.client.last_state.position.block
        return {name for cell, name in self._ores.items() if cell.distance_to(here) <= radius}

    def ores(self, names: Collection[str], radius: float) -> list[Position]:
        """Nearest first, less those that have gone since."""
        here = self._context.client.last_state.position.block
        cells = [
            cell
            for cell, name in self._ores.items()
            if name in names and cell.distance_to(here) <= radius
        ]
        for block in self._context.client.blocks(cells):
            if block.loaded and block.name not in names:
                del self._ores[block.position]
        return sorted(filter(self._ores.__contains__, cells), key=here.distance_to)
