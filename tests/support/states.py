"""Game states for tests of pure logic."""

from datetime import UTC, datetime
from typing import Any

from minefleet.models.geometry import Point
from minefleet.models.state import GameState


def game_state(at: tuple[float, float, float] = (0.5, 64, 0.5), **changes: Any) -> GameState:
    """A healthy bot with empty hands."""
    usual = {
        "time": datetime.now(UTC),
        "version": "1.21.4",
        "dimension": "overworld",
        "game_mode": "survival",
        "position": Point(x=at[0], y=at[1], z=at[2]),
        "health": 20,
        "food": 20,
        "oxygen": 20,
        "inventory": {},
        "used_slots": len(changes.get("inventory", ())),
    }
    return GameState(**usual | changes)
