"""One fleet's dashboard: `python -m minefleet.orchestrator.dashboard ADDRESS PORT`."""

import select
import socket
import sys

_WAITING_SECONDS = 10


def main() -> None:
    address, port = sys.argv[1], int(sys.argv[2])
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    with socket.create_server((address, port), family=family) as listener:
        # The imports wait for the first visitor, so that they do not slow the start of the bots.
        # Not for long, or one that dies on an import would seem healthy after each restart.
        select.select([listener], [], [], _WAITING_SECONDS)
        from .server import serve

        serve(listener)


if __name__ == "__main__":
    main()
