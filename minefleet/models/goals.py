"""A goal, its plan, and the ways in which it can end."""

from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, computed_field

from minefleet.models.state import GoalSummary, Record, Spend
from minefleet.models.thinking_settings import Limits, ModelSettings
from minefleet.models.trackers import AnyTracker
from minefleet.models.validation import Input, Name, NotBlank, OneOrMany

MAX_TASKS = 1024


class GoalOutcome(StrEnum):
    REACHED = "reached"
    """Trackers confirmed it."""
    DECLARED = "declared"
    """The policy said that it was done, and there was no tracker to check that."""
    TURN_LIMIT = "turn_limit"
    TIME_LIMIT = "time_limit"
    COST_LIMIT = "cost_limit"
    GAVE_UP = "gave_up"
    STUCK = "stuck"
    BAD_REPLIES = "bad_replies"
    POLICY_ERROR = "policy_error"
    """A policy's own code raised an exception."""
    PROVIDER_ERROR = "provider_error"
    """429, 5xx or no connection, after all retries."""
    BOT_LOST = "bot_lost"
    INTERNAL_ERROR = "internal_error"
    BAD_SETUP = "bad_setup"
    """A wrong key, an unknown model, a broken template: trying again would not help."""
    STOPPED = "stopped"
    REPLACED = "replaced"


Blame = Literal["policy", "infrastructure", "setup", "user"]
_BLAME: dict[GoalOutcome, Blame | None] = {
    GoalOutcome.REACHED: None,
    GoalOutcome.DECLARED: None,
    GoalOutcome.PROVIDER_ERROR: "infrastructure",
    GoalOutcome.BOT_LOST: "infrastructure",
    GoalOutcome.INTERNAL_ERROR: "infrastructure",
    GoalOutcome.BAD_SETUP: "setup",
    GoalOutcome.STOPPED: "user",
    GoalOutcome.REPLACED: "user",
}


class Ending(Record):
    outcome: GoalOutcome
    message: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def blame(self) -> Blame | None:
        """Why the goal was missed, or None if it was not. A limit counts against the policy."""
        return _BLAME.get(self.outcome, "policy")

    @property
    def success(self) -> bool:
        return self.blame is None


class CacheSettings(Record):
    """Where a trial keeps its model's replies."""

    folder: Path
    offline: bool = False
    """A reply that is not there is an error."""
    seed: int = 0
    repeat: int = 1


class Privacy(Record):
    """The bot is shown nothing of its teammates' goals, work or items, so it must talk to them."""

    goal: str | None = None
    """What it is told in place of the team's goal."""
    unknown_recipes: tuple[str, ...] = ()
    """The items that `recipe` and `obtain` refuse."""


class PolicyConfig(Record):
    """What decides for one bot. With neither a model nor a policy, the baseline does."""

    model: ModelSettings | None = None
    planning_model: ModelSettings | None = None
    policy: str | None = None
    persona: str = ""
    prompts: Path | None = None
    blocked_actions: tuple[str, ...] = ()
    planning: bool = True
    memory_tokens: int = 1200
    cache: CacheSettings | None = None
    exact_settings: bool = False
    """A setting that the model ignores ends the goal. An experiment would compare equal things."""
    privacy: Privacy | None = None
    skills: Path | None = None
    """A checkpoint folder. With it, the bot may write programs and run those that are kept."""

    @property
    def models(self) -> list[ModelSettings]:
        return [model for model in (self.model, self.planning_model) if model]

    @property
    def is_baseline(self) -> bool:
        return not (self.model or self.policy)

    def __str__(self) -> str:
        return self.model.name if self.model else Path(self.policy or "baseline").name


class Task(Input):
    id: Name
    description: Annotated[str, Field(max_length=500), NotBlank]
    tracker: AnyTracker | None = None
    """Judged on the bot that has claimed the task. By default, the policy says when it is done."""
    after: Annotated[tuple[Name, ...], OneOrMany] = ()
    bot: Name | None = None
    """Kept for this bot while it is in the game."""
    status: Literal["open", "claimed", "done"] = "open"
    claimed_by: str | None = None
    progress: float = 0
    failures: int = 0


class Plan(Record):
    number: int = 0
    """How many plans have been made for the goal."""
    tasks: tuple[Task, ...] = ()
    """Without any, the bots work on the goal directly."""
    wanted: str | None = "The goal is new."
    """Why a new plan must be made, if one must."""
    planner: str | None = None
    """The bot that is making it."""

    def task_of(self, bot: str) -> Task | None:
        return next((t for t in self.tasks if t.status == "claimed" and t.claimed_by == bot), None)

    def changing(self, task: Task, **changes: Any) -> Self:
        tasks = (task.but(**changes) if other.id == task.id else other for other in self.tasks)
        return self.but(tasks=tuple(tasks))

    def releasing(self, bot: str) -> Self:
        task = self.task_of(bot)
        return self.changing(task, status="open", claimed_by=None, progress=0) if task else self

    def closed(self, is_reached: bool) -> Self:
        """Nobody works on it any more. The bot that finds the goal reached ends it for the whole
        team, before the others have looked at their own tasks, so those are ticked here."""
        done = {"status": "done", "progress": 1.0}
        changes = done if is_reached else {"status": "open", "claimed_by": None}
        tasks = (t.but(**changes) if t.status == "claimed" else t for t in self.tasks)
        return self.but(tasks=tuple(tasks))


class Goal(Record):
    id: str
    text: str
    brains: dict[str, PolicyConfig]
    """By the name of each bot that was given the goal."""
    limits: Limits = Limits()
    tracker: AnyTracker | None = None
    """When there is one, it alone says whether the goal is reached."""
    given_by: str | None = None
    """The owner who ordered it in chat."""
    given_at: datetime
    keeper: str | None = None
    """The orchestrator that pursues it."""
    obstacle: str | None = None
    """Why an orchestrator could not take it on."""
    plan: Plan = Plan()
    progress: float = 0
    turns: dict[str, int] = {}
    game_start: float | None = None
    """The fleet's game clock when it was given, unless that was the wall clock."""
    game_seconds: float | None = None
    """Since then, as of its last reading, or of its end."""
    paused_seconds: float = 0
    left: dict[str, Ending] = {}
    """The bots that have dropped out. The goal ends with the last one."""
    ending: Ending | None = None
    ended_at: datetime | None = None
    spend: Spend = Spend()

    @property
    def team(self) -> list[str]:
        """The bots that are still at it."""
        return [] if self.ending else [bot for bot in self.brains if bot not in self.left]

    @property
    def seconds(self) -> float:
        """The game time that it has taken, without that for which the clock was paused."""
        wall = ((self.ended_at or datetime.now(UTC)) - self.given_at).total_seconds()
        whole = wall if self.game_seconds is None else self.game_seconds
        return max(0.0, whole - self.paused_seconds)

    def ended(self, ending: Ending) -> Self:
        progress = 1.0 if ending.success else self.progress
        plan = self.plan.closed(ending.success)
        return self.but(ending=ending, ended_at=datetime.now(UTC), progress=progress, plan=plan)

    def without(self, bot: str, ending: Ending) -> Self:
        if bot not in self.team:
            return self
        goal = self.but(left=self.left | {bot: ending}, plan=self.plan.releasing(bot))
        return goal if goal.team else goal.ended(ending)

    def summary(self, bot: str) -> GoalSummary:
        ending = self.left.get(bot) or self.ending
        if ending and ending.blame != "user" and self.ending and self.ending.success:
            ending = self.ending
        task = None if ending else self.plan.task_of(bot)
        return GoalSummary(
            id=self.id,
            text=self.text,
            status=ending.outcome.value if ending else "active",
            message=ending.message if ending else self.obstacle or "",
            progress=self.progress,
            task=task.description if task else None,
            turns=self.turns.get(bot, 0),
            policy=str(self.brains[bot]),
            shared_with=tuple(other for other in self.brains if other != bot),
        )
