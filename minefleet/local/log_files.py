"""Reads a worker's log file, for when Redis does not have its lines."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from minefleet.local.home import Home
from minefleet.store.logs import LogLine

_STAMP = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3}) ([A-Z]+) (.*)")


def read_worker_log(home: Home, bot: str) -> list[LogLine]:
    """Oldest first. The lines have no ids, and one without a time belongs to the one before."""
    wanted = home.log(f"worker-{bot.strip()}").name.lower()
    path = next((p for p in (home.path / "logs").glob("*") if p.name.lower() == wanted), None)
    if path is None:
        return []
    entries = [(datetime.fromtimestamp(path.stat().st_mtime), "ERROR", list[str]())]
    for text in path.read_text("utf-8", errors="replace").split("\n"):
        if found := _STAMP.fullmatch(text):
            with suppress(ValueError):
                entries.append((datetime.fromisoformat(found[1]), found[2], []))
                text = found[3]
        if text:
            entries[-1][2].append(text)
    return [
        LogLine(id="", time=time.astimezone(UTC), level=level, text="\n".join(texts))
        for time, level, texts in entries
        if texts
    ]
