"""How an action, or a worker, says that it cannot go on."""

from minefleet.errors import BadInput
from minefleet.game.names import UnknownName
from minefleet.models.results import Code
from minefleet.plugins import Failure

from .bot.bridge import BridgeError
from .bot.wire.envelope import ErrorCode

SEE_WHAT_WAS_DONE = "See what was done with `observe`, then send what is left."


class NestedFailure(Failure):
    """Raised by `context.run`. Its `data` is the inner action's, and stays out of the job's."""


class WorkerStuck(Exception):
    """Only a fresh start of the worker helps."""


def as_failure(error: BaseException) -> Failure | None:
    """None for an error that ends the whole job, such as a cancellation, a death or a bug."""
    match error:
        case Failure():
            return error
        case UnknownName():
            cause, _, fix = str(error).rpartition(". ")
            return Failure(Code.UNKNOWN_NAME, f"{cause}.", fix, nearest=list(error.nearest))
        case BadInput():
            return Failure(Code.BAD_INPUT, str(error))
        case BridgeError(code=ErrorCode.NOT_CONFIRMED | ErrorCode.WINDOW_CLOSED):
            return Failure(Code.NOT_CONFIRMED, str(error), SEE_WHAT_WAS_DONE)
    return None
