"""A driver that starts a fleet of its own, and stops it again."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from minefleet.control.errors import Unreachable
from minefleet.control.fleet_driver import FleetDriver
from minefleet.control.fresh_world import regenerate_world
from minefleet.errors import BadInput, ServerUnavailable
from minefleet.fleet import Fleet
from minefleet.fleetfile import load_settings
from minefleet.local.home import Home
from minefleet.models.settings import GAME_PORT, FleetSettings, split_address


class LocalFleetDriver(FleetDriver):
    def __init__(
        self,
        bots: Sequence[str] | int | None,
        settings: Mapping[str, Any],
        *,
        file: Path | None = None,
        home: Path | None = None,
        host: str | None = None,
        port: int | None = None,
        operator: bool | None = None,
        timeout: float = 600,
        give_back: bool = False,
    ) -> None:
        """`settings` are keys of a fleet file. Without a `home`, nothing is kept after `close`.
        By default, `operator` is on in a practice world for bots that may run code."""
        self._file = file
        self._given = {"flower": None if file else False, **settings}
        self._host, self._port = host, port
        self._kept_home = home
        self._home: Path | None = home
        self._operator = operator
        self._world_seed: int | None = None
        self._joined: str | None = None
        if bots is not None or not self._settings().bots:
            self._given["bots"] = ["bot"] if bots is None else bots
        names = [bot.name for bot in self._settings().bots]
        super().__init__(self._launch, names, timeout=timeout, give_back=give_back)

    @property
    def owns_world(self) -> bool:
        return (self._joined if self.is_connected else self._settings().server.address) is None

    def set_port(self, port: int) -> None:
        before, self._port = self._port, port
        try:
            self._settings()
        except BadInput:
            self._port = before
            raise

    def connect(self, seed: int | None = None) -> None:
        if self.is_connected and self._joined != self._settings().server.address:
            self.disconnect()
        if not self._home:
            self._home = Path(tempfile.mkdtemp(prefix="minefleet-"))
        if not self.is_connected:
            is_new = not (self._home / "world").exists()
            self._world_seed = seed % 2**53 if is_new and seed is not None else None
        super().connect(seed)

    def regenerate(self, seed: int | None) -> None:
        """As at the first reset, the `seed` is also the world's, unless that has its own."""
        has_own = self._settings().world.seed is not None
        regenerate_world(self.fleet, seed=None if seed is None or has_own else seed % 2**53)

    def close(self) -> None:
        was_connected = self.is_connected
        self.disconnect()
        if self._home and not self._kept_home:
            # After a failed start, the error has named a log in there.
            if was_connected:
                shutil.rmtree(self._home, ignore_errors=True)
            self._home = None

    def _revive(self, *, restart: bool) -> bool:
        if self.is_connected and Home(self._home).is_running() and not restart:
            return False
        self.disconnect()
        self.connect()
        return True

    def _launch(self) -> Fleet:
        settings, keys = self._settings(), self._keys()
        if not settings.server.address and settings.world.seed is None and not settings.world.save:
            keys["world"] = settings.world.model_dump() | {"seed": self._world_seed}
        if settings.redis_url and "name" not in settings.model_fields_set:
            # In a Redis that others use, the default name may be a running fleet's.
            keys["name"] = f"env-{sha256(str(self._home).encode()).hexdigest()[:12]}"
        if self._operator and settings.server.address and not settings.rcon.address:
            raise BadInput("Making the bot an operator needs RCON. Set it up, or run `op` by hand.")
        try:
            fleet = Fleet.launch(self._file, home=self._home, **keys)
        except ServerUnavailable as error:
            raise Unreachable(str(error)) from None
        self._joined = settings.server.address
        is_usual = self._operator is None and not self._joined and settings.allow_code
        try:
            for bot in self.bots if self._operator or is_usual else ():
                fleet.console(f"op {bot}")
        except BaseException:
            fleet.close()
            raise
        return fleet

    def _settings(self) -> FleetSettings:
        return load_settings(self._file, **self._keys())

    def _keys(self) -> dict[str, Any]:
        if self._port is None and self._host is None:
            return dict(self._given)
        named = load_settings(self._file).server.address or "127.0.0.1"
        host, port = split_address(named, GAME_PORT)
        host, port = self._host or host, self._port or port
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        return self._given | {"server": self._given.get("server", {}) | {"address": address}}
