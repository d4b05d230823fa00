"""Stops a local fleet from outside its supervisor: one that runs, starts or has crashed."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import Timeout

from minefleet.local.home import Home, ProcessId
from minefleet.local.processes import end, is_alive
from minefleet.local.world import SAVING_SECONDS

_LAUNCHER_SECONDS = 30


def shut_down(home: Home) -> bool:
    """Stops the fleet of this home, or what a crash has left of it. False if there was none."""
    was_starting = home.is_starting()
    # A supervisor records itself and then looks for the ticket. So it is either seen below, or
    # stops by itself.
    if was_starting or home.is_running():
        home.ticket.unlink(missing_ok=True)
    processes = home.read().processes
    found = any(map(is_alive, processes.values()))
    if "supervisor" in processes:
        end([processes["supervisor"]], 4 * SAVING_SECONDS)
    if was_starting:
        # It may be in the middle of an installation, after which it starts nothing.
        with suppress(Timeout), home.start_lock().acquire(_LAUNCHER_SECONDS, blocking=True):
            pass
    end_leftovers(home)
    return found or was_starting


def end_leftovers(home: Home) -> None:
    """Under the lock, since the record may by now be that of the next fleet."""
    if not home.read().processes:
        return
    with suppress(Timeout), home.lock().acquire(1, blocking=True):
        record = home.read()
        end_parts(record.processes)
        home.write(record.but(processes={}))


def end_parts(processes: Mapping[str, ProcessId]) -> None:
    """Workers first, since they write their last results to Redis."""
    stores = ("world", "redis")
    others = [process for name, process in processes.items() if name not in (*stores, "supervisor")]
    end(others, 10)
    end([processes[name] for name in stores if name in processes], SAVING_SECONDS)


def await_early_launchers(home: Home) -> None:
    """An `up` leaves no trace in its home until its imports are done. This waits for that."""
    launchers = [process for process in psutil.process_iter() if _is_up_in(home, process)]
    give_up = time.monotonic() + _LAUNCHER_SECONDS
    while launchers and time.monotonic() < give_up:
        if home.is_starting() or (home.is_running() and home.read().processes):
            return
        time.sleep(0.02)
        launchers = [process for process in launchers if _is_up_in(home, process)]


def _is_up_in(home: Home, process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        words = [Path(word).name for word in process.cmdline()[:4]]
        is_python = bool(words) and words[0].lower().startswith("python")
        if is_python and ["minefleet", "up"] in (words[1:3], words[2:4]):
            named = process.environ().get("MINEFLEET_HOME") or ".minefleet"
            return Path(process.cwd(), named).resolve() == home.path.resolve()
    return False
