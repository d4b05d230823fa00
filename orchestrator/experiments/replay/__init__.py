"""Plays a trial's recorded jobs again, with no model, and compares the results.

`recording` finds the trial, `steps` reads its jobs and their times, `player` sends them to a fresh
fleet, and `comparison` says what differs.
"""

from .comparison import Replay, ReplayedStep, StepDifference
from .running import replay_trial

__all__ = ["Replay", "ReplayedStep", "StepDifference", "replay_trial"]
