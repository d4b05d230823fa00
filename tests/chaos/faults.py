"""Each fault strikes a running fleet. When it returns, nothing keeps the fleet from healing."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import closing, suppress

import psutil

from minefleet import MinefleetError
from minefleet.local.processes import module_command
from minefleet.store.database import Database
from support.stage import until

PARTS = ("bridge", "worker", "supervisor", "redis", "world")
KINDS = (
    *(f"kill {part}" for part in PARTS),
    *(f"freeze {part}" for part in PARTS),
    *("terminate worker", "drop connections", "kick bot", "fill disk", "second worker"),
    "zero tail",
)
DISK_SIZE = "2g"


class Saboteur:
    def __init__(self, arena, dice, longest):
        """`longest` is the most seconds that a freeze or a full disk lasts."""
        self._arena = arena
        self._dice = dice
        self._longest = longest

    def strike(self, kind):
        verb, target = kind.split()
        getattr(self, f"_{verb}")(target, self._dice.choice(self._arena.bots))

    def _kill(self, part, bot):
        self._process(part, bot).kill()
        if part == "supervisor":
            self._arena.up()

    def _terminate(self, part, bot):
        self._process(part, bot).terminate()

    def _freeze(self, part, bot, seconds=None):
        process = self._process(part, bot)
        process.suspend()
        time.sleep(seconds or self._duration())
        with suppress(psutil.NoSuchProcess):
            process.resume()

    def _drop(self, *_):
        with closing(Database(self._arena.home.read().redis_url, "default")) as database:

            def drop():
                with suppress(MinefleetError), database.explained():
                    kinds = ("normal", "pubsub")
                    return sum(database.redis.client_kill_filter(_type=kind) for kind in kinds)

            until(drop)

    def _kick(self, _, bot):
        until(lambda: "Kicked" in self._arena.console(f"kick {bot} Chaos"))

    def _fill(self, *_):
        disk = self._arena.disk
        _resize(disk, shutil.disk_usage(disk).used + (16 << 20))
        ballast, give_up = disk / "ballast", time.monotonic() + max(1, self._duration())
        with ballast.open("wb", buffering=0) as file:
            # Again and again, since the others free a little now and then.
            while time.monotonic() < give_up:
                with suppress(OSError):
                    while file.write(bytes(1 << 16)):
                        pass
                time.sleep(0.1)
        ballast.unlink()
        _resize(disk, DISK_SIZE)

    def _zero(self, _, bot):
        """As a power cut leaves Redis's log: zeros at its end, at times after half a command."""
        supervisor, data = self._process("supervisor", bot), self._arena.home.path / "redis"
        self._arena.patiently(self._arena.fleet.status)
        redis = self._process("redis", bot)
        # So that Redis does not start again before the damage is done.
        supervisor.suspend()
        try:
            redis.kill()
            until(lambda: redis.status() == psutil.STATUS_ZOMBIE)
            manifest = (data / "appendonlydir" / "appendonly.aof.manifest").read_text()
            torn = self._dice.choice((b"", b"*3\r\n$3\r\nSET\r\n$40\r\nmine"))
            with (data / "appendonlydir" / manifest.splitlines()[-1].split()[1]).open("ab") as log:
                log.write(torn + bytes(self._dice.choice((1, 512, 4096, 65536))))
        finally:
            supervisor.resume()

    def _second(self, _, bot):
        """It is given its chance: the first worker freezes, often for longer than its lease."""
        arena = self._arena
        with arena.home.log(f"worker-{bot}-second").open("a") as log:
            command = module_command("minefleet.workers", bot)
            second = subprocess.Popen(command, env=arena.env, stderr=log)
        try:
            self._freeze("worker", bot, self._dice.choice((None, self._longest * 0.75)))
            time.sleep(self._dice.uniform(0.2, 2))
        finally:
            os.kill(second.pid, self._dice.choice((signal.SIGTERM, signal.SIGKILL)))
            second.wait()

    def _duration(self):
        """One in six outlasts the fleet's time limits, which lie between 8 and 15 s."""
        low, high = (0.5, 1) if self._dice.random() < 1 / 6 else (0.01, 0.09)
        return self._longest * self._dice.uniform(low, high)

    def _process(self, part, bot):
        """Whatever it is doing, which may be starting."""

        def find():
            name = f"worker-{bot}" if part in ("worker", "bridge") else part
            with suppress(psutil.Error, KeyError, IndexError):
                process = psutil.Process(self._arena.home.read().processes[name].pid)
                process = process.children()[0] if part == "bridge" else process
                return process.status() != psutil.STATUS_ZOMBIE and process

        return until(find)


def _resize(disk, size):
    subprocess.run(
        ["mount", "-o", f"remount,size={size}", "--options-mode", "ignore", disk], check=True
    )
