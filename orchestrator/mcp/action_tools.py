"""One tool for each action, made from its definition."""

import asyncio
import time
from contextlib import suppress
from typing import Any

import anyio
from anyio.to_thread import run_sync
from mcp import types
from mcp.server.session import ServerSession

from minefleet.actions.base import Action
from minefleet.actions.registry import PluginLookup, PluginSet, definitions
from minefleet.actions.schema import inlined, portable, schema_of
from minefleet.errors import FleetUnavailable, MinefleetError
from minefleet.fleet import Fleet
from minefleet.job import Job
from minefleet.models.results import Result, Status
from minefleet.models.validation import fold

from ..requests import BotRequest
from ..views import obstacle
from .replies import result_reply

_POLL_SECONDS = 0.25
_MAX_SILENT_SECONDS = 5
"""Some clients give up on a call that has reported nothing for a while."""


class SendOptions(BotRequest):
    urgent: bool = False
    """Run next, ahead of the bot's queued jobs."""
    background: bool = False
    """Return at once with the job's id, for `job` and `cancel`."""


def tools(plugins: PluginLookup = PluginSet) -> list[types.Tool]:
    own = inlined(SendOptions)["properties"]
    found = []
    for name, definition in definitions(plugins).items():
        schema = schema_of(definition)
        schema["properties"] = {"bot": own["bot"]} | schema["properties"] | own
        schema["required"].insert(0, "bot")
        found.append(
            types.Tool(
                name=name, description=schema.pop("description"), input_schema=portable(schema)
            )
        )
    return found


async def call(
    fleet: Fleet, definition: type[Action], arguments: dict[str, Any], session: ServerSession
) -> types.CallToolResult:
    """A call that the client cancels or abandons takes its job with it."""
    own = {key: value for key, value in arguments.items() if fold(key) in SendOptions.model_fields}
    options = SendOptions.read(own, definition.action_type)
    parameters = {key: value for key, value in arguments.items() if key not in own}
    action = definition.read(parameters, definition.action_type)
    bot = await run_sync(fleet.bot, options.bot)
    if bot.phase in ("down", "gave_up") and not options.background:
        raise FleetUnavailable(f"Nothing was queued for {bot.name}. {obstacle(bot)}")
    job = await run_sync(lambda: fleet.submit(bot.name, action, urgent=options.urgent))
    if options.background:
        return result_reply(await run_sync(job.result))
    try:
        return result_reply(await _follow(fleet, job, session))
    except anyio.get_cancelled_exc_class():
        with anyio.CancelScope(shield=True), suppress(MinefleetError):
            await run_sync(job.cancel)
        raise


async def _follow(fleet: Fleet, job: Job, session: ServerSession) -> Result:
    """Progress is counted in seconds: it must rise with each report, and not every job counts."""
    began, sent, sent_at = time.monotonic(), "", 0.0
    ending = asyncio.ensure_future(job)
    try:
        while not (await asyncio.wait([ending], timeout=_POLL_SECONDS))[0]:
            # The wait itself outlasts a restart of Redis.
            with suppress(FleetUnavailable):
                text, now = await run_sync(_progress_text, fleet, job), time.monotonic()
                if text != sent or now - sent_at > _MAX_SILENT_SECONDS:
                    await session.report_progress(round(now - began, 2), message=text)
                    sent, sent_at = text, now
        return ending.result()
    finally:
        ending.cancel()


def _progress_text(fleet: Fleet, job: Job) -> str:
    result = job.result()
    if result.status is Status.QUEUED:
        return obstacle(fleet.bot(job.bot)) or "Queued."
    return result.message or "Running."
