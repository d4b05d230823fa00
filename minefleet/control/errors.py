"""What can go wrong in an environment. An action that fails is no error: it is in `info`."""

from minefleet.errors import MinefleetError


class EnvError(MinefleetError, RuntimeError):
    """The base of the errors below."""


class NotReset(EnvError):
    """`step` or `observe` was called before `reset`, or after `close`."""


class ResetFailed(EnvError):
    """The server did not put the bot into the state that was asked for."""


class NoRights(EnvError):
    """A reset has neither RCON nor an operator, or the worker does not allow code."""


class NotSupported(EnvError):
    """This server cannot be paused, or this bridge cannot do what was asked."""


class Unreachable(EnvError, ConnectionError):
    """The bridge, the fleet or the game server does not answer, and retries did not help."""


class RequestTimeout(EnvError, TimeoutError):
    """No answer came within `request_timeout`. What had begun was cancelled."""
