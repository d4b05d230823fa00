"""What `run` would do."""

import heapq
from collections.abc import Iterable
from typing import Any

from ..output import columns, print_json, say
from .analysis import formatting
from .progress import ExperimentState
from .records import Slot
from .spec.checks import longest_times
from .spec.experiment import Experiment

_ENDED = ("success", "failure", "lost")


def preview(
    experiment: Experiment, past: ExperimentState | None, parallel: int, as_json: bool
) -> None:
    """`past` is where the experiment stands under the new file, if it has run before."""
    times = longest_times(experiment)
    states = past.states if past else {}
    due = {slot: most for slot, most in times.items() if states.get(slot) not in _ENDED}
    lanes = max(1, min(parallel, len(experiment.servers) or parallel))
    worst = _makespan(due.values(), lanes)
    with_retries = _makespan([most * (1 + experiment.retries) for most in due.values()], lanes)

    def row(slot: Slot) -> dict[str, Any]:
        state = "waiting" if slot in due else states[slot]
        return slot._asdict() | {"state": state, "worst_case_seconds": times[slot]}

    if as_json:
        trials = {"name": experiment.name, "trials": [*map(row, times)], "to_run": len(due)}
        totals = {"worst_case_seconds": worst, "worst_case_seconds_with_retries": with_retries}
        print_json(trials | totals)
        return
    heads = [(head, "bold") for head in (*Slot._fields, "at most")]
    rows = [
        (*map(str, slot), formatting.duration(most) if slot in due else f"done: {states[slot]}")
        for slot, most in times.items()
    ]
    columns([heads, *rows])
    say(
        f"{len(due)} of {formatting.counted(len(times), 'trial')} to run, {lanes} at a time. "
        f"Worst case: {formatting.duration(worst)}, "
        f"or {formatting.duration(with_retries)} with every retry."
    )
    if experiment.speed not in (None, 1):
        say("These times are for the normal rate. The machine decides how much faster they run.")
    if experiment.pause != "never" and not all(one.built_in for one in experiment.all_conditions):
        pause = formatting.duration(experiment.max_pause_seconds)
        say(f"That allows for {pause} of thinking in each trial (max_pause_seconds).")
    if experiment.max_cost:
        say(f"It stops when {formatting.dollars(experiment.max_cost)} is spent.")


def _makespan(durations: Iterable[float], lanes: int) -> float:
    ends = [0.0] * lanes
    for duration in durations:
        heapq.heapreplace(ends, ends[0] + duration)
    return max(ends)
