"""A detached fleet, with a chest that its bots move items through."""

from collections import Counter
from contextlib import suppress

from minefleet import FleetUnavailable, MinefleetError
from minefleet.local.home import Home
from support.shell import Shell, finish
from support.stage import items_in, until

CHEST = (0, 64, 3)
STOCK = {"coal": 150, "apple": 80, "ender_pearl": 30}


class Arena:
    def __init__(self, folder, disk, bot_count, speed=1, **variables):
        """Redis and the world save to `disk`. The logs, which are the evidence, do not."""
        self.disk = disk
        self.home = Home(disk / "home")
        self.home.path.mkdir()
        (folder / "logs").mkdir()
        (self.home.path / "logs").symlink_to(folder / "logs")
        self._settings = folder / "fleet.toml"
        world = f'world = {{ view_distance = 2, speed = "{speed}" }}'
        self._settings.write_text(f"bots = {bot_count}\nflower = false\n{world}\n")
        self.shell = Shell(folder, MINEFLEET_HOME=str(self.home.path), **variables)
        self.shell.home = self.home
        self.env = self.shell.env

    def __enter__(self):
        self.up()
        self.fleet = self.shell.connect()
        self.bots = [bot.name for bot in self.fleet.status().bots]
        self.console("setblock {} {} {} chest".format(*CHEST))
        for item, count in STOCK.items():
            self.console(f"give @a {item} {count}")
        self.console("save-all")
        return self

    def __exit__(self, *error):
        self.fleet.close()
        self.shell.__exit__(*error)

    def up(self):
        until(lambda: not self.home.is_running())
        finish(self.start_up())

    def start_up(self):
        return self.shell.start("up", self._settings, "--detach")

    def leftovers(self):
        """The command lines of what still runs, a while after the fleet was stopped."""
        with suppress(AssertionError):
            until(lambda: not self.shell.processes(), 15)
        return [process.cmdline() for process in self.shell.processes()]

    def patiently(self, call):
        """Repeats the call while Redis is away."""

        def attempt():
            with suppress(FleetUnavailable):
                return [call()]

        return until(attempt, 180)[0]

    def console(self, command):
        """Empty while the server is away."""
        with suppress(MinefleetError):
            return self.fleet.console(command)
        return ""

    def count_items(self):
        """What the server says there is: in the bots, in the chest and on the ground."""

        def count():
            queries = [f"entity {bot} Inventory" for bot in self.bots]
            queries.append("block {} {} {} Items".format(*CHEST))
            replies = [self.console(f"data get {query}") for query in queries]
            if not all("has the following" in reply for reply in replies):
                return None
            lying = self.console("execute as @e[type=item] run data get entity @s Item")
            return sum(map(Counter, map(items_in, [*replies, lying])), Counter())

        return until(count, 180)

    def logs(self, pattern):
        paths = sorted((self.home.path / "logs").glob(pattern), reverse=True)
        return "\n".join(path.read_text() for path in paths)
