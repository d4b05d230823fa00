"""What the bridge tells without being asked."""

from typing import Annotated, Literal

from pydantic import Discriminator

from minefleet.models.state import GameState
from minefleet.store.map_tiles import Tile

from .base import Message
from .envelope import Death


class NumberedEvent(Message):
    number: int


class JoinedEvent(NumberedEvent):
    type: Literal["joined"]
    username: str


class SignInEvent(NumberedEvent):
    type: Literal["sign_in"]
    url: str
    code: str


class SwitchingEvent(NumberedEvent):
    type: Literal["switching"]
    reason: str


class LeftEvent(NumberedEvent):
    type: Literal["left"]
    reason: str
    raw: str
    """The server's message before translation."""


class UnreadableEvent(NumberedEvent):
    type: Literal["unreadable"]
    state: str
    id: int
    name: str | None
    error: str
    dropped: bool


class StateEvent(NumberedEvent):
    type: Literal["state"]
    state: GameState


class DangerEvent(NumberedEvent):
    type: Literal["danger"]


class SpeedEvent(NumberedEvent):
    type: Literal["speed"]
    wanted: float | Literal["max"]
    actual: float | None


class ChatEvent(NumberedEvent):
    type: Literal["chat"]
    speaker: str
    text: str
    own: bool
    guessed_from: str | None
    """The whole line, if a plugin had formatted it and the speaker is a guess."""


class NoticeEvent(NumberedEvent):
    type: Literal["notice"]
    text: str


class DamageEvent(NumberedEvent):
    type: Literal["damage"]
    lost: float
    health: float
    by: str


class DeathEvent(NumberedEvent, Death):
    type: Literal["death"]


class TilesEvent(NumberedEvent):
    type: Literal["tiles"]
    tiles: list[Tile]


BridgeEvent = Annotated[
    JoinedEvent
    | SignInEvent
    | SwitchingEvent
    | LeftEvent
    | UnreadableEvent
    | StateEvent
    | DangerEvent
    | SpeedEvent
    | ChatEvent
    | NoticeEvent
    | DamageEvent
    | DeathEvent
    | TilesEvent,
    Discriminator("type"),
]
