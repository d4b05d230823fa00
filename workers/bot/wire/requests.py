"""The bridge's calls. Only `Bridge` and `BotClient` send them, and say what each one does."""

from typing import Any

from pydantic import SkipValidation

from minefleet.game.registry import RegistryTables
from minefleet.local.sign_in import Login
from minefleet.models.state import Entity, GameState

from . import answers
from .base import Cell, Message, Request, Spot
from .envelope import FleetActivity
from .events import BridgeEvent
from .routing import BlockChoice, Box, Placement, RouteGoal, RouteRules, WalkPurpose


class JoinRequest(Request[None]):
    login: Login


class EventsRequest(Request[list[BridgeEvent]]):
    after: int


class AbortRequest(Request[None]):
    through: int


class PaceRequest(Request[None]):
    in_job: bool
    fleet: FleetActivity


class RegistryRequest(Request[SkipValidation[RegistryTables]]): ...


class UpkeepRules(Message):
    meals: list[str]
    """What the bot eats by itself when it is hungry."""
    last_resorts: list[str]
    """And when it is starving."""
    armour: bool
    recover: bool


class ConfigureRequest(Request[None]):
    hostile: list[str]
    living: list[str]
    foods: list[str]
    reflexes: bool
    upkeep: UpkeepRules


class ExpectRequest(Request[None]):
    """What upkeep must know of the running job."""

    reserved: list[str]
    night: bool


class HasMonstersRequest(Request[bool]): ...


class JoinCommandRequest(Request[None]):
    line: str


class RunCommandRequest(Request[str]):
    line: str
    paced: bool


class FreezeRequest(Request[None]):
    on: bool


class ReportMapRequest(Request[None]):
    on: bool


class SettleRequest(Request[GameState]):
    queued: float


class ReleaseRequest(Request[GameState]): ...


class StateRequest(Request[GameState]):
    confirmed: bool = False
    moves: bool = True
    afresh: bool = False


class ConfirmSoonRequest(Request[None]): ...


class RoundTripRequest(Request[float]): ...


class BlocksRequest(Request[list[answers.Block]]):
    cells: list[Cell]

    def read_answer(self, value: Any) -> list[answers.Block]:
        return [answers.Block(cell, **one) for cell, one in zip(self.cells, value, strict=True)]


class SurveyRequest(Request[answers.BlockSurvey]):
    box: Box


class GlanceRequest(Request[answers.BlockSurvey]):
    """A survey from another thread than the job's."""

    box: Box


class GroundRequest(Request[int | None]):
    x: int
    z: int


class SearchRequest(Request[list[answers.FoundBlock]]):
    names: list[str]
    centre: Cell
    radius: float
    nearest_to: Cell
    limit: int
    exposed: bool = False
    """Only blocks with a face that no full block covers."""
    dry: bool = False
    """Only blocks that touch no water."""
    side: tuple[int, int, int] | None = None
    """Only blocks on this side of the centre."""
    without: tuple[Cell, ...] = ()
    spared: tuple[Box, ...] = ()
    within: Box | None = None
    states: dict[str, dict[str, str]] | None = None
    """The properties that the blocks of a name must have."""


class VisibleRequest(Request[list[bool]]):
    cells: list[Cell]
    distance: float


class WatchBlocksRequest(Request[answers.WatchReport]):
    names: list[str]


class RouteRequest(Request[answers.Route]):
    goal: RouteGoal
    rules: RouteRules
    budget: int
    """The most cells to try."""


class FollowRequest(Request[answers.WalkReport]):
    cells: list[Cell]
    ticks: int | None = None
    """The longest to walk for."""
    hurry: bool = False
    """Runs even when hungry."""
    until: WalkPurpose | None = None
    max_drop: int = 3


class WalkStraightRequest(Request[None]):
    point: Spot
    ticks: int


class DigRequest(Request[answers.DigOutcome]):
    cell: Cell
    name: str
    """The block that was judged safe to break."""
    close_in: bool = False
    next: tuple[Cell, ...] = ()


class StartedDigRequest(Request[Cell | None]): ...


class PlaceRequest(Request[answers.PlaceOutcome]):
    cell: Cell
    choices: list[BlockChoice] | None = None


class PlaceableRequest(Request[list[answers.Placeability]]):
    placements: list[Placement]


class SupportsRequest(Request[list[answers.Support]]):
    cell: Cell
    choices: list[BlockChoice]


class AdjustRequest(Request[answers.PlaceOutcome]):
    cell: Cell


class PillarRequest(Request[answers.PlaceOutcome]):
    cell: Cell | None


class PlaceOverEdgeRequest(Request[answers.PlaceOutcome]):
    cell: Cell
    floor: Cell


class AttackRequest(Request[answers.AttackOutcome]):
    id: int
    interval: float
    """The seconds between full blows."""
    ticks: int
    """How long to wait for the mob."""
    wary: bool = False
    """Waiting for the weapon counts too, so that the worker can look around again."""
    chase: bool = False
    """The bot runs at the mob meanwhile, for as long as the ground is level."""


class ShieldRequest(Request[None]):
    id: int
    ticks: int


class UseOnMobRequest(Request[bool]):
    id: int


class UseBucketRequest(Request[bool]):
    cell: Cell
    pours: bool


class UseInAirRequest(Request[None]): ...


class SignBookRequest(Request[None]): ...


class LieDownRequest(Request[answers.BedOutcome]):
    cell: Cell


class StayInBedRequest(Request[bool]):
    seconds: float


class GetUpRequest(Request[None]): ...


class EatRequest(Request[bool]): ...


class PauseRequest(Request[None]):
    seconds: float


class LookRequest(Request[None]):
    point: Spot


class SayRequest(Request[bool]):
    line: str


class EntitiesRequest(Request[list[Entity]]): ...


class MobsRequest(Request[list[answers.Mob]]):
    within: float


class PennedRequest(Request[bool]):
    id: int


class DropsRequest(Request[answers.DropReport]):
    since: float
    """In ms since 1970."""
    points: list[Spot]
    within: float


class ThreatRequest(Request[answers.Threat | None]): ...


class IgnoreRequest(Request[None]):
    what: str | int
    seconds: float
    unless_closing: bool = False


class OpenRequest(Request[answers.WindowView | None]):
    cell: Cell


class PredictWindowRequest(Request[answers.WindowView | None]):
    cell: Cell


class CloseRequest(Request[None]): ...


class WindowRequest(Request[answers.WindowView]): ...


class AwaitSlotsRequest(Request[answers.WindowView]):
    seconds: float


class ClickRequest(Request[answers.WindowView]):
    id: int
    clicks: list[tuple[int, int, int]]
    opens: Cell | None = None


class SelectRequest(Request[None]):
    slot: int


class SceneRequest(Request[SkipValidation[answers.VoyagerScene]]):
    afresh: bool


class RunCodeRequest(Request[answers.CodeReport]):
    code: str
    programs: str
    seconds: float
    wait_ticks: int


ALL = Request.__subclasses__()
