"""The size of a typical main prompt, and the time to build one as the memory grows.

Tokens are estimated, unless --tokenizer names a llama.cpp server that counts them.
"""

import argparse
import json
import statistics
import tempfile
import time
from datetime import UTC, datetime

import requests

from minefleet import Fleet
from minefleet.actions import definitions
from minefleet.models.goals import Plan, Task
from minefleet.orchestrator.commands.prompt import main_prompt
from minefleet.orchestrator.thinking.policies.memory_selection import tokens_in
from minefleet.orchestrator.thinking.policies.prompting import Prompter
from minefleet.orchestrator.thinking.situation import gather
from minefleet.store.memory import Entry, Kind
from minefleet.thinking.templates import Templates

ENTRIES = {"alice": 100, "bob": 100_000}
ROUNDS = 300
TURN = (
    (
        Kind.THOUGHT,
        "I have 12 raw_iron and need 24. The vein east of here goes on, so I follow it.",
    ),
    (Kind.DECISION, "mine_by_type block_type=iron_ore count=6"),
    (Kind.RESULT, "mine_by_type block_type=iron_ore count=6: succeeded. Mined 6 iron_ore."),
)
CARRIED = ("stone_pickaxe", "cobblestone 90", "raw_iron 12", "coal 9", "oak_log 5", "bread 3")


def set_scene(fleet: Fleet) -> None:
    fleet.console("setblock 3 64 3 chest")
    for bot, length in ENTRIES.items():
        for item in CARRIED:
            fleet.console(f"give {bot} {item}")
        fleet.submit(bot, {"action_type": "use_chest", "position": [3, 64, 3]}).wait()
        fleet.submit(bot, {"action_type": "set_location", "name": f"home of {bot}"}).wait()
        now, lacking = datetime.now(UTC), length - len(fleet.memory(bot))
        turns = ((n, *TURN[n % len(TURN)]) for n in range(1, lacking + 1))
        past = (Entry(id=f"{n}-0", time=now, kind=k, text=text, data={}) for n, k, text in turns)
        fleet.stores.memory.merge(bot, past)
    # A keeper that never acts holds the goal still.
    fleet.stores.loop_states.beat("benchmark", 3600)
    tasks = [
        Task(id=bot, description="Mine 24 raw_iron", status="claimed", claimed_by=bot)
        for bot in ENTRIES
    ]
    goal = fleet.draft_goal(list(ENTRIES), "Make iron armour for both of you.", model="ollama:any")
    plan = Plan(number=1, tasks=tuple(tasks), wanted=None)
    fleet.give_goal(goal.but(plan=plan, turns=dict.fromkeys(ENTRIES, 30)), "benchmark")


def with_every_schema(fleet: Fleet) -> str:
    """The same prompt, but with each action's JSON schema, written without spaces."""
    goal, stores = fleet.goal_of("alice"), fleet.stores
    assert goal
    policy_config = goal.brains["alice"]
    values = Prompter(policy_config, stores.settings.thinking).values(
        gather(stores, "alice", policy_config, goal)
    )
    schemas = [
        f"{name}: {json.dumps(action.model_json_schema(), separators=(',', ':'))}"
        for name, action in definitions().items()
    ]
    values |= {"usual_actions": schemas, "timely_actions": []}
    return "\n\n".join(Templates().render(f"main.{part}", values) for part in ("system", "user"))


def building_times(fleet: Fleet) -> dict[str, float]:
    goal, stores = fleet.goal_of("alice"), fleet.stores
    assert goal
    prompter = Prompter(goal.brains["alice"], stores.settings.thinking)
    samples: dict[str, list[float]] = {bot: [] for bot in ENTRIES}
    for _ in range(ROUNDS):
        for bot, seconds in samples.items():
            began = time.perf_counter()
            prompter.build("main", gather(stores, bot, goal.brains[bot], goal))
            seconds.append(time.perf_counter() - began)
    return {bot: statistics.median(seconds) for bot, seconds in samples.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokenizer", metavar="URL")
    url = parser.parse_args().tokenizer

    def count(text: str) -> int:
        if not url:
            return tokens_in(text)
        return len(requests.post(f"{url}/tokenize", json={"content": text}).json()["tokens"])

    with (
        tempfile.TemporaryDirectory() as home,
        Fleet.launch(home=home, bots=list(ENTRIES), flower=False) as fleet,
    ):
        set_scene(fleet)
        prompt, full = main_prompt(fleet, "alice"), count(with_every_schema(fleet))
        ours, times = count(str(prompt)), building_times(fleet)
    print(f"main prompt: {ours} tokens, {count(prompt.system)} of them stable")
    print(f"with every schema: {full} tokens; ours is {1 - ours / full:.0%} smaller (target: 40%)")
    print(f"lines: {len(str(prompt).splitlines())} (target: under 150)")
    for bot, length in ENTRIES.items():
        print(f"built from {length:,} entries in {1000 * times[bot]:.1f} ms")
    print(f"ratio: {times['bob'] / times['alice']:.2f} (target: at most 1.5)")


if __name__ == "__main__":
    main()
