"""Estimates with 95% intervals that hold for the small samples that games allow."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev

from minefleet.models.state import Record

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Estimate(Record):
    value: float
    low: float | None = None
    high: float | None = None
    """The two ends are None where one observation is all there is."""


def wilson(hits: int, trials: int) -> Estimate:
    """A share, with Wilson's score interval."""
    low, high = _wilson_ends(hits, trials)
    return Estimate(value=hits / trials, low=low, high=high)


def paired_shares(both: int, only_first: int, only_second: int, neither: int) -> Estimate:
    """The first share less the second. Method 10 of Newcombe (1998), Statist. Med. 17, 2635."""
    pairs = both + only_first + only_second + neither
    first, second = both + only_first, both + only_second
    margins = first * (pairs - first) * second * (pairs - second)
    agreement = float(both * neither - only_first * only_second)
    if agreement > 0:
        agreement = max(0, agreement - pairs / 2)
    correlation = agreement / math.sqrt(margins) if margins else 0

    def reach(one: float, other: float) -> float:
        return math.sqrt(max(0, one**2 - 2 * correlation * one * other + other**2))

    (low1, high1), (low2, high2) = _wilson_ends(first, pairs), _wilson_ends(second, pairs)
    share1, share2 = first / pairs, second / pairs
    return Estimate(
        value=share1 - share2,
        low=share1 - share2 - reach(share1 - low1, high2 - share2),
        high=share1 - share2 + reach(high1 - share1, share2 - low2),
    )


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value, from the pairs that disagree."""
    pairs, tail, ways = only_first + only_second, 0, 1
    for count in range(min(only_first, only_second) + 1):
        tail += ways
        ways = ways * (pairs - count) // (count + 1)
    return min(1.0, 2 * tail / (1 << pairs))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted for their number, since of many comparisons one is bound to look significant."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = floor = min(1.0, max(floor, (len(p_values) - rank) * p_values[index]))
    return adjusted


def mean(values: Sequence[float]) -> Estimate:
    """With Student's interval."""
    centre = fmean(values)
    if len(values) < 2:
        return Estimate(value=centre)
    reach = _student(len(values) - 1) * stdev(values) / math.sqrt(len(values))
    return Estimate(value=centre, low=centre - reach, high=centre + reach)


def _wilson_ends(hits: int, trials: int) -> tuple[float, float]:
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    reach = _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return centre - reach if hits else 0, centre + reach if hits < trials else 1


def _student(freedom: int) -> float:
    """The critical t. Its distribution is a finite series in the angle atan(t / √freedom)."""

    def within(angle: float) -> float:
        is_odd = freedom % 2
        total, term = 0.0, math.cos(angle) if is_odd else 1.0
        for power in range(is_odd, freedom - 1, 2):
            total += term
            term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
        series = math.sin(angle) * total
        return (angle + series) * 2 / math.pi if is_odd else series

    low, high = 0.0, math.pi / 2
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if within(middle) < CONFIDENCE else (low, middle)
    return math.sqrt(freedom) * math.tan(low)
