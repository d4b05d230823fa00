"""How a 10 GB save starts, against a small one, and the world's memory while it is crossed.

The large save is one full region under many names (hard links), so it takes little disk space.
"""

import math
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
from _shared import start_node

from minefleet.local.world import World, start_world
from minefleet.models.settings import WorldSettings
from minefleet.rcon import Rcon

LARGE_BYTES = 10 * 10**9
RUNS = 7
PASSWORD = "benchmark"
CROSSING_SECONDS = 100
CHUNKS_A_STEP = 5


def enlarge(small: Path, large: Path) -> int:
    """Returns the side of the land, in regions."""
    region = small / "region/r.0.0.mca"
    side = math.ceil(math.sqrt(LARGE_BYTES / region.stat().st_size))
    shutil.copytree(small, large)
    for i in range(1, side * side):
        (large / f"region/r.{i % side}.{i // side}.mca").hardlink_to(region)
    return side


@contextmanager
def world_on(save: Path) -> Iterator[World]:
    world = start_world(WorldSettings(save=save), None, save.with_name("log"), PASSWORD)
    try:
        yield world
    finally:
        world.stop()


def start_seconds(save: Path) -> float:
    began = time.monotonic()
    with world_on(save):
        return time.monotonic() - began


def compare(title: str, small: Path, large: Path) -> None:
    runs = [(start_seconds(small), start_seconds(large)) for _ in range(RUNS)]
    short, long = map(statistics.median, zip(*runs, strict=True))
    print(f"{title}: small {short:.2f} s, large {long:.2f} s, ratio {long / short:.2f}")


def cross(save: Path, side: int) -> None:
    """Touches new chunks at about the rate of ten walking bots."""
    with world_on(save) as world, closing(Rcon(world.rcon_address, PASSWORD)) as rcon:
        process, began, chunks = psutil.Process(world.child.id.pid), time.monotonic(), 0
        peaks = [0, 0, 0]
        while (share := (time.monotonic() - began) / CROSSING_SECONDS) < 1:
            for _ in range(CHUNKS_A_STEP):
                x, z = (16 * n for n in divmod(chunks, side * 32))
                rcon.run(f"forceload add {x} {z}")
                assert rcon.run(f"execute if block {x} 63 {z} grass_block") == "Test passed"
                rcon.run(f"forceload remove {x} {z}")
                chunks += 1
            third = int(share * 3)
            peaks[third] = max(peaks[third], process.memory_info().rss)
            time.sleep(0.1)
    sizes = ", ".join(f"{peak / 1e6:.0f}" for peak in peaks)
    print(f"reading {chunks} chunks: the most memory in each third of the time was {sizes} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small"), Path(folder, "large")
        start_node("../tests/world/save-builder.js", str(small), "32").communicate()
        side = enlarge(small, large)
        size = sum(file.stat().st_size for file in (large / "region").iterdir())
        print(f"1 region against {side * side} regions, {size / 1e9:.1f} GB")
        compare("with level.dat", small, large)
        for save in (small, large):
            (save / "level.dat").unlink()
        compare("without level.dat", small, large)
        cross(large, side)


if __name__ == "__main__":
    main()
