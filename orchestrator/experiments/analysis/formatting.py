"""Figures as text, alike in the terminal and on the page."""

from collections.abc import Callable

from minefleet.plurals import counted as counted

from .intervals import Estimate

NOTHING = "–"


def percent(share: float | None) -> str:
    if share is None:
        return NOTHING
    # Rounding must not turn nearly all into all, or a few into none.
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def points(difference: float) -> str:
    return f"{round(100 * difference):+}".replace("+0", "0")


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    if seconds < 120:
        return f"{seconds:.1f} s" if 0 < seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.1f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def more_seconds(difference: float) -> str:
    return f"{difference:+.1f} s"


def more_dollars(difference: float) -> str:
    return f"{'-' if difference < 0 else '+' if difference else ''}{dollars(abs(difference))}"


def chance(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def span(estimate: Estimate | None, word: Callable[[float], str]) -> str:
    if not estimate or estimate.low is None or estimate.high is None:
        return ""
    return f"{word(estimate.low)} to {word(estimate.high)}"


def with_span(estimate: Estimate | None, word: Callable[[float], str]) -> str:
    if not estimate:
        return NOTHING
    ends = span(estimate, word) if estimate.low != estimate.high else ""
    return f"{word(estimate.value)} ({ends})" if ends else word(estimate.value)


def score(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.2f}"
