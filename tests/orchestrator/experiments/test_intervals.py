from itertools import product
from math import comb

import pytest

from minefleet.orchestrator.experiments.analysis import intervals


def ends(estimate):
    return pytest.approx((estimate.low, estimate.high), abs=1e-4)


@pytest.mark.parametrize(
    ("hits", "trials", "expected"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (29, 29, (0.8830, 1))],
)
def test_wilson_intervals(hits, trials, expected):
    assert expected == ends(intervals.wilson(hits, trials))


@pytest.mark.parametrize(
    "chances", [(0.4, 0.1, 0.1, 0.4), (0.3, 0.4, 0.1, 0.2), (0.05, 0.8, 0.05, 0.1)]
)
def test_the_paired_interval_covers_the_truth_as_often_as_it_says(chances):
    pairs, covered = 18, 0
    for a, b, c in product(range(pairs + 1), repeat=3):
        if (d := pairs - a - b - c) >= 0:
            found = intervals.paired_shares(a, b, c, d)
            ways = comb(pairs, a) * comb(pairs - a, b) * comb(pairs - a - b, c)
            chance = ways * chances[0] ** a * chances[1] ** b * chances[2] ** c * chances[3] ** d
            covered += chance * (found.low <= chances[1] - chances[2] <= found.high)
            assert -1 <= found.low <= found.value <= found.high <= 1
    assert 0.93 < covered < 0.99


def test_it_takes_six_wins_in_a_row_to_show_a_difference():
    assert [intervals.mcnemar(wins, 0) for wins in (0, 5, 6)] == [1, 1 / 16, 1 / 32]
    assert intervals.mcnemar(2, 8) == 2 * (1 + 10 + 45) / 1024


def test_many_comparisons_need_more_evidence():
    assert intervals.holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


@pytest.mark.parametrize(("size", "t"), [(2, 12.7062), (4, 3.1824), (5, 2.7764), (31, 2.0423)])
def test_means_have_students_interval(size, t):
    # The standard error of this sample is 1.
    found = intervals.mean([size] + [0] * (size - 1))
    assert ends(found) == (1 - t, 1 + t)


def test_one_observation_has_no_interval():
    assert intervals.mean([3]).model_dump() == {"value": 3, "low": None, "high": None}
