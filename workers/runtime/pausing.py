"""This worker's part in pausing the world.

Clients only leave wishes in Redis. The workers freeze and thaw, because they outlive a client that
crashes, and whichever of them has the rights takes the turn.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import RedisError

from minefleet.actions.unlisted import Sense
from minefleet.models.results import Code
from minefleet.plugins import Failure
from minefleet.store.pauses import PauseState, PauseStore, Verb, World

from ..bot.bridge import BridgeError
from ..bot.console import Console
from ..bot.freezing import set_frozen
from ..bot.session import BotSession
from ..stores import BotStores
from .connection import GameConnection

log = logging.getLogger("minefleet.worker")

_LOOK_SECONDS = 1
_QUIET_SECONDS = 60
"""While nobody pauses. Whoever begins to says so on the channel."""
_RETRY_SECONDS = 5
_AGREEING_SECONDS = 5
"""How long a job waits for a teammate to thaw or freeze the world."""


class PauseController:
    def __init__(self, stores: BotStores, connection: GameConnection) -> None:
        self._stores = stores
        self._pauses = PauseStore(stores.database)
        self._connection = connection
        self._lock = threading.Lock()
        self._is_busy = False
        self._is_closed = False
        self._is_in_play = True
        """While nobody pauses, a job does not even ask Redis."""
        self._link: BotSession | None = None
        self._is_still = False
        self._may_be_frozen = False
        self._has_doubts = False
        """Whether the world may have thawed without Redis being told."""
        self._asked = 0
        self._problem = ""
        self._retry_at = 0.0

    def watch(self) -> None:
        database = self._stores.database
        while not self._is_closed:
            with suppress(RedisError), database.redis.pubsub() as channel:
                channel.subscribe(database.keys.pause_news)
                while not self._is_closed:
                    channel.get_message(
                        timeout=_LOOK_SECONDS if self._is_in_play else _QUIET_SECONDS
                    )
                    while channel.get_message():
                        pass
                    self._follow()
            if not self._is_closed:
                self._thaw_alone()
            time.sleep(_LOOK_SECONDS)

    @contextmanager
    def lifted(self, action_type: str = "") -> Iterator[None]:
        """The world runs during a job or a reflex, whoever holds it."""
        if action_type == Sense.action_type:
            yield
            return
        try:
            self._become(busy=True)
            yield
        finally:
            self._become(busy=False)

    def close(self) -> None:
        """Thaws the world, since no other worker may be left to. One that is will freeze it."""
        self._is_closed = True
        self._become(busy=True)
        with suppress(RedisError):
            if self._is_in_play:
                self._pauses.tell("idle", self._stores.bot)

    def _become(self, *, busy: bool) -> None:
        with self._lock:
            self._is_busy = busy or self._is_closed
        give_up = time.monotonic() + _AGREEING_SECONDS
        try:
            while self._is_in_play and time.monotonic() < give_up and self._has_a_way:
                state = self._follow()
                if state.world == state.wanted or self._is_hopeless(state):
                    return
                time.sleep(0.005)
        except RedisError:
            self._thaw_alone()

    @property
    def _has_a_way(self) -> bool:
        return bool(self._connection.session or self._stores.settings.rcon.address)

    def _thaw_alone(self) -> None:
        """Without Redis no hold can be renewed or released, and it may never come back."""
        settings = self._stores.settings
        with self._lock, suppress(Failure, BridgeError):
            self._is_in_play = True
            self._keep_still(False)
            if self._may_be_frozen:
                self._has_doubts = True
                run = Console(self._connection.session, settings).run
                set_frozen(run, False, settings.server.pause_command)
                self._may_be_frozen = False

    def _is_hopeless(self, state: PauseState) -> bool:
        """Nobody can freeze the world, as far as is known. A thaw is always waited for."""
        bots = [bot.name for bot in self._stores.roster.bots()]
        return state.wanted == "frozen" and all(map(state.problem_of, bots))

    def _follow(self) -> PauseState:
        """Brings the server and the bot's physics into line with the wishes, as far as it can."""
        with self._lock:
            bot, session = self._stores.bot, self._connection.session
            if session is not self._link:
                self._link, self._is_still, self._retry_at = session, False, 0
                self._has_doubts = True
            if self._has_doubts:
                self._pauses.tell("doubt")
                self._has_doubts = False
            state = self._report()
            if state.asked != self._asked and self._retry_at:
                # Rights may have been granted since the last try.
                self._retry_at = 0
                state = self._report()
            self._asked = state.asked
            if state.has_turn:
                self._may_be_frozen = True
                self._pauses.end_turn(self._change(session, state))
                state = self._report(offer_turn=False)
            self._may_be_frozen = state.world != "running"
            self._is_in_play = state.is_held or state.is_worked_in or self._may_be_frozen
            if state.world != "unsure" or state.wanted == "running":
                self._keep_still(state.world == state.wanted == "frozen")
            if is_agreed := state.world == state.wanted:
                self._problem = self._problem if time.monotonic() < self._retry_at else ""
            said = state.answered_by(bot), state.problem_of(bot)
            if (is_agreed or self._retry_at) and said != (self._asked, self._problem):
                self._pauses.answer(bot, self._asked, self._problem)
            return state

    def _report(self, *, offer_turn: bool = True) -> PauseState:
        is_able = offer_turn and self._has_a_way and time.monotonic() >= self._retry_at
        verb: Verb = "busy" if self._is_busy else "idle"
        return self._pauses.tell(verb, self._stores.bot, offer_turn=is_able)

    def _change(self, session: BotSession | None, state: PauseState) -> World:
        """What the world is afterwards."""
        settings = self._stores.settings
        run, toggle = Console(session, settings).run, settings.server.pause_command
        try:
            set_frozen(run, state.wanted == "frozen", toggle)
        except Failure as failure:
            problem = f"{failure.message} {failure.suggestion}".strip()
            if problem != self._problem:
                log.warning("The world cannot be made %s: %s", state.wanted, problem)
            self._problem, self._retry_at = problem, time.monotonic() + _RETRY_SECONDS
            # An RCON command that got no answer may have been carried out.
            return "unsure" if failure.code is Code.NOT_CONNECTED else state.world
        except BridgeError as stop:
            self._problem, self._retry_at = str(stop), time.monotonic() + _LOOK_SECONDS
            return "unsure"
        self._problem, self._retry_at = "", 0
        return state.wanted

    def _keep_still(self, still: bool) -> None:
        if self._link and still != self._is_still:
            with suppress(BridgeError):
                self._link.bridge.freeze_physics(still)
                self._is_still = still
