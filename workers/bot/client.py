"""The bridge's primitives, typed, within the scope of one job."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from typing import Any, Literal, ParamSpec, TypeVar

from minefleet.models.geometry import Column, Direction, Point, Position
from minefleet.models.state import Entity, GameState

from .bridge import Bridge, BridgeError
from .wire import Block, Drop, Pickup, Route, RouteStep, Stack, Threat, WindowView, cell_at

_P = ParamSpec("_P")
_T = TypeVar("_T")

Click = tuple[int, int, int]
"""Slot, button and mode, as in the protocol."""
Box = list[tuple[int, int]]
Walked = Literal["arrived", "stalled", "changed", "paused"]
Dug = Literal["broken", "refused", "changed", "out_of_reach"]
Placed = Literal["placed", "refused", "out_of_reach", "unsupported"]
Choices = Sequence[Mapping[str, Any]]
"""Block states, each with `name` and `properties`."""
Blow = Literal["dead", "gone", "out_of_reach", "struck"]


class Disturbed(Exception):
    """A reflex has had the bot, which may now be elsewhere, with its window closed."""


def resumed(step: Callable[_P, _T]) -> Callable[_P, _T]:
    """Starts a step again after each reflex. The step must look at the world before it acts."""

    @wraps(step)
    def run(*arguments: _P.args, **options: _P.kwargs) -> _T:
        while True:
            with suppress(Disturbed):
                return step(*arguments, **options)

    return run


class BotClient:
    last_state: GameState

    def __init__(self, bridge: Bridge, scope: int) -> None:
        self.on_danger: Callable[[], None] = lambda: None
        self._bridge = bridge
        self._scope = scope
        self._is_guarded = True
        self._has_acted = True

    def abort(self) -> None:
        """From any thread. Ends the call in progress and refuses the later ones."""
        with suppress(BridgeError):
            self._bridge.call("abort", {"through": self._scope}, timeout=2)

    @contextmanager
    def unguarded(self) -> Iterator[None]:
        """For a reflex, which danger must not interrupt."""
        before, self._is_guarded = self._is_guarded, False
        try:
            yield
        finally:
            self._is_guarded = before

    def settle(self, queued: float = 0) -> GameState:
        """Catches up with what was done to the world before the last `queued` seconds."""
        state = self._state_from(self._ask("settle", queued=queued))
        self._has_acted = False
        return state

    def release(self) -> GameState:
        """Stops moving and closes the window, even after an abort."""
        if self._has_acted:
            self._state_from(self._bridge.call("release"))
        return self.last_state

    def state(self, *, confirmed: bool = False) -> GameState:
        """`confirmed` waits until the server has dealt with all that the bot has sent."""
        return self._state_from(self._ask("state", confirmed=confirmed))

    def inventory(self) -> Mapping[str, int]:
        """As the server has confirmed it. After mere walking, that takes no round trip."""
        return self._state_from(self._ask("state", confirmed=True, moves=False)).inventory

    def synchronise(self) -> GameState:
        """The state after all that anyone has done so far. It always takes a round trip."""
        return self._state_from(self._ask("state", afresh=True))

    def confirm_soon(self) -> None:
        """Asks for a confirmation now, so that a later call need not wait for it."""
        self._ask("confirmSoon")

    @property
    def round_trip(self) -> float:
        """Seconds to the server and back."""
        return float(self._ask("roundTrip"))

    def blocks(self, cells: Sequence[Position]) -> list[Block]:
        found = self._ask("blocks", cells=_triples(cells))
        return [Block(cell, **block) for cell, block in zip(cells, found, strict=True)]

    def block(self, cell: Position) -> Block:
        return self.blocks([cell])[0]

    def ground_height(self, place: Column) -> int | None:
        """The cell above the highest ground, roof or water. Trees do not count."""
        height: int | None = self._ask("ground", x=place.x, z=place.z)
        return height

    def search(
        self,
        names: Collection[str],
        centre: Position,
        radius: float,
        limit: int,
        *,
        nearest_to: Position | None = None,
        exposed: bool = True,
        dry: bool = False,
        side: Direction | None = None,
        without: Iterable[Position] = (),
        spared: Sequence[Box] = (),
    ) -> dict[Position, str]:
        """Nearest first. It looks through walls: `survey` and `route` say what can be seen."""
        query = {"from": (nearest_to or centre).xyz, "except": _triples(without), "spared": spared}
        found = self._ask(
            "search",
            names=list(names),
            centre=centre.xyz,
            radius=radius,
            limit=limit,
            exposed=exposed,
            dry=dry,
            side=side and side.vector,
            **query,
        )
        return {cell_at(xyz): name for name, *xyz in found}

    def survey(self, cells: Sequence[Position], walk: float) -> list[Position]:
        """Those that are in sight now, or from a place within a `walk` of this many blocks."""
        seen = self._ask("survey", cells=_triples(cells), distance=walk)
        return [cell for cell, is_seen in zip(cells, seen, strict=True) if is_seen]

    def lookout(
        self, names: Collection[str]
    ) -> tuple[dict[Position, str], dict[Position, str | None]]:
        """Blocks that have come into sight since the last call, and unvisited floors, by roof.

        The job's first call starts the watch for these names.
        """
        seen = self._ask("lookout", names=list(names))
        floors = {cell_at(floor["cell"]): floor["roof"] for floor in seen["floors"]}
        return {cell_at(xyz): name for name, *xyz in seen["blocks"]}, floors

    def route(self, goal: Mapping[str, Any], **rules: Any) -> Route:
        found = self._do("route", goal=goal, **rules)
        steps = (
            RouteStep(
                cell_at(s["cell"]),
                tuple(map(cell_at, s["dig"])),
                s["place"] and cell_at(s["place"]),
            )
            for s in found["steps"]
        )
        start = found["start"] and cell_at(found["start"])
        return Route(found["found"], start, tuple(steps), found["target"])

    def follow(
        self,
        cells: Sequence[Position],
        *,
        ticks: int | None = None,
        hurry: bool = False,
        until: Mapping[str, Any] | None = None,
    ) -> tuple[Walked, int]:
        """How the walk ended, and how many of the cells were reached."""
        walked = self._do("follow", cells=_triples(cells), ticks=ticks, hurry=hurry, until=until)
        return walked["outcome"], walked["reached"]

    def scramble(self, point: Point, ticks: int) -> None:
        self._do("scramble", point=point.xyz, ticks=ticks)

    def dig(self, block: Block, *, close_in: bool = False, then: Iterable[Position] = ()) -> Dug:
        """With `close_in`, the bot walks up to the block as it digs, where the ground allows.

        The first of `then` that is in sight is started, but not broken, while the server answers.
        """
        cell, upcoming = block.position.xyz, _triples(then)
        dug: Dug = self._do("dig", cell=cell, name=block.name, closeIn=close_in, next=upcoming)
        return dug

    @property
    def begun(self) -> Position | None:
        """The block that the last dig has started on."""
        cell = self._ask("begunDig")
        return cell_at(cell) if cell else None

    def place(self, cell: Position, choices: Choices | None = None) -> Placed:
        """Places the held block in any one of the states, or else as it comes."""
        placed: Placed = self._do("place", cell=cell.xyz, **{"choices": choices} if choices else {})
        return placed

    def supports(self, cell: Position, choices: Choices) -> dict[Direction, bool]:
        """The sides on which a block would allow the placement, and whether it must stay."""
        found = self._ask("supports", cell=cell.xyz, choices=choices)
        return {Direction(one["side"]): one["lasting"] for one in found}

    def adjust(self, cell: Position) -> Placed:
        """Clicks a door, a repeater or the like. "placed" means that its state has changed."""
        adjusted: Placed = self._do("adjust", cell=cell.xyz)
        return adjusted

    def pillar(self, cell: Position | None = None) -> Placed:
        """Jumps, and places the held block where the feet were."""
        placed: Placed = self._do("pillar", cell=cell and cell.xyz)
        return placed

    def bridge(self, cell: Position, floor: Position) -> Placed:
        """Places the held block beside the `floor` that the bot stands on."""
        placed: Placed = self._do("bridge", cell=cell.xyz, **{"from": floor.xyz})
        return placed

    def attack(self, entity: int, interval: float, ticks: int) -> Blow:
        blow: Blow = self._do("attack", id=entity, interval=interval, ticks=ticks)
        return blow

    def eat(self) -> bool:
        return bool(self._do("eat"))

    def pause(self, seconds: float) -> None:
        self._do("pause", seconds=max(0, seconds))

    def look(self, point: Point) -> None:
        self._ask("look", point=point.xyz)

    def say(self, line: str) -> bool:
        """Whether the server sent the line back."""
        return bool(self._ask("say", line=line))

    def entities(self) -> list[Entity]:
        return [Entity.model_validate(entity) for entity in self._ask("entities")]

    def drops(
        self, since: float, points: Iterable[Point], within: float
    ) -> tuple[list[Drop], list[Pickup]]:
        """The items that have appeared near any of the points: those that lie, and those taken."""
        found = self._ask("drops", since=since * 1000, points=_triples(points), within=within)
        lying = [Drop(**drop | {"position": Point(**drop["position"])}) for drop in found["lying"]]
        return lying, [Pickup(p["id"], p["name"], p["count"], p["by"]) for p in found["taken"]]

    def threat(self) -> Threat | None:
        found = self._ask("threat")
        return Threat(**found) if found else None

    def ignore(self, what: str | int, seconds: float) -> None:
        """Keeps a kind of threat, or one mob, from setting off a reflex."""
        self._bridge.call("ignore", {"what": what, "seconds": seconds})

    def open(self, cell: Position) -> WindowView | None:
        found = self._do("open", cell=cell.xyz)
        return _view(found) if found else None

    def foresee(self, cell: Position) -> WindowView | None:
        """What a crafting table's window will be, for a click that `opens` it."""
        found = self._ask("foresee", cell=cell.xyz)
        return _view(found) if found else None

    def close(self) -> None:
        self._ask("close")

    def view(self) -> WindowView:
        return _view(self._ask("window"))

    def click(
        self, window: int, clicks: Sequence[Click], opens: Position | None = None
    ) -> WindowView:
        """Not refused after an abort, so that what is on the cursor can still be put down."""
        self._has_acted = True
        return _view(
            self._bridge.call(
                "click", {"id": window, "clicks": clicks, "opens": opens and opens.xyz}
            )
        )

    def select(self, hotbar_slot: int) -> None:
        self._ask("select", slot=hotbar_slot)

    def scene(self, *, afresh: bool = False) -> dict[str, Any]:
        """The bot's surroundings. `afresh` forgets the blocks and chests that it has passed."""
        return dict(self._ask("scene", afresh=afresh))

    def run_code(self, **step: Any) -> dict[str, Any]:
        return dict(self._ask("code", **step))

    def _state_from(self, described: Any) -> GameState:
        self.last_state = GameState.model_validate(described)
        return self.last_state

    def _ask(self, name: str, /, **arguments: Any) -> Any:
        self._has_acted = True
        return self._bridge.call(name, arguments, scope=self._scope)

    def _do(self, name: str, /, **arguments: Any) -> Any:
        """A call that danger interrupts."""
        self._has_acted = True
        try:
            return self._bridge.call(name, arguments, scope=self._scope, guarded=self._is_guarded)
        except BridgeError as stop:
            if stop.code != "DISTURBED":
                raise
        self.on_danger()
        raise Disturbed


def _triples(places: Iterable[Position | Point]) -> list[tuple[float, float, float]]:
    return [place.xyz for place in places]


def _view(found: dict[str, Any]) -> WindowView:
    slots = tuple(stack and Stack(**stack) for stack in found["slots"])
    cursor = found["cursor"] and Stack(**found["cursor"])
    fields: dict[str, Any] = {**found, "slots": slots, "cursor": cursor}
    return WindowView(**fields)
