"""What upkeep must know of the running job, which the actions nested in it share."""

import math
from collections.abc import Iterable

from minefleet.game.food import is_food
from minefleet.models.geometry import Position

from .bot.client import BotClient
from .bot.session import BotSession

LONG_JOB_SECONDS = 600
"""A job that may take this long does not go on in the open at night."""


class JobNeeds:
    def __init__(self, client: BotClient, session: BotSession) -> None:
        self.reserved: set[str] = set()
        """What the job is to deliver or to plant. Upkeep does not eat, wear or place it."""
        self.shelters_until = math.inf
        """By the client's clock."""
        self.is_going_underground = False
        self.spared_chests: set[Position] = set()
        """Storage that the job is filling, and so takes nothing from."""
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

    def saved(self) -> tuple[frozenset[str], bool]:
        return frozenset(self.reserved), self._minds_night

    def restore(self, saved: tuple[frozenset[str], bool]) -> None:
        """After a nested action, whose release has made the bridge forget."""
        self.reserved, self._minds_night = set(saved[0]), saved[1]
        if self.reserved or self._minds_night:
            self._client.expect(self.reserved, night=self._minds_night)

    def mind_night(self) -> None:
        if self._session.upkeep.night and not self._minds_night:
            self._minds_night = True
            self._client.expect(self.reserved, night=True)
