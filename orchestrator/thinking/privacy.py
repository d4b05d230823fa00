"""What a bot may know when its team shares nothing but chat."""

from dataclasses import replace

from minefleet.actions.base import Action
from minefleet.actions.crafting import Obtain
from minefleet.actions.looking import Recipe
from minefleet.errors import BadInput
from minefleet.game.names import Names
from minefleet.models.goals import Goal, Privacy
from minefleet.models.state import GameState
from minefleet.models.trackers import AndTracker, Evidence, OrTracker, Tracker
from minefleet.thinking.policy import Situation


def goal_for(bot: str, goal: Goal) -> Goal:
    """The goal as the bot is told it."""
    if not (privacy := goal.brains[bot].privacy):
        return goal
    brains = {
        name: config if name == bot else config.but(privacy=Privacy())
        for name, config in goal.brains.items()
    }
    tracker = goal.tracker and _own_part(goal.tracker, bot)
    return goal.but(text=privacy.goal or goal.text, tracker=tracker, brains=brains)


def restricted(seen: Situation) -> Situation:
    bot, whole = seen.bot, seen.evidence
    assert seen.goal
    boxes = [box for box in seen.containers if box.seen_by == bot]
    opened = {box.position for box in boxes}
    evidence = Evidence(
        states={bot: seen.state},
        containers=[box for box in whole.containers if box.position in opened],
        start={bot: whole.start.get(bot, seen.state)},
        start_containers=[box for box in whole.start_containers if box.position in opened],
        work=whole.work,
    )
    goal = goal_for(bot, seen.goal)
    return replace(
        seen,
        goal=goal.but(progress=goal.tracker.progress(evidence) if goal.tracker else 0),
        evidence=evidence,
        teammates=[
            replace(mate, doing="", state=mate.state and _from_outside(mate.state))
            for mate in seen.teammates
        ],
        containers=boxes,
    )


def check_recipe(action: Action, privacy: Privacy, names: Names) -> None:
    if not isinstance(action, Obtain | Recipe):
        return
    unknown = {item for name in privacy.unknown_recipes for item in names.items(name)}
    if unknown.intersection(names.items(action.item)):
        raise BadInput(
            f"You do not know how {action.item} is made. Ask a teammate in chat, get the "
            "ingredients, and then use craft or smelt."
        )


def _from_outside(state: GameState) -> GameState:
    visible = {"time", "version", "dimension", "game_mode", "position", "health", "food", "oxygen"}
    return GameState(**state.model_dump(include=visible), inventory={}, used_slots=0)


def _for_anyone(tracker: Tracker) -> tuple[str, ...]:
    return tuple(leaf.model_dump_json(exclude={"bot"}) for leaf in tracker.leaves())


def _own_part(tracker: Tracker, bot: str) -> Tracker | None:
    if isinstance(tracker, OrTracker) and len(set(map(_for_anyone, tracker.trackers))) == 1:
        # Any one bot may hold it all. Shown only its own way, each would hoard.
        return tracker
    if isinstance(tracker, AndTracker | OrTracker):
        parts = tuple(filter(None, (_own_part(part, bot) for part in tracker.trackers)))
        return tracker.but(trackers=parts) if parts[1:] else next(iter(parts), None)
    is_anothers = (getattr(tracker, "bot", None) or bot).lower() != bot.lower()
    return None if is_anothers else tracker
