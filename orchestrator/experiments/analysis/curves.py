"""Progress over time, as the steps of a plot."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..records import Attempt

_RESOLUTION = 400
"""Steps that lie closer together than this part of the axis are drawn as one."""
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)

Steps = list[tuple[float, float]]
"""Each place on the time axis, from 0 to 1, with the share from then on."""


@dataclass(frozen=True)
class Plot:
    ticks: list[tuple[float, str]]
    lines: dict[str, Steps]
    """By condition."""


def plot(attempts: Sequence[Attempt], *, solved: bool) -> Plot:
    """The mean of the trials' progress, or the share `solved`. An ended trial keeps its value."""
    longest = max(1.0, *(attempt.seconds for attempt in attempts))
    step = next((s for s in _CLOCK_STEPS if longest / s <= 5), 3600 * math.ceil(longest / 18000))
    end = step * math.ceil(longest / step)
    curves: dict[str, list[Sequence[tuple[float, float]]]] = defaultdict(list)
    for attempt in attempts:
        success = [(attempt.seconds, 1.0)] if attempt.outcome == "success" else []
        curves[attempt.condition].append(success if solved else attempt.curve)
    unit, size = ("h", 3600) if step >= 3600 else ("min", 60) if step >= 60 else ("s", 1)
    return Plot(
        [(at / end, f"{at // size} {unit}" if at else "0") for at in range(0, end + 1, step)],
        {condition: _mean(own, end) for condition, own in curves.items()},
    )


def _mean(curves: Sequence[Sequence[tuple[float, float]]], end: float) -> Steps:
    changes: dict[int, float] = defaultdict(float, {0: 0})
    for curve in curves:
        before = 0.0
        for seconds, share in curve:
            changes[min(_RESOLUTION, round(seconds / end * _RESOLUTION))] += share - before
            before = share
    steps, total = [], 0.0
    for place in sorted(changes):
        total += changes[place]
        steps.append((place / _RESOLUTION, total / len(curves)))
    return steps
