"""Freezes or thaws the server, and believes only what the server then says."""

import re
import time
from collections.abc import Callable

from minefleet.models.results import Code
from minefleet.plugins import Failure

from .console import is_refusal

_WATCH_SECONDS = 0.25
"""Five ticks, so that a server that lags is not taken for one that stands still."""

Run = Callable[[str], str]


def set_frozen(run: Run, frozen: bool, toggle: str | None) -> None:
    """Safe to repeat, even with a `toggle`. Raises Failure when the world did not follow."""
    if toggle:
        return _set_by_toggle(run, frozen, toggle)
    reply = run("tick freeze" if frozen else "tick unfreeze")
    if is_refusal(reply):
        if frozen:
            raise Failure(
                Code.NOT_CONFIRMED,
                "Pausing is not supported: this server has no /tick freeze, which came in 1.20.3.",
                'With a pause mod, name its command: pause_command = "/pause" under [server].',
            )
    elif ("frozen" if frozen else "running") not in reply and _is_frozen(run) != frozen:
        raise Failure(Code.NOT_CONFIRMED, f"To /tick the server said: {reply!r}.", "See its log.")
    return None


def _set_by_toggle(run: Run, frozen: bool, toggle: str) -> None:
    if _is_frozen(run) == frozen:
        return
    reply = run(toggle.removeprefix("/"))
    if _is_frozen(run) != frozen:
        raise Failure(
            Code.NOT_CONFIRMED,
            f"{toggle} did not {'stop' if frozen else 'start'} the game's clock. "
            f"The server said: {reply!r}.",
            "Check that the pause mod is installed.",
        )


def _is_frozen(run: Run) -> bool:
    before = _game_time(run)
    time.sleep(_WATCH_SECONDS)
    return _game_time(run) == before


def _game_time(run: Run) -> int:
    reply = run("time query gametime")
    if is_refusal(reply) or not (found := re.search(r"\d+", reply)):
        raise Failure(
            Code.NOT_CONFIRMED,
            f"A pause cannot be checked: asked for the game's time, the server said {reply!r}.",
            "",
        )
    return int(found[0])
