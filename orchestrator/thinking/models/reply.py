"""What a model has answered, whatever its provider."""

from minefleet.models.state import Record


class ModelReply(Record):
    text: str = ""
    """Tool calls are written here as the JSON of a decision."""
    reasoning: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_written_tokens: int = 0
    cut_short: str | None = None
    """Why it ended early, if the provider says so. Asking again would not help."""
    finish_reason: str | None = None
    model: str | None = None
    """As the provider names it in its answer."""


class ModelRequestFailed(Exception):
    def __init__(
        self,
        message: str,
        *,
        passing: bool,
        retry_after: float | None = None,
        status: int | None = None,
    ) -> None:
        super().__init__(message)
        self.passing = passing
        self.retry_after = retry_after
        self.status = status
