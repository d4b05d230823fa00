"""A small Minecraft save: a meadow with its spawn at 8 64 8, five diamonds in a chest at
10 64 8, and a block that 1.21.4 lacks."""

import subprocess
from pathlib import Path

from minefleet.local import toolchain
from support.shell import ROOT


def write_save(folder: Path) -> Path:
    node, env = toolchain.node_command()
    subprocess.run([node, ROOT / "tests/world/save-builder.js", folder], env=env, check=True)
    return folder


def contents(folder: Path) -> dict[Path, bytes | None]:
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}
