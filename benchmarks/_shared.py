"""What several benchmarks need."""

import re
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from minefleet import Fleet, Position
from minefleet.game.snbt import count_items, read_position
from minefleet.local import toolchain
from minefleet.local.processes import end, free_port
from minefleet.local.redis_server import redis_url, start_redis
from minefleet.models.settings import DEFAULT_FLEET
from minefleet.store.database import Database
from minefleet.store.memory import Entry

HERE = Path(__file__).parent
_SKY = 320
_OVERHEAD = (
    *("air", "cave_air", "#leaves", "#logs", "vine", "snow"),
    *("brown_mushroom_block", "red_mushroom_block"),
)


@contextmanager
def fresh_fleet(**settings: Any) -> Iterator[tuple[Fleet, Path]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Fleet.launch(home=folder, **{"flower": False, **settings}) as fleet,
    ):
        yield fleet, Path(folder)


@contextmanager
def fleet_without_workers(*bots: str) -> Iterator[Fleet]:
    """A Redis like that of `up`, which knows these bots."""
    with tempfile.TemporaryDirectory() as folder:
        port = free_port()
        url = redis_url(port, "benchmark")
        server = start_redis(Path(folder, "redis"), Path(folder, "redis.log"), port, "benchmark")
        try:
            with closing(Database(url, DEFAULT_FLEET)) as database:
                database.create()
            with Fleet(url) as fleet:
                fleet.add_bots(bots, wait=False)
                yield fleet
        finally:
            end([server.id], 5)
            server.close()


def holds(fleet: Fleet, cell: Position, *blocks: str) -> bool:
    """By the server: whether the cell holds any of the blocks."""
    test = "execute if block {} {} {}".format(*cell.xyz)
    return any("passed" in fleet.console(f"{test} {block}") for block in blocks)


def number_in(fleet: Fleet, command: str) -> int:
    """The last number in the server's answer, or 0 if there is none."""
    return int(([0, *re.findall(r"\d+", fleet.console(command))])[-1])


def game_time(fleet: Fleet) -> int:
    return number_in(fleet, "time query gametime")


def carried(fleet: Fleet, bot: str) -> Counter[str]:
    """By the server."""
    return Counter(count_items(fleet.console(f"data get entity {bot} Inventory")))


def events_of(fleet: Fleet, bot: str, kind: str) -> list[Entry]:
    events = fleet.memory(bot, 10_000, kinds=["event"])
    return [event for event in events if event.data.get("event") == kind]


def start_at(fleet: Fleet, bot: str, position: Position | None) -> None:
    for command in ("tp", "spawnpoint") if position else ():
        fleet.console("{} {} {} {} {}".format(command, bot, *position.xyz))


def position_of(fleet: Fleet, bot: str) -> Position:
    return read_position(fleet.console(f"data get entity {bot} Pos")).block


def is_under_the_sky(fleet: Fleet, feet: Position) -> bool:
    """By the server: nothing but air and trees is overhead."""
    return all(holds(fleet, feet.offset(dy=up), *_OVERHEAD) for up in range(2, _SKY - feet.y))


def percentile(values: Sequence[float], share: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[share - 1]


def start_node(
    script: str, *arguments: str, packages: Path | None = None
) -> "subprocess.Popen[str]":
    """A script of this folder, which finds the bridge's packages, or else those in `packages`."""
    node, env = toolchain.node_command()
    if packages:
        env["NODE_PATH"] += f":{packages / 'node_modules'}"
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [node, HERE / script, *arguments], env=env, stdin=pipe, stdout=pipe, text=True
    )
