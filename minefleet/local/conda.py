"""Installs a package from conda-forge: `python -m minefleet.local.conda SPEC PREFIX`.

In a process of its own, because the download cannot be interrupted, and because the caller may be
inside an event loop. Progress goes to stderr, and the reason for a failure to stdout.
"""

import asyncio
import os
import signal
import sys

import rattler


async def install(spec: str, prefix: str) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [spec], virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(install(*sys.argv[1:]))
    except Exception as error:
        print(str(error) or repr(error), flush=True)
        os._exit(1)
    # rattler's threads still touch Python while it shuts down, which now and then crashes it.
    os._exit(0)
