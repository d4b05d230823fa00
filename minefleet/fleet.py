"""The Python client of a fleet."""

import hashlib
import os
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from minefleet.actions.base import Action
from minefleet.actions.published import PluginReport
from minefleet.actions.registry import definitions, is_built_in, parse_action
from minefleet.blueprint_client import BlueprintClient
from minefleet.dispatch import Dispatcher
from minefleet.errors import BadInput, hint
from minefleet.history import HistoryClient
from minefleet.interrupts import uninterrupted
from minefleet.job import Job, find_record
from minefleet.jobfile import Options, new_job_id, orders_from, read_jobs
from minefleet.local.home import Home
from minefleet.memory_client import MemoryClient
from minefleet.models.results import Result
from minefleet.models.settings import DEFAULT_FLEET, BotSettings
from minefleet.models.state import BotStatus, FleetStatus, Presence
from minefleet.models.validation import plain_id
from minefleet.rcon import Rcon
from minefleet.schedule_client import ScheduleClient
from minefleet.store.database import Database, explained
from minefleet.store.jobs import JobSpec, JobStore
from minefleet.store.memory import MemoryStore
from minefleet.store.plugins import PluginStore
from minefleet.store.roster import Roster
from minefleet.thinking.client import GoalClient

if TYPE_CHECKING:
    from minefleet.server_check import ServerReport


FilePath = str | os.PathLike[str]


def locate(
    redis_url: str | None = None, name: str | None = None, home: FilePath | None = None
) -> tuple[str, str]:
    """The Redis URL and the name of the fleet that is meant."""
    name = name or os.environ.get("MINEFLEET_NAME")
    if url := redis_url or (None if home else os.environ.get("MINEFLEET_REDIS_URL")):
        return url, name or DEFAULT_FLEET
    record = Home(home).running_fleet()
    return record.redis_url, name or record.name


def _id_from(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16]


class Fleet(GoalClient, HistoryClient, MemoryClient, BlueprintClient, ScheduleClient):
    """Sends jobs to bots and reads what they did. Safe to share between threads."""

    def __init__(self, redis_url: str, name: str = DEFAULT_FLEET) -> None:
        self._database = Database(redis_url, name)
        self._roster = Roster(self._database)
        with ExitStack() as closing, self._database.explained():
            closing.callback(self._database.close)
            self._database.require_fleet()
            retention = self._roster.settings().retention
            self._closing = closing.pop_all()
        self._jobs = JobStore(self._database, retention)
        self._memory = MemoryStore(self._database, retention)
        self._plugins = PluginStore(self._database)
        self._dispatcher = Dispatcher(self._database, self._jobs)
        self._closing.callback(self._dispatcher.close)

    @classmethod
    def connect(
        cls, redis_url: str | None = None, *, name: str | None = None, home: FilePath | None = None
    ) -> Self:
        """The fleet at `redis_url` or MINEFLEET_REDIS_URL, or else the local one in `home`."""
        return cls(*locate(redis_url, name, home))

    @classmethod
    def launch(
        cls, file: FilePath | None = None, *, home: FilePath | None = None, **settings: Any
    ) -> Self:
        """Starts a local fleet, and returns when every bot stands in the world.

        `settings` are the keys of a fleet file, such as `bots=["alice", "bob"]` or
        `world="hills"`. The fleet stops when it is closed or when this process ends. With no
        file and no settings, it starts as the home's fleet last did.
        """
        from minefleet.local.last_start import plan_start
        from minefleet.local.launch import launch

        place = Home(home)
        chosen, start = plan_start(place, file, settings, resume=not settings)
        # A program's own settings do not make `up` forget the fleet file, or its bots.
        if (last := place.read().start) and last.file and not start.file:
            start = last.but(bots=start.bots or last.bots)
        with ExitStack() as closing:
            local = launch(chosen, place, start=start)
            closing.callback(local.stop)
            fleet = cls(local.record.redis_url, local.record.name)
            fleet._closing.enter_context(closing.pop_all())
        return fleet

    @staticmethod
    def check_server(
        file: FilePath | None = None,
        *,
        server: str | None = None,
        bot: str | None = None,
        public_chat: bool = False,
    ) -> "ServerReport":
        """Joins one bot to a server, and reports what works there. No fleet need be running."""
        from minefleet.server_check import check_server

        return check_server(file, server=server, bot=bot, public_chat=public_chat)

    @property
    def database(self) -> Database:
        """For the parts of minefleet that keep records of their own in the fleet's Redis."""
        return self._database

    @explained
    def plugins(self, bot: str | None = None) -> PluginReport:
        """What this bot's worker, or all of them, has loaded or failed to load."""
        return self._plugins.report(bot and self._roster.find(bot).name)

    def actions(self, bot: str | None = None) -> dict[str, type[Action]]:
        """What can be sent to this bot, or to any. A plugin's class is made from its schema."""
        return definitions(self.plugins(bot).stand_ins)

    @explained
    def submit(
        self,
        bot: str,
        action: Action | Mapping[str, Any],
        *,
        urgent: bool = False,
        timeout: float | None = None,
        after: Sequence[Job | str] = (),
        always: bool = False,
        expires_in: float | None = None,
        job_id: str | None = None,
        goal: str | None = None,
        traceparent: str | None = None,
    ) -> Job:
        """Queues one action, or raises BadInput and queues nothing.

        An `urgent` job goes next. `timeout` replaces the action's deadline, in seconds. The job
        waits for the jobs in `after`, and is skipped when one did not succeed, unless `always`.
        It does not start later than `expires_in` seconds from now. A `job_id` of the caller's own
        makes the call safe to repeat: an id that is known queues nothing. The thinking loop names
        its `goal`, whose failures it deals with itself, so `retry_failed` leaves them alone.
        A W3C `traceparent` puts the job's span into the caller's trace.
        """
        name, parsed = self._checked(bot, action)
        earlier = [after] if isinstance(after, Job | str) else after
        ids = [job.id if isinstance(job, Job) else self.job(job).id for job in earlier]
        given = {"timeout": timeout, "after": ids, "always": always, "expires_in": expires_in}
        options = Options.read(given, "job")
        if urgent and ids:
            raise BadInput("An urgent job runs next, so it cannot have `after`. Remove one.")
        if job_id is not None and not re.fullmatch(r"[a-z0-9_-]{8,64}", job_id):
            raise BadInput("A job's id should be 8 to 64 lower-case letters, digits, _ or -.")
        if not isinstance(traceparent, str | None):
            raise BadInput("traceparent should be the text of a W3C traceparent header.")
        order = JobSpec(
            id=job_id or new_job_id(),
            bot=name,
            action_type=parsed.action_type,
            parameters=parsed.parameters(),
            urgent=urgent,
            goal=goal,
            traceparent=traceparent,
            **options.model_dump(),
        )
        return self._dispatcher.queue([order], ids_are_known=job_id is not None)[0]

    @explained
    def submit_together(
        self,
        actions: Mapping[str, Action | Mapping[str, Any]],
        timeouts: Mapping[str, float] | None = None,
    ) -> dict[str, Job]:
        """Queues one action for each bot in one step, so that in lockstep they start together."""
        orders = []
        for bot, action in actions.items():
            options = Options.read({"timeout": (timeouts or {}).get(bot)}, "job").model_dump()
            orders.append(self._order(bot, action, **options))
        return dict(zip(actions, self._dispatcher.queue(orders), strict=True))

    @explained
    def submit_team(
        self,
        bots: Sequence[str] | None,
        action: Action | Mapping[str, Any],
        *,
        urgent: bool = False,
        timeout: float | None = None,
        key: str | None = None,
    ) -> list[Job]:
        """Queues the same action for each of these bots, or for all with None, in one step.

        A `key` of the caller's own makes the call safe to repeat: the jobs' ids follow from it.
        """
        is_all = bots is None or self._roster.means_all([bots] if isinstance(bots, str) else bots)
        if not (names := self._roster.team(None if is_all else bots)):
            raise BadInput("A team needs at least one bot. Name one.")
        options = Options.read({"timeout": timeout}, "job").model_dump()
        orders = [self._order(name, action, urgent=urgent, **options) for name in names]
        if key is not None:
            orders = [order.but(id=_id_from(f"{key} {order.bot}")) for order in orders]
        return self._dispatcher.queue(orders, ids_are_known=key is not None)

    @explained
    def submit_all(self, jobs: Sequence[Mapping[str, Any]], bot: str | None = None) -> list[Job]:
        """Queues entries like those of a job file: all of them, or none."""
        find_bot, plugins = cache(self._bot_for_entry), cache(self._plugins.actions)
        return self._dispatcher.queue(orders_from(jobs, bot, find_bot, "The list", (), plugins))

    @explained
    def submit_file(self, path: FilePath, bot: str | None = None) -> list[Job]:
        """Queues a job file, whole or not at all. `bot` runs the entries that name none."""
        find_bot, plugins = cache(self._bot_for_entry), cache(self._plugins.actions)
        return self._dispatcher.queue(read_jobs(path, bot, find_bot, plugins))

    @explained
    def job(self, job_id: str) -> Job:
        plain = plain_id(job_id)
        return self._dispatcher.handle(plain, find_record(self._jobs, plain).order.bot)

    def cancel(self, job_id: str) -> Result:
        return self.job(job_id).cancel()

    @explained
    def cancel_all(self, jobs: Collection[Job]) -> None:
        """Cancels them in one step, so that none starts because the one before it has gone."""
        self._dispatcher.cancel(jobs)

    def stop(self, bot: str) -> list[Job]:
        """Ends a bot's goal, cancels all of its jobs, and returns them in their order."""
        return self.stop_bots([bot])

    @explained
    def stop_bots(self, bots: Sequence[str] | None = None) -> list[Job]:
        """`stop` for these bots, or for all, in one step."""
        return self._stop(self._roster.team(bots))

    @explained
    def add_bots(self, names: Sequence[str], *, wait: bool = True) -> list[BotStatus]:
        """Has a running `up` of this fleet start a worker for each bot that has none."""
        names = [names] if isinstance(names, str) else names
        known = {bot.name.lower(): bot for bot in self._roster.bots()}
        bots = [BotSettings.read(name, "The bot") for name in names]
        added = []
        with uninterrupted():
            for bot in bots:
                added.append(name := self._roster.enrol(known.get(bot.name.lower(), bot)).name)
                # The worker of a bot that was removed a moment ago may be on its way out.
                if name.lower() not in known or self._roster.status(name).phase == "down":
                    self._roster.request_worker(name)
            self._dispatcher.withdrawals.complete()
        if wait:
            from minefleet.local.joining import await_newcomers

            await_newcomers(self._roster, added)
        return [self._roster.status(name) for name in added]

    @explained
    def remove_bot(self, bot: str) -> None:
        """Cancels its jobs and has its worker stop, on whichever machine. Its memory is kept."""
        self._stop([self._roster.find(bot).name], retire=True)

    @explained
    def bot(self, name: str) -> BotStatus:
        return self.stores.described(self._roster.status(self._roster.find(name).name))[0]

    @explained
    def status(self) -> FleetStatus:
        settings = self._roster.settings()
        bots = self.stores.described(*self._roster.statuses())
        seen = next((bot for bot in bots if bot.online), Presence())
        return FleetStatus(
            name=self._database.keys.fleet,
            bots=bots,
            urls=self._roster.urls(),
            redis_url=self._database.url,
            server=settings.server.address,
            rcon=settings.rcon.address,
            speed=seen.speed,
            actual_speed=seen.actual_speed,
        )

    @explained
    def console(self, command: str) -> str:
        """Runs a server command over RCON, and returns the server's reply."""
        return self._rcon.run(command)

    def close(self) -> None:
        self._closing.close()

    def __deepcopy__(self, _: object) -> Self:
        """A handle on something outside. Gymnasium copies an environment's arguments."""
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _checked(self, bot: str, action: Action | Mapping[str, Any]) -> tuple[str, Action]:
        """The bot's own spelling of its name, and an action that its worker knows."""
        name = self._roster.find(bot).name
        plugins = cache(partial(self._plugins.actions, name))
        parsed = parse_action(action, plugins)
        if not is_built_in(kind := parsed.action_type) and kind not in plugins().actions:
            unknown = (
                f"No worker knows the action {kind!r} (the class {type(parsed).__name__}), so "
                "nothing was queued. Add its file to `plugins` in the fleet file."
            )
            raise BadInput(" ".join([plugins().missing.get(kind, unknown), *plugins().errors[:3]]))
        return name, parsed

    def _order(self, bot: str, action: Action | Mapping[str, Any], **options: Any) -> JobSpec:
        name, parsed = self._checked(bot, action)
        asked = {"action_type": parsed.action_type, "parameters": parsed.parameters()}
        return JobSpec(id=new_job_id(), bot=name, **asked, **options)

    def _stop(self, bots: list[str], *, retire: bool = False) -> list[Job]:
        withdrawals = self._dispatcher.withdrawals
        with uninterrupted():
            # The jobs go first: a goal that ends cancels its job, and the next would start.
            found = withdrawals.withdraw(bots)
            with_goals = [bot for bot in bots if self.stores.drop_goal(bot)]
            # A thinking loop may have sent another job before it lost its goal.
            late = withdrawals.withdraw(bots if retire else with_goals, retire=retire)
            for bot in bots if retire else ():
                # One that was given meanwhile. From now on `give_goal` finds the bot missing.
                self.stores.drop_goal(bot)
            withdrawals.complete()
            news = self.database.redis.pipeline(transaction=False)
            for bot in bots:
                # With no job's id, it stops what the bot does by itself.
                news.publish(self.database.keys.cancellations(bot), "")
            news.execute()
        return [
            self._dispatcher.handle(job_id, bot)
            for bot in bots
            for job_id in dict.fromkeys(found[bot] + late.get(bot, []))
        ]

    def _bot_for_entry(self, name: str) -> str:
        if name:
            return self._roster.find(name).name
        bots = [bot.name for bot in self._roster.bots()]
        if len(bots) != 1:
            raise BadInput(f'it names no bot. Add "bot", or pass --bot. {hint("", bots)}')
        return bots[0]

    @cached_property
    def _rcon(self) -> Rcon:
        settings = self._roster.settings().rcon
        if not settings.address:
            raise BadInput(
                "This fleet has no RCON. Start it with --rcon HOST:PORT and "
                "MINEFLEET_RCON_PASSWORD, or with [rcon] in the fleet file."
            )
        rcon = Rcon(settings.address, settings.password)
        self._closing.callback(rcon.close)
        return rcon
