"""Runs a worker as the whole of its process."""

import os
import signal
import sys
from collections.abc import Callable

from minefleet.errors import BadInput, MinefleetError
from minefleet.fleet import locate

from .worker import Worker


def run_worker(bot: str, server: str | None, start_afresh: Callable[[], object]) -> int:
    """Returns the exit status. `start_afresh` replaces or ends the process after a fault."""
    # Until Celery installs its own handler, so that the lease is given back.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        Worker(*locate(), bot, server, os.environ.get("MINEFLEET_LEASE_TOKEN"), start_afresh).run()
    except MinefleetError as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    except KeyboardInterrupt:
        pass
    return 0
