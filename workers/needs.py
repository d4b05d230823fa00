"""What upkeep must know of the running job, which the actions nested in it share."""

import copy
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from minefleet.game.food import is_food
from minefleet.models.geometry import Position

from .bot.client import BotClient
from .bot.session import BotSession
from .bot.wire.routing import Box

LONG_JOB_SECONDS = 600
"""A job that may take this long does not go on in the open at night."""


class JobNeeds:
    def __init__(self, client: BotClient, session: BotSession) -> None:
        self.reserved: frozenset[str] = frozenset()
        """What the job is to deliver or to plant. Upkeep does not eat, wear or place it."""
        self.shelters_until = math.inf
        """By the client's clock."""
        self.is_going_underground = False
        self.spared_chests: frozenset[Position] = frozenset()
        """Storage that the job is filling, and so takes nothing from."""
        self.spared_boxes: tuple[Box, ...] = ()
        """The job's own site, in which its errands break and place nothing."""
        self.packs_stations = False
        """A table or a furnace that `obtain` left standing could be in the job's way."""
        self.reflexes: list[str] = []
        """Those that have the bot, the innermost last."""
        self.is_leaving_shelter = False
        self._client = client
        self._session = session
        self._minds_night = False

    def reserve(self, items: Iterable[str]) -> None:
        registry, added = self._session.game.registry, set(items) - self.reserved
        self.reserved |= added
        # The bridge looks only for food and for gear.
        if any(is_food(name, registry) or registry.items[name].max_durability for name in added):
            self._client.expect(self.reserved, night=self._minds_night)

    @contextmanager
    def sparing(self, box: Box) -> Iterator[None]:
        before, self.spared_boxes = self.spared_boxes, (*self.spared_boxes, box)
        try:
            yield
        finally:
            self.spared_boxes = before

    def saved(self) -> "JobNeeds":
        return copy.copy(self)

    def restore(self, saved: "JobNeeds") -> None:
        """After a nested action, whose release has made the bridge forget."""
        self.reserved, self._minds_night = saved.reserved, saved._minds_night
        self.spared_chests, self.spared_boxes = saved.spared_chests, saved.spared_boxes
        self.packs_stations = saved.packs_stations
        if self.reserved or self._minds_night:
            self._client.expect(self.reserved, night=self._minds_night)

    def mind_night(self) -> None:
        if self._session.upkeep.night and not self._minds_night:
            self._minds_night = True
            self._client.expect(self.reserved, night=True)
