"""The policy that asks a language model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from minefleet.errors import BadInput
from minefleet.models.goals import GoalOutcome
from minefleet.models.thinking_settings import ModelSettings
from minefleet.store.calls import Prompt
from minefleet.store.memory import Kind
from minefleet.thinking.policy import Decision, Policy, Situation, Visit

from ..agent import Agent
from ..exits import GoalEnded
from ..models.caller import ModelCaller
from ..models.tools import tools_for
from .prompting import Prompter
from .replies import UnusableReply, read_decision, read_plan


class ModelPolicy(Policy):
    def __init__(self, agent: Agent, settings: ModelSettings) -> None:
        self._agent = agent
        self._prompter = Prompter(agent.policy_config, agent.stores.settings.thinking)
        self._caller = self._planner = ModelCaller(agent, settings)
        self._uses_tools = settings.tool_calls
        if planning_model := agent.policy_config.planning_model:
            self._planner = ModelCaller(agent, planning_model)

    def main(self, situation: Situation) -> Decision:
        return self.decide("main", situation)

    def converse(self, situation: Situation) -> Decision:
        return self.decide("chat", situation)

    def plan(self, situation: Situation) -> Sequence[Any]:
        prompt = self._prompt("plan", situation)
        try:
            thinking, tasks = self._planner.ask("plan", prompt, read_plan, insist=False)
        except UnusableReply as flaw:
            raise BadInput(str(flaw)) from None
        if thinking:
            self._agent.remember(Kind.THOUGHT, thinking, mode="plan")
        return tasks

    def close(self) -> None:
        for caller in {self._caller, self._planner}:
            caller.close()

    def decide(self, mode: str, situation: Situation, visit: Visit | None = None) -> Decision:
        prompt = self._prompt(mode, situation, visit)
        tools = tools_for(situation.actions) if self._uses_tools and mode == "main" else []
        try:
            decision = self._caller.ask(mode, prompt, read_decision, mode != "chat", tools)
        except UnusableReply as flaw:
            message = f"The model gave no reply that could be used. The last: {flaw}"
            raise GoalEnded(GoalOutcome.BAD_REPLIES, message, alone=True) from None
        return replace(decision, call_id=self._agent.last_call)

    def _prompt(self, mode: str, situation: Situation, visit: Visit | None = None) -> Prompt:
        try:
            return self._prompter.build(mode, situation, visit)
        except BadInput as error:
            raise GoalEnded(GoalOutcome.BAD_SETUP, str(error)) from None
