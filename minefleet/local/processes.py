"""Starts child processes with their logs, and ends them."""

import logging
import socket
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import IO

import psutil

from minefleet.local.home import ProcessId

LOOPBACK = "127.0.0.1"
LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"
LOG_BYTES = 5 * 1024 * 1024
"""A log is rotated at this size, and two old ones are kept."""

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Child:
    """A process whose output goes to a rotating log, apart from a first line it may answer with."""

    def __init__(
        self,
        command: Sequence[str | Path],
        log: Path,
        *,
        env: Mapping[str, str] | None = None,
        answers: bool = False,
    ) -> None:
        self._log = log
        self._last_lines: deque[str] = deque(maxlen=12)
        self.process = subprocess.Popen(
            command,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if answers else subprocess.STDOUT,
            text=True,
            errors="replace",
            # Ctrl-C must reach the owner alone, which stops its children in order.
            start_new_session=True,
        )
        self.started = time.monotonic()
        self.id = identify(self.process.pid)
        output = self.process.stderr if answers else self.process.stdout
        self._copier = threading.Thread(target=self._copy, args=(output,), daemon=True)
        self._copier.start()

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def tell(self, text: str, *, close: bool = False) -> None:
        """Writes to its stdin, which keeps secrets out of the process list."""
        assert self.process.stdin
        with suppress(BrokenPipeError):
            self.process.stdin.write(text)
            self.process.stdin.flush()
            if close:
                self.process.stdin.close()

    def last_words(self) -> str:
        self._copier.join(2)
        return "\n".join([*self._last_lines, f"The log is {self._log}."])

    def close(self) -> None:
        """Frees the pipes of a process that has ended."""
        self.process.wait()
        self._copier.join(2)
        # The copier closes the pipe that it reads.
        for pipe in filter(None, (self.process.stdin, self.process.stderr and self.process.stdout)):
            with suppress(OSError):
                pipe.close()

    def _copy(self, output: IO[str]) -> None:
        handler = RotatingFileHandler(self._log, "a", LOG_BYTES, 2, encoding="utf-8", delay=True)
        with output:
            for line in output:
                self._last_lines.append(line.rstrip())
                # A full disk must not stop the reading, or the child would block on its pipe.
                with suppress(OSError):
                    handler.emit(logging.makeLogRecord({"msg": line.rstrip()}))
        handler.close()


def last_line(log: Path) -> str:
    """As a rule the cause of a death, since a Python traceback ends in it."""
    with suppress(OSError, IndexError):
        return log.read_text("utf-8", "replace").strip().splitlines()[-1][:500].rstrip(".")
    return "it wrote nothing"


def module_command(module: str, *arguments: str) -> list[str]:
    # -P keeps the user's own files in the working folder from shadowing a library.
    return [sys.executable, "-P", "-m", module, *arguments]


def identify(pid: int) -> ProcessId:
    """On Linux a process's start time moves when the clock is set, but not its age at boot."""
    if not _BOOT_ID.exists():
        return ProcessId(pid=pid, started=psutil.Process(pid).create_time())
    boot_time = psutil.boot_time()
    started = psutil.Process(pid).create_time() - boot_time
    return ProcessId(pid=pid, started=started, boot=_BOOT_ID.read_text().strip())


def end(ids: Iterable[ProcessId], grace: float) -> None:
    """Asks these processes to stop, and kills those that have not after `grace` seconds."""
    processes = [process for process in map(_find, ids) if process]
    offspring = []
    for process in processes:
        with suppress(psutil.Error):
            offspring += process.children(recursive=True)
            process.terminate()
            process.resume()
    _await_exit(processes, grace)
    for process in processes + offspring:
        with suppress(psutil.Error):
            process.kill()
    _await_exit(processes + offspring, 5)


def is_asleep(process: ProcessId) -> bool:
    """Whether it waits for input, rather than for the processor or the disk."""
    with suppress(psutil.Error):
        return psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING
    return False


def is_alive(process_id: ProcessId) -> bool:
    return _find(process_id) is not None


def free_port(preferred: int = 0) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, preferred))
        except OSError:
            probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def _find(process_id: ProcessId) -> psutil.Process | None:
    with suppress(psutil.Error):
        process, now = psutil.Process(process_id.pid), identify(process_id.pid)
        is_same = now.boot == process_id.boot and abs(now.started - process_id.started) < 2
        if is_same and _runs(process):
            return process
    return None


def _runs(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _await_exit(processes: list[psutil.Process], seconds: float) -> None:
    # Not psutil.wait_procs: it would reap children whose Popen wants their exit status.
    deadline = time.monotonic() + seconds
    while any(map(_runs, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
