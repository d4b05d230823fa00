"""Sends jobs while seeded faults strike, then checks the history and the server.

`make chaos` runs it in a mount namespace of its own, where it has a small disk to fill.
"""

import argparse
import math
import random
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from chaos.arena import Arena
from chaos.commands import COMMANDS, Operator
from chaos.faults import DISK_SIZE, KINDS, Saboteur
from chaos.history import breaches, late_starts, misreported
from chaos.sender import Sender

WITHOUT_CLAIM = Path(__file__).with_name("without_claim")


SLOW = ("kill supervisor", "second worker", "add bot", "down fleet", "down starting", "up twice")
"""These take five times as long as the others, and strike a fifth as often."""
ROUND = 6
"""Faults between two counts of the items."""


class Campaign:
    def __init__(self, arena, seed, longest):
        self.statuses = defaultdict(list)
        self.problems = []
        self.started = 0
        self._arena = arena
        self._seed = seed
        self._dice = random.Random(seed)
        self._sender = Sender(arena, random.Random(seed))
        self._saboteur = Saboteur(arena, random.Random(seed), longest)
        self._operator = Operator(arena, self._sender, random.Random(seed))
        self._items = arena.count_items()
        self.sent = self._sender.sent

    def play_round(self, jobs_per_fault, faults, *, with_file=False):
        """Work is sent before each fault, so that it strikes in the middle of some."""
        arena, first = self._arena, len(self.sent)
        if with_file:
            self._sender.send_file()
        for kind in faults:
            for _ in range(jobs_per_fault):
                self._sender.send()
            time.sleep(self._dice.uniform(0, 0.5))
            progress = f"seed {self._seed}, {len(self.sent):>5} jobs sent"
            print(f"{time.strftime('%X')} {progress}; {kind}", flush=True)
            (self._operator if kind in COMMANDS else self._saboteur).strike(kind)
        for job in self.sent[first:]:
            result = arena.patiently(lambda job=job: arena.fleet.job(job.id)).wait(300)
            self.statuses[job.id].append(result.status.value)
        items = arena.count_items()
        # A killed server goes back to its last save, which may have caught items on a cursor.
        if items != self._items and "kill world" not in faults:
            self.problems.append(f"the items went from {dict(self._items)} to {dict(items)}")
            print(self.problems[-1], flush=True)
        self._items = items

    def judge(self):
        arena = self._arena
        results = arena.fleet.results([job.id for job in self.sent])
        for result in results:
            self.statuses[result.job_id].append(result.status.value)
        starts = {one.job_id: one.started_at.timestamp() for one in results if one.started_at}
        self.started = len(starts)
        bots = {job.bot for job in self.sent}
        memories = {bot: arena.fleet.memory(bot, kinds=["result"]) for bot in bots}
        logs = arena.logs("worker-*"), arena.logs("world.log*")
        listed = [(one.job_id, one.status.value) for one in arena.fleet.jobs(limit=None)]
        self.problems += [
            *breaches(self.sent, self.statuses, memories, *logs),
            *late_starts(self._operator.halts, starts),
            *misreported(self.sent, self.statuses, listed),
            *self._operator.problems,
        ]
        if faulty := sum(result.code == "INTERNAL_ERROR" for result in results):
            self.problems.append(f"{faulty} jobs met a fault in minefleet")


def run(folder, disk, *, bots, rounds, jobs_per_fault, seed=1, longest=17, claim=True, speed=1):
    """`rounds` holds the faults of each. Returns the campaign, with its problems."""
    variables = {} if claim else {"PYTHONPATH": str(WITHOUT_CLAIM)}
    with Arena(folder, disk, bots, speed, **variables) as arena:
        campaign = Campaign(arena, seed, longest)
        for number, faults in enumerate(rounds, 1):
            campaign.play_round(jobs_per_fault, faults, with_file=number % 3 == 0)
        campaign.judge()
    campaign.problems += [f"{left} is left over" for left in arena.leftovers()]
    return campaign


def play(seed, faults, options):
    """One fleet's share. Returns how its jobs ended, how many started, and the problems."""
    folder = Path(tempfile.mkdtemp(prefix="minefleet-chaos-"))
    (disk := folder / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_SIZE}", "tmpfs", disk], check=True)
    print(f"The logs of seed {seed} are in {folder / 'logs'}", flush=True)
    rounds = [faults[start : start + ROUND] for start in range(0, len(faults), ROUND)]
    settings = {"seed": seed, "claim": not options.no_claim, "speed": options.speed}
    played = run(folder, disk, bots=4, rounds=rounds, jobs_per_fault=21, **settings)
    ends = Counter(statuses[0] for statuses in played.statuses.values())
    print(f"Seed {seed} has ended: {dict(ends)}", *played.problems, sep="\n", flush=True)
    return ends, played.started, played.problems


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=4, help="of each kind of fault")
    parser.add_argument("--fleets", type=int, default=1, help="that share the faults, side by side")
    parser.add_argument("--speed", default="1", help="of the world; max for lockstep")
    parser.add_argument("--no-claim", action="store_true", help="to see the check fail")
    options = parser.parse_args()
    faults = [
        kind
        for kind in (*KINDS, *COMMANDS)
        for _ in range(math.ceil(options.repeats / 5) if kind in SLOW else options.repeats)
    ]
    random.Random(options.seed).shuffle(faults)
    began, count = time.monotonic(), options.fleets
    # Most of a fleet's time goes in waiting for a time limit or a restart.
    with ProcessPoolExecutor(count) as processes:
        shares = [
            processes.submit(play, options.seed + n, faults[n::count], options)
            for n in range(count)
        ]
        for share in as_completed(shares):
            if error := share.exception():
                traceback.print_exception(error)
    all_ends, started, problems = zip(*(share.result() for share in shares), strict=True)
    ends = sum(all_ends, Counter())
    print(f"{len(faults)} faults in {(time.monotonic() - began) / 60:.0f} minutes")
    print(f"{ends.total()} jobs, {sum(started)} started: {dict(ends.most_common())}")
    print(f"{sum(map(len, problems))} problems." if any(problems) else "Every promise held.")
    sys.exit(any(problems))


if __name__ == "__main__":
    main()
