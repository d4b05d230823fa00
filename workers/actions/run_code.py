import os
from datetime import UTC, datetime

from minefleet.actions.results import CodeData
from minefleet.actions.unlisted import RunCode
from minefleet.models.geometry import Position
from minefleet.models.results import Code, Outcome, Status
from minefleet.plugins import Failure, handler
from minefleet.store.knowledge import Container

from ..bot.console import Console
from ..bot.wire.answers import OpenedChest
from ..context import JobContext

_NEARLY_FULL = 32


@handler(RunCode)
def run_code(context: JobContext, action: RunCode) -> str:
    # From this process's environment, so that nobody who can only reach Redis can allow it.
    if os.environ.get("MINEFLEET_ALLOW_CODE") != "1":
        raise Failure(
            Code.NO_RIGHTS,
            f"The worker of {context.bot} does not run code.",
            "Code steps have full trust. To allow them, start it with allow_code = true.",
        )
    step = context.client.run_code(
        code=action.code,
        programs=context.programs(action.programs),
        seconds=action.seconds,
        wait_ticks=action.wait_ticks,
    )
    context.record(CodeData(events=step.events))
    if step.left_out:
        context.warn(f"{step.left_out} further events were left out.")
    for chest in step.chests:
        _remember(context, chest)
    # Raises, if it was a cancellation or a death that ended the code.
    context.client.state()
    if action.give_back:
        _give_back(context, step.stations)
    if not (error := step.error):
        return "The code ran to its end."
    context.record(CodeData(line=error.line))
    if error.overdue:
        context.clock.stop(Outcome(status=Status.TIMED_OUT, code=Code.DEADLINE, message=error.text))
        context.check()
    raise Failure(Code.CODE_ERROR, error.text, "Fix the code.")


def _remember(context: JobContext, chest: OpenedChest) -> None:
    container = Container(
        **vars(chest), dimension=context.dimension, seen_by=context.bot, seen_at=datetime.now(UTC)
    )
    context.shared(lambda knowledge: knowledge.note_container(container))


def _give_back(context: JobContext, stations: list[Position]) -> None:
    """What Voyager's skills count on: to find their table, furnace and iron pickaxe at hand."""
    console, state = Console(context.session, context.settings), context.client.last_state
    gifts = []
    if "iron_pickaxe" in context.before.inventory and "iron_pickaxe" not in state.inventory:
        gifts.append("iron_pickaxe")
    if state.used_slots >= _NEARLY_FULL and "chest" not in state.inventory:
        gifts.append("chest")
    try:
        for block in context.client.blocks(stations):
            if block.name in ("crafting_table", "furnace"):
                console.run("setblock {} {} {} minecraft:air".format(*block.position.xyz))
                gifts.append(block.name)
        for item in gifts:
            console.run(f"give {context.session.username} minecraft:{item}")
    except Failure as failure:
        context.warn(f"Nothing was given back. {failure.message}")
