"""Job files: JSON, JSON Lines or TOML, read whole before anything is queued."""

import json
import os
import re
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from minefleet.actions.registry import PluginSet, parse_action
from minefleet.errors import BadInput, hint
from minefleet.files import parse_json, read_text, read_toml
from minefleet.models.limits import check_json_size
from minefleet.models.validation import Input, Name, OneOrMany, Seconds, fold, shorten
from minefleet.store.jobs import JobSpec

MAX_JOBS = 10_000
MAX_AFTER = 1000

PluginsOfBot = Callable[[str], PluginSet]


class Options(Input):
    """What a job says beside its action."""

    timeout: Seconds | None = None
    after: Annotated[tuple[Name, ...], Field(max_length=MAX_AFTER), OneOrMany] = ()
    always: bool = False
    expires_in: Seconds | None = None


class _EntryOptions(Options):
    bot: Name | None = None
    id: Name | None = None


class _FileHeader(Input):
    bot: Name | None = None
    jobs: list[Any]


def new_job_id() -> str:
    return secrets.token_hex(8)


def read_jobs(
    path: str | os.PathLike[str],
    default_bot: str | None,
    find_bot: Callable[[str], str],
    plugins: PluginsOfBot = lambda _: PluginSet(),
) -> list[JobSpec]:
    heading, places = _load(path)
    return orders_from(
        heading.jobs, default_bot or heading.bot, find_bot, str(path), places, plugins
    )


def orders_from(
    entries: Sequence[Any],
    default_bot: str | None,
    find_bot: Callable[[str], str],
    source: str,
    places: Sequence[str] = (),
    plugins: PluginsOfBot = lambda _: PluginSet(),
) -> list[JobSpec]:
    """`find_bot` gives a bot's name as the fleet spells it, and refuses an unknown one."""
    if not 1 <= len(entries) <= MAX_JOBS:
        raise BadInput(f"{source} has {len(entries)} jobs. Give from 1 to {MAX_JOBS}.")
    places = places or [f"job {number}" for number in range(1, len(entries) + 1)]
    orders: list[JobSpec] = []
    labelled: dict[str, str] = {}
    for place, entry in zip(places, entries, strict=True):
        try:
            label, order = _read_entry(entry, default_bot, find_bot, plugins)
            if label and labelled.setdefault(label.casefold(), order.id) != order.id:
                raise BadInput(f"the id {label!r} is used twice. Give each job its own.")
        except BadInput as error:
            raise BadInput(f"{source}, {place}: {error} Nothing was queued.") from None
        orders.append(order)
    for index, order in enumerate(orders):
        if unknown := [label for label in order.after if label.casefold() not in labelled]:
            raise BadInput(
                f"{source}, {places[index]}: no job has the id {unknown[0]!r}. "
                f"{hint(unknown[0], labelled)} Nothing was queued."
            )
        after = tuple(labelled[label.casefold()] for label in order.after)
        orders[index] = order.but(after=after)
    orders = _chained_by_bot(orders)
    _refuse_circles(orders, places, source)
    return orders


def _load(path: str | os.PathLike[str]) -> tuple[_FileHeader, list[str]]:
    suffix = Path(path).suffix.lower()
    if suffix == ".toml":
        return _FileHeader.read(read_toml(path), str(path)), []
    if suffix in (".yaml", ".yml"):
        raise BadInput(f"{path}: job files are JSON, JSON Lines or TOML. Save it as one of those.")
    text = read_text(path)
    check_json_size(text, str(path))
    lines = dict(islice(_filled_lines(text), MAX_JOBS + 1))
    first = next(iter(lines.values()), "")
    if not lines or (len(lines) > 1 and _is_object(first)):
        if len(lines) > MAX_JOBS:
            raise BadInput(f"{path} has over {MAX_JOBS} jobs. Give from 1 to {MAX_JOBS}.")
        jobs = [parse_json(line, str(path), line=number) for number, line in lines.items()]
        return _FileHeader(jobs=jobs), [f"line {number}" for number in lines]
    whole = parse_json(text, str(path))
    if isinstance(whole, dict) and any(fold(key) == "jobs" for key in whole):
        return _FileHeader.read(whole, str(path)), []
    return _FileHeader(jobs=whole if isinstance(whole, list) else [whole]), []


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """With their numbers, and one at a time, since there may be millions."""
    number, counted = 1, 0
    for found in re.finditer(r"\S[^\n]*", text):
        start = text.rfind("\n", 0, found.start()) + 1
        number, counted = number + text.count("\n", counted, start), start
        yield number, text[start : found.end()]


def _is_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _read_entry(
    entry: Any, default_bot: str | None, find_bot: Callable[[str], str], plugins: PluginsOfBot
) -> tuple[str | None, JobSpec]:
    if not isinstance(entry, Mapping):
        raise BadInput(f"a job is an object with an action_type, not {shorten(entry)}.")
    option_keys = {fold(name) for name in _EntryOptions.model_fields}
    options = _EntryOptions.read({k: v for k, v in entry.items() if fold(k) in option_keys}, "job")
    rest = {key: value for key, value in entry.items() if fold(key) not in option_keys}
    is_nested = [fold(key) for key in rest] == ["action"]
    bot = partial(find_bot, options.bot or default_bot or "")
    action = parse_action(next(iter(rest.values())) if is_nested else rest, lambda: plugins(bot()))
    return options.id, JobSpec(
        id=new_job_id(),
        bot=bot(),
        action_type=action.action_type,
        parameters=action.parameters(),
        **options.model_dump(include=set(Options.model_fields)),
    )


def _chained_by_bot(orders: list[JobSpec]) -> list[JobSpec]:
    """Makes each job depend on the earlier jobs of its own bot.

    The one before is enough, since a failure passes down the chain, except where a job runs
    `always`: its success says nothing about those before it.
    """
    earlier: dict[str, tuple[str, ...]] = {}
    chained = []
    for order in orders:
        before = earlier.get(order.bot, ())
        own = before[-1:] if order.always else before
        chained.append(order.but(after=tuple(dict.fromkeys(order.after + own))))
        earlier[order.bot] = (*before, order.id) if order.always else (order.id,)
    return chained


def _refuse_circles(orders: list[JobSpec], places: Sequence[str], source: str) -> None:
    try:
        TopologicalSorter({order.id: order.after for order in orders}).prepare()
    except CycleError as error:
        place_of = {order.id: place for order, place in zip(orders, places, strict=True)}
        steps = pairwise(place_of[job_id] for job_id in error.args[1])
        circle = ", ".join(f"{later} waits for {sooner}" for sooner, later in list(steps)[:6])
        raise BadInput(
            f"{source}: these jobs would wait forever: {circle}. A bot runs its jobs in the "
            "file's order; reorder them, or remove an `after`. Nothing was queued."
        ) from None
