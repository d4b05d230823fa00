"""Child processes that are started again when they die."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from minefleet.errors import MinefleetError
from minefleet.local.forkserver import ForkedWorker
from minefleet.local.home import ProcessId
from minefleet.local.processes import Child, end, is_asleep

log = logging.getLogger("minefleet.supervisor")

_STEADY_SECONDS = 20
"""A part that ran this long is restarted at once; one that keeps dying waits longer each time."""
_LONGEST_PAUSE = 8
_FAILING_DEATHS = 2


@dataclass
class _ManagedProcess:
    start: Callable[[], Child | ForkedWorker]
    child: Child | ForkedWorker
    pause: float = 0
    restart_at: float | None = None
    is_steady: bool = False
    early_deaths: int = 0
    """In a row."""


class ProcessGroup:
    def __init__(self, on_restart: Callable[[str], None] = lambda _: None) -> None:
        self._on_restart = on_restart
        self._processes: dict[str, _ManagedProcess] = {}

    def ids(self) -> dict[str, ProcessId]:
        return {name: part.child.id for name, part in self._processes.items()}

    def failing(self) -> list[str]:
        """The parts that keep dying soon after their start."""
        parts = self._processes.items()
        return [name for name, part in parts if part.early_deaths >= _FAILING_DEATHS]

    def add(self, name: str, start: Callable[[], Child | ForkedWorker]) -> None:
        self._processes[name] = _ManagedProcess(start, start())

    def remove(self, name: str) -> None:
        child = self._processes.pop(name).child
        end([child.id], 10)
        child.close()

    def kill(self, name: str) -> None:
        end([self._processes[name].child.id], 0)

    def restart_the_dead(self) -> None:
        for name, part in self._processes.items():
            now = time.monotonic()
            if part.child.alive:
                is_old = now - part.child.started > _STEADY_SECONDS
                # On a busy machine, a part can still be at its imports by then.
                if is_old and not part.is_steady and is_asleep(part.child.id):
                    part.is_steady, part.early_deaths = True, 0
                continue
            if part.restart_at is None:
                was_steady, part.is_steady = part.is_steady, False
                part.child.close()
                part.pause = 0 if was_steady else min(_LONGEST_PAUSE, max(0.25, part.pause * 2))
                part.restart_at = now + part.pause
                part.early_deaths = 0 if was_steady else part.early_deaths + 1
                log.warning("%s has ended", name)
            if now >= part.restart_at:
                try:
                    part.child, part.restart_at = part.start(), None
                    self._on_restart(name)
                except (MinefleetError, OSError) as error:
                    log.error("%s could not be restarted: %s", name, error)
                    part.early_deaths += 1
                    part.pause = min(_LONGEST_PAUSE, max(1, part.pause * 2))
                    part.restart_at = now + part.pause

    def close(self) -> None:
        """Frees the pipes, once the processes have ended."""
        for part in self._processes.values():
            part.child.close()
