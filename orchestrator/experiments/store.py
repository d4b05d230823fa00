"""Experiments in Redis. A trial is claimed and ended in transactions, so it is scored once."""

import secrets
import threading
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, TypeVar

from minefleet.errors import BadInput, NewerFormat, hint
from minefleet.store.database import Database, Store, without_password

from .progress import ExperimentState
from .records import (
    FORMAT,
    Attempt,
    Claim,
    Control,
    Detail,
    Heartbeat,
    Outline,
    Slot,
    TrialVerdict,
    Usage,
)

LEASE_SECONDS = 20
"""A runner that has been silent for this long is taken for dead."""

_T = TypeVar("_T")
_PARTS = ("control", "outline", "attempts", "details", "pulses")


class UnknownExperiment(BadInput):
    def __init__(self, name: str, known: Iterable[str]) -> None:
        super().__init__(f"There is no experiment {name!r}. {hint(name, known)}")


class ExperimentStore(Store):
    def __init__(self, database: Database, known: dict[str, ExperimentState] | None = None) -> None:
        """Attempts are only ever added, so what was fetched once is kept in `known`."""
        self.database = database
        super().__init__(database)
        self._lock = threading.Lock()
        self._known = {} if known is None else known

    def names(self) -> list[str]:
        """In the order of the line."""
        self._check_format()
        return list(self._redis.zrange(self._keys.experiments("line"), 0, -1))

    def states(self) -> list[ExperimentState]:
        return list(filter(None, map(self.find, self.names())))

    def get(self, name: str) -> ExperimentState:
        if state := self.find(name):
            return state
        raise UnknownExperiment(name, self.names())

    def find(self, name: str) -> ExperimentState | None:
        with self._lock:
            while True:
                known = self._known.pop(name, None)
                attempts = known.attempts if known else []
                reads = self._redis.pipeline().get(self._key(name, "control"))
                reads.lrange(self._key(name, "attempts"), len(attempts), -1)
                reads.hgetall(self._key(name, "pulses")).time()
                reads.zrange(self._keys.experiments("runners"), -1, -1, withscores=True)
                if not known:
                    self._check_format()
                    reads.get(self._key(name, "outline"))
                text, newer, heartbeats, time, runners, *outline = reads.execute()
                if not text:
                    return None
                control = Control.model_validate_json(text)
                if not known or known.control.queued_at == control.queued_at:
                    break
            self._known[name] = state = ExperimentState(
                known.outline if known else Outline.model_validate_json(outline[0]),
                control,
                [*attempts, *map(Attempt.model_validate_json, newer)],
                {token: Heartbeat.model_validate_json(beat) for token, beat in heartbeats.items()},
                has_runners=any(time[0] - seen < LEASE_SECONDS for _, seen in runners),
                now=_moment(time),
            )
            if known and known.control == control and not newer:
                state.inherit(known)
            return state

    def detail(self, attempt: Attempt) -> Detail:
        text = self._redis.hget(self._key(attempt.experiment, "details"), attempt.number)
        return Detail.model_validate_json(zlib.decompress(b64decode(text))) if text else Detail()

    def details(self, state: ExperimentState) -> Iterator[tuple[Attempt, Detail]]:
        return ((attempt, self.detail(attempt)) for attempt in state.attempts)

    def submit(self, outline: Outline, *, retry_lost: bool = False) -> None:
        """Puts an experiment in line, or has a known one go on under this outline."""
        name = outline.name

        def write(writes: Any) -> None:
            now, old = _moment(self._redis.time()), self.find(name)
            if old:
                refuse_changes(old, outline)
            control = old.control if old else Control(created_at=now, queued_at=now)
            ended = len(old.attempts) if old else 0
            changes = {"queued_at": now, "reopened": ended, "cancelled": False}
            control = control.but(**changes | ({"pardoned": ended} if retry_lost else {}))
            writes.multi()
            keeps_its_place = bool(old and old.is_open)
            writes.zadd(self._keys.experiments("line"), {name: now.timestamp()}, nx=keeps_its_place)
            self._write_head(writes, outline, control)

        self._redis.transaction(write, self._key(name, "control"))

    def restore(self, past: ExperimentState, records: Iterable[tuple[Attempt, Detail]]) -> None:
        """Takes over what a results folder holds. Nothing of it runs until it is submitted."""
        name = past.outline.name
        self.forget(name)
        for attempt, detail in records:
            self._redis.hset(self._key(name, "details"), attempt.number, _packed(detail))
        writes = self._redis.pipeline()
        for attempt in past.attempts:
            writes.rpush(self._key(name, "attempts"), attempt.model_dump_json())
        self._write_head(writes, past.outline, past.control.but(claims=()))
        writes.execute()

    def forget(self, name: str) -> None:
        writes = self._redis.pipeline().zrem(self._keys.experiments("line"), name)
        writes.delete(*(self._key(name, part) for part in _PARTS)).execute()

    def cancel(self, name: str) -> None:
        """Its running trials stop at their next heartbeat."""
        self._change(name, lambda state, writes: self._put(writes, state, cancelled=True))

    def free_servers(self, outline: Outline) -> list[str]:
        held = self._redis.smembers(self._keys.experiments("servers"))
        return [server for server in outline.servers if server not in held]

    def claim(self, name: str, slot: Slot, runner: str) -> tuple[Claim, ExperimentState] | None:
        """None unless the trial waits and may start now, so a message may come twice."""

        def write(state: ExperimentState, writes: Any) -> tuple[Claim, ExperimentState] | None:
            servers = self.free_servers(state.outline)
            is_held_up = state.halt or state.rest or (state.outline.servers and not servers)
            if is_held_up or state.states.get(slot) != "waiting":
                return None
            claim = Claim(
                token=secrets.token_hex(8),
                slot=slot,
                task_digest=state.digests[0][slot.task],
                condition_digest=state.digests[1][slot.condition],
                runner=runner,
                server=servers[0] if servers else None,
                started_at=state.now,
            )
            if claim.server:
                writes.sadd(self._keys.experiments("servers"), claim.server)
            self._put(writes, state, claims=(*state.control.claims, claim))
            return claim, state

        return self._change(name, write)

    def heartbeat(self, name: str, claim: Claim, usage: Usage) -> str | None:
        """Renews the claim. Returns why the trial should stop, if it should."""

        def write(state: ExperimentState, writes: Any) -> bool:
            if is_held := claim in state.control.claims:
                heartbeat = Heartbeat(**usage.model_dump(), time=state.now)
                writes.hset(self._key(name, "pulses"), claim.token, heartbeat.model_dump_json())
            return is_held

        state = self._change(name, write) and self.find(name)
        return state.halt if state else "superseded"

    def finish(self, name: str, claim: Claim, verdict: TrialVerdict, detail: Detail) -> None:
        """Does nothing once the claim has ended, so it is safe to repeat."""
        packed = _packed(detail)

        def write(state: ExperimentState, writes: Any) -> None:
            if claim not in state.control.claims:
                return
            attempt = Attempt(
                **verdict.model_dump(),
                **claim.slot._asdict(),
                **claim.model_dump(exclude={"token", "slot", "server"}),
                experiment=name,
                number=len(state.attempts),
                finished_at=state.now,
            )
            writes.rpush(self._key(name, "attempts"), attempt.model_dump_json())
            writes.hset(self._key(name, "details"), attempt.number, packed)
            writes.hdel(self._key(name, "pulses"), claim.token)
            if claim.server:
                writes.srem(self._keys.experiments("servers"), claim.server)
            others = tuple(other for other in state.control.claims if other != claim)
            self._put(writes, state, claims=others)

        self._change(name, write)

    def release_claims(self, state: ExperimentState, runner: str | None = None) -> None:
        """Ends the trials whose runners have fallen silent, and those of a `runner` known dead."""
        for claim in state.control.claims:
            heartbeat = state.heartbeat_of(claim)
            is_silent = (state.now - heartbeat.time).total_seconds() > LEASE_SECONDS
            if is_silent or claim.runner == runner:
                verdict = TrialVerdict(
                    **heartbeat.model_dump(exclude={"time"}),
                    outcome="lost",
                    code="runner_died",
                    message=f"The runner {claim.runner} died or lost its connection.",
                )
                self.finish(state.outline.name, claim, verdict, Detail())

    def announce(self, runner: str, *, leaving: bool = False) -> None:
        key, now = self._keys.experiments("runners"), self._redis.time()[0]
        writes = self._redis.pipeline().zadd(key, {runner: 0 if leaving else now})
        writes.zremrangebyscore(key, 0, now - LEASE_SECONDS).execute()

    def _check_format(self) -> None:
        found, url = self._redis.get(self._keys.experiments("format")), self.database.url
        what = f"The store of experiments in {without_password(url)}"
        NewerFormat.check(what, int(found or FORMAT), FORMAT)

    def _change(self, name: str, write: Callable[[ExperimentState, Any], _T]) -> _T | None:
        def attempt(writes: Any) -> _T | None:
            state = self.find(name)
            writes.multi()
            return write(state, writes) if state else None

        watched = self._key(name, "control"), self._keys.experiments("servers")
        done: _T | None = self._redis.transaction(attempt, *watched, value_from_callable=True)
        return done

    def _put(self, writes: Any, state: ExperimentState, **changes: Any) -> None:
        control = state.control.but(**changes)
        writes.set(self._key(state.outline.name, "control"), control.model_dump_json())

    def _write_head(self, writes: Any, outline: Outline, control: Control) -> None:
        writes.set(self._keys.experiments("format"), FORMAT)
        writes.set(self._key(outline.name, "outline"), outline.model_dump_json())
        writes.set(self._key(outline.name, "control"), control.model_dump_json())

    def _key(self, name: str, part: str) -> str:
        return self._keys.experiment(name, part)


def refuse_changes(old: ExperimentState, new: Outline) -> None:
    """Trials that ran under other settings must not be counted together with the new ones."""
    ran: list[Attempt | Claim] = [*(a for a in old.attempts if a.is_scored), *old.control.claims]
    before, now = (outline.settings.get("speed", 1) for outline in (old.outline, new))
    if ran and before != now:
        speed = before if before == "max" else f"{before:g}"
        raise BadInput(
            f"Trials of {new.name!r} ran at another speed, so their times would not compare. "
            f"Add --speed {speed}, or use a new --name."
        )
    for kind, factors in (("task", new.tasks), ("condition", new.conditions)):
        digests = {factor.name: factor.digest for factor in factors}
        for one in ran:
            name, digest = getattr(one.slot, kind), getattr(one, f"{kind}_digest")
            if digests.get(name, digest) != digest:
                raise BadInput(
                    f"The {kind} {name!r} has changed since trials of {new.name!r} ran with it. "
                    f"Undo the change, rename the {kind}, or use a new --name."
                )


def _packed(detail: Detail) -> str:
    return b64encode(zlib.compress(detail.model_dump_json().encode())).decode()


def _moment(time: tuple[int, int]) -> datetime:
    """Redis's clock, so that runners on different machines agree."""
    return datetime.fromtimestamp(time[0] + time[1] / 1e6, UTC)
