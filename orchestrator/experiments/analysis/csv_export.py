"""One row for each trial that has ended, for pandas and for spreadsheets."""

import csv
import io
import re
from collections import Counter

from ..progress import ExperimentState

_COLUMNS = (
    *("experiment", "task", "condition", "seed", "repeat", "outcome", "success", "code"),
    *("progress", "seconds", "paused_seconds", "setup_seconds", "bots", "turns", "jobs"),
    *("failed_jobs", "deaths", "model_calls", "input_tokens", "output_tokens", "cost"),
    *("lost_attempts", "tick_rate", "started_at", "runner", "minefleet", "minecraft"),
    *("message", "format"),
)
_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]")


def as_csv(experiment: ExperimentState) -> str:
    losses = Counter(attempt.slot for attempt in experiment.current if attempt.outcome == "lost")
    latest = {(attempt.slot, attempt.outcome): attempt for attempt in experiment.current}
    # Without the byte order mark, Excel misreads every name that is not ASCII.
    text = io.StringIO()
    text.write("\ufeff")
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for slot, state in experiment.states.items():
        if state != "waiting" and state != "running" and (attempt := latest.get((slot, state))):
            row = attempt.model_dump(mode="json") | attempt.versions
            row |= {
                # Left empty for a trial that was not scored, so that a mean passes over it.
                "success": int(state == "success") if attempt.is_scored else None,
                "failed_jobs": sum(attempt.failed_jobs.values()),
                "lost_attempts": losses[slot],
            }
            writer.writerow(_cell(row.get(column)) for column in _COLUMNS)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 6)
    if not isinstance(value, str):
        return value
    # A spreadsheet that splits at semicolons would start a cell after each one.
    plain = re.sub(r";(?=[\s\"]*[=+\-@])", ";'", re.sub(r"[\x00-\x1f]+", " ", value))
    return f"'{plain}" if _FORMULA_START.match(plain) else plain
