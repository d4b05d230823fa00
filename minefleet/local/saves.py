"""What the local fleet checks and reports about a Minecraft save that it plays on."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from minefleet.errors import BadInput
from minefleet.local.home import Home
from minefleet.local.notices import print_notices
from minefleet.local.world import start_world
from minefleet.models.settings import WorldSettings

_SAVE_CONTENTS = {"level.dat", "region", "dimensions", "DIM-1", "DIM1"}


def check_outside(save: Path | None, folder: Path) -> None:
    """A save is never written to, so none of minefleet's own folders may be inside it."""
    if not save:
        return
    named = save.resolve()
    # What is named may be only a part of a save, or a folder of saves, which the world refuses.
    roots = [above for above in named.parents if (above / "level.dat").is_file()]
    if named.name == "region":
        roots.append(named.parent)
    with suppress(OSError):
        if _SAVE_CONTENTS & {entry.name for entry in named.iterdir()}:
            roots.append(named)
    for root in roots:
        if folder.resolve().is_relative_to(root):
            raise BadInput(
                f"minefleet would keep its files in {folder}, inside {root}, and it never writes "
                "to a save. Run it from a folder outside the save."
            )


def check_playable(save: Path) -> None:
    """Starts a world on it and stops it again, which raises BadInput if it cannot be played."""
    with tempfile.TemporaryDirectory() as folder:
        home, settings = Home(folder), WorldSettings(save=save)
        start_world(settings, home.path / "world", home.path / "log", secrets.token_hex()).stop()
        print_notices(home)
