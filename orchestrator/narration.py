"""Shows what bots think and do while they pursue a goal."""

from collections.abc import Iterable
from contextlib import suppress

from redis import RedisError
from rich.text import Text

from minefleet.fleet import Fleet
from minefleet.models.goals import Goal

from .output import line, note, say
from .views import entry_line, spent


class Narrator:
    def __init__(self, fleet: Fleet, bots: Iterable[str], *, aside: bool) -> None:
        """With `aside` it writes to stderr, which leaves stdout to JSON."""
        self._memory = fleet.stores.memory
        self._cursors = {bot: "".join(e.id for e in fleet.memory(bot, 1)) or "0" for bot in bots}
        self._width = max(map(len, self._cursors), default=0)
        self._show = note if aside else say

    def catch_up(self) -> None:
        with suppress(RedisError):
            news = self._memory.since(self._cursors)
            self._cursors |= {bot: entries[-1].id for bot, entries in news.items()}
            merged = [(entry, bot) for bot, entries in news.items() for entry in entries]
            for entry, bot in sorted(merged, key=lambda pair: pair[0].time):
                self._show((f"{bot:<{self._width}}  ", "bold"), entry_line(entry))


def ending_line(goal: Goal) -> Text:
    assert goal.ending
    turns = sum(goal.turns.values())
    return line(
        (goal.ending.outcome.replace("_", " "), "green" if goal.ending.success else "red"),
        f": {goal.ending.message} ",
        (f"({goal.seconds:.0f} s, {turns} turn{'s' * (turns != 1)}, {spent(goal.spend)})", "dim"),
    )
