"""How a bot signs in: its login, the folder of its tokens, and the code that the user enters."""

import sys
from pathlib import Path
from typing import Literal

from typing_extensions import TypedDict

from minefleet.errors import SetupError
from minefleet.local.toolchain import cache_directory
from minefleet.models.settings import GAME_PORT, BotSettings, ServerSettings, split_address
from minefleet.models.state import BotStatus

SIGN_IN_SECONDS = 900
"""How long a device code is valid."""


class Login(TypedDict):
    """Named as mineflayer names its options."""

    host: str
    port: int
    username: str
    auth: Literal["offline", "microsoft"]
    version: str | None
    viewDistance: int
    profilesFolder: str


def login_for(bot: BotSettings, server: ServerSettings, address: str) -> Login:
    host, port = split_address(address, GAME_PORT)
    auth = bot.auth or server.auth
    return Login(
        host=host,
        port=port,
        username=(bot.account if auth == "microsoft" else None) or bot.name,
        auth=auth,
        version=server.version,
        viewDistance=server.view_distance,
        profilesFolder=str(token_directory(auth)),
    )


def token_directory(auth: str) -> Path:
    """For a bot that signs in, it is made, and closed to other users with all that it holds."""
    directory = cache_directory() / "sign-ins"
    if auth == "microsoft":
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            for path in exposed_tokens():
                path.chmod(0o700 if path.is_dir() else 0o600)
        except OSError as error:
            raise SetupError(
                f"Cannot keep sign-ins in {directory}: {error.strerror}. "
                "Set MINEFLEET_CACHE to a folder of your own."
            ) from None
    return directory


def exposed_tokens() -> list[Path]:
    directory = cache_directory() / "sign-ins"
    paths = [directory, *directory.iterdir()] if directory.is_dir() else []
    return [path for path in paths if path.stat().st_mode & 0o077]


class CodePrinter:
    """Shows each device code once, on stderr. The sign-in waits until a person has entered it."""

    def __init__(self) -> None:
        self._shown: set[tuple[str, str]] = set()

    def __call__(self, bot: BotStatus) -> None:
        if bot.phase == "signing_in" and (bot.name, bot.reason) not in self._shown:
            self._shown.add((bot.name, bot.reason))
            print(f"{bot.name}: signing in. {bot.reason}", file=sys.stderr, flush=True)
