import time

from minefleet.actions.containers import UseChest
from minefleet.plugins import handler

from ..bot.client import resumed
from ..context import JobContext
from ..skills import claims
from ..skills.inventory import stacks
from ..skills.inventory.containers import (
    TransferLog,
    find_container,
    go_to,
    listed,
    open_window,
    share_contents,
)

_TURN_SECONDS = 15
"""How long to let teammates finish at the chest. Sharing it is safe, but confuses the counts."""


@handler(UseChest)
def run(context: JobContext, action: UseChest) -> str:
    operations = [
        (operation, context.names.items(operation.item)) for operation in action.operations
    ]
    block = find_container(context, action.position, _is_chest, "chest")
    transfers = TransferLog(context, block)
    go_to(context, block)
    give_up = time.monotonic() + _TURN_SECONDS
    with claims.claimed(context, block.position) as is_ours:
        while not is_ours and time.monotonic() < give_up:
            resumed(context.client.pause)(0.03)
            is_ours = claims.claim(context, block.position)
        window = open_window(context, block)
        try:
            transfers.transfer_all(window, operations, window.view.other)
        finally:
            contents = stacks.contents(window.view, window.view.other)
            if window.is_settled:
                free_slots = window.view.slots[: window.view.own_start].count(None)
                context.data |= {"contents": contents, "free_slots": free_slots}
                share_contents(context, block, contents)
    return transfers.close(f"The {block.name} holds {listed(contents)}.")


def _is_chest(name: str) -> bool:
    return name.endswith(("chest", "barrel", "shulker_box"))
