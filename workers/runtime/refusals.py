"""What to do when a login is refused or a connection ends."""

import re
from enum import Enum, auto


class Refusal(Enum):
    PASSING = auto()
    THROTTLED = auto()
    FINAL = auto()
    REGENERATED = auto()
    """The practice world has been replaced by a fresh one."""


_UNVERIFIED = r"unverified_username|verify username"
_NO_PROFILE_KEY = r"(missing|invalid|expired)_public_key"
_RULES = (
    # First, since the rest of this reason is a host name of the server's choosing.
    (r"^The server tried to transfer", Refusal.FINAL, ""),
    (r"^The server said: The world is being regenerated", Refusal.REGENERATED, ""),
    (r"throttl|too fast", Refusal.THROTTLED, "The fleet now paces its joins."),
    (r"\bbanned", Refusal.FINAL, "Have the ban lifted, then restart the worker."),
    (r"white-?list", Refusal.FINAL, "Put the bot on the whitelist, then restart the worker."),
    (
        r"outdated|incompatible|unsupported|not supported|no data available|server is version",
        Refusal.FINAL,
        "Set server.version to the server's, which mineflayer must support.",
    ),
    (_UNVERIFIED, Refusal.FINAL, 'The server is in online mode: set auth = "microsoft".'),
    (
        _NO_PROFILE_KEY,
        Refusal.FINAL,
        'The server has enforce-secure-profile on: set auth = "microsoft", or turn that off.',
    ),
    (r"own minecraft", Refusal.FINAL, "Sign in with an account that owns the Java edition."),
    (
        r"ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|UNREACH|did not answer",
        Refusal.PASSING,
        "Check that the server runs, and its address.",
    ),
)


def judge(reason: str, *, signs_in: bool = False) -> tuple[Refusal, str]:
    """The kind of refusal, and the fix."""
    if signs_in and re.search(f"{_UNVERIFIED}|{_NO_PROFILE_KEY}", reason, re.IGNORECASE):
        return Refusal.PASSING, "The session service may be down."
    for pattern, refusal, fix in _RULES:
        if re.search(pattern, reason, re.IGNORECASE):
            return refusal, fix
    return Refusal.PASSING, ""
