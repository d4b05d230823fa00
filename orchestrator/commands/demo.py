"""`demo`."""

import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from typer import Exit

from minefleet.fleet import Fleet
from minefleet.game.snbt import count_items
from minefleet.local.home import Home
from minefleet.local.launch import launch
from minefleet.models.settings import FleetSettings

from ..foreground import interrupt_once
from ..narration import Narrator, ending_line
from ..output import FAILED, AsJson, columns, note, print_json, say
from ..thinking.in_process import pursue
from ..views import brief

_BOTS = ("alice", "bob", "carol")
_CHEST = "0 64 6"
_WANTED = {"iron_ingot": 6}
_GOAL = f"store 6 iron_ingot in the chest at {_CHEST}"
_MAX_SECONDS = 240
_SCENE = (
    *(f"give {bot} iron_pickaxe" for bot in _BOTS),
    "fill 9 64 -2 9 64 2 iron_ore",
    "fill -9 64 -2 -9 64 2 iron_ore",
    "fill -3 64 -7 3 64 -7 coal_ore",
    *(f"setblock {place} furnace" for place in ("3 64 6", "-3 64 6", "0 64 -4")),
    f"setblock {_CHEST} chest",
)
_NEXT = (
    "up --bots alice,bob --world hills --detach",
    "do alice mine_by_type blockType=log count=3",
    'think alice bob --goal "obtain 4 torch"',
    'think alice --goal "build a small hut" --model PROVIDER:MODEL',
    "actions",
    "down",
)


def demo(as_json: AsJson = False) -> None:
    """Watch three bots share a goal: they mine, smelt and store iron."""
    interrupt_once()
    home = Home(tempfile.mkdtemp(prefix="minefleet-demo-"))
    try:
        succeeded = _run_in(home, as_json)
    except KeyboardInterrupt:
        shutil.rmtree(home.path)
        raise
    if not succeeded:
        note((f"The chest should hold {brief(_WANTED)}. ", "red"), f"The logs are in {home.path}.")
        raise Exit(FAILED)
    shutil.rmtree(home.path)
    if not as_json:
        _heading("What to try next")
        for command in _NEXT:
            say(f"  {_program()} {command}")


def _run_in(home: Home, as_json: bool) -> bool:
    note("Starting Redis, a practice world, three workers and the web pages.")
    # Not from the environment, whose variables may name a real server.
    local = launch(FleetSettings.read({"bots": _BOTS}, "The demo"), home)
    try:
        with Fleet(local.record.redis_url) as fleet:
            note(f"The bots are in the world. Watch them at {fleet.status().urls['dashboard']}")
            return play(fleet, as_json)
    finally:
        local.stop()


def play(fleet: Fleet, as_json: bool) -> bool:
    """Sets the scene, gives the goal, and says whether the chest then holds all that it should."""
    for command in _SCENE:
        fleet.console(command)
    note(f'Their shared goal is "{_GOAL}". The rule-based baseline thinks, so no key is needed.')
    narrator = Narrator(fleet, _BOTS, aside=as_json)
    goal = pursue(fleet, _BOTS, _GOAL, max_seconds=_MAX_SECONDS, until=narrator.catch_up)
    narrator.catch_up()
    question = f"data get block {_CHEST} Items"
    reply = fleet.console(question)
    chest = count_items(reply)
    if as_json:
        memories = {bot: fleet.memory(bot) for bot in _BOTS}
        print_json({"chest": chest, "wanted": _WANTED, "goal": goal, "memory": memories})
    else:
        say(ending_line(goal))
        _heading("The chest, as the server reports it")
        say((f"  > {question}", "dim"))
        say((f"  {reply}", "dim"))
        columns((((name, "bold"), str(count)) for name, count in chest.items()), indent="  ")
    return all(chest[name] >= count for name, count in _WANTED.items())


def _heading(text: str) -> None:
    say()
    say((text, "bold"))


def _program() -> str:
    """What to type to start minefleet, which after `make demo` is not on PATH."""
    script = Path(sys.executable).with_name("minefleet")
    if shutil.which("minefleet") or not script.exists():
        return "minefleet"
    is_near = script.is_relative_to(Path.cwd())
    return shlex.quote(f".{os.sep}{script.relative_to(Path.cwd())}" if is_near else str(script))
