"""Keeps the dashboard's map up to date, for as long as the fleet's settings ask for one."""

from contextlib import suppress

from minefleet.models.geometry import Point
from minefleet.store.map_tiles import MapStore
from minefleet.store.retry import retry_redis

from ..bot.bridge import Bridge, BridgeError
from ..bot.wire.events import BridgeEvent, StateEvent, TilesEvent
from ..stores import BotStores

_STRIDE = 2
"""Blocks between two points of a trail."""


class MapReporter:
    """For one stay in the game."""

    def __init__(self, stores: BotStores, bridge: Bridge) -> None:
        self._stores = stores
        self._bridge = bridge
        self._is_on = False
        self._footprint: Point | None = None

    def follow_settings(self) -> None:
        if (wanted := self._stores.settings.map) != self._is_on:
            # Whatever has stopped the bridge shows at the next poll for events.
            with suppress(BridgeError):
                self._bridge.report_map(wanted)
                self._is_on = wanted

    def record(self, event: BridgeEvent) -> None:
        match event:
            case TilesEvent(tiles=tiles):
                retry_redis(lambda: self._map_store().chart(tiles))
            case StateEvent(state=state) if self._is_on:
                self._extend_trail(state.dimension, state.position)

    def _extend_trail(self, dimension: str, at: Point) -> None:
        if not self._footprint or at.distance_to(self._footprint) >= _STRIDE:
            self._footprint = at
            retry_redis(lambda: self._map_store().leave_footprint(self._stores.bot, dimension, at))

    def _map_store(self) -> MapStore:
        return MapStore(self._stores.database, self._stores.settings.world_key)
