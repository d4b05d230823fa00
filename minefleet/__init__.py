"""Fleets of Minecraft bots: jobs run in order, at most once, and the server confirms them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minefleet.env import MinecraftEnv, MinecraftParallelEnv
    from minefleet.errors import (
        BadInput,
        FleetUnavailable,
        MinefleetError,
        StillRunning,
        WorkerDown,
    )
    from minefleet.fleet import Fleet
    from minefleet.geometry import Position
    from minefleet.job import Job
    from minefleet.results import Code, Result, Status
    from minefleet.state import GameState

__all__ = [
    "BadInput",
    "Code",
    "Fleet",
    "FleetUnavailable",
    "GameState",
    "Job",
    "MinecraftEnv",
    "MinecraftParallelEnv",
    "MinefleetError",
    "Position",
    "Result",
    "Status",
    "StillRunning",
    "WorkerDown",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that each process pays only for the parts that it needs.
    if name in __all__:
        for module in ("errors", "geometry", "state", "results", "job", "fleet", "env"):
            if found := getattr(import_module(f"minefleet.{module}"), name, None):
                return found
    raise AttributeError(f"module 'minefleet' has no attribute {name!r}")
