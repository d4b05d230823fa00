"""Opening a container, and the operations on it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from minefleet.actions.base import MAX_COUNT
from minefleet.actions.containers import Operation
from minefleet.actions.results import ContainerData
from minefleet.models.geometry import SIDES, Direction, Position
from minefleet.models.state import ItemDetail
from minefleet.plugins import Code, Failure
from minefleet.store.knowledge import Container

from ...bot.client import retry_after_reflex
from ...bot.wire import Block, WindowView
from ...context import JobContext
from .. import claims, protection
from ..movement import goals
from ..movement.walking import approach, no_route, walk
from . import stacks
from .click_plan import best_source
from .stacks import Transfer, Window

_TRIES = 4
_TURN_SECONDS = 15
"""How long to let teammates finish at a chest. Sharing it is safe, but confuses the counts."""
_HALVES = {"left": 1, "right": -1}


def find_container(
    context: JobContext, cell: Position, suits: Callable[[str], bool], kind: str
) -> Block:
    if not protection.may_open(context, cell):
        message = f"The fleet may not open the container at {cell}."
        raise Failure(Code.PROTECTED, message, "Add it to `containers` in the fleet file.")
    approach(context, cell)
    if suits((block := context.client.block(cell)).name):
        return block
    context.shared(lambda known: known.forget_container(context.dimension, cell))
    nearby = context.client.search(
        [name for name in context.registry.blocks if suits(name)], cell, 16, 1
    )
    advice = [f"There is a {name} at {place}." for place, name in nearby.items()]
    raise Failure(
        Code.NO_CONTAINER,
        f"There is no {kind} at {cell}, but {block.name}.",
        advice[0] if advice else "Check the position; find_block can look for one.",
    )


def go_to(context: JobContext, block: Block) -> None:
    if not walk(context, goals.reach([block.position])):
        raise no_route(context, f"the {block}")


@retry_after_reflex
def open_window(context: JobContext, block: Block, *, predict: bool = False) -> Window:
    """A bot that is pushed may be out of reach when its click arrives, so it tries again."""
    for _ in range(_TRIES):
        go_to(context, block)
        # A click on what stands there now could place the block in the bot's hand.
        there = context.client.block(block.position)
        if there.name.removeprefix("lit_") != block.name.removeprefix("lit_"):
            raise Failure(Code.NO_CONTAINER, f"The {block} has gone.", "Look for another.")
        if predict and (view := context.client.predict_window(block.position)):
            return Window(context, view, block.position)
        if view := context.client.open(block.position):
            return Window(context, view)
    is_box = block.name.endswith("shulker_box")
    above = context.client.block(
        block.position.step(Direction(block.properties["facing"] if is_box else "up"))
    )
    raise Failure(
        Code.NO_CONTAINER,
        f"The server did not open the {block}.",
        f"Remove the {above} that blocks its lid."
        if (above.full and "chest" in block.name) or (above.solid and is_box)
        else "It may be locked, or protected by the server.",
    )


def share_contents(context: JobContext, block: Block, view: WindowView) -> None:
    seen = Container(
        block=block.name,
        position=block.position,
        dimension=context.dimension,
        contents=stacks.contents(view, view.other),
        details=tuple(details_in(context, view)),
        seen_by=context.bot,
        seen_at=datetime.now(UTC),
        other_half=other_half(block),
    )
    context.shared(lambda known: known.note_container(seen))


def details_in(context: JobContext, view: WindowView) -> list[ItemDetail]:
    found = []
    for stack in filter(None, view.slots[: view.own_start]):
        kind = context.registry.items.get(stack.name)
        is_worn = stack.uses is not None and kind and stack.uses < (kind.max_durability or 0)
        if is_worn or stack.enchantments or stack.custom_name:
            traits = {"enchantments": stack.enchantments, "custom_name": stack.custom_name}
            found.append(
                ItemDetail(item=stack.name, count=stack.count, uses_left=stack.uses, **traits)
            )
    return found


def other_half(block: Block) -> Position | None:
    """Of a double chest. The left half of one that faces north is the western one."""
    if not block.name.endswith("chest") or (half := block.properties.get("type")) not in _HALVES:
        return None
    facing = SIDES.index(Direction(block.properties["facing"]))
    return block.position.step(SIDES[(facing + _HALVES[half]) % len(SIDES)])


@contextmanager
def chest_window(context: JobContext, block: Block) -> Iterator[Window]:
    """Waits for its turn among teammates, and tells the fleet what the chest holds afterwards."""
    go_to(context, block)
    give_up = context.client.now() + _TURN_SECONDS
    cell = min(block.position, other_half(block) or block.position, key=lambda cell: cell.xyz)
    with claims.claimed(context, cell) as is_ours:
        while not is_ours and context.client.now() < give_up:
            retry_after_reflex(context.client.pause)(0.03)
            is_ours = claims.claim(context, cell)
        window = open_window(context, block)
        try:
            yield window
        finally:
            if window.is_settled:
                share_contents(context, block, window.view)


class TransferLog:
    """What a job has moved, kept true at every moment in the job's `data`."""

    def __init__(self, context: JobContext, block: Block) -> None:
        self._context = context
        self._block = block
        self._shortfalls: list[Failure] = []
        self._put, self._taken = Counter[str](), Counter[str]()
        context.record(ContainerData(put={}, taken={}))

    def transfer_all(
        self,
        window: Window,
        operations: Sequence[tuple[Operation, Sequence[str]]],
        slots: Sequence[int],
    ) -> None:
        """Carries out the operations, and notes why any of them fell short."""
        waiting = list(operations)
        while waiting:
            burst = [waiting.pop(0)]
            while waiting and not any(set(waiting[0][1]) & set(names) for _, names in burst):
                burst.append(waiting.pop(0))
            transfers = [Transfer(names, wanted(one), one.puts) for one, names in burst]
            counts = self.transfer(window, transfers, slots)
            for (operation, names), moved in zip(burst, counts, strict=True):
                self.check(window, operation, names, slots, moved)

    def transfer(
        self, window: Window, transfers: Sequence[Transfer], slots: Sequence[int]
    ) -> list[int]:
        """Moves as much as can be moved between the bot and these slots, and says how much."""
        before = window.view
        try:
            window.transfer(transfers, slots)
        finally:
            names = window.strays.union(*(one.names for one in transfers))
            for name, count in stacks.gains(before, window.view).items():
                if count and name in names:
                    self.note(name, count)
        return [max(0, window.moved_since(before, one)) for one in transfers]

    def note(self, name: str, gained: int) -> None:
        (self._taken if gained > 0 else self._put)[name] += abs(gained)
        self._context.advance(self._summary(), ContainerData(put=self._put, taken=self._taken))

    def check(
        self,
        window: Window,
        operation: Operation,
        names: Sequence[str],
        slots: Sequence[int],
        moved: int,
    ) -> None:
        """Notes why an operation fell short, if it did."""
        view, item = window.view, names[0]
        left = stacks.count_of(view, view.own if operation.puts else slots, names)
        if not operation.puts and best_source(view, names, 1, slots, view.own):
            # Someone has put them in since.
            left = 0
        if moved >= wanted(operation) or (operation.count == "all" and moved and not left):
            return
        holder = "The bot" if operation.puts else f"The {self._block}"
        if not left:
            has = f"only {moved}" if moved else "no"
            self.fall_short(Code.MISSING_ITEMS, f"{holder} had {has} {item}.", "Ask for less.")
        elif operation.puts:
            message = f"The {self._block} has no room for more {item}."
            self.fall_short(Code.CONTAINER_FULL, message, "Take something out, or use another.")
        else:
            message = f"The bot has no room for more {item}."
            self.fall_short(Code.INVENTORY_FULL, message, "Store or toss something first.")

    def fall_short(self, code: Code, message: str, suggestion: str) -> None:
        self._shortfalls.append(Failure(code, message, suggestion))

    def close(self, holding: str) -> str:
        """The job's message, or its Failure."""
        if self._shortfalls:
            first = self._shortfalls[0]
            messages = " ".join(dict.fromkeys(failure.message for failure in self._shortfalls))
            raise Failure(first.code, f"{messages} {holding}", first.suggestion)
        return f"{self._summary()} {holding}".strip()

    def _summary(self) -> str:
        moves = (("Put in", self._put), ("Took", self._taken))
        return " ".join(f"{verb} {listed(items)}." for verb, items in moves if items)


def wanted(operation: Operation) -> int:
    return MAX_COUNT if operation.count == "all" else operation.count


def listed(items: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in items.items()) or "nothing"
