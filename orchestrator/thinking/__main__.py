"""An orchestrator in the background: a local fleet's own, or that of one `think --detach`."""

import logging
import os
import signal
import sys
import threading
from contextlib import closing

from minefleet.errors import MinefleetError
from minefleet.fleet import Fleet
from minefleet.local.home import Home
from minefleet.local.processes import LOG_FORMAT

from ..scheduler import Scheduler
from .host import GoalHost


def main() -> None:
    logging.basicConfig(level=logging.WARNING, format=LOG_FORMAT)
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    is_resident = sys.argv[1:] != ["detached"]
    # A local fleet is found through its home, and `down` must leave no process of it behind.
    home = None if "MINEFLEET_REDIS_URL" in os.environ else Home()
    # With its predecessor's token it goes on at once, without waiting for the leases to lapse.
    token = os.environ.get("MINEFLEET_LEASE_TOKEN")
    try:
        with (
            Fleet.connect() as fleet,
            closing(GoalHost(fleet, token=token, resident=is_resident)) as host,
        ):
            if is_resident:
                threading.Thread(target=Scheduler(fleet).run, args=[stopping], daemon=True).start()
            host.run(lambda: stopping.is_set() or (home and not home.is_running()))
    except MinefleetError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
