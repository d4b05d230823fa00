"""The policy that asks a language model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from minefleet.errors import BadInput
from minefleet.store.calls import Prompt
from minefleet.store.memory import Kind
from minefleet.thinking.goals import Outcome
from minefleet.thinking.policy import Decision, Policy, Situation, Visit
from minefleet.thinking.settings import ModelSettings

from .endings import Over
from .models import Caller
from .prompting import Prompter
from .replies import Unusable, read_decision, read_plan
from .thinker import Thinker


class ModelPolicy(Policy):
    def __init__(self, thinker: Thinker, settings: ModelSettings) -> None:
        self._thinker = thinker
        self._prompter = Prompter(thinker.brain, thinker.stores.settings.thinking)
        self._caller = Caller(thinker, settings)

    def main(self, situation: Situation) -> Decision:
        return self._decide("main", situation)

    def chest(self, situation: Situation, visit: Visit) -> Decision:
        return self._decide("chest", situation, visit)

    def furnace(self, situation: Situation, visit: Visit) -> Decision:
        return self._decide("furnace", situation, visit)

    def converse(self, situation: Situation) -> Decision:
        return self._decide("chat", situation)

    def plan(self, situation: Situation) -> Sequence[Any]:
        prompt = self._prompt("plan", situation)
        try:
            thinking, tasks = self._caller.ask("plan", prompt, read_plan, insist=False)
        except Unusable as flaw:
            raise BadInput(str(flaw)) from None
        if thinking:
            self._thinker.remember(Kind.THOUGHT, thinking, mode="plan")
        return tasks

    def close(self) -> None:
        self._caller.close()

    def _decide(self, mode: str, situation: Situation, visit: Visit | None = None) -> Decision:
        prompt = self._prompt(mode, situation, visit)
        try:
            decision = self._caller.ask(mode, prompt, read_decision, insist=mode != "chat")
        except Unusable as flaw:
            message = f"The model gave no reply that could be used. The last: {flaw}"
            raise Over(Outcome.BAD_REPLIES, message, alone=True) from None
        return replace(decision, call_id=self._thinker.last_call)

    def _prompt(self, mode: str, situation: Situation, visit: Visit | None = None) -> Prompt:
        try:
            return self._prompter.build(mode, situation, visit)
        except BadInput as error:
            raise Over(Outcome.BAD_SETUP, str(error)) from None
