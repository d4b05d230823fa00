"""Joins one bot to a server, and reports what works there. It needs no rights and no fleet."""

import json
import os
import platform
import re
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import Any, Literal

from pydantic import BaseModel, computed_field

from minefleet.errors import BadInput, ServerUnavailable, SetupError
from minefleet.fleetfile import load_settings
from minefleet.local import toolchain
from minefleet.local.sign_in import Login, login_for
from minefleet.models.settings import BotSettings, FleetSettings

DEFAULT_BOT = "minefleet_check"

_SECONDS = {"offline": 300, "microsoft": 1200}
"""Every step has a limit of its own. These are for a Node that hangs."""
_LONGEST_TEXT = 300
_SHORTEST_SECRET = 4
_PRIVATE_PACKETS = re.compile(
    "chat|cookie|disconnect|transfer|resource_pack|payload|dialog|success"
)
_ADVICE = (
    (r"^The server tried to transfer", ""),
    (r"throttl|too fast", "Wait a few seconds, and check again."),
    (r"\bbanned", "Have the ban lifted, or name another bot with --bot."),
    (r"white-?list", "Put {bot} on the whitelist, or name a bot that is on it with --bot."),
    (
        r"outdated|incompatible|unsupported|not supported|no data available|server is version",
        "The server is {announced}, and minefleet supports 1.16.5 to {newest}. For a version in "
        "that range, set server.version to it.",
    ),
    (
        r"unverified_username|verify username|_public_key",
        'The server is in online mode. Give a fleet file with auth = "microsoft" under [server].',
    ),
    (r"own minecraft", "Sign in with an account that owns the Java edition."),
    (r"^The server said", ""),
    (r"", "Check that the server runs, and its address."),
)


class ServerFinding(BaseModel):
    state: Literal["confirmed", "failed", "untested"] = "untested"
    detail: str = "The connection ended before this check."


class UnreadablePacket(BaseModel):
    """The first of its kind."""

    state: str
    id: int
    name: str | None
    error: str
    dropped: bool
    """False when it was read, with bytes left over."""
    count: int
    length: int
    bytes: str | None
    """Its start, in hex. None when it may hold something private."""


class ServerReport(BaseModel):
    """Holds no address, account or password, so that it can go into a bug report."""

    client: str
    version: str
    """The game version that the bot spoke."""
    protocol: int
    announced: str | None = None
    """The version in the server's status."""
    brand: str | None = None
    round_trip_ms: int | None = None
    """The median for a click, or for the status when clicks get no answer."""
    moves: ServerFinding = ServerFinding()
    clicks: ServerFinding = ServerFinding()
    chat: ServerFinding = ServerFinding()
    unreadable: list[UnreadablePacket] = []
    disconnected: str | None = None
    """Why the connection ended before the check did."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        failed = any(finding.state == "failed" for finding in (self.moves, self.clicks, self.chat))
        return not (failed or self.disconnected or any(kind.dropped for kind in self.unreadable))


class CheckOrder(BaseModel):
    """What bridge/bot/check/main.js reads."""

    login: Login
    name: str
    """The bot's name in the game."""
    join_commands: tuple[str, ...]
    public_chat: bool


class CheckFindings(BaseModel):
    """What it prints, a few keys on each line."""

    sign_in: str | None = None
    name_in_use: bool = False
    announced: str | None = None
    newest: str | None = None
    brand: str | None = None
    version: str | None = None
    protocol: int = 0
    round_trip_ms: float | None = None
    moves: ServerFinding = ServerFinding()
    clicks: ServerFinding = ServerFinding()
    chat: ServerFinding = ServerFinding()
    disconnected: str | None = None
    raw_reason: str = ""
    unreadable: list[UnreadablePacket] | None = None
    """Comes last."""


def check_server(
    file: str | os.PathLike[str] | None = None,
    *,
    server: str | None = None,
    bot: str | None = None,
    public_chat: bool = False,
    on_sign_in: Callable[[str], object] = print,
) -> ServerReport:
    """Raises ServerUnavailable when the bot cannot join.

    The `bot` is the fleet file's first unless named, or else minefleet_check. It whispers to
    itself, or with `public_chat` says one line to all. `on_sign_in` is told how to sign in.
    """
    settings = load_settings(file, server=server)
    if not settings.server.address:
        raise BadInput(
            "Name the server to check: --server HOST:PORT, or a fleet file that has one."
        )
    own = _bot_settings(settings, bot)
    commands = (*settings.server.join_commands, *own.join_commands)
    login = login_for(own, settings.server, settings.server.address)
    login["viewDistance"] = 2
    order = CheckOrder(login=login, name=own.name, join_commands=commands, public_chat=public_chat)
    found = _run_probes(order, _SECONDS[login["auth"]], on_sign_in)
    if found.name_in_use:
        raise BadInput(
            f"{own.name} is playing on that server, and a second login would disconnect it. "
            "Name another bot with --bot."
        )
    words = [word for command in commands for word in command.split()[1:]]
    secrets = [text for text in (*words, own.account or "") if len(text) >= _SHORTEST_SECRET]
    if not found.version:
        raise ServerUnavailable(_why_not_joined(found, settings.server.address, own.name, secrets))
    return _report(found, found.version, [*secrets, login["host"]])


def _bot_settings(settings: FleetSettings, name: str | None) -> BotSettings:
    if name is None:
        return settings.bots[0] if settings.bots else BotSettings(name=DEFAULT_BOT)
    known = (bot for bot in settings.bots if bot.name.lower() == name.lower())
    return next(known, None) or BotSettings.read({"name": name}, "The bot")


def _run_probes(
    order: CheckOrder, seconds: float, on_sign_in: Callable[[str], object]
) -> CheckFindings:
    node, env = toolchain.node_command()
    found: dict[str, Any] = {}
    with subprocess.Popen(
        [node, toolchain.bridge_directory() / "bot" / "check" / "main.js"],
        env=env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        assert process.stdin and process.stdout
        watchdog = threading.Timer(seconds, process.kill)
        watchdog.start()
        error = "nothing"
        try:
            with suppress(BrokenPipeError):
                print(json.dumps(order.model_dump()), file=process.stdin, flush=True)
            for line in process.stdout:
                if not line.startswith('{"'):
                    error = line.strip() if "Error" in line else error
                elif sign_in := CheckFindings(**(news := json.loads(line))).sign_in:
                    on_sign_in(sign_in)
                else:
                    found |= news
        finally:
            watchdog.cancel()
            process.kill()
    if (findings := CheckFindings(**found)).unreadable is None:
        raise SetupError(
            f"Node ended before the check did, and said: {error[:_LONGEST_TEXT]}. If a package is "
            f"missing, delete {toolchain.packages_directory()} and check again."
        )
    return findings


def _why_not_joined(found: CheckFindings, address: str, bot: str, secrets: Sequence[str]) -> str:
    reason = found.disconnected or "The connection ended."
    said = f"{reason} {found.raw_reason}"
    advice = next(text for pattern, text in _ADVICE if re.search(pattern, said, re.IGNORECASE))
    announced = _cleaned(found.announced or "of another version", secrets)
    advice = advice.format(bot=bot, announced=announced, newest=found.newest)
    # The library's own advice, to update it with npm, does not apply.
    reason = _cleaned(reason.partition("; try updating")[0], secrets).rstrip(".")
    lines = [f"{bot} could not join {address}. {reason}. {advice}".strip()]
    for packet in _packets(found, secrets):
        lines.append(f"Unreadable: {packet.state} packet {packet.id:#04x}: {packet.error}")
    return "\n".join(lines)


def _report(found: CheckFindings, game_version: str, secrets: Sequence[str]) -> ServerReport:
    package = json.loads((toolchain.bridge_directory() / "package.json").read_text())
    mineflayer = package["dependencies"]["mineflayer"]
    return ServerReport(
        client=f"minefleet {version('minefleet')}, mineflayer {mineflayer}, {platform.system()}",
        version=game_version,
        protocol=found.protocol,
        announced=_cleaned(found.announced or "", secrets) or None,
        brand=_cleaned(found.brand or "", secrets) or None,
        round_trip_ms=None if found.round_trip_ms is None else round(found.round_trip_ms),
        moves=found.moves,
        clicks=found.clicks,
        chat=found.chat,
        unreadable=_packets(found, secrets),
        disconnected=_cleaned(found.disconnected or "", secrets) or None,
    )


def _packets(found: CheckFindings, secrets: Sequence[str]) -> list[UnreadablePacket]:
    packets = found.unreadable or []
    # Only their starts, since the bytes may be cut off in the middle of one.
    starts = [secret.encode()[:_SHORTEST_SECRET].hex() for secret in secrets]
    for packet in packets:
        packet.error = _cleaned(packet.error, secrets)
        is_private = packet.state == "login" or _PRIVATE_PACKETS.search(packet.name or "")
        if is_private or any(start in (packet.bytes or "") for start in starts):
            packet.bytes = None
    return packets


def _cleaned(text: str, secrets: Sequence[str]) -> str:
    """A server quotes a command that it does not know, and a join command holds a password."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    return text[:_LONGEST_TEXT].encode(errors="replace").decode()
