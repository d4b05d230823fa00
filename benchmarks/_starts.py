"""Where a benchmark's bot starts: a place in a real save, or the spawn of a generated world.

A file of starts is TOML:

    [[starts]]
    save = "worlds/forest"    # relative to the file
    position = [9, 67, -2]    # left out, the save's spawn

    [[starts]]
    seed = 7
"""

import argparse
import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from minefleet import Position


class Start(BaseModel):
    model_config = ConfigDict(extra="forbid")

    save: Path | None = None
    seed: int | None = None
    position: Position | None = None

    def __str__(self) -> str:
        world = self.save.name if self.save else f"seed {self.seed}"
        return f"{world} {self.position or 'spawn'}"

    def terrain(self, generator: str) -> dict[str, Any]:
        return {"save": self.save} if self.save else {"generator": generator, "seed": self.seed}


def parse_with_starts(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, list[Start]]:
    add = parser.add_argument
    add("--starts", type=Path, help="a file of starts; see _starts.py")
    add("--save", type=Path, help="the folder of a save")
    add("--at", nargs=3, type=int, action="append", metavar=("X", "Y", "Z"), help="a start in it")
    add("--seeds", type=int, nargs="+", default=[], help="with no start given, 1 to 10")
    options = parser.parse_args()
    if options.at and not options.save:
        parser.error("--at needs --save")
    try:
        return options, _starts_from(options)
    except (OSError, tomllib.TOMLDecodeError, ValidationError) as error:
        parser.error(f"the starts cannot be read: {error}")


def _starts_from(options: argparse.Namespace) -> list[Start]:
    starts = [Start(seed=seed) for seed in options.seeds]
    if options.save:
        starts += [Start(save=options.save, position=at) for at in options.at or [None]]
    if options.starts:
        listed = tomllib.loads(options.starts.read_text("utf-8-sig")).get("starts")
        for start in TypeAdapter(list[Start]).validate_python(listed):
            save = start.save and options.starts.parent / start.save
            starts.append(start.model_copy(update={"save": save}))
    return starts or [Start(seed=seed) for seed in range(1, 11)]
