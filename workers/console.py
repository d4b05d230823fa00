"""Server commands, for resets, pauses and code steps alone: over RCON, or else as an operator."""

import re
from functools import lru_cache
from weakref import WeakSet

from minefleet.errors import ServerUnavailable
from minefleet.rcon import Rcon
from minefleet.results import Code
from minefleet.settings import SharedSettings

from .connection import Link
from .failure import Failure

_RCON_SECONDS = 5
_REFUSED = re.compile(r"<--\[HERE\]|unknown (or incomplete )?command|permission", re.IGNORECASE)

_operators: WeakSet[Link] = WeakSet()


def is_refusal(reply: str) -> bool:
    """A server answers alike to a command that it lacks and to one that the sender may not use."""
    return bool(_REFUSED.search(reply))


class Console:
    def __init__(self, link: Link | None, settings: SharedSettings) -> None:
        self._link = link
        self._rcon = settings.rcon

    def run(self, command: str) -> str:
        """The server's reply."""
        if self._rcon.address:
            try:
                return _shared_rcon(self._rcon.address, self._rcon.password).run(command)
            except ServerUnavailable as error:
                raise Failure(Code.NOT_CONNECTED, str(error), "") from None
        if not (link := self._link):
            raise Failure(Code.NOT_CONNECTED, "The bot is not in the game.", "")
        _check_rights(link)
        reply = _as_bot(link, command, paced=False)
        if is_refusal(reply):
            _operators.discard(link)
            _check_rights(link)
        return reply


def _check_rights(link: Link) -> None:
    """At the pace of chat, since a server kicks everyone but operators for a burst."""
    if link in _operators:
        return
    name = link.username
    if not (reply := _as_bot(link, "time query gametime", paced=True)):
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
    _operators.add(link)


def _as_bot(link: Link, command: str, *, paced: bool) -> str:
    return str(link.bridge.call("operate", {"line": f"/{command}", "paced": paced}, timeout=30))


@lru_cache(maxsize=1)
def _shared_rcon(address: str, password: str) -> Rcon:
    return Rcon(address, password, _RCON_SECONDS)
