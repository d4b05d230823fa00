"""The figures of a report. Only scored trials count, and all that was left out is stated."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean, median
from typing import Literal

from minefleet.models.state import Record

from ..progress import ExperimentState, Progress
from ..records import Attempt
from . import intervals
from .intervals import Estimate

MOST_FOR_ALL_PAIRS = 6
"""With more conditions than this, each is compared with the first alone."""
_SLOW_TICKS = 18


class Score(Record):
    condition: str
    planned: int
    scored: int
    succeeded: int
    success: Estimate | None = None
    median_seconds: float | None = None
    """Of the trials that succeeded."""
    capped_seconds: float | None = None
    """The mean with each failure at its task's limit, so that giving up early is not fast."""
    mean_progress: float | None = None
    mean_calls: float | None = None
    mean_tokens: float | None = None
    mean_cost: float | None = None
    deaths: int = 0
    attempts: int
    lost_attempts: int
    loss_rate: Estimate | None = None
    lost_trials: int
    """Those that were lost at every attempt."""


class Difference(Record):
    """`condition` less `against`, over the tasks, seeds and repeats for which both were scored."""

    condition: str
    against: str
    pairs: int
    wins: int
    losses: int
    success: Estimate
    p: float
    adjusted_p: float = 1
    both_solved: int
    seconds: Estimate | None
    """Over the pairs that both solved."""
    cost: Estimate | None

    @property
    def is_clear(self) -> bool:
        return self.adjusted_p < 1 - intervals.CONFIDENCE


class FailureCount(Record):
    kind: Literal["failure", "lost", "invalid", "job"]
    code: str
    counts: dict[str, int]
    """By condition."""
    example: str = ""


class Analysis(Record):
    progress: Progress
    scores: tuple[Score, ...]
    differences: tuple[Difference, ...]
    troubles: tuple[FailureCount, ...]
    cautions: tuple[str, ...]


def analyse(state: ExperimentState) -> Analysis:
    attempts: dict[str, list[Attempt]] = {one.name: [] for one in state.outline.conditions}
    for attempt in state.current:
        attempts[attempt.condition].append(attempt)
    scores = tuple(_score(name, own, state) for name, own in attempts.items())
    return Analysis(
        progress=state.progress(),
        scores=scores,
        differences=_differences(attempts),
        troubles=_troubles(state.current),
        cautions=tuple(_cautions(state, scores)),
    )


def _score(name: str, attempts: Sequence[Attempt], experiment: ExperimentState) -> Score:
    states = [state for slot, state in experiment.states.items() if slot.condition == name]
    scored = [attempt for attempt in attempts if attempt.is_scored]
    times = [attempt.seconds for attempt in scored if attempt.outcome == "success"]
    lost = sum(attempt.outcome == "lost" for attempt in attempts)
    score = Score(
        condition=name,
        planned=len(states),
        scored=len(scored),
        succeeded=len(times),
        attempts=len(scored) + lost,
        lost_attempts=lost,
        loss_rate=intervals.wilson(lost, len(scored) + lost) if scored or lost else None,
        lost_trials=states.count("lost"),
    )
    if not scored:
        return score
    limits = {task.name: task.max_seconds for task in experiment.outline.tasks}
    capped = [one.seconds if one.outcome == "success" else limits[one.task] for one in scored]
    costs = [attempt.cost for attempt in scored if attempt.cost is not None]
    return score.but(
        success=intervals.wilson(len(times), len(scored)),
        median_seconds=median(times) if times else None,
        capped_seconds=fmean(capped),
        mean_progress=fmean(attempt.progress for attempt in scored),
        mean_calls=fmean(attempt.model_calls for attempt in scored),
        mean_tokens=fmean(one.input_tokens + one.output_tokens for one in scored),
        mean_cost=fmean(costs) if len(costs) == len(scored) else None,
        deaths=sum(attempt.deaths for attempt in scored),
    )


def _differences(attempts: dict[str, list[Attempt]]) -> tuple[Difference, ...]:
    blocks = {
        name: {(one.task, one.seed, one.repeat): one for one in own if one.is_scored}
        for name, own in attempts.items()
    }
    first, found = next(iter(blocks)), []
    for against, name in combinations(blocks, 2):
        if len(blocks) <= MOST_FOR_ALL_PAIRS or against == first:
            ours, theirs = blocks[name], blocks[against]
            if pairs := [(ours[block], theirs[block]) for block in ours if block in theirs]:
                found.append(_difference(name, against, pairs))
    adjusted = intervals.holm([difference.p for difference in found])
    return tuple(one.but(adjusted_p=p) for one, p in zip(found, adjusted, strict=True))


def _difference(name: str, against: str, pairs: Sequence[tuple[Attempt, Attempt]]) -> Difference:
    table = Counter((a.outcome == "success", b.outcome == "success") for a, b in pairs)
    wins, losses = table[True, False], table[False, True]
    times = [a.seconds - b.seconds for a, b in pairs if a.outcome == b.outcome == "success"]
    costs = [a.cost - b.cost for a, b in pairs if a.cost is not None and b.cost is not None]
    return Difference(
        condition=name,
        against=against,
        pairs=len(pairs),
        wins=wins,
        losses=losses,
        success=intervals.paired_shares(table[True, True], wins, losses, table[False, False]),
        p=intervals.mcnemar(wins, losses),
        both_solved=len(times),
        seconds=intervals.mean(times) if times else None,
        cost=intervals.mean(costs) if len(costs) == len(pairs) else None,
    )


def _troubles(attempts: Sequence[Attempt]) -> tuple[FailureCount, ...]:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    examples: dict[tuple[str, str], str] = {}
    for attempt in attempts:
        if attempt.code and attempt.outcome != "stopped":
            counts[attempt.outcome, attempt.code][attempt.condition] += 1
            examples.setdefault((attempt.outcome, attempt.code), attempt.message)
        for code, count in attempt.failed_jobs.items() if attempt.is_scored else ():
            counts["job", code][attempt.condition] += count
    return tuple(
        FailureCount.model_validate(
            {"kind": kind, "code": code, "counts": by, "example": examples.get((kind, code), "")}
        )
        for (kind, code), by in sorted(counts.items(), key=lambda pair: -pair[1].total())
    )


def _cautions(state: ExperimentState, scores: Sequence[Score]) -> list[str]:
    progress, cautions = state.progress(), []
    if progress.done < progress.total:
        cautions.append(
            f"Only {progress.done} of {progress.total} trials have ended. Short trials end first "
            "and the conditions may not have met the same tasks, so these figures will change."
        )
    for score in scores:
        if score.lost_trials:
            ended = score.scored + score.lost_trials
            cautions.append(
                f"{score.condition} lost {score.lost_trials} of {ended} trials at every attempt. "
                f"With them its success would lie between {score.succeeded / ended:.0%} and "
                f"{(score.succeeded + score.lost_trials) / ended:.0%}."
            )
    for (kind, name), message in state.faults.items():
        cautions.append(f"The {kind} {name} could not be set up, and was skipped. {message}")
    scored = [attempt for attempt in state.current if attempt.is_scored]
    if dropped := sum(attempt.is_scored for attempt in state.attempts) - len(scored):
        cautions.append(
            f"Scored trials that the experiment file no longer lists are left out: {dropped}. "
            "They are still in trials.jsonl."
        )
    if slow := sum((one.tick_rate or _SLOW_TICKS) < _SLOW_TICKS for one in scored):
        cautions.append(
            f"In {slow} of {len(scored)} trials the server made under {_SLOW_TICKS} of its 20 "
            "ticks a second, so times are too long. Lower --parallel, or use a quieter machine."
        )
    for part in ("minefleet", "minecraft"):
        if len(versions := {one.versions[part] for one in scored if part in one.versions}) > 1:
            cautions.append(
                f"The trials ran on different versions of {part}: {', '.join(sorted(versions))}."
            )
    return cautions
