"""Minecraft as a Gymnasium environment. Importing this registers `Minefleet-v0`."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import gymnasium

from minefleet.checkpoint import load_programs
from minefleet.control.errors import (
    EnvError,
    NoRights,
    NotReset,
    NotSupported,
    RequestTimeout,
    ResetFailed,
    Unreachable,
)
from minefleet.env.single import ENV_ID, MinecraftEnv
from minefleet.env.wrappers import DiscreteActions, NumericObservation
from minefleet.errors import SetupError

if TYPE_CHECKING:
    from minefleet.env.parallel import MinecraftParallelEnv

__all__ = [
    "DiscreteActions",
    "EnvError",
    "MinecraftEnv",
    "MinecraftParallelEnv",
    "NoRights",
    "NotReset",
    "NotSupported",
    "NumericObservation",
    "RequestTimeout",
    "ResetFailed",
    "Unreachable",
    "load_programs",
]

# The world runs in real time, and its drops and mobs are random. The env enforces the order of
# calls itself, with an error of ours.
gymnasium.register(ENV_ID, "minefleet.env:MinecraftEnv", nondeterministic=True, order_enforce=False)
gymnasium.register(
    "MinefleetNumeric-v0",
    "minefleet.env.wrappers:make_numeric",
    nondeterministic=True,
    order_enforce=False,
)


def __getattr__(name: str) -> Any:
    if name == "MinecraftParallelEnv":
        if not find_spec("pettingzoo"):
            raise SetupError(
                "MinecraftParallelEnv needs PettingZoo, which minefleet installs only up to Python "
                "3.14. Use that Python, or run `pip install pettingzoo` once it supports yours."
            )
        from minefleet.env.parallel import MinecraftParallelEnv

        return MinecraftParallelEnv
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
