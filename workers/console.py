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
    def __init__(self, link: Link, settings: SharedSettings) -> None:
        self._link = link
        self._rcon = settings.rcon

    def run(self, command: str) -> str:
        """The server's reply."""
        if self._rcon.address:
            try:
                return _shared_rcon(self._rcon.address, self._rcon.password).run(command)
            except ServerUnavailable as error:
                raise Failure(Code.NO_RIGHTS, str(error), "") from None
        self._check_rights()
        reply = self._as_bot(command, paced=False)
        if is_refusal(reply):
            _operators.discard(self._link)
            self._check_rights()
        return reply

    def _check_rights(self) -> None:
        """At the pace of chat, since a server kicks everyone but operators for a burst."""
        if self._link in _operators:
            return
        name = self._link.username
        if not (reply := self._as_bot("time query gametime", paced=True)):
            raise Failure(
                Code.NO_RIGHTS,
                f"The server does not answer the commands of {name}.",
                "Run `gamerule sendCommandFeedback true` there, or give the fleet its RCON.",
            )
        if is_refusal(reply):
            raise Failure(
                Code.NO_RIGHTS,
                f"{name} is not an operator, and the fleet has no RCON.",
                f"Run `op {name}` on the server (in a LAN world, allow cheats), or set up RCON.",
            )
        _operators.add(self._link)

    def _as_bot(self, command: str, *, paced: bool) -> str:
        order = {"line": f"/{command}", "paced": paced}
        return str(self._link.bridge.call("operate", order, timeout=30))


@lru_cache(maxsize=1)
def _shared_rcon(address: str, password: str) -> Rcon:
    return Rcon(address, password, _RCON_SECONDS)
