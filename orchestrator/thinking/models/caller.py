"""Calls a model within the limits, retries with backoff, and records every request."""

import random
import secrets
import time
from collections.abc import Callable
from datetime import UTC, datetime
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
from .connection import ModelConnection, ModelReply, ModelRequestFailed

_T = TypeVar("_T")
_LONGEST_PAUSE = 60
_LONGEST_ASKED_PAUSE = 600


class ModelCaller:
    def __init__(self, agent: Agent, settings: ModelSettings) -> None:
        self._agent = agent
        self._calls = agent.stores.calls
        self._settings = settings
        self._provider = Provider.of(settings)
        self._connection = ModelConnection(self._provider)

    def ask(
        self, purpose: str, prompt: Prompt, read: Callable[[str], _T], insist: bool = True
    ) -> _T:
        """Raises UnusableReply after several bad replies, or without `insist` after the first."""
        sent, retries = prompt, 0
        while True:
            pause = min(_LONGEST_PAUSE, self._settings.backoff * 2**retries)
            is_last = retries >= self._settings.retries
            try:
                return self._attempt(purpose, sent, read)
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
                if is_last or not insist:
                    raise
                complaint = f"Your last reply could not be used. {flaw} Reply with the JSON alone."
                sent = Prompt(system=prompt.system, user=f"{prompt.user}\n\n{complaint}")
                pause /= 4
                self._agent.note("retry", f"The model's reply could not be used. {flaw}")
            self._agent.rest(pause)
            retries += 1

    def close(self) -> None:
        self._connection.close()

    def _attempt(self, purpose: str, prompt: Prompt, read: Callable[[str], _T]) -> _T:
        agent, call_id = self._agent, secrets.token_hex(8)
        facts: dict[str, Any] = {}
        try:
            self._await_turn(call_id)
            facts["time"] = datetime.now(UTC)
            answer = self._connection.ask(prompt, self._keeping(call_id))
            facts |= self._account(prompt, answer)
            return read(answer.text)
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
            "reply": answer.text.encode(errors="replace").decode(),
            "reasoning": answer.reasoning.encode(errors="replace").decode(),
            "input_tokens": sent,
            "cached_tokens": cached,
            "output_tokens": received,
            "cost": self._provider.cost(sent, received, cached, answer.cache_written_tokens),
        }
