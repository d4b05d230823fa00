"""`check-server`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from minefleet import server_check
from minefleet.server_check import ServerReport

from ..output import FAILED, AsJson, Part, columns, note, print_json

_STYLES = {"confirmed": "green", "untested": "yellow", "failed": "red"}


def check_server(
    file: Annotated[Path | None, Argument(metavar="FLEET.toml", help="A fleet file.")] = None,
    server: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Check this server, not the fleet file's.")
    ] = None,
    bot: Annotated[
        str | None,
        Option(
            metavar="NAME", help="Join as this bot. Default: the file's first, or minefleet_check."
        ),
    ] = None,
    public_chat: Annotated[
        bool, Option("--public-chat", help="Test public chat instead of a whisper.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Join one bot to a server, and report what works there. It changes nothing."""
    report = server_check.check_server(
        file, server=server, bot=bot, public_chat=public_chat, on_sign_in=note
    )
    if as_json:
        print_json(report)
    else:
        columns(_rows(report))
    if not report.ok:
        raise Exit(FAILED)


def _rows(report: ServerReport) -> Iterator[Sequence[Part]]:
    yield "client", report.client
    yield "version", f"{report.version} (protocol {report.protocol})"
    yield "announced", report.announced or "not given"
    yield "brand", report.brand or "not given"
    round_trip = report.round_trip_ms
    yield "round trip", "unknown" if round_trip is None else f"{round_trip} ms"
    findings = {"moves": report.moves, "clicks": report.clicks, "chat": report.chat}
    for name, finding in findings.items():
        yield name, (f"{finding.state}: {finding.detail}", _STYLES[finding.state])
    if not report.unreadable:
        yield "unreadable", "none"
    for packet in report.unreadable:
        kind = f"{packet.state} packet {packet.id:#04x} ({packet.name or 'unknown'})"
        counted = f"{packet.count} {'dropped' if packet.dropped else 'kept'}"
        yield "unreadable", f"{kind}, {packet.length} bytes, {counted}: {packet.error}"
        yield "", packet.bytes or "Its bytes may be private, so they are not shown."
    if report.disconnected:
        yield "disconnected", (report.disconnected, "red")
    yield "result", ("ok", "green") if report.ok else ("problems found", "red")
