"""The modes that a bot enters by opening a container. Each module of this package may add one."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from minefleet.actions.base import Action
from minefleet.actions.containers import Operation
from minefleet.models.validation import fold
from minefleet.thinking.policy import Visit

_Job = TypeVar("_Job", bound=Callable[[Visit, Any], Action])


@dataclass(frozen=True)
class ContainerMode:
    name: str
    """Also names its templates, NAME.system.j2 and NAME.user.j2, and the method of a `Policy`."""
    action: type[Action]
    """In main mode, this action only looks into the container and starts the mode."""
    operation: type[Operation]
    job: Callable[[Visit, Any], Action]
    """Turns the operations that were decided on into the job that carries them out."""


_MODES: dict[str, ContainerMode] = {}


def container_mode(
    name: str, action: type[Action], operation: type[Operation]
) -> Callable[[_Job], _Job]:
    def register(job: _Job) -> _Job:
        _MODES[name] = ContainerMode(name, action, operation, job)
        return job

    return register


@cache
def container_modes() -> Mapping[str, ContainerMode]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    return _MODES


def mode_opened_by(action_type: object) -> ContainerMode | None:
    modes = container_modes().values()
    return next((one for one in modes if fold(one.action.action_type) == fold(action_type)), None)
