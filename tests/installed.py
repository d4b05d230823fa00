"""Runs a fleet with nothing but an installed minefleet: `make test-lowest` and `make test-newest`.

It imports every module, and has each part of the fleet do some work.
"""

import json
import os
import pkgutil
import platform
import subprocess
import sys
import tempfile
from importlib import import_module, metadata
from pathlib import Path

import requests
from packaging.requirements import Requirement

import minefleet


def command(*words):
    script = Path(sys.executable).with_name("minefleet")
    done = subprocess.run([script, *words, "--json"], stdout=subprocess.PIPE, text=True)
    assert done.returncode == 0, done.stdout
    return json.loads(done.stdout)


def page(url):
    reply = requests.get(url, proxies={"http": ""}, timeout=60)
    reply.raise_for_status()
    return reply.text


def play():
    urls = command("up", "--detach")["urls"]
    job = command("do", "alice", "mine_at_position", "position=2,63,0")
    assert command("console", "execute if block 2 63 0 air")["reply"] == "Test passed"
    command("console", "give alice oak_log 1")
    command("think", "alice", "--goal", "obtain 4 oak_planks")
    assert "oak_planks" in command("console", "data get entity alice Inventory")["reply"]
    assert "minefleet_" in page(f"{urls['dashboard']}/metrics")
    assert "mine_at_position" in page(f"{urls['flower']}/task/{job['job_id']}")
    assert command("doctor")["ok"]


def main():
    declared = map(Requirement, metadata.requires("minefleet"))
    needed = [one.name for one in declared if not one.marker or one.marker.evaluate({"extra": ""})]
    left_out = ["__main__"] if "pettingzoo" in needed else ["__main__", "env.parallel"]
    print(f"Python {platform.python_version()}")
    print(", ".join(f"{name} {metadata.version(name)}" for name in needed))
    for module in pkgutil.walk_packages(minefleet.__path__, "minefleet."):
        if not module.name.endswith(tuple(left_out)):
            import_module(module.name)
    for name in [name for name in os.environ if name.startswith("MINEFLEET_")]:
        if name != "MINEFLEET_CACHE":
            del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MINEFLEET_HOME"] = folder
        try:
            play()
        finally:
            command("down")
    print("A job and a goal succeeded, and the dashboard and Flower answered.")


if __name__ == "__main__":
    main()
