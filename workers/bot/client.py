"""The bridge's calls within the scope of one job."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import wraps
from typing import ParamSpec, TypeVar

from minefleet.models.geometry import Column, Direction, Point, Position
from minefleet.models.state import Entity, GameState

from .bridge import Bridge, BridgeError
from .wire import answers, requests
from .wire.answers import Block, Drop, Mob, Pickup, PlaceOutcome, Route, Threat, WindowView
from .wire.base import Request, cell_at
from .wire.envelope import ErrorCode
from .wire.routing import BlockChoice, Box, Placement, RouteGoal, RouteRules, WalkPurpose

_P = ParamSpec("_P")
_T = TypeVar("_T")

Click = tuple[int, int, int]
"""Slot, button and mode, as in the protocol."""


class InterruptedByReflex(Exception):
    """A reflex has had the bot, which may now be elsewhere, with its window closed."""


def retry_after_reflex(step: Callable[_P, _T]) -> Callable[_P, _T]:
    """Starts a step again after each reflex. The step must look at the world before it acts."""

    @wraps(step)
    def run(*arguments: _P.args, **options: _P.kwargs) -> _T:
        while True:
            with suppress(InterruptedByReflex):
                return step(*arguments, **options)

    return run


class BotClient:
    last_state: GameState

    def __init__(self, bridge: Bridge, scope: int) -> None:
        self.on_danger: Callable[[], None] = lambda: None
        self.before_change: Callable[[Position], None] = lambda _: None
        """Raises for a block that must not be broken or placed, whoever asks."""
        self.deadline: float | None = None
        """In the seconds of `now`."""
        self._bridge = bridge
        self._began = bridge.clock.milliseconds()
        self._scope = scope
        self._is_guarded = True
        self._has_acted = True

    def now(self) -> float:
        """Game seconds since the job began. Use it for every wait and limit of play."""
        return (self._bridge.clock.milliseconds() - self._began) / 1000

    @property
    def speed(self) -> float:
        """Game seconds in a second, or 0 while the world drives the clock."""
        return self._bridge.clock.speed

    def abort(self) -> None:
        """From any thread. Ends the call in progress and refuses the later ones."""
        with suppress(BridgeError):
            self._bridge.call(requests.AbortRequest(self._scope), timeout=2)

    def unguarded(self) -> AbstractContextManager[None]:
        """For a reflex, which danger must not interrupt."""
        return self._guarding(False)

    def guarded(self) -> AbstractContextManager[None]:
        """For the part of a reflex that another may interrupt."""
        return self._guarding(True)

    @contextmanager
    def _guarding(self, is_guarded: bool) -> Iterator[None]:
        before, self._is_guarded = self._is_guarded, is_guarded
        try:
            yield
        finally:
            self._is_guarded = before

    def settle(self, queued: float = 0) -> GameState:
        """Catches up with what was done to the world before the last `queued` seconds."""
        state = self._fetch_state(requests.SettleRequest(queued))
        self._has_acted = False
        return state

    def release(self) -> GameState:
        """Stops moving and closes the window, even after an abort."""
        if self._has_acted:
            self.last_state = self._bridge.call(requests.ReleaseRequest())
        return self.last_state

    def state(self, *, confirmed: bool = False) -> GameState:
        """`confirmed` waits until the server has dealt with all that the bot has sent."""
        return self._fetch_state(requests.StateRequest(confirmed=confirmed))

    def inventory(self) -> Mapping[str, int]:
        """As the server has confirmed it. After mere walking, that takes no round trip."""
        return self._fetch_state(requests.StateRequest(confirmed=True, moves=False)).inventory

    def synchronise(self) -> GameState:
        """The state after all that anyone has done so far. It always takes a round trip."""
        return self._fetch_state(requests.StateRequest(afresh=True))

    def confirm_soon(self) -> None:
        """Asks for a confirmation now, so that a later call need not wait for it."""
        self._call(requests.ConfirmSoonRequest())

    @property
    def round_trip(self) -> float:
        """Seconds to the server and back."""
        return self._call(requests.RoundTripRequest())

    def blocks(self, cells: Sequence[Position]) -> list[Block]:
        return self._call(requests.BlocksRequest(list(cells)))

    def block(self, cell: Position) -> Block:
        return self.blocks([cell])[0]

    def survey(self, box: Box) -> answers.BlockSurvey:
        """Every block of a box, in a form that is far cheaper than `blocks`."""
        return self._call(requests.SurveyRequest(box))

    def ground_height(self, place: Column) -> int | None:
        """The cell above the highest ground, roof or water. Trees do not count."""
        return self._call(requests.GroundRequest(place.x, place.z))

    def search(
        self,
        names: Collection[str] | Mapping[str, Mapping[str, str]],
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
        within: Box | None = None,
    ) -> dict[Position, str]:
        """Nearest first. It looks through walls: `visible` and `route` say what can be seen.

        Where `names` is a mapping, it gives the properties that each block must have.
        """
        states = {k: dict(v) for k, v in names.items() if v} if isinstance(names, Mapping) else {}
        request = requests.SearchRequest(
            names=list(names),
            centre=centre,
            radius=radius,
            nearest_to=nearest_to or centre,
            limit=limit,
            exposed=exposed,
            dry=dry,
            side=side.vector if side else None,
            without=tuple(without),
            spared=tuple(spared),
            within=within,
            states=states or None,
        )
        return _by_position(self._call(request))

    def visible(self, cells: Sequence[Position], walk: float) -> list[Position]:
        """Those that are in sight now, or from a place within a `walk` of this many blocks."""
        seen = self._call(requests.VisibleRequest(list(cells), walk))
        return [cell for cell, is_seen in zip(cells, seen, strict=True) if is_seen]

    def watch_blocks(
        self, names: Collection[str]
    ) -> tuple[dict[Position, str], dict[Position, str | None]]:
        """Blocks that have come into sight since the last call, and unvisited floors, by roof.

        The job's first call starts the watch for these names.
        """
        seen = self._call(requests.WatchBlocksRequest(list(names)))
        return _by_position(seen.blocks), {floor.cell: floor.roof for floor in seen.floors}

    def route(self, goal: RouteGoal, rules: RouteRules, budget: int) -> Route:
        return self._call_guarded(requests.RouteRequest(goal, rules, budget))

    def follow(
        self,
        cells: Sequence[Position],
        *,
        ticks: int | None = None,
        hurry: bool = False,
        until: WalkPurpose | None = None,
        max_drop: int = 3,
    ) -> tuple[answers.WalkOutcome, int]:
        """How the walk ended, and how many of the cells were reached."""
        request = requests.FollowRequest(list(cells), ticks, hurry, until, max_drop)
        walked = self._call_guarded(request)
        return walked.outcome, walked.reached

    def walk_straight(self, point: Point, ticks: int) -> None:
        self._call_guarded(requests.WalkStraightRequest(point, ticks))

    def dig(
        self, block: Block, *, close_in: bool = False, then: Iterable[Position] = ()
    ) -> answers.DigOutcome:
        """With `close_in`, the bot walks up to the block as it digs, where the ground allows.

        The first of `then` that is in sight is started, but not broken, while the server answers.
        """
        self.before_change(block.position)
        return self._call_guarded(
            requests.DigRequest(block.position, block.name, close_in, tuple(then))
        )

    @property
    def started_dig(self) -> Position | None:
        """The block that the last dig has started on."""
        return self._call(requests.StartedDigRequest())

    def place(self, cell: Position, choices: list[BlockChoice] | None = None) -> PlaceOutcome:
        """Places the held block in any one of the states, or else as it comes."""
        self.before_change(cell)
        return self._call_guarded(requests.PlaceRequest(cell, choices or None))

    def placeable(self, placements: list[Placement]) -> list[answers.Placeability]:
        """Where each can be done from. `here` means with no step, jump or leaning."""
        return self._call(requests.PlaceableRequest(placements))

    def supports(self, cell: Position, choices: list[BlockChoice]) -> dict[Direction, bool]:
        """The sides on which a block would allow the placement, and whether it must stay."""
        found = self._call(requests.SupportsRequest(cell, choices))
        return {Direction(one.side): one.lasting for one in found}

    def adjust(self, cell: Position) -> PlaceOutcome:
        """Clicks a door, a repeater or the like. "placed" means that its state has changed."""
        self.before_change(cell)
        return self.operate(cell)

    def operate(self, cell: Position) -> PlaceOutcome:
        """As `adjust`, for a lever or a door, which may also be used in a protected region."""
        return self._call_guarded(requests.AdjustRequest(cell))

    def use_bucket(self, cell: Position, *, pours: bool) -> bool:
        """Fills the held bucket from the cell, or empties it there. False if out of reach."""
        self.before_change(cell)
        return self._call_guarded(requests.UseBucketRequest(cell, pours))

    def use_on_mob(self, entity: int) -> bool:
        """Right-clicks it with what is held. False if it is out of reach."""
        return self._call_guarded(requests.UseOnMobRequest(entity))

    def use_in_air(self) -> None:
        self._call_guarded(requests.UseInAirRequest())

    def sign_book(self) -> None:
        self._call_guarded(requests.SignBookRequest())

    def lie_down(self, cell: Position) -> answers.BedOutcome:
        return self._call_guarded(requests.LieDownRequest(cell))

    def stay_in_bed(self, seconds: float) -> bool:
        """False as soon as the server has woken the bot."""
        return self._call(requests.StayInBedRequest(seconds))

    def get_up(self) -> None:
        self._call(requests.GetUpRequest())

    def pillar(self, cell: Position) -> PlaceOutcome:
        """Jumps, and places the held block where the feet were."""
        self.before_change(cell)
        return self._call_guarded(requests.PillarRequest(cell))

    def place_over_edge(self, cell: Position, floor: Position) -> PlaceOutcome:
        """Places the held block beside the `floor` that the bot stands on."""
        self.before_change(cell)
        return self._call_guarded(requests.PlaceOverEdgeRequest(cell, floor))

    def attack(
        self, entity: int, interval: float, ticks: int, *, wary: bool = False, chase: bool = False
    ) -> answers.AttackOutcome:
        return self._call_guarded(requests.AttackRequest(entity, interval, ticks, wary, chase))

    def shield(self, entity: int, ticks: int) -> None:
        """Holds the off hand's shield towards a mob, until its arrow or its blast has come."""
        self._call_guarded(requests.ShieldRequest(entity, ticks))

    def eat(self) -> bool:
        return self._call_guarded(requests.EatRequest())

    def pause(self, seconds: float) -> None:
        self._call_guarded(requests.PauseRequest(max(0, seconds)))

    def look(self, point: Point) -> None:
        self._call(requests.LookRequest(point))

    def say(self, line: str) -> bool:
        """Whether the server sent the line back."""
        return self._call(requests.SayRequest(line))

    def entities(self) -> list[Entity]:
        return self._call(requests.EntitiesRequest())

    def mobs(self, within: float) -> list[Mob]:
        """Nearest first, also those behind walls."""
        return self._call(requests.MobsRequest(within))

    def is_penned(self, entity: int) -> bool:
        return self._call(requests.PennedRequest(entity))

    def has_monsters(self) -> bool:
        """Whether this world spawns them, to judge by those that the server has shown lately."""
        return self._call(requests.HasMonstersRequest())

    def expect(self, reserved: Collection[str], *, night: bool) -> None:
        """Until `release`: the items that upkeep leaves alone, and whether night interrupts."""
        self._call(requests.ExpectRequest(sorted(reserved), night))

    def drops(
        self, since: float, points: Iterable[Point], within: float
    ) -> tuple[list[Drop], list[Pickup]]:
        """The items that have appeared near any of the points: those that lie, and those taken."""
        found = self._call(requests.DropsRequest(self._milliseconds(since), list(points), within))
        return found.lying, found.taken

    def threat(self) -> Threat | None:
        return self._call(requests.ThreatRequest())

    def ignore(self, what: str | int, seconds: float, *, unless_closing: bool = False) -> None:
        """Keeps a kind of threat, or one mob, from setting off a reflex."""
        self._bridge.call(requests.IgnoreRequest(what, seconds, unless_closing))

    def open(self, cell: Position) -> WindowView | None:
        return self._call_guarded(requests.OpenRequest(cell))

    def predict_window(self, cell: Position) -> WindowView | None:
        """What a crafting table's window will be, for a click that `opens` it."""
        return self._call(requests.PredictWindowRequest(cell))

    def close(self) -> None:
        self._call(requests.CloseRequest())

    def view(self) -> WindowView:
        return self._call(requests.WindowRequest())

    def await_slots(self, seconds: float) -> WindowView:
        """The view as soon as the server changes a slot, or else after `seconds`."""
        return self._call_guarded(requests.AwaitSlotsRequest(seconds))

    def click(
        self, window: int, clicks: Sequence[Click], opens: Position | None = None
    ) -> WindowView:
        """Not refused after an abort, so that what is on the cursor can still be put down."""
        self._has_acted = True
        return self._bridge.call(requests.ClickRequest(window, list(clicks), opens))

    def select(self, hotbar_slot: int) -> None:
        self._call(requests.SelectRequest(hotbar_slot))

    def scene(self, *, afresh: bool = False) -> answers.VoyagerScene:
        """The bot's surroundings. `afresh` forgets the blocks and chests that it has passed."""
        return self._call(requests.SceneRequest(afresh))

    def run_code(
        self, code: str, programs: str, seconds: float, wait_ticks: int
    ) -> answers.CodeReport:
        return self._call(requests.RunCodeRequest(code, programs, seconds, wait_ticks))

    def _fetch_state(self, request: Request[GameState]) -> GameState:
        self.last_state = self._call(request)
        return self.last_state

    def _call(self, request: Request[_T]) -> _T:
        return self._send(request, guarded=False)

    def _send(self, request: Request[_T], *, guarded: bool) -> _T:
        self._has_acted = True
        deadline = None if self.deadline is None else self._milliseconds(self.deadline)
        return self._bridge.call(request, scope=self._scope, guarded=guarded, deadline=deadline)

    def _milliseconds(self, seconds: float) -> float:
        """On the bridge's clock. Rounded, since in lockstep much happens at the same time."""
        return self._began + round(1000 * seconds, 3)

    def _call_guarded(self, request: Request[_T]) -> _T:
        """A call that danger interrupts."""
        try:
            return self._send(request, guarded=self._is_guarded)
        except BridgeError as error:
            if error.code is not ErrorCode.DISTURBED:
                raise
        self.on_danger()
        raise InterruptedByReflex


def _by_position(found: list[answers.FoundBlock]) -> dict[Position, str]:
    return {cell_at((x, y, z)): name for name, x, y, z in found}
