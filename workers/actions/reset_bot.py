"""Resets a bot with server commands, made only of numbers, its name and the registry's ids."""

import math
import random
from collections import Counter
from collections.abc import Callable

from minefleet.actions.results import ResetData
from minefleet.actions.unlisted import ResetBot, ResetOptions, Slot
from minefleet.errors import BadInput
from minefleet.models.geometry import Point, Position
from minefleet.models.state import INVENTORY_SLOTS, GameState
from minefleet.plugins import Code, Failure, handler

from ..bot.console import Console, is_refusal
from ..context import JobContext

_COMMAND_SLOTS = {
    "head": "armor.head",
    "chest": "armor.chest",
    "legs": "armor.legs",
    "feet": "armor.feet",
    "off_hand": "weapon.offhand",
}
_CONFIRMING_SECONDS = 10
_SPREAD_TRIES = 30
_EQUIP_TRIES = 3
_GROUND_SEARCH = 32
_FULL = 20


@handler(ResetBot)
def reset_bot(context: JobContext, action: ResetBot) -> str:
    options, reset = action.options, _Reset(context, random.Random(action.seed))
    is_hard = options.mode == "hard"
    inventory, equipment = _items_to_give(context, options)
    reset.await_state(lambda state: state.health > 0, "The bot has not respawned")
    if is_hard:
        reset.restore()
    reset.place(options)
    if is_hard:
        reset.await_state(lambda state: state.health >= _FULL <= state.food, "It was not healed")
        reset.equip(inventory, equipment)
    state = reset.come_to_rest(options.wait_ticks)
    context.client.scene(afresh=True)
    context.record(ResetData(position=state.position, inventory=state.inventory))
    return f"Reset ({options.mode}) at {state.position.block}."


def _items_to_give(
    context: JobContext, options: ResetOptions
) -> tuple[dict[str, int], dict[Slot, str]]:
    """As ids, and judged before anything is changed. What is held comes first."""
    equipment = {slot: context.names.items(name)[0] for slot, name in options.equipment.items()}
    held = equipment.pop("main_hand", None)
    counts = Counter({held: 0} if held else {})
    for name, count in options.inventory.items():
        counts[context.names.items(name)[0]] += count
    if held:
        counts[held] = max(1, counts[held])
    inventory = {name: count for name, count in counts.items() if count and name != "air"}
    items = context.registry.items
    slots = sum(math.ceil(count / items[name].stack_size) for name, count in inventory.items())
    if slots > INVENTORY_SLOTS:
        raise BadInput(f"That inventory needs {slots} slots of {INVENTORY_SLOTS}. Give less.")
    return inventory, {slot: name for slot, name in equipment.items() if name != "air"}


class _Reset:
    def __init__(self, context: JobContext, generator: random.Random) -> None:
        self._context = context
        self._client = context.client
        self._name = context.session.username
        self._console = Console(context.session, context.settings)
        self._random = generator
        self._dimension = ""
        self._reply = ""

    def restore(self) -> None:
        """Without dying, after which mineflayer stands for 1.5 s."""
        self._run(f"effect clear {self._name}")
        for effect in ("instant_health", "saturation"):
            self._run(f"effect give {self._name} minecraft:{effect} 1 20 true")

    def place(self, options: ResetOptions) -> None:
        is_hard, state = options.mode == "hard", self._client.last_state
        if state.dimension != "overworld":
            wanted = "overworld" if is_hard else state.dimension
            self._dimension = f"execute in minecraft:{wanted} run "
        if options.position:
            start = Point(**options.position.model_dump())
        elif is_hard:
            start = Position(**self._client.scene()["status"]["spawnPoint"]).foot
        else:
            start = state.position
        if options.spread:
            self._spread(start.block, options.spread)
        elif options.position:
            self._teleport(start)
        elif is_hard:
            self._teleport(start)
            # An earlier episode may have dug the spawn away, or built on it.
            if (ground := self._ground(start.block, nearest=True)) and ground != start.block:
                self._teleport(ground.foot)

    def equip(self, inventory: dict[str, int], equipment: dict[Slot, str]) -> None:
        is_modern = self._context.registry.is_at_least(1, 17)
        replace = (
            "item replace entity {} {} with {}" if is_modern else "replaceitem entity {} {} {}"
        )
        self._client.close()
        self._client.select(0)
        # The bot may pick up what lies around between the commands.
        for _ in range(_EQUIP_TRIES):
            self._run(f"clear {self._name}")
            for item, count in inventory.items():
                self._run(f"give {self._name} minecraft:{item} {count}")
            for slot, item in equipment.items():
                self._run(replace.format(self._name, _COMMAND_SLOTS[slot], f"minecraft:{item}"))
            state = self._client.synchronise()
            carried = Counter(state.inventory) - Counter([equipment.get("off_hand", "")])
            if (carried, state.equipment) == (inventory, equipment):
                return
        raise self._unconfirmed(
            f"The bot should carry {inventory} and wear {equipment}, "
            f"but carries {state.inventory} and wears {state.equipment}"
        )

    def come_to_rest(self, ticks: int) -> GameState:
        give_up = self._client.now() + ticks / 20
        while True:
            state = self._client.state()
            if state.on_ground or state.in_water or self._client.now() >= give_up:
                return state
            self._wait_a_moment()

    def await_state(self, holds: Callable[[GameState], bool], otherwise: str) -> None:
        give_up = self._client.now() + _CONFIRMING_SECONDS
        while not holds(self._client.state()):
            if self._client.now() > give_up:
                raise self._unconfirmed(otherwise)
            self._wait_a_moment()

    def _wait_a_moment(self) -> None:
        with self._client.unguarded():
            self._client.pause(0.01)

    def _spread(self, centre: Position, radius: int) -> None:
        """The seed picks the column. The server's own spreading only finds its height."""
        for _ in range(_SPREAD_TRIES):
            x, z = (at + self._random.randint(-radius, radius) for at in (centre.x, centre.z))
            self._run(f"{self._dimension}spreadplayers {x} {z} 0 1 false {self._name}")
            feet = self._client.synchronise().position.block
            if max(abs(feet.x - x), abs(feet.z - z)) > 2:
                continue
            if ground := self._ground(Position(x=x, y=feet.y, z=z), nearest=False):
                return self._teleport(ground.foot)
        raise self._unconfirmed(f"No dry land was found within {radius} blocks of {centre}")

    def _ground(self, around: Position, *, nearest: bool) -> Position | None:
        """A dry place to stand in this column: the nearest one, or the highest."""
        self.await_state(lambda _: self._client.block(around).loaded, "The land did not arrive")
        cells = [around.offset(dy=dy) for dy in range(_GROUND_SEARCH, -_GROUND_SEARCH - 1, -1)]
        dry = [b.position for b in self._client.blocks(cells) if b.standable and not b.water]
        return min(dry, key=lambda at: abs(at.y - around.y) if nearest else -at.y, default=None)

    def _teleport(self, to: Point) -> None:
        yaw = self._random.randrange(-180, 180)
        self._run(f"{self._dimension}tp {self._name} {to.x:.4f} {to.y:.4f} {to.z:.4f} {yaw} 0")
        self._client.synchronise()

        def is_there(state: GameState) -> bool:
            # It may have begun to fall, or to drift.
            at = state.position
            return math.hypot(at.x - to.x, at.z - to.z) < 1 and -8 < at.y - to.y < 1

        self.await_state(is_there, f"The bot did not arrive at {to}")
        self.await_state(lambda _: self._client.block(to.block).loaded, "The land did not arrive")

    def _run(self, command: str) -> None:
        self._context.check()
        self._reply = self._console.run(command)
        if is_refusal(self._reply):
            raise self._unconfirmed(f"`{command}` was refused")

    def _unconfirmed(self, what: str) -> Failure:
        return Failure(
            Code.NOT_CONFIRMED,
            f"The reset did not take effect. {what}. The server last said: {self._reply!r}.",
            "Check that no plugin blocks or replaces the game's own commands.",
        )
