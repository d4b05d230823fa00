from typing import Any

from minefleet.actions.mining import FindBlock

from ..skills import looking
from ..work import Work


def run(work: Work, action: FindBlock) -> str:
    work.data["blocks"] = []
    names = work.names.blocks(action.block)
    if not (seen := looking.visible_blocks(work, names, action.radius, action.count)):
        failure = looking.none_in_sight(names[0], action.radius)
        if known := looking.remembered_blocks(work, names)[: action.count]:
            work.data["remembered"] = [_describe(work, sighting) for sighting in known]
            failure.suggestion = f"The fleet has seen one at {known[0].position}."
        raise failure
    work.data["blocks"] = [_describe(work, sighting) for sighting in seen]
    return f"Found {len(seen)}. The nearest is {seen[0].name} at {seen[0].position}."


def _describe(work: Work, sighting: looking.Sighting) -> dict[str, Any]:
    distance = round(work.before.position.distance_to(sighting.position.foot), 1)
    return {"name": sighting.name, "position": sighting.position.model_dump(), "distance": distance}
