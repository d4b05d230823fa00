"""One bot's worker: `python -m minefleet.workers BOT [SERVER]`."""

import logging
import os
import sys

from minefleet.local.processes import LOG_FORMAT

from .runtime.main import run_worker


def main() -> int:
    if len(sys.argv) not in (2, 3):
        print("Name the bot, as in `minefleet worker alice`.", file=sys.stderr)
        return 2
    logging.basicConfig(level=logging.INFO, format=LOG_FORMAT)
    server = sys.argv[2] if len(sys.argv) == 3 else None
    # In place, since on another machine no supervisor may be there to do it.
    return run_worker(sys.argv[1], server, lambda: os.execv(sys.executable, sys.orig_argv))


if __name__ == "__main__":
    sys.exit(main())
