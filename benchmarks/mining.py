"""Twelve iron ores in three veins, with an iron pickaxe, beside mineflayer-collectblock.

Both have the corrected dig times. The peer's block search is left out of its time.
"""

import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from _shared import fresh_fleet, start_node

from minefleet import Fleet
from minefleet.local import toolchain

RUNS = int(sys.argv[1]) if sys.argv[1:] else 10
PEER = "mineflayer-collectblock@1.6.0"
VEINS = ((8, 0), (13, 8), (4, 10))
"""Each is two wide and two high, and 8 to 10 blocks from the one before."""


def install_peer() -> Path:
    folder = toolchain.cache_directory() / "benchmark-peer"
    if not (folder / "node_modules" / "mineflayer-collectblock").exists():
        command = ["npm", "install", "--prefix", str(folder), "--silent", "--ignore-scripts", PEER]
        subprocess.run(command, env=toolchain.node_command()[1], check=True)
    return folder


def arrange(fleet: Fleet, bot: str, x: int) -> None:
    for command in (f"tp {bot} {x} 64 0", f"clear {bot}", f"give {bot} iron_pickaxe"):
        fleet.console(command)
    for dx, z in VEINS:
        fleet.console(f"fill {x + dx} 64 {z} {x + dx} 65 {z + 1} iron_ore")
    # For the chunks to arrive.
    time.sleep(3)


def raw_iron(fleet: Fleet, bot: str) -> int:
    found = re.search(r"Found (\d+)", fleet.console(f"clear {bot} raw_iron 0"))
    return int(found[1]) if found else 0


def main() -> None:
    packages = install_peer()
    runs: dict[str, list[tuple[float, int]]] = {"minefleet": [], "collectblock": []}
    with fresh_fleet() as (fleet, _):
        host, port = str(fleet.status().server).split(":")
        with start_node("_collectblock.js", host, port, packages=packages) as peer:
            assert peer.stdin and peer.stdout and peer.stdout.readline()
            for run in range(1, RUNS + 1):
                arrange(fleet, "alice", 200 * run)
                arrange(fleet, "peer", -200 * run)
                print(file=peer.stdin, flush=True)
                began = time.monotonic()
                job = {"action_type": "mine_by_type", "blockType": "iron_ore", "count": 12}
                fleet.submit("alice", job).wait()
                runs["minefleet"].append((time.monotonic() - began, raw_iron(fleet, "alice")))
                runs["collectblock"].append(
                    (float(peer.stdout.readline()), raw_iron(fleet, "peer"))
                )
    medians = {}
    for name, measured in runs.items():
        whole = [seconds for seconds, iron in measured if iron == 12]
        medians[name] = statistics.median(whole or [seconds for seconds, _ in measured])
        print(
            f"{name}: median {medians[name]:.1f} s; all 12 collected in {len(whole)} of {RUNS} runs"
        )
    print(f"minefleet is {medians['collectblock'] / medians['minefleet']:.2f} times as fast")


if __name__ == "__main__":
    main()
