"""Makes a bot's policy, and stands between it and the loop."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

from minefleet.models.goals import GoalOutcome, Task
from minefleet.thinking.policy import Decision, Policy, Situation, Visit, load_policy

from ..agent import Agent
from ..exits import GoalEnded
from .baseline import Baseline

log = logging.getLogger("minefleet.thinking")

_T = TypeVar("_T")


class PolicyRunner:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._is_foreign = bool(agent.policy_config.policy)
        self._policy: Policy | None = None

    def decide(self, question: Callable[[Policy], Decision]) -> Decision:
        decision = self._ask(question)
        if not isinstance(decision, Decision) or not isinstance(decision.actions, list | tuple):
            message = f"The policy should return a Decision with a list, not {decision!r:.100}."
            raise GoalEnded(GoalOutcome.POLICY_ERROR, message)
        return decision

    def at_container(self, mode: str, situation: Situation, visit: Visit) -> Decision:
        """A model gets the mode's templates. Any other policy has a method of the mode's name."""

        def ask(policy: Any) -> Any:
            if self._agent.policy_config.model:
                return policy.decide(mode, situation, visit)
            return getattr(policy, mode)(situation, visit) if hasattr(policy, mode) else Decision()

        return self.decide(ask)

    def plan(self, situation: Situation) -> Sequence[Task | Mapping[str, Any]]:
        return self._ask(lambda policy: list(policy.plan(situation) or ()))

    def close(self) -> None:
        if self._policy:
            self._policy.close()

    def _ask(self, question: Callable[[Policy], _T]) -> _T:
        agent = self._agent
        if agent.policy_config.is_baseline:
            return question(Baseline())
        with agent.thinking():
            policy = self._policy = self._policy or self._make()
            ask = partial(question, policy)
            answer = self._guarded(ask) if self._is_foreign else ask()
        agent.check()
        return answer

    def _make(self) -> Policy:
        policy_config = self._agent.policy_config
        if policy_config.model:
            from .model_policy import ModelPolicy

            return ModelPolicy(self._agent, policy_config.model)
        return self._guarded(self._agent.context.policy or load_policy(str(policy_config.policy)))

    def _guarded(self, work: Callable[[], _T]) -> _T:
        """A user's code runs in a thread of its own, so that the bot stops even if it hangs."""
        future: Future[_T] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=run, name=f"policy of {self._agent.bot}", daemon=True).start()
        while not wait([future], self._agent.context.poll_seconds).done:
            self._agent.check()
        if error := future.exception():
            log.warning("The policy of %s failed", self._agent.bot, exc_info=error)
            raise GoalEnded(GoalOutcome.POLICY_ERROR, f"The policy raised {error!r:.300}.")
        return future.result()
