"""Keeps the bot in the game: starts its bridge, joins, passes events on, and tries again."""

import logging
import threading
import time
from collections import deque

from minefleet.errors import SetupError
from minefleet.local.sign_in import login_for
from minefleet.store.joins import JoinPacer
from minefleet.store.registries import share_registry
from minefleet.store.retry import retry_redis

from ..bot.bridge import Bridge, BridgeError
from ..bot.game_data import GameData
from ..bot.session import BotSession
from ..bot.wire import events
from ..bot.wire.envelope import ErrorCode
from ..stores import BotStores
from .journal import Journal
from .lease import Lease
from .map_reporter import MapReporter
from .refusals import Refusal, judge

log = logging.getLogger("minefleet.worker")

_FROZEN_SECONDS = 12
"""A poll for events is answered within 2 s by a bridge that lives."""
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 8
_STEADY_SECONDS = 20
_FAILED_STARTS = 3


class GameConnection:
    def __init__(
        self, stores: BotStores, lease: Lease, journal: Journal, server: str | None
    ) -> None:
        self.session: BotSession | None = None
        self.danger = threading.Event()
        self.pace_changed = threading.Event()
        self.has_died = False
        """Until the executor has seen to it."""
        self._stores = stores
        self._lease = lease
        self._journal = journal
        self._server = server
        self._bridge: Bridge | None = None
        self._closed = threading.Event()
        self._handled = 0
        self._had_bridge = False
        self._game: GameData | None = None
        """Kept only from one practice world to the next."""
        self._join_commands: deque[str] = deque()
        self._unreadable: set[tuple[str, str, bool]] = set()
        self._progress = threading.Condition()

    def run(self) -> None:
        pause, failed_starts = 0.0, 0
        while not self._closed.wait(pause):
            began = time.monotonic()
            try:
                reason, raw = self._stay_in_game()
                failed_starts = 0
                refusal, fix = judge(f"{reason} {raw}", signs_in=self._auth() == "microsoft")
                if refusal is Refusal.FINAL and self._lease.presence.phase == "online":
                    # A kick may say anything. Only a refused login is final.
                    refusal, fix = Refusal.PASSING, ""
            except BridgeError as stop:
                self._drop_bridge()
                reason, refusal, fix = str(stop), Refusal.PASSING, ""
            except SetupError as error:
                self._drop_bridge()
                failed_starts += 1
                refusal = Refusal.FINAL if failed_starts >= _FAILED_STARTS else Refusal.PASSING
                reason, fix = str(error), ""
            if self._closed.is_set():
                return
            self._left(f"{reason.rstrip('.')}. {fix}".strip(), refusal)
            if refusal is Refusal.FINAL:
                self._drop_bridge()
                return
            if refusal is Refusal.REGENERATED:
                pause = 0
                continue
            self._game = None
            was_steady = time.monotonic() - began > _STEADY_SECONDS + _FROZEN_SECONDS
            pause = min(_LONGEST_PAUSE, max(_SHORTEST_PAUSE, 0 if was_steady else 2 * pause))

    def heartbeat(self) -> None:
        if (bridge := self._bridge) and self._lease.is_fresh:
            bridge.heartbeat()

    def catch_up(self, bridge: Bridge) -> None:
        """Waits until what has happened so far is in the memory, so that a result follows it."""
        count = bridge.event_count
        with self._progress:
            self._progress.wait_for(lambda: self._handled >= count or bridge is not self._bridge, 2)

    def close(self) -> None:
        self._closed.set()
        self._drop_bridge()

    def _stay_in_game(self) -> tuple[str, str]:
        """Returns why the bot is out again: in words, and as the server sent it."""
        self._await_lease()
        bridge = self._bridge or self._start_bridge()
        retry_redis(self._stores.refresh)
        while not retry_redis(self._pacer().take_turn):
            self._pause(0.1)
        self._await_lease()
        own, server = self._stores.own, self._stores.settings.server
        self._join_commands = deque((*server.join_commands, *own.join_commands))
        if not (address := self._server or server.address):
            raise SetupError("The fleet names no server. Pass --server HOST:PORT.")
        bridge.join(login_for(own, server, address))
        # Reading a game version's data can block a busy machine for long.
        patience = 60
        map_reporter = MapReporter(self._stores, bridge)
        while True:
            for event in bridge.events(self._handled, timeout=patience):
                self._handle(bridge, event)
                map_reporter.record(event)
                with self._progress:
                    self._handled = event.number
                    self._progress.notify_all()
                if isinstance(event, events.LeftEvent):
                    return event.reason, event.raw
            if self.session:
                patience = _FROZEN_SECONDS
                map_reporter.follow_settings()

    def _handle(self, bridge: Bridge, event: events.BridgeEvent) -> None:
        match event:
            case events.JoinedEvent():
                try:
                    self._settle_in(bridge, event.username)
                except BridgeError as stop:
                    # The `left` or `switching` event that follows says why.
                    if stop.code is not ErrorCode.DISCONNECTED:
                        raise
            case events.SignInEvent():
                reason = f"Open {event.url} and enter the code {event.code}."
                log.info("To sign in: %s", reason)
                self._lease.announce(phase="signing_in", reason=reason)
            case events.LeftEvent():
                # Before the job that was cut off is let go, or the next would start on this link.
                self.session = None
            case events.SwitchingEvent():
                self.session = self._game = None
                log.info("%s: %s", self._stores.bot, event.reason)
                self._lease.announce(phase="reconnecting", reason=event.reason)
                self._journal.event("switching", event.reason)
            case events.UnreadableEvent():
                self._report_unreadable(event)
            case events.DangerEvent():
                self.danger.set()
            case events.DeathEvent():
                self.has_died = True
                self._journal.record(event)
            case events.SpeedEvent():
                self._lease.announce(speed=event.wanted, actual_speed=event.actual)
                self.pace_changed.set()
            case events.StateEvent() if not self.session:
                pass
            case _:
                self._journal.record(event)

    def _report_unreadable(self, event: events.UnreadableEvent) -> None:
        """Once for each kind of packet, however often the bot joins."""
        packet = event.name or f"0x{event.id:02x}"
        if (kind := (event.state, packet, event.dropped)) in self._unreadable:
            return
        self._unreadable.add(kind)
        fate = "was dropped" if event.dropped else "may have been misread"
        text = (
            f"The server's {event.state} packet {packet} {fate}: {event.error}. "
            "For a bug report, run minefleet check-server."
        )
        log.warning("%s: %s", self._stores.bot, text)
        self._journal.event("unreadable_packet", text, state=event.state, packet=packet)

    def _settle_in(self, bridge: Bridge, username: str) -> None:
        settings, own = self._stores.settings, self._stores.own
        self._game = game = self._game or self._read_game(bridge)
        reflexes = settings.reflexes if own.reflexes is None else own.reflexes
        upkeep = settings.upkeep.following(reflexes)
        bridge.configure(game.registry, reflexes=reflexes, upkeep=upkeep)
        # Once a connection. One of them may itself make a proxy switch servers.
        while self._join_commands:
            bridge.send_join_command(self._join_commands[0])
            self._join_commands.popleft()
        self._journal.joined(bridge.first_state())
        self.session = BotSession(bridge, game, username, upkeep)
        self.pace_changed.set()
        self._lease.announce(phase="online", reason="", failed_joins=0)
        log.info("%s is in the game", self._stores.bot)

    def _read_game(self, bridge: Bridge) -> GameData:
        described = bridge.registry()
        retry_redis(lambda: share_registry(self._stores.database, described))
        return GameData(described, retry_redis(self._stores.roster.languages))

    def _left(self, reason: str, refusal: Refusal) -> None:
        reason = self._journal.without_secrets(reason)
        was_online = self._lease.presence.phase == "online"
        phase = "gave_up" if refusal is Refusal.FINAL else "reconnecting"
        log.warning("%s is %s: %s", self._stores.bot, phase.replace("_", " "), reason)
        failed_joins = 0 if was_online else self._lease.presence.failed_joins + 1
        self._lease.announce(
            phase=phase, reason=reason, failed_joins=failed_joins, speed=1.0, actual_speed=None
        )
        if was_online or refusal is Refusal.FINAL:
            self._journal.left(reason)
        if was_online and refusal not in (Refusal.FINAL, Refusal.REGENERATED):
            self._stores.count_restart("connection")
        if refusal is Refusal.THROTTLED:
            retry_redis(self._pacer().note_throttle)

    def _auth(self) -> str:
        return self._stores.own.auth or self._stores.settings.server.auth

    def _pacer(self) -> JoinPacer:
        return JoinPacer(self._stores.database, self._stores.settings.server.join_interval)

    def _await_lease(self) -> None:
        while not self._lease.is_fresh:
            self._pause(0.1)

    def _pause(self, seconds: float) -> None:
        if self._closed.wait(seconds):
            raise BridgeError(ErrorCode.CRASHED, "The worker is stopping.")

    def _start_bridge(self) -> Bridge:
        self._bridge = bridge = Bridge()
        self._handled = 0
        self._lease.announce(bridge_pid=bridge.pid)
        if self._had_bridge:
            self._stores.count_restart("bridge")
        self._had_bridge = True
        bridge.await_ready()
        self._pause(0)
        return bridge

    def _drop_bridge(self) -> None:
        with self._progress:
            bridge, self._bridge, self.session = self._bridge, None, None
            self._progress.notify_all()
        if bridge:
            bridge.close()
            self._lease.announce(bridge_pid=None)
