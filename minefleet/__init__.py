"""Fleets of Minecraft bots: jobs run in order, at most once, and the server confirms them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from minefleet import moved
from minefleet import redis_import as redis_import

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
    from minefleet.job import Job
    from minefleet.models.geometry import Position
    from minefleet.models.results import Code, Result, Status
    from minefleet.models.state import GameState
    from minefleet.thinking.policy import Decision, Policy, Situation, Visit

__all__ = [
    "BadInput",
    "Code",
    "Decision",
    "Fleet",
    "FleetUnavailable",
    "GameState",
    "Job",
    "MinecraftEnv",
    "MinecraftParallelEnv",
    "MinefleetError",
    "Policy",
    "Position",
    "Result",
    "Situation",
    "Status",
    "StillRunning",
    "Visit",
    "WorkerDown",
]
_MODULES = (
    *("errors", "models.geometry", "models.state", "models.results"),
    *("job", "fleet", "thinking.policy", "env"),
)


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that each process pays only for the parts that it needs.
    if name in __all__:
        for module in _MODULES:
            if found := getattr(import_module(f"minefleet.{module}"), name, None):
                return found
    if name in moved.MODULES:
        return import_module(f"minefleet.{name}")
    raise AttributeError(f"module 'minefleet' has no attribute {name!r}")
