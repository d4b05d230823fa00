"""How an action, or a worker, says that it cannot go on."""

from typing import Any

from minefleet.models.results import Code


class Failure(Exception):
    """Ends the job as `failed`, or as `partial` when some of it was done."""

    def __init__(self, code: Code, message: str, suggestion: str, **data: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.suggestion = suggestion
        self.data = data


class WorkerStuck(Exception):
    """Only a fresh start of the worker helps."""
