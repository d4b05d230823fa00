"""Standing orders: an action that is sent to some bots again and again."""

from datetime import UTC, datetime
from typing import Annotated, Any, Self
from unicodedata import normalize

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from minefleet.models.periods import seconds_in
from minefleet.models.state import Record
from minefleet.models.validation import Input, Name, comma_separated, shorten

MAX_SCHEDULES = 1000
_SHORTEST, _LONGEST = 1, 366 * 86400


def next_by_cron(expression: str, after: float) -> float:
    """In Unix time. The expression is in this machine's time zone."""
    # Imported here, since reading settings should not load Celery.
    from celery import Celery
    from celery.schedules import crontab

    app = Celery(set_as_current=False)
    app.conf.enable_utc = False
    minute, hour, day, month, weekday = expression.split()
    start = datetime.fromtimestamp(after, UTC)
    table = crontab(minute, hour, weekday, day, month, app=app, nowfun=lambda: start)
    return after + float(table.remaining_estimate(start).total_seconds())


def _interval(given: Any) -> Any:
    if not (isinstance(given, str) and _SHORTEST <= (seconds_in(given) or 0) <= _LONGEST):
        raise ValueError(f"should be 1s to 366d, with its unit, such as 10m, not {shorten(given)}")
    return given.strip()


def _cron(text: str) -> str:
    expression = " ".join(normalize("NFKC", text).split())
    try:
        next_by_cron(expression, datetime.now(UTC).timestamp())
    except Exception:
        # Celery's parser raises errors of several kinds, and one for a day that never comes.
        wanted = 'a minute, an hour, a day, a month and a weekday, such as "0 6 * * *"'
        raise ValueError(f"should be {wanted}, not {shorten(text)}") from None
    return expression


class ScheduleSettings(Input):
    model_config = ConfigDict(use_attribute_docstrings=True)

    bots: Annotated[
        tuple[Name, ...], Field(min_length=1, max_length=256), BeforeValidator(comma_separated)
    ]
    """Each gets one job. `all` means every bot that the fleet has at that time."""
    action: dict[str, Any]
    """`action_type` and the parameters."""
    every: Annotated[str, BeforeValidator(_interval)] | None = None
    """Game time between runs, such as `10m`. The first run is at once."""
    cron: Annotated[str, Field(max_length=200), AfterValidator(_cron)] | None = None
    """Times by the wall clock, such as `0 6 * * *`."""

    @model_validator(mode="after")
    def _has_one_timing(self) -> Self:
        if (self.every is None) == (self.cron is None):
            raise ValueError(
                "a schedule needs either every, such as 10m, or cron. Give one of them"
            )
        return self


class Schedule(Record):
    id: str
    bots: tuple[str, ...]
    action: dict[str, Any]
    every: str | None = None
    cron: str | None = None
    from_file: bool = False
    """The fleet file lists it."""
    created_at: datetime
    due: float
    """For `every`, on the fleet's game clock. For `cron`, in Unix time."""
    runs: int = 0
    skipped: int = 0
    """Runs that were left out, because the one before had not ended."""
    last_jobs: tuple[str, ...] = ()
    problem: str | None = None
    """Why the last run could not be queued."""
