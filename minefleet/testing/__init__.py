"""Tests of actions on a real fleet in the practice world. `fixtures` offers them to pytest."""

from minefleet.testing.stage import Stage, until
from minefleet.testing.stage_fleet import PROTECTED_Z, StageFleet

__all__ = ["PROTECTED_Z", "Stage", "StageFleet", "until"]
