"""What a person does to a running fleet. When each returns, the fleet is whole again."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from chaos.history import Halt
from minefleet import BadInput
from support.shell import finish
from support.stage import until

COMMANDS = (
    "stop bot",
    "stop all",
    "remove bot",
    "add bot",
    "down fleet",
    "down starting",
    "up twice",
)
GUEST = "guest"


class Operator:
    def __init__(self, arena, sender, dice):
        self.halts = []
        self.problems = []
        self._arena = arena
        self._sender = sender
        self._dice = dice

    def strike(self, kind):
        verb, target = kind.split()
        getattr(self, f"_{verb}")(target, self._dice.choice(self._arena.bots))

    def _stop(self, target, bot):
        self._sender.send_file(bot)
        bots = self._arena.bots if target == "all" else [bot]
        stopped = self._arena.patiently(lambda: self._arena.fleet.stop_bots(bots))
        for name in bots:
            self._note_halt(name, [job.id for job in stopped if job.bot == name])

    def _remove(self, _, bot):
        """While another client sends it jobs."""
        arena, sender = self._arena, self._sender

        def send_until_refused():
            with suppress(BadInput):
                while True:
                    sender.send(bot)

        with ThreadPoolExecutor(1) as threads:
            count, racing = len(sender.sent), threads.submit(send_until_refused)
            until(lambda: len(sender.sent) > count or racing.done())
            self._take_out(bot)
            racing.result()
        self._note_halt(bot, [])
        if left := arena.patiently(lambda: arena.fleet.jobs(bot, "queued")):
            self.problems.append(f"{len(left)} jobs were left queued when {bot} was removed")
        # Its worker may be still there, on its way out, or gone.
        time.sleep(self._dice.uniform(0, 2))
        arena.patiently(lambda: arena.fleet.add_bots(bot, wait=False))

    def _add(self, _, bot):
        """A newcomer who works a little, beside a bot that is there already."""
        arena = self._arena
        arena.patiently(lambda: arena.fleet.add_bots([GUEST, bot], wait=False))
        jobs = [self._sender.send(GUEST, "chat") for _ in range(3)]
        jobs[0].wait(180)
        self._take_out(GUEST)
        self._note_halt(GUEST, [])

    def _down(self, target, _):
        arena = self._arena
        arena.shell("down")
        if target == "starting":
            starting = arena.start_up()
            until(lambda: arena.home.read().processes or starting.poll() is not None)
            time.sleep(self._dice.uniform(0, 2))
            arena.shell("down")
            finish(starting, status=None)
        if left := arena.leftovers():
            self.problems.append(f"`down` left {left}")
        arena.up()

    def _up(self, *_):
        before = self._arena.home.read().processes["supervisor"]
        reply = finish(self._arena.start_up(), status=None)
        if reply.status != 2 or self._arena.home.read().processes["supervisor"] != before:
            self.problems.append(f"a second `up` was not refused: {reply}")

    def _take_out(self, bot):
        def remove():
            # The reply to an earlier try may have been lost.
            with suppress(BadInput):
                self._arena.fleet.remove_bot(bot)

        self._arena.patiently(remove)

    def _note_halt(self, bot, reported):
        earlier = [job.id for job in self._sender.sent if job.bot == bot]
        self.halts.append(Halt(time.time(), earlier, reported))
