"""A schedule keeps a chest at 64 torches and 32 bread for three game days, while it is emptied.

Storage holds coal, logs and wheat, from which the bot makes both.
"""

from _shared import fresh_fleet, game_time
from _sites import holdings, stock_barrels

from minefleet import Position

WANTED = {"torch": 64, "bread": 32}
CHEST = Position(x=4, y=64, z=-6)
DAY, EMPTIED_EVERY, STEP = 24_000, 4_000, 100


def run() -> None:
    with fresh_fleet(world={"speed": "max", "rules": "paper"}) as (fleet, _):
        rounds = 3 * DAY // EMPTIED_EVERY
        stock = {"coal": 16 * rounds, "oak_log": 3 * rounds, "wheat": 96 * rounds}
        stock_barrels(fleet, "alice", Position(x=0, y=64, z=6), stock)
        fleet.console("setblock {} {} {} chest".format(*CHEST.xyz))
        action = {"action_type": "stock_chest", "position": CHEST, "items": WANTED}
        fleet.add_schedule("alice", action, every="1m")
        waits = []
        for _ in range(rounds):
            for slot in range(27):
                fleet.console(
                    "item replace block {} {} {} container.{} with air".format(*CHEST.xyz, slot)
                )
            emptied, filled = game_time(fleet), None
            while (now := game_time(fleet)) < emptied + EMPTIED_EVERY:
                is_full = holdings(fleet, (), [CHEST]) == WANTED
                filled = filled or (now if is_full else None)
                # A world in lockstep stands still while there is no job.
                fleet.submit("alice", {"action_type": "wait", "seconds": STEP / 20}).wait()
            waits.append((filled - emptied) / 20 if filled and is_full else None)
        (schedule,) = fleet.schedules()
        ended = [job.status for job in fleet.jobs(limit=10_000) if job.action == "stock_chest"]
        print(f"{game_time(fleet)} ticks, {schedule.runs} runs, {schedule.skipped} skipped")
        print(f"{ended.count('succeeded')} of {len(ended)} jobs succeeded")
        print(f"seconds from being emptied to being full: {waits}")


if __name__ == "__main__":
    run()
