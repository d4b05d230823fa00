"""Calls a model within the limits, retries with backoff, and records every request."""

import random
import secrets
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar

from minefleet.models.goals import GoalOutcome
from minefleet.models.thinking_settings import ModelSettings
from minefleet.store.calls import SLOT_SECONDS, Call, Prompt
from minefleet.thinking.providers import Provider

from ..agent import Agent
from ..exits import GoalEnded, LoopExit
from ..modes import combat
from ..policies.memory_selection import tokens_in
from ..policies.replies import UnusableReply
from .call_tracing import call_span, note_reply
from .connection import ModelConnection
from .reply import ModelReply, ModelRequestFailed
from .reply_cache import ReplyCache
from .tools import ModelTool

_T = TypeVar("_T")
_LONGEST_PAUSE = 60
_LONGEST_ASKED_PAUSE = 600
_OLLAMA_CONTEXT = 4096


class _CutShort(UnusableReply):
    """The provider has said why, and another try would end the same way."""


class ModelCaller:
    def __init__(self, agent: Agent, settings: ModelSettings) -> None:
        self._agent = agent
        self._calls = agent.stores.calls
        self._settings = settings
        self._provider = Provider.of(settings)
        cache = agent.policy_config.cache
        self._cache = ReplyCache(cache, settings) if cache else None
        self._connection: ModelConnection | None = None
        self._noticed: set[str] = set()

    def ask(
        self,
        purpose: str,
        prompt: Prompt,
        read: Callable[[str], _T],
        insist: bool = True,
        tools: Sequence[ModelTool] = (),
    ) -> _T:
        """Raises UnusableReply after several bad replies, or without `insist` after the first."""
        sent, retries = prompt, 0
        while True:
            pause = min(_LONGEST_PAUSE, self._settings.backoff * 2**retries)
            is_last = retries >= self._settings.retries
            try:
                return self._attempt(purpose, sent, read, tools)
            except ModelRequestFailed as trouble:
                if not trouble.passing:
                    raise GoalEnded(GoalOutcome.BAD_SETUP, str(trouble)) from None
                if is_last:
                    message = f"After {retries + 1} tries, {trouble}"
                    raise GoalEnded(GoalOutcome.PROVIDER_ERROR, message) from None
                asked = min(_LONGEST_ASKED_PAUSE, trouble.retry_after or 0)
                pause = max(asked, pause * random.uniform(0.75, 1))
                self._agent.note("retry", f"{trouble} Trying again in {pause:.1f} s.")
            except UnusableReply as flaw:
                if is_last or not insist or isinstance(flaw, _CutShort):
                    raise
                fix = "Call a tool." if tools else "Reply with the JSON alone."
                complaint = f"Your last reply could not be used. {flaw} {fix}"
                sent = Prompt(system=prompt.system, user=f"{prompt.user}\n\n{complaint}")
                pause /= 4
                self._agent.note("retry", f"The model's reply could not be used. {flaw}")
            self._agent.rest(pause)
            retries += 1

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _attempt(
        self, purpose: str, prompt: Prompt, read: Callable[[str], _T], tools: Sequence[ModelTool]
    ) -> _T:
        agent, call_id = self._agent, secrets.token_hex(8)
        facts: dict[str, Any] = {}
        try:
            self._await_turn(call_id)
            facts["time"] = datetime.now(UTC)
            send = partial(self._send, prompt, tools, call_id)
            with call_span(agent, self._provider, purpose, call_id) as span:
                agent.last_traceparent = span.traceparent
                answer, facts["from_cache"] = (
                    self._cache.reply_to(prompt, tools, send) if self._cache else (send(), False)
                )
                facts |= self._account(prompt, answer)
                note_reply(span, answer, facts["cost"], from_cache=facts["from_cache"])
                try:
                    return read(answer.text)
                except UnusableReply as flaw:
                    raise _CutShort(answer.cut_short) if answer.cut_short else flaw from None
        except (ModelRequestFailed, UnusableReply, LoopExit) as error:
            facts["error"] = str(error) or "The request was dropped."
            raise
        finally:
            if "time" in facts:
                goal = agent.current_goal
                about = {"bot": agent.bot, "goal_id": goal and goal.id, "purpose": purpose}
                seconds = (datetime.now(UTC) - facts["time"]).total_seconds()
                facts |= about | {"model": self._settings.name, "seconds": seconds}
                self._calls.record(Call(id=call_id, prompt=prompt, **facts))
                agent.last_call = call_id
            self._calls.release_slot(call_id)

    def _send(self, prompt: Prompt, tools: Sequence[ModelTool], call_id: str) -> ModelReply:
        self._connection = self._connection or ModelConnection(self._provider, self._on_ignored)
        reply = self._connection.ask(prompt, tools, self._keeping(call_id))
        used = reply.input_tokens + reply.output_tokens
        if self._provider.kind == "ollama" and reply.input_tokens <= _OLLAMA_CONTEXT <= used:
            self._notice(
                f"This call has filled Ollama's default context of {_OLLAMA_CONTEXT} tokens, so "
                "the prompt may have been cut. Start Ollama with OLLAMA_CONTEXT_LENGTH=16384."
            )
        return reply

    def _on_ignored(self, what: str) -> None:
        if self._agent.policy_config.exact_settings:
            raise ModelRequestFailed(f"{what} Remove that setting.", passing=False)
        self._notice(f"{what} It is asked without one.")

    def _notice(self, text: str) -> None:
        if text not in self._noticed:
            self._noticed.add(text)
            self._agent.note("model_setting", text)

    def _await_turn(self, call_id: str) -> None:
        agent = self._agent
        while True:
            # A fight cannot end in a world that stands still.
            if not agent.context.pause:
                combat.await_reflexes(agent)
            if self._hold(call_id):
                break
            agent.rest()
        agent.check()
        goal = agent.current_goal
        if goal and (most := goal.limits.max_cost) and goal.spend.cost >= most:
            message = f"${goal.spend.cost:.4f} is spent, and the limit is ${most:g}."
            raise GoalEnded(GoalOutcome.COST_LIMIT, message)

    def _hold(self, call_id: str) -> bool:
        slots = self._agent.stores.settings.thinking.calls_in_flight
        return self._calls.hold_slot(call_id, self._settings, slots)

    def _keeping(self, call_id: str) -> Callable[[], None]:
        renewed = time.monotonic()

        def keep() -> None:
            nonlocal renewed
            self._agent.check()
            if time.monotonic() - renewed > SLOT_SECONDS / 4:
                renewed = time.monotonic()
                self._hold(call_id)

        return keep

    def _account(self, prompt: Prompt, answer: ModelReply) -> dict[str, Any]:
        """Where a server reports no usage it is estimated, so that a cost limit still binds."""
        sent = answer.input_tokens or tokens_in(str(prompt))
        received = answer.output_tokens or tokens_in(answer.reasoning + answer.text) - 1
        cached = answer.cached_tokens
        return {
            "reply": answer.text,
            "reasoning": answer.reasoning,
            "input_tokens": sent,
            "cached_tokens": cached,
            "output_tokens": received,
            "cost": self._provider.cost(sent, received, cached, answer.cache_written_tokens),
        }
