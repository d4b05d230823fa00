"""Forks workers from one parent that has done their imports, so that they start at once and share
its memory. Each line on stdin names a bot and its log; each line on stdout answers with a pid.
"""

import gc
import json
import logging
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from minefleet import tracing
from minefleet.local import toolchain
from minefleet.local.processes import LOG_BYTES, LOG_FORMAT
from minefleet.plugin_loading import installed_plugins

from ..actions import load_handlers
from ..bot.bridge import build_validators
from .main import run_worker

# What Celery would import only once it starts.
_LATE_IMPORTS = (
    *("celery.apps.worker", "celery.app.amqp", "celery.app.events", "celery.app.log"),
    *("celery.app.builtins", "celery.app.control", "celery.backends.base", "celery.loaders.app"),
    *("celery.concurrency.thread", "celery.events.dispatcher", "celery.worker.components"),
    *("celery.worker.autoscale", "celery.worker.strategy", "kombu.asynchronous"),
    *("concurrent.futures.thread", "encodings.idna", "minefleet.workers.runtime.tasks"),
)


class _OwnLog(RotatingFileHandler):
    def _open(self) -> Any:
        """What the process prints, such as a crash, goes to the same file."""
        stream = super()._open()
        for output in (sys.stdout, sys.stderr):
            os.dup2(stream.fileno(), output.fileno())
        return stream


def main() -> None:
    gc.disable()
    _warm_up()
    # The collector would write to every object, and so give each child a copy of every page.
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for line in sys.stdin:
        request = json.loads(line)
        if pid := os.fork():
            print(pid, flush=True)
        else:
            sys.exit(_become_worker(request["bot"], request["log"]))


def _warm_up() -> None:
    toolchain.node_command()
    load_handlers()
    tracing.preload()
    # Only listed. Each worker imports them itself, so that none can harm this process.
    installed_plugins()
    for module in _LATE_IMPORTS:
        # Celery may move one, which costs only memory.
        with suppress(ModuleNotFoundError):
            import_module(module)
    models = BaseModel.__subclasses__()
    for model in models:
        models += model.__subclasses__()
        if model.__module__.startswith("minefleet."):
            model.model_rebuild()
    build_validators()


def _become_worker(bot: str, log: str) -> int:
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    # Its command line is the parent's, so this is what tells the workers apart in `top`.
    with suppress(OSError):
        Path("/proc/self/comm").write_text(f"bot:{bot}")
    gc.enable()
    handler = _OwnLog(log, "a", LOG_BYTES, 2, encoding="utf-8")
    logging.basicConfig(level=logging.INFO, format=LOG_FORMAT, handlers=[handler])
    # On a full disk, logging's own complaint would fail too.
    logging.raiseExceptions = False
    return run_worker(bot, None, start_afresh=lambda: os._exit(1))


if __name__ == "__main__":
    main()
