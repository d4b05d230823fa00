"""A task: where the bots begin, what they are told, and what counts as success."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from minefleet.actions.building import InlineBlueprint
from minefleet.actions.unlisted import ResetOptions
from minefleet.models.settings import FleetSettings, find_save, terrain_keys
from minefleet.models.thinking_settings import MAX_GOAL_LENGTH, BlockedActions, GoalText, Limits
from minefleet.models.trackers import AnyTracker, Tracker
from minefleet.models.validation import (
    AnyCase,
    Name,
    NoBoolean,
    NotBlank,
    NumberAsText,
    OneOrMany,
    Seconds,
    fold,
    shorten,
)
from minefleet.rcon import MAX_COMMAND_BYTES
from minefleet.thinking.goal_patterns import tracker_for

MAX_TEAM = 32


def bot_names(size: int) -> list[str]:
    return [bot.name for bot in FleetSettings.model_validate({"bots": size}).bots]


def _printable(name: str) -> str:
    if not name.isprintable():
        raise ValueError(f"should be one line of text, not {shorten(name)}")
    return name


def _without_slash(name: str) -> str:
    if "/" in name:
        raise ValueError(f"should contain no /, but is {shorten(name)}")
    return name


def _command(text: str) -> str:
    command = text.strip().removeprefix("/")
    if not re.fullmatch(r"[^\n\r\0]+", command) or len(command.encode()) > MAX_COMMAND_BYTES - 100:
        raise ValueError(f"should be one server command on one line, not {shorten(text)}")
    return command


def _terrain(terrain: str) -> str:
    return terrain if "save" in terrain_keys(terrain) else fold(terrain)


def _lines(given: Any) -> Any:
    """A text holds a command a line, as a function file of the game does."""
    if not isinstance(given, str):
        return given
    return [line for line in given.splitlines() if line.strip()[:1] not in ("", "#")]


Label = Annotated[str, Field(max_length=200), NumberAsText, NotBlank, AfterValidator(_printable)]
TeamSize = Annotated[int, Field(ge=1, le=MAX_TEAM), NoBoolean]
Commands = Annotated[
    tuple[Annotated[str, AfterValidator(_command)], ...],
    Field(max_length=10_000),
    BeforeValidator(_lines),
]


class BotStart(ResetOptions):
    """How a bot begins."""

    mode: Annotated[Literal["hard"], AnyCase] = "hard"
    blocked_actions: BlockedActions = ()
    goal: GoalText | None = None
    """What it is told in a private condition."""
    unknown_recipes: Annotated[tuple[Name, ...], Field(max_length=256), OneOrMany] = ()
    """The items that it does not know how to make, in a private condition."""


class ExperimentTask(BotStart, Limits):
    """The keys of a start hold for every bot."""

    name: Annotated[Label, AfterValidator(_without_slash)]
    goal: GoalText
    tracker: AnyTracker | None = None
    """May be left out when the goal has one of the baseline's forms."""
    world: Annotated[str, NotBlank, AfterValidator(_terrain)] = "flat"
    """A generator's name, or the folder of a Minecraft save."""
    bots: TeamSize | None = None
    """Default: one for each of `starts`, or else one."""
    starts: Annotated[tuple[BotStart, ...], Field(max_length=MAX_TEAM)] = ()
    """What is particular to the first bot, the second, and so on."""
    blueprints: Annotated[dict[Name, InlineBlueprint], Field(max_length=64)] = {}
    """Stored in the trial's fleet, under these names."""
    scene: Annotated[Literal["kitchen"], AnyCase] | None = None
    """Laid out from the seed, round the first bot."""
    setup: Commands = ()
    """Run before the bots are placed and equipped."""
    on_start: Commands = ()
    """Run afterwards, with ~ at the first bot's feet."""
    max_seconds: Seconds = 300

    @property
    def success(self) -> Tracker:
        tracker = self.tracker or tracker_for(self.goal, None)
        assert tracker
        return tracker

    @property
    def save(self) -> Path | None:
        return Path(self.world) if "save" in terrain_keys(self.world) else None

    def anchored(self, folder: Path) -> Self:
        """With its save's path counted from the experiment file's folder."""
        if not self.save:
            return self
        return self.but(world=str(find_save(self.save, folder)))

    def team(self, size: int | None) -> dict[str, BotStart]:
        """By name. A smaller team is dealt the items and the knowledge of the missing bots, so that
        teams of every size have the same to work with."""
        size = size or self.bots or len(self.starts) or 1
        shared = {field: getattr(self, field) for field in BotStart.model_fields}
        team = {}
        for index, name in enumerate(bot_names(size)):
            dealt = self.starts[index::size] or (BotStart(),)
            own, inventory = dealt[0], Counter(self.inventory)
            for start in dealt:
                inventory.update(start.inventory)
                inventory.update(() if start is own else start.equipment.values())
            # A further bot knows what one of the others does, and no more.
            told = self.starts[index % len(self.starts) :: size] if self.starts else dealt
            goals = (start.goal or self.goal for start in told)
            unknown = set.intersection(*(set(start.unknown_recipes) for start in told))
            joined = {
                "inventory": dict(inventory),
                "equipment": self.equipment | own.equipment,
                "blocked_actions": tuple(dict.fromkeys(self.blocked_actions + own.blocked_actions)),
                "goal": "\n".join(dict.fromkeys(goals))[:MAX_GOAL_LENGTH],
                "unknown_recipes": (*self.unknown_recipes, *sorted(unknown)),
            }
            given = {field: getattr(own, field) for field in own.model_fields_set}
            team[name] = BotStart.model_validate(shared | given | joined)
        return team

    @model_validator(mode="after")
    def _has_a_tracker(self) -> Self:
        if not (self.tracker or tracker_for(self.goal, None)):
            example = 'tracker = { type = "inventory", item = "coal", count = 4 }'
            raise ValueError(
                f"nothing says when {self.name} is solved. Add, for example, {example}"
            )
        return self
