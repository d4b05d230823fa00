"""The stores of one fleet, with its settings."""

from typing import TYPE_CHECKING

from minefleet.models.goals import Ending, Goal, GoalOutcome
from minefleet.models.state import BotStatus
from minefleet.store.calls import CallStore
from minefleet.store.database import Database
from minefleet.store.experiences import ExperienceStore
from minefleet.store.game_clock import FleetClock
from minefleet.store.glances import GlanceStore
from minefleet.store.goals import GoalStore
from minefleet.store.jobs import JobStore
from minefleet.store.knowledge import Knowledge
from minefleet.store.lockstep import LockstepStore
from minefleet.store.loop_states import LoopStateStore
from minefleet.store.memory import MemoryStore
from minefleet.store.notes import NoteStore
from minefleet.store.plugins import PluginStore
from minefleet.store.roster import Roster

if TYPE_CHECKING:
    from minefleet.game.names import Names
    from minefleet.game.registry import Registry


class FleetStores:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.roster = Roster(database)
        self.settings = self.roster.settings()
        retention = self.settings.retention
        self.jobs = JobStore(database, retention)
        self.memory = MemoryStore(database, retention)
        self.knowledge = Knowledge(database, self.settings.world_key)
        self.goals = GoalStore(database, retention)
        self.clock = FleetClock(database)
        self.lockstep = LockstepStore(database)
        self.calls = CallStore(database, retention)
        self.loop_states = self.minds = LoopStateStore(database)  # `minds` is its earlier name.
        self.experiences = ExperienceStore(database)
        self.notes = NoteStore(database)
        self.glances = GlanceStore(database)
        self.plugins = PluginStore(database)
        self._games: dict[str, tuple[Registry, Names]] = {}

    def game(self, bot: str) -> "tuple[Registry, Names] | None":
        """None until the bot has been in the game."""
        # Imported here, since `status` reads these stores and needs no game data.
        from minefleet.game.names import Names
        from minefleet.store.registries import shared_registry

        if not (state := self.memory.state(bot)):
            return None
        version = state.version
        if version not in self._games and (registry := shared_registry(self.database, version)):
            self._games[version] = registry, Names(registry, self.roster.languages())
        return self._games.get(version)

    def any_game(self) -> "tuple[Registry, Names] | None":
        """All bots of a fleet play one version."""
        return next(filter(None, (self.game(bot.name) for bot in self.roster.bots())), None)

    def drop_goal(self, bot: str) -> bool:
        """Whether the bot was pursuing one."""
        if goal := self.goals.of(bot):
            self.goals.leave(
                goal.id, bot, Ending(outcome=GoalOutcome.STOPPED, message="It was stopped.")
            )
        return goal is not None and bot in goal.team

    def described(self, *bots: BotStatus) -> tuple[BotStatus, ...]:
        """Each with its mode, its goal and what it has spent."""
        return tuple(map(self._described, bots, self.goals.of_each([bot.name for bot in bots])))

    def _described(self, bot: BotStatus, goal: Goal | None) -> BotStatus:
        loop_state = self.loop_states.get(bot.name)
        is_at_it = goal and bot.name in goal.team and loop_state.goal_id == goal.id
        return bot.but(
            mode="combat" if bot.reflex == "combat" else loop_state.mode if is_at_it else "main",
            goal=goal and goal.summary(bot.name),
            spend=self.calls.spend(bot.name),
        )
