"""What a tool answers. Many clients show a model the text alone, so the text holds everything."""

import json
from typing import Any

from mcp import types
from pydantic_core import to_jsonable_python

from minefleet.errors import MinefleetError
from minefleet.models.results import Result


def reply(value: Any, summary: str = "", *, is_error: bool = False) -> types.CallToolResult:
    facts = to_jsonable_python(value)
    texts = filter(None, (summary, json.dumps(facts, ensure_ascii=False)))
    return types.CallToolResult(
        content=[types.TextContent(text=text) for text in texts],
        structured_content=facts,
        is_error=is_error,
    )


def result_reply(result: Result) -> types.CallToolResult:
    """An error when the job has ended in anything but success."""
    why = f" ({result.code})" if result.code else ""
    sentences = [
        f"{result.bot} {result.action}: {result.status}{why}.",
        result.message,
        result.suggestion and f"Suggestion: {result.suggestion}",
        *(f"Warning: {warning}" for warning in result.warnings),
        None if result.status.final else f"Ask `job` for its result, with the id {result.job_id}.",
    ]
    summary = " ".join(filter(None, sentences))
    return reply(result, summary, is_error=result.status.final and not result.success)


def error_reply(error: MinefleetError) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
