"""The errors that a caller can get. Each message names the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES = 100


class MinefleetError(Exception):
    """The base of every error that minefleet raises on purpose."""


class BadInput(MinefleetError, ValueError):
    """What was asked for cannot be right. Nothing was queued or changed."""


class FleetUnavailable(MinefleetError):
    """No fleet is running here, or its Redis does not answer."""


class ServerUnavailable(MinefleetError):
    """The game server or its RCON port does not answer, or refuses us."""


class SetupError(MinefleetError):
    """A program that the fleet needs could not be found, installed or started."""


class NewerFormat(MinefleetError):
    """Stored data comes from a later minefleet, and was left untouched."""

    def __init__(self, what: str, found: int, known: int) -> None:
        super().__init__(
            f"{what} has format {found}, but this minefleet reads up to format {known}. "
            "Upgrade minefleet; nothing was changed."
        )

    @classmethod
    def check(cls, what: object, found: object, known: int) -> None:
        if isinstance(found, int) and found > known:
            raise cls(str(what), found, known)


class StillRunning(MinefleetError, TimeoutError):
    """The wait for a job ran out. The job itself continues."""


class WorkerDown(StillRunning):
    """A job's bot has had no worker for long. The job stays queued."""


def hint(given: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest valid choice, or else all of them."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(given[:200].casefold(), by_folded, n=1, cutoff=0.6):
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    if not by_folded:
        return "There are none."
    names = list(by_folded.values())
    more = f" and {len(names) - _MOST_CHOICES} more" if len(names) > _MOST_CHOICES else ""
    return f"Choose from: {', '.join(names[:_MOST_CHOICES])}{more}."
