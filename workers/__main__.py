"""One bot's worker: `python -m minefleet.workers BOT [SERVER]`."""

import logging
import os
import signal
import sys

from minefleet.errors import BadInput, MinefleetError
from minefleet.fleet import locate

from .worker import Worker


def main() -> int:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # Until Celery installs its own handler, so that the lease is given back.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        if len(sys.argv) not in (2, 3):
            raise BadInput("Name the bot, as in `minefleet worker alice`.")
        server = sys.argv[2] if len(sys.argv) == 3 else None
        Worker(*locate(), sys.argv[1], server, os.environ.get("MINEFLEET_LEASE_TOKEN")).run()
    except MinefleetError as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    except KeyboardInterrupt:
        pass
    return 0


if __name__ == "__main__":
    sys.exit(main())
