"""Calls a model within the limits, retries with backoff, and records every request."""

import random
import secrets
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, TypeVar

from minefleet.store.calls import SLOT_SECONDS, Call, Prompt
from minefleet.thinking.goals import Outcome
from minefleet.thinking.providers import Provider
from minefleet.thinking.settings import ModelSettings

from .connection import Answer, Connection, NoAnswer
from .endings import Exit, Over
from .modes import combat
from .recall import tokens_in
from .replies import Unusable
from .thinker import Thinker

_T = TypeVar("_T")
_LONGEST_PAUSE = 60
_LONGEST_ASKED_PAUSE = 600


class Caller:
    def __init__(self, thinker: Thinker, settings: ModelSettings) -> None:
        self._thinker = thinker
        self._calls = thinker.stores.calls
        self._settings = settings
        self._provider = Provider.of(settings)
        self._connection = Connection(self._provider)

    def ask(
        self, purpose: str, prompt: Prompt, read: Callable[[str], _T], insist: bool = True
    ) -> _T:
        """Raises Unusable when the replies stay so, or without `insist` at the first such reply."""
        sent, retries = prompt, 0
        while True:
            pause = min(_LONGEST_PAUSE, self._settings.backoff * 2**retries)
            is_last = retries >= self._settings.retries
            try:
                return self._attempt(purpose, sent, read)
            except NoAnswer as trouble:
                if not trouble.passing:
                    raise Over(Outcome.BAD_SETUP, str(trouble)) from None
                if is_last:
                    raise Over(
                        Outcome.PROVIDER_ERROR, f"After {retries + 1} tries, {trouble}"
                    ) from None
                asked = min(_LONGEST_ASKED_PAUSE, trouble.retry_after or 0)
                pause = max(asked, pause * random.uniform(0.75, 1))
                self._thinker.note("retry", f"{trouble} Trying again in {pause:.1f} s.")
            except Unusable as flaw:
                if is_last or not insist:
                    raise
                complaint = f"Your last reply could not be used. {flaw} Reply with the JSON alone."
                sent = Prompt(system=prompt.system, user=f"{prompt.user}\n\n{complaint}")
                pause /= 4
                self._thinker.note("retry", f"The model's reply could not be used. {flaw}")
            self._thinker.rest(pause)
            retries += 1

    def close(self) -> None:
        self._connection.close()

    def _attempt(self, purpose: str, prompt: Prompt, read: Callable[[str], _T]) -> _T:
        thinker, call_id = self._thinker, secrets.token_hex(8)
        facts: dict[str, Any] = {}
        try:
            self._await_turn(call_id)
            facts["time"] = datetime.now(UTC)
            answer = self._connection.ask(prompt, self._keeping(call_id))
            facts |= self._account(prompt, answer)
            return read(answer.text)
        except (NoAnswer, Unusable, Exit) as error:
            facts["error"] = str(error) or "The request was dropped."
            raise
        finally:
            if "time" in facts:
                goal = thinker.current_goal
                about = {"bot": thinker.bot, "goal_id": goal and goal.id, "purpose": purpose}
                seconds = (datetime.now(UTC) - facts["time"]).total_seconds()
                facts |= about | {"model": self._settings.name, "seconds": seconds}
                self._calls.record(Call(id=call_id, prompt=prompt, **facts))
                thinker.last_call = call_id
            self._calls.release_slot(call_id)

    def _await_turn(self, call_id: str) -> None:
        thinker = self._thinker
        while True:
            # A fight cannot end in a world that stands still.
            if not thinker.desk.stillness:
                combat.await_calm(thinker)
            if self._hold(call_id):
                break
            thinker.rest()
        thinker.check()
        goal = thinker.current_goal
        if goal and (most := goal.limits.max_cost) and goal.spend.cost >= most:
            message = f"${goal.spend.cost:.4f} is spent, and the limit is ${most:g}."
            raise Over(Outcome.COST_LIMIT, message)

    def _hold(self, call_id: str) -> bool:
        slots = self._thinker.stores.settings.thinking.calls_in_flight
        return self._calls.hold_slot(call_id, self._settings, slots)

    def _keeping(self, call_id: str) -> Callable[[], None]:
        renewed = time.monotonic()

        def keep() -> None:
            nonlocal renewed
            self._thinker.check()
            if time.monotonic() - renewed > SLOT_SECONDS / 4:
                renewed = time.monotonic()
                self._hold(call_id)

        return keep

    def _account(self, prompt: Prompt, answer: Answer) -> dict[str, Any]:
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
