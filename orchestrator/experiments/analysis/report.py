"""The report as one page that needs no other file, no network and no script."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from operator import attrgetter
from statistics import median

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template

from ..progress import ExperimentState, TrialState
from ..records import FORMAT, Attempt, Detail, Slot
from . import formatting
from .curves import plot
from .scores import analyse

MOST_LINES = 40_000
"""In all the logs of one page. A browser grows slow beyond that."""
MOST_LINES_EACH = 400
_LONGEST_LINE = 1500
_MOST_TASK_PLOTS = 48


@dataclass(frozen=True)
class _Line:
    clock: str
    bot: str
    kind: str
    text: str
    is_bad: bool = False


def render(experiment: ExperimentState, details: Iterable[tuple[Attempt, Detail]]) -> str:
    shown = {attempt.number for attempt in experiment.current}
    room = min(MOST_LINES_EACH, max(2, MOST_LINES // max(1, len(shown))))
    logs = {one.number: _log(detail, room) for one, detail in details if one.number in shown}
    scored = [attempt for attempt in experiment.current if attempt.is_scored]
    by_task: dict[str, list[Attempt]] = {task.name: [] for task in experiment.outline.tasks}
    for attempt in sorted(experiment.current, key=attrgetter("seed", "repeat", "condition")):
        by_task[attempt.task].append(attempt)
    cells: dict[tuple[str, str], list[tuple[Slot, TrialState]]] = defaultdict(list)
    for slot, state in experiment.states.items():
        cells[slot.task, slot.condition].append((slot, state))
    plots = {
        task: plot(own, solved=False)
        for task, attempts in list(by_task.items())[:_MOST_TASK_PLOTS]
        if (own := [attempt for attempt in attempts if attempt.is_scored])
    }
    return _template().render(
        format=FORMAT,
        outline=experiment.outline,
        analysis=analyse(experiment),
        scored=scored,
        numbers={one.name: number for number, one in enumerate(experiment.outline.conditions)},
        solved_plot=plot(scored, solved=True) if scored else None,
        task_plots=plots,
        most_plots=_MOST_TASK_PLOTS,
        cells=cells,
        latest={attempt.slot: attempt for attempt in experiment.current},
        by_task=by_task,
        logs=logs,
        versions=sorted({pair for attempt in scored for pair in attempt.versions.items()}),
    )


def _log(detail: Detail, room: int) -> list[_Line]:
    """A long one keeps its beginning and its end."""
    lines = []
    for moment in detail.trajectory:
        minutes, seconds = divmod((moment.time - detail.trajectory[0].time).total_seconds(), 60)
        text = moment.text[:_LONGEST_LINE] + "…" * (len(moment.text) > _LONGEST_LINE)
        is_bad = moment.data.get("success") is False and moment.data.get("status") != "cancelled"
        is_bad = is_bad or moment.data.get("event") == "death"
        clock = f"{minutes:.0f}:{int(seconds):02}"
        lines.append(_Line(clock, moment.bot, moment.kind, text, is_bad))
    if len(lines) > room + 1:
        gap = f"{len(lines) - room // 2 * 2:,} more entries are in the .jsonl files."
        lines[room // 2 : -(room // 2)] = [_Line("", "", "gap", gap)]
    return lines


@cache
def _template() -> Template:
    folder = files(__package__) / "templates"
    templates = Environment(
        loader=FunctionLoader(lambda name: (folder / name).read_text("utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"say": formatting, "median": median}
    return templates.get_template("report.html.j2")
