"""A worker's plugins: loads and publishes them, and keeps their faults inside the job."""

import json
import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json
from redis import RedisError

from minefleet.actions.base import Action
from minefleet.actions.registry import PluginSet, handlers, is_built_in
from minefleet.models.geometry import Point
from minefleet.models.results import Code, Outcome
from minefleet.models.state import GameState
from minefleet.models.validation import explain, shorten
from minefleet.plugin_loading import PluginLoader, PluginThread, describe_error, place_of
from minefleet.plugins import Failure
from minefleet.store.plugins import PluginStore
from minefleet.store.retry import retry_redis

from .bot.bridge import BridgeError
from .bot.wire.envelope import ErrorCode
from .clock import JobClock
from .failure import as_failure
from .stores import BotStores

log = logging.getLogger("minefleet.worker")

MAX_DATA_BYTES = 1_000_000
MAX_SECONDS = 7 * 24 * 3600
MAX_TEXT = 4000
MAX_WARNINGS = 100
STOPPING_SECONDS = 5
"""How long a handler may go on once its job has been stopped."""
_RESERVED_DATA = ("began", "events")
"""The environments read these."""


class WorkerPlugins:
    def __init__(self, stores: BotStores) -> None:
        self._bot = stores.bot
        self._store = PluginStore(stores.database)
        self._loader = PluginLoader()

    def __call__(self) -> PluginSet:
        return self._loader.plugins

    def load(self) -> None:
        # From this process's environment, so that nobody who can only reach Redis can add code.
        files = json.loads(os.environ.get("MINEFLEET_WORKER_PLUGINS") or "[]")
        report = self._loader.load([Path(file) for file in files]).report
        for error in report.errors:
            log.warning("%s", error)
        retry_redis(lambda: self._store.publish(self._bot, report))

    def note_state(self, state: GameState) -> None:
        """Publishes which actions a model is offered, since only the worker has the code to say."""
        inactive = tuple(
            name for name, one in self().actions.items() if not self._is_active(one, state)
        )
        if inactive != self._loader.report.inactive:
            report = self._loader.report.but(inactive=inactive)
            with suppress(RedisError):
                self._store.publish(self._bot, report)
                self._loader.report = report

    def call(self, name: str, job: Callable[[], str], clock: JobClock) -> str:
        """Runs the job of a plugin's action in a thread that can be left behind."""
        thread, waited = PluginThread(job), 0
        while not thread.future.done() and waited < STOPPING_SECONDS:
            thread.join(1)
            waited += bool(clock.stopped)
        if clock.stopped and not thread.future.done():
            place = thread.abandon(self._source(name))
            advice = f"{place}: the handler did not stop. Call context.check() in long loops."
            clock.stopped = clock.stopped.but(suggestion=advice)
            raise BridgeError(ErrorCode.ABORTED, "Aborted.")
        try:
            return str(thread.future.result())
        except (Exception, SystemExit) as error:
            if isinstance(error, BridgeError) or as_failure(error):
                raise
            log.warning("The plugin action %s failed", name, exc_info=error)
            raise _fault(describe_error(error, self._source(name))) from None

    def _is_active(self, definition: type[Action], state: GameState) -> bool:
        try:
            return bool(definition.should_activate(state))
        except (Exception, SystemExit) as error:
            if (name := definition.action_type) not in self._loader.report.inactive:
                why = describe_error(error, self._source(name))
                log.warning("%s is not offered, since should_activate failed: %s", name, why)
            return False

    def _source(self, name: str) -> str:
        return next(one.source for one in self._loader.report.actions if one.action_type == name)


def checked_outcome(
    definition: type[Action], outcome: Outcome, data: Any, warnings: Sequence[str]
) -> Outcome:
    """Makes sure that whatever the plugin left can be stored."""
    try:
        data = checked_data(definition, data) | checked_data(definition, outcome.data)
    except Failure as failure:
        data = {}
        if failure.message not in outcome.message:
            warnings = [failure.message, *warnings]
    return outcome.model_copy(
        update={
            "data": data,
            "message": storable(outcome.message),
            "suggestion": outcome.suggestion and storable(outcome.suggestion),
            "warnings": tuple(map(storable, warnings[:MAX_WARNINGS])),
        }
    )


def checked_data(definition: type[Action], data: Any, *, complete: bool = False) -> dict[str, Any]:
    """A plugin's `data` as plain JSON. When `complete`, it must also fit the result model."""
    try:
        if complete and definition.result_model:
            data = definition.result_model.model_validate(data)
        text = to_json(data, inf_nan_mode="null")
    except ValidationError as error:
        raise _wrong(definition, f"left data that does not fit: {explain(error)}") from None
    except ValueError as error:
        raise _wrong(definition, f"left data that is not JSON: {error}.") from None
    if len(text) > MAX_DATA_BYTES:
        raise _wrong(definition, f"left over {MAX_DATA_BYTES:,} bytes of data.")
    if not isinstance(plain := json.loads(text), dict) or plain.keys() & _RESERVED_DATA:
        keys = " or ".join(_RESERVED_DATA)
        raise _wrong(definition, f"should leave as data a dict without the key {keys}.")
    return plain


def time_limit_of(action: Action, origin: Point) -> float:
    seconds = action.time_limit(origin)
    is_sound = isinstance(seconds, int | float) and 0 < seconds <= MAX_SECONDS
    if not (is_sound or is_built_in(action.action_type)):
        problem = f"time_limit should return 1 to {MAX_SECONDS} seconds, not {shorten(seconds)}."
        raise _fault(f"{place_of(type(action))}: {problem}")
    return seconds


def checked_message(definition: type[Action], returned: object) -> str:
    if not isinstance(returned, str):
        raise _wrong(definition, f"returned {shorten(returned)}, but should return a message.")
    return returned


def storable(text: object) -> str:
    return str(text)[:MAX_TEXT].encode(errors="replace").decode()


def _wrong(definition: type[Action], what: str) -> Failure:
    code = getattr(handlers[definition], "__code__", None)
    place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
    return _fault(f"{place}the handler of {definition.action_type} {what}")


def _fault(message: str) -> Failure:
    return Failure(Code.PLUGIN_ERROR, message, "Fix the plugin, then `minefleet down` and `up`.")
