"""Judges a run from outside: by the workers' logs, the server's chat log and the memory."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

FINAL = {"succeeded", "partial", "failed", "cancelled", "timed_out", "interrupted"}


@dataclass(frozen=True)
class Sent:
    id: str
    bot: str
    line: str | None
    """What the job says in the chat, which no other job says."""


@dataclass(frozen=True)
class Halt:
    """A `stop` or a `remove` of one bot."""

    returned: float
    earlier: list[str]
    """The jobs that the bot had accepted until then."""
    reported: list[str]
    """The jobs that `stop` said it had cancelled. Only the first may have been running."""


def late_starts(halts, starts):
    """`starts` has the time of each job that started."""
    for halt in halts:
        for job_id in halt.earlier:
            if starts.get(job_id, 0) > halt.returned:
                yield f"job {job_id} started after a stop or a removal"
        for job_id in starts.keys() & halt.reported[1:]:
            yield f"job {job_id} started although a stop took it from the queue"


def misreported(sent, results, listed):
    """`listed` is what `jobs` says, as ids and statuses: the accepted jobs alone, latest first."""
    expected = [(job.id, results[job.id][0]) for job in reversed(sent)]
    for job_id, status in set(listed) ^ set(expected):
        where = "is" if (job_id, status) in listed else "is not"
        yield f"job {job_id} {where} listed as {status}"
    if set(listed) == set(expected) and listed != expected:
        yield "the jobs are listed twice or out of order"


def breaches(sent, results, memories, worker_logs, server_log):
    """`sent` is in the order of sending; `results` holds every status that was seen of each job."""
    return [
        *_one_final_status(sent, results),
        *_in_memory_once(sent, results, memories),
        *_started_once_and_in_order(sent, worker_logs),
        *_said_once_and_in_order(sent, results, server_log),
    ]


def _one_final_status(sent, results):
    for job in sent:
        if len(seen := set(results[job.id])) != 1 or not seen <= FINAL:
            yield f"job {job.id} has the statuses {sorted(seen)}"


def _in_memory_once(sent, results, memories):
    written = {job.id: [] for job in sent}
    for entries in memories.values():
        for entry in entries:
            written.setdefault(entry.data["job_id"], []).append(entry.data["status"])
    for job in sent:
        if written[job.id] != results[job.id][:1]:
            yield f"job {job.id} is in the memory as {written[job.id]}"


def _started_once_and_in_order(sent, worker_logs):
    starts = sorted(re.findall(r"^(\S+ \S+) INFO (\w+) starts: ", worker_logs, re.MULTILINE))
    yield from _once_and_in_order(sent, [job_id for _, job_id in starts], "started")


def _said_once_and_in_order(sent, results, server_log):
    by_line = {job.line: job.id for job in sent if job.line}
    heard = [by_line.get(line, line) for line in re.findall(r"INFO <\w+> (.*)", server_log)]
    yield from _once_and_in_order(sent, heard, "was heard by the server")
    for line in set(heard) - set(by_line.values()):
        yield f"the server heard {line!r}, which no accepted job says"
    for job in sent:
        if job.line and results[job.id][0] == "succeeded" and job.id not in heard:
            yield f"job {job.id} succeeded, but the server never heard it"


def _once_and_in_order(sent, job_ids, what):
    for job_id, times in Counter(job_ids).items():
        if times > 1:
            yield f"job {job_id} {what} {times} times"
    place = {job.id: (job.bot, index) for index, job in enumerate(sent)}
    for bot in {job.bot for job in sent}:
        own = [job_id for job_id in job_ids if place.get(job_id, ("",))[0] == bot]
        for first, second in pairwise(own):
            if place[first] > place[second]:
                yield f"job {second} {what} after the later job {first}"
