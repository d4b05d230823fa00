"""Makes up jobs, sends them, and remembers what was accepted."""

import secrets

from chaos.arena import CHEST, STOCK
from chaos.history import Sent

FILE_LENGTH = 60
"""More than a client sends messages for, so that the worker has to send the others."""


class Sender:
    def __init__(self, arena, dice):
        self.sent = []
        self._arena = arena
        self._dice = dice
        self._lines = 0

    def send(self, bot=None, kind=None):
        bot, action = bot or self._dice.choice(self._arena.bots), self._action(kind)
        # With an id of its own, a call can be repeated after Redis was away.
        job_id, fleet = secrets.token_hex(8), self._arena.fleet
        job = self._arena.patiently(lambda: fleet.submit(bot, action, job_id=job_id))
        self.sent.append(Sent(job.id, bot, action.get("message")))
        return job

    def send_file(self, bot=None):
        bot = bot or self._dice.choice(self._arena.bots)
        kinds = self._dice.choices(("use_chest", "chat"), (3, 1), k=FILE_LENGTH)
        entries = [self._action(kind) | {"always": True} for kind in kinds]
        jobs = self._arena.patiently(lambda: self._arena.fleet.submit_all(entries, bot))
        for job, entry in zip(jobs, entries, strict=True):
            self.sent.append(Sent(job.id, bot, entry.get("message")))

    def _action(self, kind):
        dice = self._dice
        match kind or dice.choices(("use_chest", "chat", "move", "wait"), (11, 5, 3, 1))[0]:
            case "use_chest":
                operations = [self._operation() for _ in range(4)]
                return {"action_type": "use_chest", "position": CHEST, "operations": operations}
            case "chat":
                self._lines += 1
                return {"action_type": "chat", "message": f"line {self._lines}"}
            case "move":
                place = [dice.randint(-3, 3), 64, dice.randint(-1, 2)]
                return {"action_type": "move", "position": place}
            case _:
                return {"action_type": "wait", "seconds": 2}

    def _operation(self):
        dice = self._dice
        way = dice.choice(("put_items", "take_items"))
        return {"action_type": way, "item": dice.choice(list(STOCK)), "count": dice.randint(1, 40)}
