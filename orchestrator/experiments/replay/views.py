"""A replay in the terminal."""

import json
from collections.abc import Iterator

from rich.text import Text

from minefleet.actions.base import describe

from ...output import line
from ..analysis import formatting
from .comparison import Replay, ReplayedStep, ServerVerdict


def step_line(step: ReplayedStep) -> Text:
    word, colour = ("differs", "red") if step.differences else ("same", "green")
    return line((f"{word:<8}", colour), f"{_named(step)}: {step.replayed.status}")


def summary_lines(replay: Replay) -> Iterator[Text]:
    steps = formatting.counted(len(replay.steps), "step")
    if replay.same:
        verdict = _verdict(replay.replayed)
        yield line(("Same", "green"), f": {steps}, and the server's verdict: {verdict}.")
    elif first := replay.first_difference:
        yield line(("First difference", "red"), f": {_named(first)}")
        for one in first.differences:
            old, new = (json.dumps(it, ensure_ascii=False) for it in (one.recorded, one.replayed))
            yield line(f"  {one.field}: recorded {old}, replayed {new}")
        if first.recorded.message != first.replayed.message:
            yield line((f"  Recorded: {first.recorded.message}", "dim"))
            yield line((f"  Replayed: {first.replayed.message}", "dim"))
        yield line(f"Different: {sum(bool(step.differences) for step in replay.steps)} of {steps}.")
    else:
        yield line(("First difference", "red"), f": the server's verdict, after {steps}.")
    if not replay.same:
        old, new = _verdict(replay.recorded), _verdict(replay.replayed)
        yield line(f"The server's verdict: recorded {old}, replayed {new}.")
    if replay.cautions:
        yield line(("This trial cannot be expected to repeat exactly:", "yellow"))
        yield from (line((f"  {caution}", "yellow")) for caution in replay.cautions)


def _named(step: ReplayedStep) -> str:
    return f"step {step.number}, {step.bot}, {describe(step.action, step.parameters)}"


def _verdict(verdict: ServerVerdict) -> str:
    return "success" if verdict.success else f"failure (score {verdict.score:g})"
