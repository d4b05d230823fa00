"""Tests of actions on a real fleet in the practice world. `fixtures` offers them to pytest."""

from minefleet.testing.stage import Stage, until
from minefleet.testing.theatre import PROTECTED_Z, Theatre

__all__ = ["PROTECTED_Z", "Stage", "Theatre", "until"]
