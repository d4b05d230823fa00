"""Hands experiments to a home's daemon, which is started if none runs."""

import os
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from minefleet.errors import BadInput, SetupError
from minefleet.files import write_private
from minefleet.local import daemon, toolchain
from minefleet.local.notices import print_notices
from minefleet.models.settings import DEFAULT_FLEET
from minefleet.store.database import Database, connected, without_password
from minefleet.store.health import require_safe_redis

from ..progress import ExperimentState
from ..records import Outline
from ..results_folder import ResultsFolder
from ..store import ExperimentStore, refuse_changes
from .daemon_home import DaemonHome, DaemonRequest, DaemonSettings

_ANSWER_SECONDS = 120


def shared_redis() -> tuple[str | None, str]:
    """The Redis that the environment names, if it names one, and the fleet in it."""
    url, fleet = os.environ.get("MINEFLEET_REDIS_URL"), os.environ.get("MINEFLEET_NAME")
    return url or None, fleet or DEFAULT_FLEET


def submit(
    home: DaemonHome,
    outline: Outline,
    folder: ResultsFolder,
    *,
    parallel: int,
    variables: Mapping[str, str],
    flower: bool = True,
    retry_lost: bool = False,
) -> ExperimentState:
    name = outline.name
    if parallel:
        # Here, where the user sees the progress of an installation.
        toolchain.require(toolchain.REDIS)
        toolchain.node_command()
    with opened(home, flower=flower) as store:
        if known := store.find(name):
            folder.check_owner(known)
            refuse_changes(known, outline)
        elif folder.exists():
            past = folder.state()
            if past.outline.name != name:
                raise BadInput(
                    f"{folder.path} is taken by {past.outline.name!r}. Choose another --output."
                )
            refuse_changes(past, outline)
            store.restore(past, folder.details())
        elif folder.scored.exists():
            raise BadInput(
                f"{folder.path} holds trials of unknown origin. Choose another --output."
            )
        folder.prepare()
        _hand_over(home, DaemonRequest(parallel=parallel, variables={name: dict(variables)}))
        store.submit(outline, retry_lost=retry_lost)
        state = store.get(name)
        if not folder.exists():
            # At once, so that no other experiment can take the folder.
            folder.write(state, store.detail)
        home.note_folder(name, folder.path)
        return state


@contextmanager
def opened(home: DaemonHome, *, flower: bool = False) -> Iterator[ExperimentStore]:
    """The daemon's store. The daemon stays for as long as this is held."""
    url, fleet = shared_redis()
    if url:
        with closing(Database(url, fleet)) as database:
            database.check_format()
            require_safe_redis(database)
    home.create()
    with home.submit_lock():
        if not home.is_running():
            outer = home.outer.path
            _start(home, DaemonSettings(home=outer, redis_url=url, name=fleet, flower=flower))
        record = home.read()
        is_own = "redis" in record.processes
        if (None if is_own else (record.redis_url, record.name)) != (url and (url, fleet)):
            where = "their own Redis" if is_own else without_password(record.redis_url)
            raise BadInput(
                f"The experiments of {home.outer.path} are running on {where}. "
                "Set MINEFLEET_REDIS_URL and MINEFLEET_NAME as for them, or another MINEFLEET_HOME."
            )
        with connected(record.redis_url, record.name) as database:
            yield ExperimentStore(database)


def _start(home: DaemonHome, settings: DaemonSettings) -> None:
    if not settings.redis_url:
        toolchain.require(toolchain.REDIS)
    home.request.unlink(missing_ok=True)
    log_file = home.log("lab")
    process = daemon.spawn("minefleet.orchestrator.experiments.execution.daemon", log_file)
    # It outlives this command. While the command lives, it is reaped here.
    threading.Thread(target=process.wait, daemon=True).start()
    assert process.stdin and process.stdout
    with process.stdin, process.stdout:
        daemon.ask(process, settings.model_dump_json(), "The experiment daemon", log_file)
    print_notices(home)


def _hand_over(home: DaemonHome, request: DaemonRequest) -> None:
    """The request holds keys, so it is private and gone again in a moment."""
    write_private(home.request, request.model_dump_json())
    try:
        give_up = time.monotonic() + _ANSWER_SECONDS
        while home.request.exists():
            if time.monotonic() > give_up or not home.is_running():
                raise SetupError(f"The daemon does not answer. See {home.log('lab')}.")
            time.sleep(0.02)
    finally:
        home.request.unlink(missing_ok=True)
