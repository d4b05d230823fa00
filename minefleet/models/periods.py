"""Reads a length of time, such as `8h`, or the start of a period, such as `2026-03-01 22:00`."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from unicodedata import normalize

from minefleet.errors import BadInput
from minefleet.models.validation import shorten

Since = str | float | timedelta | datetime

_UNITS = {
    name: seconds
    for seconds, names in {
        1: "s sec secs second seconds 秒",
        60: "m min mins minute minutes 分 分钟",
        3600: "h hr hrs hour hours 时 小时",
        86400: "d day days 天",
        604800: "w week weeks 周",
    }.items()
    for name in names.split()
}
_PART = r"(\d+(?:\.\d+)?) *([^\d\s.]+) *"
_LONGEST_TEXT = 64
_EPOCH = datetime.fromtimestamp(0, UTC)


def start_of(since: Since, now: datetime) -> datetime:
    """A length of time counts back from `now`. A date or time without a zone is local."""
    with suppress(ValueError, OverflowError, OSError, TypeError):
        given = _read(since) if isinstance(since, str) else since
        if isinstance(given, datetime):
            return given.astimezone(UTC)
        seconds = given.total_seconds() if isinstance(given, timedelta) else given
        if seconds >= 0 and not isinstance(seconds, bool):
            return now - timedelta(seconds=min(seconds, (now - _EPOCH).total_seconds()))
    raise BadInput(
        "since should be a length of time with its unit, such as 90s, 30m, 8h or 2d, or a date "
        f"such as 2026-03-01 or 2026-03-01T22:00, not {shorten(since)}."
    )


def seconds_in(text: str) -> float | None:
    """Of a length of time with its units, such as `1h30m`."""
    text = normalize("NFKC", text).strip().lower()
    if len(text) > _LONGEST_TEXT or not re.fullmatch(f"(?:{_PART})+", text):
        return None
    parts = re.findall(_PART, text)
    is_known = all(unit in _UNITS for _, unit in parts)
    return sum(float(number) * _UNITS[unit] for number, unit in parts) if is_known else None


def _read(text: str) -> float | datetime:
    if len(text) > _LONGEST_TEXT:
        raise ValueError(text)
    if (seconds := seconds_in(text)) is not None:
        return seconds
    return datetime.fromisoformat(normalize("NFKC", text).strip().upper())
