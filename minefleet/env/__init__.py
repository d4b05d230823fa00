"""Minecraft as a Gymnasium environment. Importing this registers `Minefleet-v0`."""

from typing import TYPE_CHECKING, Any

import gymnasium

from minefleet.control.errors import (
    EnvError,
    NoRights,
    NotReset,
    NotSupported,
    RequestTimeout,
    ResetFailed,
    Unreachable,
)
from minefleet.env.checkpoint import load_programs
from minefleet.env.single import ENV_ID, MinecraftEnv

if TYPE_CHECKING:
    from minefleet.env.parallel import MinecraftParallelEnv

__all__ = [
    "EnvError",
    "MinecraftEnv",
    "MinecraftParallelEnv",
    "NoRights",
    "NotReset",
    "NotSupported",
    "RequestTimeout",
    "ResetFailed",
    "Unreachable",
    "load_programs",
]

# The world runs in real time, and its drops and mobs are random. The env enforces the order of
# calls itself, with an error of ours.
gymnasium.register(ENV_ID, "minefleet.env:MinecraftEnv", nondeterministic=True, order_enforce=False)


def __getattr__(name: str) -> Any:
    if name == "MinecraftParallelEnv":
        from minefleet.env.parallel import MinecraftParallelEnv

        return MinecraftParallelEnv
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
