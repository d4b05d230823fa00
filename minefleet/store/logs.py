"""The latest lines of each worker's log, so that they can be read from any machine."""

from collections.abc import Iterable
from datetime import UTC, datetime

from minefleet.models.state import Record
from minefleet.store.database import LONGEST_BLOCK, Store

MAX_LINES = 5000
"""For each bot."""
MAX_TEXT = 8000


class LogLine(Record):
    id: str
    time: datetime
    """By the worker's clock."""
    level: str
    text: str
    """With a traceback, it has several lines."""


class LogStore(Store):
    def add(self, bot: str, lines: Iterable[tuple[float, str, str]]) -> None:
        """Each line is its time, its level and its text."""
        writes = self._redis.pipeline()
        for time, level, text in lines:
            if len(text) > MAX_TEXT:
                text = f"{text[: MAX_TEXT // 2]} [...] {text[-MAX_TEXT // 2 :]}"
            fields = {"time": time, "level": level, "text": text.encode(errors="backslashreplace")}
            writes.xadd(self._keys.log(bot), fields, maxlen=MAX_LINES)
        writes.execute()

    def latest(self, bot: str, limit: int | None) -> list[LogLine]:
        """Oldest first."""
        count = None if limit is None else min(limit, 2 * MAX_LINES)
        page = self._redis.xrevrange(self._keys.log(bot), count=count) if count != 0 else []
        return [_line(*raw) for raw in reversed(page)]

    def after(self, bot: str, line_id: str, *, wait: bool) -> list[LogLine]:
        """The lines that follow one. With `wait`, waits a moment when there are none yet."""
        block = round(1000 * LONGEST_BLOCK) if wait else None
        streams = self._redis.xread({self._keys.log(bot): line_id}, block=block)
        return [_line(*raw) for _, page in streams for raw in page]


def _line(line_id: str, fields: dict[str, str]) -> LogLine:
    time = datetime.fromtimestamp(float(fields["time"]), UTC)
    return LogLine(id=line_id, time=time, level=fields["level"], text=fields["text"])
