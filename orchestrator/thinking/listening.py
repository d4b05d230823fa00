"""Listens to the game's chat: takes owners' orders, and has idle bots answer other players."""

import time
from collections.abc import Sequence

from minefleet.actions.catalogue import parse_action
from minefleet.actions.presence import Chat
from minefleet.errors import BadInput
from minefleet.store.memory import Entry
from minefleet.thinking.briefing import brain_for, check_usable, draft_goal
from minefleet.thinking.goals import Brain

from .endings import CalledOff, Over
from .modes import combat, deciding
from .orders import Line, Order, line_in, mentions, order_in
from .policies import Adviser
from .situation import situation_of
from .thinker import Desk, Thinker

_BACKLOG_SECONDS = 20
"""An order that was given while no orchestrator listened is taken if it is no older than this."""


class Listener:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._stores = desk.stores
        self._settings = desk.stores.settings.thinking
        self._cursors: dict[str, str] = {}

    def listen(self, bots: Sequence[str]) -> dict[str, Brain]:
        """Acts on the orders that these bots have heard. Returns those that owe an answer."""
        since = f"{round(1000 * (time.time() - _BACKLOG_SECONDS))}-0"
        self._cursors = {bot: self._cursors.get(bot, since) for bot in bots}
        addressed = {}
        for bot, entries in self._stores.memory.since(self._cursors).items():
            for entry in entries:
                line = line_in(entry, self._settings.chat_format)
                if (
                    line
                    and line.speaker.lower() != bot.lower()
                    and (brain := self._hear(bot, entry, line))
                ):
                    addressed[bot] = brain
                self._cursors[bot] = entry.id
        return addressed

    def _hear(self, bot: str, entry: Entry, line: Line) -> Brain | None:
        stores, speaker = self._stores, line.speaker.lower()
        is_owner = line.is_from(self._settings.owners)
        if not is_owner and not mentions(line.message, bot):
            return None
        names = [one.name for one in stores.roster.bots()]
        others = [name for name in names if name.lower() != speaker]
        if is_owner and (order := order_in(line.message, others)):
            here = [name for name in order.bots if stores.roster.status(name).online]
            # Every bot hears the line, and the first that it names acts for all.
            if here[:1] == [bot] and stores.minds.claim_line(bot, entry.id):
                self._obey(Order(tuple(here), order.text), line.speaker, entry)
            return None
        goal = stores.goals.of(bot)
        is_busy = goal and (bot in goal.team or entry.time < (goal.ended_at or entry.time))
        # Two idle bots would answer each other for ever.
        if is_busy or len(others) < len(names) or not mentions(line.message, bot):
            return None
        if (brain := self._brain_of(bot)).is_baseline or not stores.minds.claim_line(bot, entry.id):
            return None
        is_allowed = stores.minds.count_small_talk(bot) <= self._settings.small_talk_per_hour
        return brain if is_allowed else None

    def _obey(self, order: Order, owner: str, entry: Entry) -> None:
        stores, fleet = self._stores, self._desk.fleet
        latest = [goal for bot in order.bots if (goal := stores.goals.of(bot))]
        if any(goal.given_at > entry.time for goal in latest):
            return
        if order.is_stop:
            fleet.stop_bots(order.bots)
            return
        try:
            brains = {bot: self._brain_of(bot) for bot in order.bots}
            game = stores.game(order.bots[0])
            bots = [stores.roster.find(bot) for bot in order.bots]
            # The limits of a goal that was cut short also bind the order that replaces it.
            limits = next((goal.limits.model_dump() for goal in latest if goal.team), {})
            goal = draft_goal(
                bots, order.text, stores.settings, game and game[1], brains=brains, **limits
            )
            for brain in () if self._desk.policy else brains.values():
                check_usable(brain)
        except BadInput as error:
            fleet.submit(order.bots[0], Chat(message=f"{owner}: {error}"[:500]), urgent=True)
            return
        stores.goals.give(goal.but(given_by=owner, given_at=entry.time, keeper=self._desk.token))

    def _brain_of(self, bot: str) -> Brain:
        """The one at work, or else the fleet file's, or else the last that was used."""
        stores = self._stores
        goal, usual = stores.goals.of(bot), brain_for(stores.roster.find(bot), stores.settings)
        return goal.brains[bot] if goal and (bot in goal.team or usual.is_baseline) else usual


def converse(thinker: Thinker) -> None:
    """One answer. Whatever was said to the bot, all that it can do here is talk."""
    adviser = Adviser(thinker)
    try:
        combat.await_calm(thinker)
        seen = situation_of(thinker)
        decision = adviser.decide(lambda policy: policy.converse(seen))
        actions, _ = deciding.up_to_first_flaw(decision.actions, parse_action)
        words = [action for action in actions if isinstance(action, Chat)][:1]
        for step in deciding.record(thinker, "chat", decision, words):
            thinker.desk.fleet.submit(thinker.bot, step.action, job_id=step.job_id)
    except (Over, BadInput) as trouble:
        thinker.note("no_answer", f"Could not answer. {trouble}")
    except CalledOff:
        pass
    finally:
        adviser.close()
