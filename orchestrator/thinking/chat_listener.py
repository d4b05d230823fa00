"""Listens to the game's chat: takes owners' orders, and has idle bots answer other players."""

import time
from collections.abc import Sequence

from minefleet.actions.general import Chat
from minefleet.actions.registry import parse_action
from minefleet.errors import BadInput
from minefleet.models.goals import PolicyConfig
from minefleet.models.trackers import FetchedTracker
from minefleet.store.memory import Entry
from minefleet.thinking.goal_builder import check_usable, draft_goal, policy_config_for

from .agent import Agent, LoopContext
from .chat_orders import ChatLine, ChatOrder, line_in, mentions, order_in
from .exits import GoalCancelled, GoalEnded
from .modes import combat, decisions
from .policies.runner import PolicyRunner
from .situation import situation_of

_BACKLOG_SECONDS = 20
"""An order that was given while no orchestrator listened is taken if it is no older than this."""


class ChatListener:
    def __init__(self, context: LoopContext) -> None:
        self._context = context
        self._stores = context.stores
        self._settings = context.stores.settings.thinking
        self._cursors: dict[str, str] = {}

    def listen(self, bots: Sequence[str]) -> dict[str, PolicyConfig]:
        """Acts on the orders that these bots have heard. Returns those that owe an answer."""
        since = f"{round(1000 * (time.time() - _BACKLOG_SECONDS))}-0"
        self._cursors = {bot: self._cursors.get(bot, since) for bot in bots}
        addressed = {}
        for bot, entries in self._stores.memory.since(self._cursors).items():
            for entry in entries:
                line = line_in(entry, self._settings.chat_format)
                if line and (policy_config := self._hear(bot, entry, line)):
                    addressed[bot] = policy_config
                self._cursors[bot] = entry.id
        return addressed

    def _hear(self, bot: str, entry: Entry, line: ChatLine) -> PolicyConfig | None:
        stores, speaker = self._stores, line.speaker.lower()
        is_owner = line.is_from(self._settings.owners)
        if speaker == bot.lower() or not (is_owner or mentions(line.message, bot)):
            return None
        names = [one.name for one in stores.roster.bots()]
        others = [name for name in names if name.lower() != speaker]
        if is_owner and (order := order_in(line.message, others)):
            here = [name for name in order.bots if stores.roster.status(name).online]
            # Every bot hears the line, and the first that it names acts for all.
            if here[:1] == [bot] and stores.loop_states.claim_line(bot, entry.id):
                self._obey(ChatOrder(tuple(here), order.text), line.speaker, entry)
            return None
        goal = stores.goals.of(bot)
        is_busy = goal and (bot in goal.team or entry.time < (goal.ended_at or entry.time))
        # Two idle bots would answer each other forever.
        if is_busy or len(others) < len(names) or not mentions(line.message, bot):
            return None
        policy_config = self._policy_config_of(bot)
        if policy_config.is_baseline or not stores.loop_states.claim_line(bot, entry.id):
            return None
        is_allowed = stores.loop_states.count_small_talk(bot) <= self._settings.small_talk_per_hour
        return policy_config if is_allowed else None

    def _obey(self, order: ChatOrder, owner: str, entry: Entry) -> None:
        stores, fleet = self._stores, self._context.fleet
        latest = [goal for bot in order.bots if (goal := stores.goals.of(bot))]
        if any(goal.given_at > entry.time for goal in latest):
            return
        if order.is_stop:
            fleet.stop_bots(order.bots)
            return
        try:
            brains = {bot: self._policy_config_of(bot) for bot in order.bots}
            game = stores.game(order.bots[0])
            bots = [stores.roster.find(bot) for bot in order.bots]
            # The limits of a goal that was cut short also bind the order that replaces it.
            limits = next((goal.limits.model_dump() for goal in latest if goal.team), {})
            goal = draft_goal(
                bots, order.text, stores.settings, game and game[1], brains=brains, **limits
            )
            for policy_config in () if self._context.policy else brains.values():
                check_usable(policy_config)
        except BadInput as error:
            fleet.submit(order.bots[0], Chat(message=f"{owner}: {error}"[:500]), urgent=True)
            return
        if isinstance(goal.tracker, FetchedTracker):
            goal = goal.but(tracker=goal.tracker.but(to=owner))
        stores.goals.give(goal.but(given_by=owner, given_at=entry.time, keeper=self._context.token))

    def _policy_config_of(self, bot: str) -> PolicyConfig:
        """The one at work, or else the fleet file's, or else the last that was used."""
        goal = self._stores.goals.of(bot)
        usual = policy_config_for(self._stores.roster.find(bot), self._stores.settings)
        return goal.brains[bot] if goal and (bot in goal.team or usual.is_baseline) else usual


def converse(agent: Agent) -> None:
    """One answer. Whatever was said to the bot, all that it can do here is talk."""
    policy_runner = PolicyRunner(agent)
    try:
        combat.await_reflexes(agent)
        seen = situation_of(agent)
        decision = policy_runner.decide(lambda policy: policy.converse(seen))
        actions, _ = decisions.up_to_first_flaw(decision.actions, parse_action)
        words = [action for action in actions if isinstance(action, Chat)][:1]
        for step in decisions.record(agent, "chat", decision, words):
            agent.context.fleet.submit(
                agent.bot, step.action, job_id=step.job_id, traceparent=step.traceparent
            )
    except (GoalEnded, BadInput) as trouble:
        agent.note("no_answer", f"Could not answer. {trouble}")
    except GoalCancelled:
        pass
    finally:
        policy_runner.close()
