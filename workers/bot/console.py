"""Server commands, for resets, pauses and code steps alone: over RCON, or else as an operator."""

import re
from functools import lru_cache
from weakref import WeakSet

from minefleet.errors import ServerUnavailable
from minefleet.game.facts import FACTS
from minefleet.models.results import Code
from minefleet.models.settings import SharedSettings
from minefleet.plugins import Failure
from minefleet.rcon import Rcon

from .session import BotSession

_RCON_SECONDS = 5
_REFUSED = re.compile(FACTS["patterns"]["refusedCommand"], re.IGNORECASE)

_operators: WeakSet[BotSession] = WeakSet()


def is_refusal(reply: str) -> bool:
    """A server answers alike to a command that it lacks and to one that the sender may not use."""
    return bool(_REFUSED.search(reply))


class Console:
    def __init__(self, session: BotSession | None, settings: SharedSettings) -> None:
        self._session = session
        self._rcon = settings.rcon

    def run(self, command: str) -> str:
        """The server's reply."""
        if self._rcon.address:
            try:
                return _shared_rcon(self._rcon.address, self._rcon.password).run(command)
            except ServerUnavailable as error:
                raise Failure(Code.NOT_CONNECTED, str(error), "") from None
        if not (session := self._session):
            raise Failure(Code.NOT_CONNECTED, "The bot is not in the game.", "")
        _check_rights(session)
        reply = session.bridge.run_command(command, paced=False)
        if is_refusal(reply):
            _operators.discard(session)
            _check_rights(session)
        return reply


def _check_rights(session: BotSession) -> None:
    """At the pace of chat, since a server kicks everyone but operators for a burst."""
    if session in _operators:
        return
    name = session.username
    if not (reply := session.bridge.run_command("time query gametime", paced=True)):
        raise Failure(
            Code.NO_RIGHTS,
            f"The server does not answer the commands of {name}.",
            "Run `gamerule sendCommandFeedback true` there (`send_command_feedback` from "
            "1.21.11), or give the fleet its RCON.",
        )
    if is_refusal(reply):
        raise Failure(
            Code.NO_RIGHTS,
            f"{name} is not an operator, and the fleet has no RCON.",
            f"Run `op {name}` on the server (in a LAN world, allow cheats), or set up RCON.",
        )
    _operators.add(session)


@lru_cache(maxsize=1)
def _shared_rcon(address: str, password: str) -> Rcon:
    return Rcon(address, password, _RCON_SECONDS)
