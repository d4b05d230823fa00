"""The entry point of the `minefleet` command."""

import atexit
import gc
import io
import sys

INTERRUPTED = 130


def main() -> None:
    # Collecting garbage during the imports and at exit would take a fifth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        # Imported here, so that Ctrl-C is quiet from the first moment.
        from .application import run

        run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
