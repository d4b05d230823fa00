"""The tools beside the actions. Each is a request that can answer itself."""

from contextlib import suppress
from typing import Annotated, Any, ClassVar

from anyio.to_thread import run_sync
from mcp import types
from pydantic import Field
from pydantic.alias_generators import to_snake

from minefleet.actions.schema import inlined, portable
from minefleet.errors import StillRunning
from minefleet.fleet import Fleet
from minefleet.models.validation import Name, NoBoolean

from .. import requests
from .replies import reply, result_reply

_STOPPING_SECONDS = 30


class _Tool(requests.ApiRequest):
    read_only: ClassVar[bool] = True

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        raise NotImplementedError


class StatusTool(_Tool):
    """List the bots: whether each is in the game, its queue, running job, goal and spend."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        # The Redis URL holds a password.
        return reply(fleet.status().model_dump(include={"name", "bots", "urls", "server"}))


class StateTool(_Tool, requests.BotRequest):
    """A bot's position, health, food, inventory and the mobs near it. It does not wait."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply(fleet.state(self.bot))


class MemoryTool(_Tool, requests.BotRequest, requests.MemoryQuery):
    """Read or search a bot's memory: thoughts, decisions, results, events and chat."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply(self.run(fleet, self.bot))


class PlacesTool(_Tool):
    """List the named places, and the containers that bots have opened with what they held."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply({"locations": fleet.locations(), "containers": fleet.containers()})


class WhereTool(_Tool):
    """List the containers and the bots that hold an item, with the time when that was seen."""

    item: Name
    """An id, or a name in English or Chinese."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply({"holdings": fleet.where(self.item)})


class JobTool(_Tool):
    """A job's result, or its progress so far."""

    id: Name
    """The job's id."""
    wait_seconds: Annotated[float, Field(ge=0, le=50), NoBoolean] = 0
    """Wait this long for it to end."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        job = fleet.job(self.id)
        with suppress(StillRunning):
            job.wait(self.wait_seconds)
        return result_reply(job.result())


class JobsTool(_Tool, requests.JobsQuery):
    """List jobs and how they ended, the latest first."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply(self.run(fleet))


class RetryTool(_Tool, requests.RetryRequest):
    """Send ended jobs again, as new jobs. It returns at once; `job` follows each."""

    read_only = False

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply(self.run(fleet))


class LogsTool(_Tool, requests.BotRequest, requests.LogsQuery):
    """Read the log of a bot's worker: its connections, jobs, warnings and errors."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply(self.run(fleet, self.bot))


class CancelTool(_Tool):
    """Cancel a job, queued or running."""

    read_only = False

    id: Name
    """The job's id."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        job = fleet.job(self.id)
        job.cancel()
        return reply(job.wait(_STOPPING_SECONDS))


class StopTool(_Tool, requests.StopRequest):
    """End the goals and the running jobs of some bots or of all, and clear their queues."""

    read_only = False

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply({"cancelled": self.run(fleet)})


class ThinkTool(_Tool, requests.GoalRequest):
    """Give bots a goal that they pursue by themselves. It returns at once; `status` follows it."""

    read_only = False

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        goal = self.run(fleet)
        return reply(goal.summary(goal.team[0]))


class TeamTool(_Tool, requests.TeamRequest):
    """Send one action to several bots. It returns at once; `job` follows each."""

    read_only = False

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply({"jobs": self.run(fleet)})


class BlueprintsTool(_Tool):
    """List the stored blueprints, or show one with its picture and the materials that it takes."""

    name: Name | None = None
    """Default: list them."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply(
            fleet.blueprint(self.name) if self.name else {"blueprints": fleet.blueprints()}
        )


class AddBlueprintTool(_Tool):
    """Store a .schem, .litematic, .nbt, .schematic or .json file as a blueprint for `build`."""

    read_only = False

    file: Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]+$")]
    """Its path, on the machine that runs this server."""
    name: Name | None = None
    """Default: the file's."""
    replace: bool = False
    """Replace one of that name."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply(fleet.add_blueprint(self.file, self.name, replace=self.replace))


class RemoveBlueprintTool(_Tool):
    """Remove a stored blueprint."""

    read_only = False

    name: Name
    """The blueprint's name."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        fleet.remove_blueprint(self.name)
        return reply({"removed": self.name})


class SchedulesTool(_Tool):
    """List the schedules, which send an action again and again."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply({"schedules": fleet.schedules()})


class AddScheduleTool(_Tool, requests.ScheduleRequest):
    """Have an action sent again and again. A run is skipped while the last one has not ended."""

    read_only = False

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply(self.run(fleet))


class RemoveScheduleTool(_Tool):
    """Remove a schedule. Jobs that it has queued go on."""

    read_only = False

    id: Name
    """The schedule's id."""

    def answer(self, fleet: Fleet) -> types.CallToolResult:
        return reply({"removed": fleet.remove_schedule(self.id).id})


_TOOLS = {to_snake(tool.__name__.removesuffix("Tool")): tool for tool in _Tool.__subclasses__()}


def tools() -> list[types.Tool]:
    found = []
    for name, tool in _TOOLS.items():
        schema, hints = (
            portable(inlined(tool)),
            types.ToolAnnotations(read_only_hint=tool.read_only),
        )
        description = schema.pop("description")
        found.append(
            types.Tool(name=name, description=description, input_schema=schema, annotations=hints)
        )
    return found


async def call(fleet: Fleet, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
    return await run_sync(_TOOLS[name].read(arguments, name).answer, fleet, abandon_on_cancel=True)
