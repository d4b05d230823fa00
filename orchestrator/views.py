"""How results, memory entries and bots read on a terminal."""

import json
from collections.abc import Mapping
from typing import Any

from rich.text import Text

from minefleet.actions.base import describe
from minefleet.actions.registry import text_lines
from minefleet.models.results import Result, Status
from minefleet.models.state import BotStatus, FleetStatus, Spend
from minefleet.plurals import counted
from minefleet.store.database import without_password
from minefleet.store.memory import Entry, Kind

from .output import columns, line, note, say

_STATUS_STYLES = {
    Status.QUEUED: "dim",
    Status.RUNNING: "cyan",
    Status.SUCCEEDED: "green",
    Status.PARTIAL: "yellow",
    Status.CANCELLED: "yellow",
}
_KIND_STYLES = {Kind.EVENT: "yellow", Kind.CONVERSATION: "cyan"}
_KIND_WIDTH = max(map(len, Kind))


def task_of(result: Result) -> str:
    return describe(result.action, result.parameters)


def status_of(result: Result) -> tuple[str, str]:
    return result.status, _STATUS_STYLES.get(result.status, "red")


def result_line(result: Result) -> Text:
    return line(
        (f"{result.status:<11} ", _STATUS_STYLES.get(result.status, "red")),
        (result.bot, "bold"),
        f" {result.action}",
        f" ({result.code})" if result.code else "",
        f": {result.message}" if result.message else "",
        (f" {result.suggestion}" if result.suggestion else "", "italic"),
        *((f" Warning: {warning}", "yellow") for warning in result.warnings),
    )


def show_result(result: Result) -> None:
    say(result_line(result))
    facts = {"job": f"{result.job_id}  {task_of(result)}"}
    if result.started_at and result.finished_at:
        facts["took"] = f"{(result.finished_at - result.started_at).total_seconds():.1f} s"
        facts["took"] += "" if result.ticks is None else f", {counted(result.ticks, 'tick')}"
    data = dict(result.data)
    if lines := text_lines(result.action, data):
        del data["lines"]
    rows = [*facts.items(), *((key, brief(value)) for key, value in data.items())]
    columns((((key, "dim"), value) for key, value in rows), indent="  ")
    for text in lines:
        say(f"  {text}")


def brief(value: Any) -> str:
    if isinstance(value, Mapping) and set(value) == {"x", "y", "z"}:
        return f"({', '.join(str(round(value[axis], 1)) for axis in 'xyz')})"
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {_nested(inner)}" for key, inner in value.items()) or "none"
    if isinstance(value, list | tuple):
        return ", ".join(map(_nested, value)) or "none"
    if isinstance(value, float):
        return str(round(value, 2))
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value)


def _nested(value: Any) -> str:
    text = brief(value)
    return f"[{text}]" if value and isinstance(value, Mapping | list) and text[:1] != "(" else text


def entry_line(entry: Entry) -> Text:
    style = _KIND_STYLES.get(entry.kind, "magenta")
    if entry.kind is Kind.RESULT:
        style = _STATUS_STYLES.get(entry.data.get("status", ""), "red")
    intention = entry.data.get("parameters", {}).get("intention")
    return line(
        (f"{entry.time.astimezone():%H:%M:%S}  ", "dim"),
        (f"{entry.kind:<{_KIND_WIDTH}}  ", style),
        entry.text,
        (f" Intention: {intention}" if intention else "", "dim"),
    )


def phase_of(bot: BotStatus) -> tuple[str, str]:
    style = "green" if bot.online else "red" if bot.phase in ("down", "gave_up") else "yellow"
    return bot.phase.replace("_", " "), style


def bot_line(bot: BotStatus) -> Text:
    why = bot.reason or bot.blocked
    return line((bot.name, "bold"), ": ", phase_of(bot), f". {why}" if why else "")


def obstacle(bot: BotStatus) -> str | None:
    """Why this bot's jobs cannot start now."""
    if bot.online:
        return bot.blocked or None
    if bot.phase == "down":
        return (
            "Its worker is down, so its jobs wait. "
            f"Start it with `minefleet up` or `minefleet worker {bot.name}`."
        )
    return f"Not in the game ({phase_of(bot)[0]}). {bot.reason}".strip()


def warn_if_absent(bot: BotStatus) -> None:
    if reason := obstacle(bot):
        note((f"{bot.name}: {reason}", "yellow"))


def show_addresses(status: FleetStatus) -> None:
    addresses = {
        "Server": status.server,
        "Speed": _speed_of(status),
        "RCON": status.rcon,
        "Redis": without_password(status.redis_url),
        **{name.capitalize(): url for name, url in status.urls.items()},
    }
    columns(((name, "dim"), address) for name, address in addresses.items() if address)


def _speed_of(status: FleetStatus) -> str | None:
    if status.speed == "max":
        return "max (lockstep: time passes only while a bot works)"
    if status.actual_speed:
        wanted = f"{status.speed:g} is set, but the server cannot keep up"
        return f"{status.actual_speed:g} times the normal rate ({wanted})"
    return None if status.speed == 1 else f"{status.speed:g} times the normal rate"


def spent(spend: Spend) -> str:
    if not spend.calls:
        return "no model calls"
    cost = "price unknown" if spend.unpriced_calls and not spend.cost else f"${spend.cost:.4f}"
    tokens = spend.input_tokens + spend.output_tokens
    return f"{spend.calls} model call{'s' * (spend.calls != 1)}, {tokens:,} tokens, {cost}"
