"""Puts bots into a known state: by RCON where the fleet has it, or else as operators."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from minefleet.actions.unlisted import ResetBot, ResetOptions
from minefleet.control.batch import explained, run_round
from minefleet.control.errors import NoRights, ResetFailed, Unreachable
from minefleet.errors import BadInput
from minefleet.fleet import Fleet
from minefleet.models.results import Code, Result

Options = ResetOptions | Mapping[str, Any] | None

_ERRORS: dict[str | None, type[Exception]] = {
    Code.NO_RIGHTS: NoRights,
    Code.BAD_INPUT: BadInput,
    Code.UNKNOWN_NAME: BadInput,
    Code.NOT_CONNECTED: Unreachable,
    Code.DISCONNECTED: Unreachable,
    Code.WORKER_STOPPED: Unreachable,
}


def read_options(given: Options, source: str = "The reset's options") -> ResetOptions:
    if isinstance(given, ResetOptions):
        return given
    return ResetOptions.read({} if given is None else given, source)


def reset_bots(
    fleet: Fleet, options: Mapping[str, Options], *, seed: int = 0, timeout: float = 600
) -> dict[str, Result]:
    """Resets these bots at once, each after the jobs that it has queued, and returns when the
    server has confirmed every one. One seed gives each bot its own start, the same every time."""
    actions = {
        bot: ResetBot(options=read_options(given), seed=_own_seed(seed, bot))
        for bot, given in options.items()
    }
    results = run_round(fleet, actions, timeout)
    for bot, result in results.items():
        if not result.success:
            error = _ERRORS.get(result.code, ResetFailed)
            raise error(f"Cannot reset {bot}. {explained(result)}")
    return results


def reset_bot(
    fleet: Fleet, bot: str, options: Options = None, *, seed: int = 0, timeout: float = 600
) -> Result:
    return reset_bots(fleet, {bot: options}, seed=seed, timeout=timeout)[bot]


def _own_seed(seed: int, bot: str) -> int:
    return int.from_bytes(sha256(f"{seed} {bot.lower()}".encode()).digest()[:6])
