"""What several benchmarks need."""

import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from minefleet import Fleet
from minefleet.local import toolchain

HERE = Path(__file__).parent


@contextmanager
def fresh_fleet(**settings: Any) -> Iterator[tuple[Fleet, Path]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Fleet.launch(home=folder, **{"flower": False, **settings}) as fleet,
    ):
        yield fleet, Path(folder)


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
