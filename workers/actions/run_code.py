import os
from datetime import UTC, datetime
from typing import Any

from minefleet.actions.unlisted import RunCode
from minefleet.geometry import Position
from minefleet.results import Code, Outcome, Status
from minefleet.store.knowledge import Container

from ..console import Console
from ..failure import Failure
from ..work import Work

_NEARLY_FULL = 32


def run(work: Work, action: RunCode) -> str:
    # From this process's environment, so that nobody who can only reach Redis can allow it.
    if os.environ.get("MINEFLEET_ALLOW_CODE") != "1":
        raise Failure(
            Code.NO_RIGHTS,
            f"The worker of {work.bot} does not run code.",
            "Code steps have full trust. To allow them, start it with allow_code = true.",
        )
    step = work.body.run_code(
        code=action.code,
        programs=work.programs(action.programs),
        seconds=action.seconds,
        waitTicks=action.wait_ticks,
    )
    work.data["events"] = step["events"]
    if step["leftOut"]:
        work.warn(f"{step['leftOut']} further events were left out.")
    for chest in step["chests"]:
        _remember(work, chest)
    # Raises, if it was a cancellation or a death that ended the code.
    work.body.state()
    if action.give_back:
        _give_back(work, step["stations"])
    if not (error := step["error"]):
        return "The code ran to its end."
    work.data["line"] = error["line"]
    if error["overdue"]:
        work.clock.stop(Outcome(status=Status.TIMED_OUT, code=Code.DEADLINE, message=error["text"]))
        work.check()
    raise Failure(Code.CODE_ERROR, error["text"], "Mend the code.")


def _remember(work: Work, chest: dict[str, Any]) -> None:
    container = Container(
        **chest, dimension=work.dimension, seen_by=work.bot, seen_at=datetime.now(UTC)
    )
    work.shared(lambda knowledge: knowledge.note_container(container))


def _give_back(work: Work, stations: list[dict[str, Any]]) -> None:
    """What Voyager's skills count on: to find their table, furnace and iron pickaxe at hand."""
    console, state = Console(work.link, work.settings), work.body.last_state
    gifts = []
    if "iron_pickaxe" in work.before.inventory and "iron_pickaxe" not in state.inventory:
        gifts.append("iron_pickaxe")
    if state.used_slots >= _NEARLY_FULL and "chest" not in state.inventory:
        gifts.append("chest")
    try:
        for block in work.body.blocks([Position(**station) for station in stations]):
            if block.name in ("crafting_table", "furnace"):
                console.run("setblock {} {} {} minecraft:air".format(*block.position.xyz))
                gifts.append(block.name)
        for item in gifts:
            console.run(f"give {work.link.username} minecraft:{item}")
    except Failure as failure:
        work.warn(f"Nothing was given back. {failure.message}")
