from typing import Any

from minefleet.actions.mining import FindBlock
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.sensing import line_of_sight


@handler(FindBlock)
def run(context: JobContext, action: FindBlock) -> str:
    context.data["blocks"] = []
    names = context.names.blocks(action.block)
    if not (seen := line_of_sight.visible_blocks(context, names, action.radius, action.count)):
        failure = line_of_sight.none_in_sight(names[0], action.radius)
        if known := line_of_sight.remembered_blocks(context, names)[: action.count]:
            context.data["remembered"] = [_describe(context, sighting) for sighting in known]
            failure.suggestion = f"The fleet has seen one at {known[0].position}."
        raise failure
    context.data["blocks"] = [_describe(context, sighting) for sighting in seen]
    return f"Found {len(seen)}. The nearest is {seen[0].name} at {seen[0].position}."


def _describe(context: JobContext, sighting: line_of_sight.Sighting) -> dict[str, Any]:
    distance = round(context.before.position.distance_to(sighting.position.foot), 1)
    return {"name": sighting.name, "position": sighting.position.model_dump(), "distance": distance}
