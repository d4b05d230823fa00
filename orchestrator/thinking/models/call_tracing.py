"""The span of a model call, by OpenTelemetry's conventions for generative AI. It has no text."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from minefleet import tracing
from minefleet.thinking.providers import COMPATIBLE, RESPONSES, Provider

from ..agent import Agent
from ..exits import LoopExit
from ..policies.replies import UnusableReply
from .reply import ModelReply, ModelRequestFailed

_PROVIDER_NAMES = {COMPATIBLE: "openai", RESPONSES: "openai", "google": "gcp.gemini"}


@contextmanager
def call_span(
    agent: Agent, provider: Provider, purpose: str, call_id: str
) -> Iterator[tracing.TraceSpan]:
    settings, goal = provider.settings, agent.current_goal
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": _PROVIDER_NAMES.get(provider.kind, provider.kind),
        "gen_ai.request.model": provider.model,
        "gen_ai.request.temperature": settings.temperature,
        "gen_ai.request.max_tokens": settings.max_tokens,
        "gen_ai.request.seed": settings.seed,
        # The rest of a URL can hold a key.
        "server.address": urlsplit(settings.base_url or "").hostname,
        "minefleet.fleet": agent.stores.database.keys.fleet,
        "minefleet.bot": agent.bot,
        "minefleet.goal.id": goal.id if goal else None,
        "minefleet.call.id": call_id,
        "minefleet.call.purpose": purpose,
    }
    with tracing.span(f"chat {provider.model}", "CLIENT", attributes) as span:
        try:
            yield span
        except ModelRequestFailed as error:
            span.fail(str(error.status or "request_failed"))
            raise
        except UnusableReply:
            span.fail("unusable_reply")
            raise
        except LoopExit:
            span.fail("cancelled")
            raise


def note_reply(
    span: tracing.TraceSpan, reply: ModelReply, cost: float | None, *, from_cache: bool
) -> None:
    span.set(
        {
            "gen_ai.response.model": reply.model,
            "gen_ai.response.finish_reasons": reply.finish_reason and (reply.finish_reason,),
            "minefleet.call.from_cache": from_cache,
        }
    )
    # A collector adds these up, and a kept reply was paid for only once.
    if not from_cache:
        span.set(
            {
                "gen_ai.usage.input_tokens": reply.input_tokens or None,
                "gen_ai.usage.output_tokens": reply.output_tokens or None,
                "gen_ai.usage.cache_read.input_tokens": reply.cached_tokens or None,
                "gen_ai.usage.cache_creation.input_tokens": reply.cache_written_tokens or None,
                "minefleet.call.cost": cost,
            }
        )
