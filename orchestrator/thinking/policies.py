"""Makes a bot's policy, and stands between it and the loop."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from minefleet.thinking.goals import Outcome, Task
from minefleet.thinking.policy import Decision, Policy, Situation, load_policy

from .baseline import Baseline
from .endings import Over
from .thinker import Thinker

log = logging.getLogger("minefleet.thinking")

_T = TypeVar("_T")


class Adviser:
    def __init__(self, thinker: Thinker) -> None:
        self._thinker = thinker
        self._is_foreign = bool(thinker.brain.policy)
        self._policy: Policy | None = None

    def decide(self, question: Callable[[Policy], Decision]) -> Decision:
        decision = self._ask(question)
        if not isinstance(decision, Decision) or not isinstance(decision.actions, list | tuple):
            message = f"The policy should return a Decision with a list, not {decision!r:.100}."
            raise Over(Outcome.POLICY_ERROR, message)
        return decision

    def plan(self, situation: Situation) -> Sequence[Task | Mapping[str, Any]]:
        return self._ask(lambda policy: list(policy.plan(situation) or ()))

    def close(self) -> None:
        if self._policy:
            self._policy.close()

    def _ask(self, question: Callable[[Policy], _T]) -> _T:
        thinker = self._thinker
        if thinker.brain.is_baseline:
            return question(Baseline())
        with thinker.thinking():
            policy = self._policy = self._policy or self._make()
            answer = (
                self._guarded(lambda: question(policy)) if self._is_foreign else question(policy)
            )
        thinker.check()
        return answer

    def _make(self) -> Policy:
        brain = self._thinker.brain
        if brain.model:
            from .model_policy import ModelPolicy

            return ModelPolicy(self._thinker, brain.model)
        return self._guarded(self._thinker.desk.policy or load_policy(str(brain.policy)))

    def _guarded(self, work: Callable[[], _T]) -> _T:
        """A user's code runs in a thread of its own, so that the bot stops even if it hangs."""
        future: Future[_T] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=run, name=f"policy of {self._thinker.bot}", daemon=True).start()
        while not wait([future], self._thinker.desk.poll_seconds).done:
            self._thinker.check()
        if error := future.exception():
            log.warning("The policy of %s failed", self._thinker.bot, exc_info=error)
            raise Over(Outcome.POLICY_ERROR, f"The policy raised {error!r:.300}.")
        return future.result()
