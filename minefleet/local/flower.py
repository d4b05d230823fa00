"""Runs Flower for one fleet, read-only. Started as a module, with its address and port."""

import os
import sys

from minefleet.store.broker import celery_app

_COLUMNS = "name,args,kwargs,state,result,exception,started,runtime,uuid"


def main() -> None:
    app = celery_app(os.environ["MINEFLEET_REDIS_URL"], os.environ["MINEFLEET_NAME"])
    # Flower's info lines include the broker's address.
    options = [f"--address={sys.argv[1]}", f"--port={sys.argv[2]}", "--logging=warning"]
    # Otherwise Flower runs any flowerconfig.py that lies in the working folder.
    options.append(f"--conf={os.devnull}")
    if password := os.environ.get("MINEFLEET_WEB_PASSWORD"):
        _require_password(password)
    app.start(["flower", *options, "--read_only=true", f"--tasks_columns={_COLUMNS}"])


def _require_password(password: str) -> None:
    from flower.urls import handlers

    os.environ["FLOWER_BASIC_AUTH"] = f"minefleet:{password}"
    # Flower would serve these to anyone.
    handlers[:] = [handler for handler in handlers if "/metrics" not in str(handler)]


if __name__ == "__main__":
    main()
