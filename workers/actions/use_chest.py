import time

from minefleet.actions.containers import UseChest

from ..body import resumed
from ..skills import claims, stacks
from ..skills.containers import Ledger, find_container, go_to, listed, open_window, share_contents
from ..work import Work

_TURN_SECONDS = 15
"""How long to let teammates finish at the chest. Sharing it is safe, but muddles the counts."""


def run(work: Work, action: UseChest) -> str:
    operations = [(operation, work.names.items(operation.item)) for operation in action.operations]
    block = find_container(work, action.position, _is_chest, "chest")
    ledger = Ledger(work, block)
    go_to(work, block)
    give_up = time.monotonic() + _TURN_SECONDS
    with claims.claimed(work, block.position) as is_ours:
        while not is_ours and time.monotonic() < give_up:
            resumed(work.body.pause)(0.03)
            is_ours = claims.claim(work, block.position)
        window = open_window(work, block)
        try:
            ledger.transfer_all(window, operations, window.view.other)
        finally:
            contents = stacks.contents(window.view, window.view.other)
            if window.is_settled:
                free_slots = window.view.slots[: window.view.own_start].count(None)
                work.data |= {"contents": contents, "free_slots": free_slots}
                share_contents(work, block, contents)
    return ledger.close(f"The {block.name} holds {listed(contents)}.")


def _is_chest(name: str) -> bool:
    return name.endswith(("chest", "barrel", "shulker_box"))
