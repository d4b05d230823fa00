"""Runs Flower for one fleet: on loopback, and read-only. Started as a module."""

import os
import sys

from minefleet.local.processes import LOOPBACK
from minefleet.store.broker import celery_app

_COLUMNS = "name,args,kwargs,state,result,exception,started,runtime,uuid"


def main() -> None:
    app = celery_app(os.environ["MINEFLEET_REDIS_URL"], os.environ["MINEFLEET_NAME"])
    # Flower's info lines include the broker's address.
    options = [f"--address={LOOPBACK}", f"--port={sys.argv[1]}", "--logging=warning"]
    # Otherwise Flower runs any flowerconfig.py that lies in the working folder.
    options.append(f"--conf={os.devnull}")
    app.start(["flower", *options, "--read_only=true", f"--tasks_columns={_COLUMNS}"])


if __name__ == "__main__":
    main()
