"""The one state of an environment, from which `has_reset`, `connected` and `server_paused` come."""

from enum import Enum, auto


class Phase(Enum):
    NEW = auto()
    JOINED = auto()
    """In the game, but no reset has succeeded, or the last one failed."""
    RUNNING = auto()
    PAUSED = auto()
    LOST = auto()
    """The bot has dropped out and could not be brought back. The next call tries again."""
    CLOSED = auto()


_PLAYING = (Phase.RUNNING, Phase.PAUSED)
_WAYS = {
    Phase.NEW: (Phase.JOINED,),
    Phase.JOINED: (*_PLAYING, Phase.NEW),
    Phase.RUNNING: (Phase.PAUSED, Phase.JOINED, Phase.LOST),
    Phase.PAUSED: (Phase.RUNNING, Phase.JOINED, Phase.LOST),
    Phase.LOST: (*_PLAYING, Phase.JOINED),
    Phase.CLOSED: (Phase.JOINED,),
}


class Lifecycle:
    def __init__(self) -> None:
        self.phase = Phase.NEW

    @property
    def has_reset(self) -> bool:
        return self.phase in (*_PLAYING, Phase.LOST)

    @property
    def connected(self) -> bool:
        return self.phase in (*_PLAYING, Phase.JOINED)

    @property
    def is_playing(self) -> bool:
        return self.phase in _PLAYING

    def enter(self, phase: Phase) -> None:
        assert phase in (self.phase, Phase.CLOSED, *_WAYS[self.phase]), f"{self.phase} to {phase}"
        self.phase = phase

    def play(self, *, paused: bool) -> bool:
        self.enter(Phase.PAUSED if paused else Phase.RUNNING)
        return paused

    def lose(self) -> None:
        if self.connected:
            self.enter(Phase.LOST if self.has_reset else Phase.NEW)
