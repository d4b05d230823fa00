"""`think`."""

import os
import secrets
import subprocess
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from minefleet.errors import BadInput
from minefleet.fleet import Fleet
from minefleet.interrupts import uninterrupted
from minefleet.local.home import Home
from minefleet.local.processes import module_command
from minefleet.models.goals import Goal
from minefleet.thinking.goal_builder import check_usable

from ..foreground import interrupt_once
from ..narration import Narrator, ending_line
from ..output import FAILED, AsJson, note, print_outcome
from ..thinking.host import GoalHost
from ..views import warn_if_absent

_STARTING_SECONDS = 60


def _option(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text)


def think(
    bots: Annotated[list[str] | None, Argument(metavar="BOT")] = None,
    goal: Annotated[str | None, _option("TEXT", "Default: continue their current goal.")] = None,
    model: Annotated[
        str | None, _option("NAME", "PROVIDER:MODEL, or one of the fleet file's [models].")
    ] = None,
    base_url: Annotated[str | None, _option("URL", "A Chat Completions server.")] = None,
    key_variable: Annotated[str | None, _option("NAME", "The variable that holds its key.")] = None,
    policy: Annotated[str | None, _option("FILE.py:CLASS", "Your own policy, or baseline.")] = None,
    max_turns: Annotated[int | None, _option("N", "Main-mode decisions of each bot.")] = None,
    max_cost: Annotated[float | None, _option("DOLLARS", "For all the bots together.")] = None,
    max_seconds: Annotated[float | None, _option("SECONDS", "For the whole goal.")] = None,
    persona: Annotated[str | None, _option("TEXT", "Who the bots are.")] = None,
    prompts: Annotated[Path | None, _option("FOLDER", "Your own prompt templates.")] = None,
    block: Annotated[str | None, _option("ACTIONS", "Actions that may not be used.")] = None,
    no_plan: Annotated[bool, Option("--no-plan", help="Do not make a plan first.")] = False,
    settings: Annotated[
        Path | None, _option("FILE.toml", "Read [models] and [thinking] from this file.")
    ] = None,
    detach: Annotated[bool, Option("--detach", "-d", help="Think in the background.")] = False,
    serve: Annotated[
        bool, Option("--serve", help="Run the thinking loop for a fleet without `up`.")
    ] = False,
    as_json: AsJson = False,
    planning_model: Annotated[str | None, _option("NAME", "Another model for the plans.")] = None,
    skills: Annotated[
        Path | None, _option("FOLDER", "Let the model run its own code, and keep what works here.")
    ] = None,
) -> None:
    """Give bots a goal in plain words. Without a model, a rule-based baseline pursues it."""
    options = {
        "model": model,
        "planning_model": planning_model,
        "base_url": base_url,
        "key_variable": key_variable,
        "policy": policy,
        "max_turns": max_turns,
        "max_cost": max_cost,
        "max_seconds": max_seconds,
        "persona": persona,
        "prompts": prompts,
        "skills": skills,
        "blocked_actions": block,
        "planning": False if no_plan else None,
    }
    has_options = settings or any(value is not None for value in options.values())
    if serve and (bots or goal is not None or has_options or detach):
        raise BadInput("--serve takes no bots and no other options. Give goals in another command.")
    if not serve and not bots:
        raise BadInput('Name the bots, as in `minefleet think alice --goal "obtain 3 coal"`.')
    if goal is None and has_options:
        raise BadInput("These options belong to a new goal. Add --goal.")
    with Fleet.connect() as fleet:
        if not bots:
            _serve(fleet)
            return
        names = [name for words in bots for name in words.split(",") if name]
        if goal is None:
            wanted = _current_goal(fleet, names)
        else:
            wanted = _new_goal(fleet, names, goal, settings, options)
        for policy_config in wanted.brains.values():
            check_usable(policy_config)
        for bot in wanted.team:
            warn_if_absent(fleet.bot(bot))
        if detach:
            # Cut short, it would leave a goal that is kept for a process that never starts.
            with uninterrupted():
                _in_background(fleet, wanted, as_json)
        else:
            _in_foreground(fleet, wanted, as_json)


def _new_goal(
    fleet: Fleet, bots: list[str], text: str, file: Path | None, options: dict[str, Any]
) -> Goal:
    """Asking again for the running goal, as after a crash, continues it."""
    from minefleet.fleetfile import load_settings

    draft = fleet.draft_goal(bots, text, settings=load_settings(file) if file else None, **options)
    with fleet.stores.database.explained():
        return fleet.stores.goals.same_as(draft) or draft


def _current_goal(fleet: Fleet, bots: list[str]) -> Goal:
    goals = {}
    for name in bots:
        goal = fleet.goal_of(name)
        if not goal or fleet.bot(name).name not in goal.team:
            raise BadInput(f"{name} has no goal to continue. Give it one with --goal.")
        goals[goal.id] = goal
    if len(goals) != 1:
        raise BadInput("These bots have different goals. Continue one at a time.")
    return goals.popitem()[1]


def _assign_to(keeper: str | None, fleet: Fleet, goal: Goal) -> Goal:
    with fleet.stores.database.explained():
        known = fleet.stores.goals.change(goal.id, lambda g: g.but(keeper=keeper, obstacle=None))
    if known:
        note("Continuing the current goal.")
    return known or fleet.give_goal(goal, keeper)


def _in_foreground(fleet: Fleet, goal: Goal, as_json: bool) -> None:
    interrupt_once()
    narrator = Narrator(fleet, goal.team, aside=as_json)
    with closing(GoalHost(fleet)) as host:
        try:
            _assign_to(host.token, fleet, goal)
            # The last goal differs from the first after an order in chat. Another command may
            # take it over, and then this one only watches.
            host.run(narrator.catch_up)
            while not (goal := fleet.goal(host.last_goal or goal.id)).ending:
                time.sleep(0.2)
                narrator.catch_up()
        except KeyboardInterrupt:
            note("Stopping the bots.")
            host.stop_goals("It was interrupted.")
            raise
    narrator.catch_up()
    print_outcome(as_json, goal, ending_line(goal))
    if not goal.ending.success:
        raise Exit(FAILED)


def _in_background(fleet: Fleet, goal: Goal, as_json: bool) -> None:
    is_local = "MINEFLEET_REDIS_URL" not in os.environ
    if is_local and all(policy_config.is_baseline for policy_config in goal.brains.values()):
        goal = _assign_to(None, fleet, goal)
    else:
        # A process of its own, because the key and the policy belong to this shell.
        token, home = secrets.token_hex(16), Home()
        home.create()
        with fleet.stores.database.explained():
            fleet.stores.loop_states.beat(token, _STARTING_SECONDS)
        goal = _assign_to(token, fleet, goal)
        with home.log("thinking-detached").open("a") as log:
            subprocess.Popen(
                module_command("minefleet.orchestrator.thinking", "detached"),
                env=os.environ | {"MINEFLEET_LEASE_TOKEN": token},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
    first, team = next(iter(goal.brains)), " ".join(goal.brains)
    advice = f"Watch with `minefleet memory {first} -f`, and end it with `minefleet stop {team}`."
    print_outcome(as_json, goal, advice)


def _serve(fleet: Fleet) -> None:
    interrupt_once()
    with closing(GoalHost(fleet, resident=True)) as host:
        note("Pursuing the fleet's goals and listening for orders. Stop with Ctrl-C.")
        host.run()
