"""Experiments in the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Group
from rich.text import Text

from ..output import Part, columns, line, say
from .analysis import formatting
from .analysis.scores import Analysis
from .progress import Progress
from .records import Attempt

_COLOURS = {"success": "green", "failure": "red", "lost": "yellow", "invalid": "yellow"}
_BAR = 24
_MOST_RUNNING = 16


def attempt_line(attempt: Attempt) -> Text:
    why = f"  {attempt.code}: {attempt.message}" if attempt.code else ""
    outcome = f"{attempt.outcome:<8}", _COLOURS.get(attempt.outcome, "dim")
    return line(outcome, f"{attempt.slot}  {formatting.duration(attempt.seconds)}", (why, "dim"))


def board(experiments: Sequence[Progress]) -> Group:
    return Group(*(text for progress in experiments for text in progress_lines(progress)))


def progress_lines(progress: Progress) -> Iterator[Text]:
    filled = _BAR * progress.done // progress.total
    facts = [f"{progress.done}/{progress.total} trials"]
    if progress.lost_attempts:
        facts.append(f"{formatting.counted(progress.lost_attempts, 'attempt')} lost")
    if progress.invalid:
        facts.append(f"{progress.invalid} could not be set up")
    if progress.cost or progress.max_cost:
        limit = f" of {formatting.dollars(progress.max_cost)}" if progress.max_cost else ""
        facts.append(f"{formatting.dollars(progress.cost)}{limit}")
    if progress.seconds_left:
        facts.append(f"about {formatting.duration(progress.seconds_left)} left")
    bar = ("#" * filled, "cyan"), ("-" * (_BAR - filled), "dim")
    state = progress.state.replace("_", " ")
    yield line((progress.name, "bold"), f"  {state}  ", *bar, "  ", ", ".join(facts))
    if progress.note:
        yield line("  ", (progress.note, "yellow"))
    for one in progress.conditions:
        yield line(f"  {one.name}: {one.succeeded} of {one.scored} solved")
    for trial in progress.running[:_MOST_RUNNING]:
        stage = f"{formatting.duration(trial.seconds)}, {trial.progress:.0%}"
        yield line((f"  > {trial.trial}  {stage if trial.seconds else 'setting up'}", "dim"))


def show_analysis(analysis: Analysis) -> None:
    heads = (
        "condition",
        "solved",
        "success (95%)",
        "score",
        "median time",
        "cost a trial",
        "lost attempts",
    )
    rows: list[Sequence[Part]] = [[(head, "bold") for head in heads]]
    rows += [
        (
            score.condition,
            f"{score.succeeded}/{score.scored}",
            formatting.with_span(score.success, formatting.percent),
            formatting.score(score.mean_progress),
            formatting.duration(score.median_seconds),
            formatting.dollars(score.mean_cost) if score.scored else formatting.NOTHING,
            f"{score.lost_attempts}/{score.attempts}",
        )
        for score in analysis.scores
    ]
    columns(rows)
    if analysis.differences:
        titles = ("paired difference", "pairs", "success, points (95%)", "p", "time, both solved")
        rows = [[(title, "bold") for title in titles]]
        rows += [
            (
                f"{one.condition} against {one.against}",
                str(one.pairs),
                formatting.with_span(one.success, formatting.points),
                formatting.chance(one.adjusted_p),
                formatting.with_span(one.seconds, formatting.more_seconds),
            )
            for one in analysis.differences
        ]
        say()
        columns(rows)
    for caution in analysis.cautions:
        say((caution, "yellow"))
