"""One bot's pursuit of one goal. Each step is stored, so any orchestrator can take the next."""

import logging
import time
from contextlib import closing, suppress

from redis import RedisError

from minefleet.actions.presence import Chat
from minefleet.errors import BadInput, FleetUnavailable
from minefleet.store.minds import Mind
from minefleet.thinking.goals import Outcome

from . import errands, planning, team
from .endings import CalledOff, HandedOver, Over
from .modes import chest, combat, furnace, main
from .policies import Adviser
from .thinker import Pursuer

log = logging.getLogger("minefleet.thinking")

ABSENCE_SECONDS = 300
"""How long a bot may be out of the game before it drops out of its goal."""


def run(pursuer: Pursuer) -> None:
    try:
        _pursue(pursuer)
    except Over as over:
        _end(pursuer, over)
    except CalledOff:
        pass
    except (HandedOver, RedisError, FleetUnavailable):
        raise
    except BadInput as error:
        _end(pursuer, Over(Outcome.BAD_SETUP, str(error)))
    except Exception as error:
        log.exception("The thinking of %s failed", pursuer.bot)
        _end(pursuer, Over(Outcome.INTERNAL_ERROR, f"minefleet met a fault of its own: {error!r}"))
    _wind_up(pursuer)


def _pursue(pursuer: Pursuer) -> None:
    _take_up(pursuer)
    with closing(Adviser(pursuer)) as adviser:
        while True:
            pursuer.check()
            if pursuer.mind.agenda:
                errands.run_next(pursuer)
            elif not _await_bot(pursuer):
                continue
            elif pursuer.mind.mode == "chest":
                chest.decide(pursuer, adviser)
            elif pursuer.mind.mode == "furnace":
                furnace.decide(pursuer, adviser)
            else:
                _take_turn(pursuer, adviser)


def _take_turn(pursuer: Pursuer, adviser: Adviser) -> None:
    planning.review(pursuer)
    if pursuer.goal.plan.wanted:
        main.check_turns(pursuer)
        planning.make_plan(pursuer, adviser)
    elif team.find_work(pursuer):
        main.decide(pursuer, adviser)
    else:
        pursuer.rest(team.pace(pursuer.goal))


def _take_up(pursuer: Pursuer) -> None:
    """Goes on where the mind stands if it is this goal's, and otherwise starts afresh."""
    goal = pursuer.goal
    if pursuer.mind.goal_id != goal.id:
        errands.cancel(pursuer)
        source = f" from {goal.given_by}" if goal.given_by else ""
        pursuer.note("goal", f"New goal{source}: {goal.text}")
        pursuer.keep(**dict(Mind(goal_id=goal.id)))
    _await_bot(pursuer)
    planning.begin(pursuer)


def _await_bot(pursuer: Pursuer) -> bool:
    """Waits until the bot is in the game and out of danger. False if it had to wait."""
    stores, since, was_ready = pursuer.stores, time.monotonic(), True
    while not ((status := stores.roster.status(pursuer.bot)).online and stores.game(pursuer.bot)):
        if status.phase == "gave_up" or time.monotonic() - since > ABSENCE_SECONDS:
            message = f"{pursuer.bot} is out of the game. {status.reason}".strip()
            raise Over(Outcome.BOT_LOST, message, alone=True)
        pursuer.rest()
        was_ready = False
    return combat.await_calm(pursuer) and was_ready


def _end(pursuer: Pursuer, over: Over) -> None:
    goals, goal_id = pursuer.stores.goals, pursuer.goal.id
    if over.alone:
        ended = goals.leave(goal_id, pursuer.bot, over.ending)
    else:
        ended = goals.end(goal_id, over.ending)
    pursuer.goal = ended or pursuer.goal


def _wind_up(pursuer: Pursuer) -> None:
    goal = pursuer.goal
    errands.cancel(pursuer)
    if ending := goal.left.get(pursuer.bot) or goal.ending:
        pursuer.note("goal_ended", f"The goal has ended ({ending.outcome}). {ending.message}")
        is_spokesman = pursuer.bot == next(iter(goal.brains))
        if goal.given_by and is_spokesman and ending.blame != "user":
            # A provider's error can name hosts and accounts, which are not for the whole server.
            words = ending.message if ending.blame in (None, "policy") else "Something broke."
            message = f"{goal.given_by}: {words}"[:250]
            # The bot may have been removed from the fleet.
            with suppress(BadInput):
                pursuer.desk.fleet.submit(pursuer.bot, Chat(message=message))
    pursuer.keep(**dict(Mind()))
