"""Hands experiments to a home's lab, which is started if none runs."""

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
from minefleet.store.database import Database, without_password
from minefleet.store.health import require_safe_redis

from ..progress import ExperimentState
from ..records import Outline
from ..results_folder import ResultsFolder
from ..store import ExperimentStore, refuse_changes
from .daemon_home import DaemonHome, DaemonRequest, DaemonSettings

_ANSWER_SECONDS = 120


def shared_redis() -> tuple[str | None, str]:
    """The Redis that the environment names, if it names one, and the fleet in it."""
    variables = os.environ
    return variables.get("MINEFLEET_REDIS_URL") or None, variables.get(
        "MINEFLEET_NAME"
    ) or DEFAULT_FLEET


def submit(
    lab: DaemonHome,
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
    with opened(lab, flower=flower) as store:
        if known := store.find(name):
            folder.check_owner(known)
            refuse_changes(known, outline)
        elif folder.exists():
            past = folder.standing()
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
        _hand_over(lab, DaemonRequest(parallel=parallel, variables={name: dict(variables)}))
        store.submit(outline, retry_lost=retry_lost)
        standing = store.get(name)
        if not folder.exists():
            # At once, so that no other experiment can take the folder.
            folder.write(standing, store.detail)
        lab.note_folder(name, folder.path)
        return standing


@contextmanager
def opened(lab: DaemonHome, *, flower: bool = False) -> Iterator[ExperimentStore]:
    """The lab's store. The lab stays for as long as this is held."""
    url, fleet = shared_redis()
    if url:
        with closing(Database(url, fleet)) as database:
            database.check_format()
            require_safe_redis(database)
    lab.create()
    with lab.door():
        if not lab.is_running():
            _start(
                lab, DaemonSettings(home=lab.outer.path, redis_url=url, name=fleet, flower=flower)
            )
        record = lab.read()
        is_own = "redis" in record.processes
        if (None if is_own else (record.redis_url, record.name)) != (url and (url, fleet)):
            where = "a Redis of their own" if is_own else without_password(record.redis_url)
            raise BadInput(
                f"The experiments of {lab.outer.path} are running on {where}. "
                "Set MINEFLEET_REDIS_URL and MINEFLEET_NAME as for them, or another MINEFLEET_HOME."
            )
        with closing(Database(record.redis_url, record.name)) as database, database.explained():
            yield ExperimentStore(database)


def _start(lab: DaemonHome, opening: DaemonSettings) -> None:
    if not opening.redis_url:
        toolchain.require(toolchain.REDIS)
    lab.request.unlink(missing_ok=True)
    log_file = lab.log("lab")
    process = daemon.spawn("minefleet.orchestrator.experiments.execution.daemon", log_file)
    # It outlives this command. While the command lives, it is reaped here.
    threading.Thread(target=process.wait, daemon=True).start()
    assert process.stdin and process.stdout
    with process.stdin, process.stdout:
        daemon.ask(process, opening.model_dump_json(), "The experiment daemon", log_file)
    print_notices(lab)


def _hand_over(lab: DaemonHome, request: DaemonRequest) -> None:
    """The request holds keys, so it is private and gone again in a moment."""
    write_private(lab.request, request.model_dump_json())
    try:
        give_up = time.monotonic() + _ANSWER_SECONDS
        while lab.request.exists():
            if time.monotonic() > give_up or not lab.is_running():
                raise SetupError(f"The lab does not answer. See {lab.log('lab')}.")
            time.sleep(0.02)
    finally:
        lab.request.unlink(missing_ok=True)
