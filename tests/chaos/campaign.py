"""Sends jobs while seeded faults strike, then checks the history and the server.

`make chaos` runs it in a mount namespace of its own, where it has a small disk to fill.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from chaos.arena import CHEST, STOCK, Arena
from chaos.faults import KINDS, Saboteur
from chaos.history import Sent, breaches
from minefleet import FleetUnavailable
from support.stage import until

WITHOUT_CLAIM = Path(__file__).with_name("without_claim")


class Campaign:
    def __init__(self, arena, seed, longest):
        self.sent = []
        self.statuses = defaultdict(list)
        self.problems = []
        self._arena = arena
        self._dice = random.Random(seed)
        self._saboteur = Saboteur(arena, random.Random(seed), longest)
        self._items = arena.count_items()

    def play_round(self, jobs_per_fault, faults):
        """Work is sent before each fault, so that it strikes in the middle of some."""
        first = len(self.sent)
        for kind in faults:
            for _ in range(jobs_per_fault):
                self._send()
            time.sleep(self._dice.uniform(0, 1.5))
            print(f"{time.strftime('%X')} {len(self.sent):>5} jobs sent; {kind}", flush=True)
            self._saboteur.strike(kind)
        for job in self.sent[first:]:
            result = _patiently(lambda job=job: self._arena.fleet.job(job.id)).wait(300)
            self.statuses[job.id].append(result.status.value)
        items = self._arena.count_items()
        # A killed server goes back to its last save, which may have caught items on a cursor.
        if items != self._items and "kill world" not in faults:
            self.problems.append(f"the items went from {dict(self._items)} to {dict(items)}")
        self._items = items

    def judge(self):
        arena = self._arena
        for job in self.sent:
            self.statuses[job.id].append(arena.fleet.job(job.id).result().status.value)
        memories = {bot: arena.fleet.memory(bot, kinds=["result"]) for bot in arena.bots}
        logs = arena.logs("worker-*"), arena.logs("world.log*")
        self.problems += breaches(self.sent, self.statuses, memories, *logs)
        if "INTERNAL_ERROR" in (
            codes := Counter(e.data["code"] for m in memories.values() for e in m)
        ):
            self.problems.append(f"{codes['INTERNAL_ERROR']} jobs met a fault in minefleet")

    def _send(self):
        dice, line = self._dice, None
        bot = dice.choice(self._arena.bots)
        match dice.choices(("use_chest", "chat", "move", "wait"), (5, 2, 2, 1))[0]:
            case "use_chest":
                action = {"position": CHEST, "operations": [self._operation() for _ in range(4)]}
                action["action_type"] = "use_chest"
            case "chat":
                line = f"line {len(self.sent)}"
                action = {"action_type": "chat", "message": line}
            case "move":
                place = [dice.randint(-4, 4), 64, dice.randint(-3, 2)]
                action = {"action_type": "move", "position": place}
            case _:
                action = {"action_type": "wait", "seconds": 2}
        job = _patiently(lambda: self._arena.fleet.submit(bot, action))
        self.sent.append(Sent(job.id, bot, line))

    def _operation(self):
        dice = self._dice
        way = dice.choice(("put_items", "take_items"))
        return {"action_type": way, "item": dice.choice(list(STOCK)), "count": dice.randint(1, 40)}


def _patiently(call):
    def attempt():
        with suppress(FleetUnavailable):
            return call()

    return until(attempt, 180)


def run(folder, disk, *, bots, rounds, jobs_per_fault, seed=1, longest=14, claim=True):
    """`rounds` holds the faults of each. Returns the campaign, with its problems."""
    variables = {} if claim else {"PYTHONPATH": str(WITHOUT_CLAIM)}
    with Arena(folder, disk, bots, **variables) as arena:
        campaign = Campaign(arena, seed, longest)
        for faults in rounds:
            campaign.play_round(jobs_per_fault, faults)
        campaign.judge()
    with suppress(AssertionError):
        until(lambda: not arena.shell.processes(), 15)
    campaign.problems += [f"{left.cmdline()} is left over" for left in arena.shell.processes()]
    return campaign


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=4, help="of each kind of fault")
    parser.add_argument("--no-claim", action="store_true", help="to see the check fail")
    options = parser.parse_args()
    faults = list(KINDS) * options.repeats
    random.Random(options.seed).shuffle(faults)
    folder = Path(tempfile.mkdtemp(prefix="minefleet-chaos-"))
    (disk := folder / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", disk], check=True)
    print(f"The logs are in {folder / 'logs'}")
    rounds = [faults[start : start + 4] for start in range(0, len(faults), 4)]
    campaign = run(
        folder,
        disk,
        bots=4,
        rounds=rounds,
        jobs_per_fault=18,
        seed=options.seed,
        claim=not options.no_claim,
    )
    ends = Counter(statuses[0] for statuses in campaign.statuses.values())
    print(f"{len(campaign.sent)} jobs, {len(faults)} faults: {dict(ends.most_common())}")
    print(*campaign.problems or ["Every promise held."], sep="\n")
    sys.exit(bool(campaign.problems))


if __name__ == "__main__":
    main()
