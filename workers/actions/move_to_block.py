from minefleet.actions.movement import MoveToBlock
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.movement import goals
from ..skills.movement.travel import note_position
from ..skills.movement.walking import approach, no_route, plan, target_of, walk
from ..skills.sensing import line_of_sight

_CANDIDATES = 16
_TOUCHING = 1.5
"""Nobody stands inside a block, so a smaller distance means beside it."""


@handler(MoveToBlock)
def run(context: JobContext, action: MoveToBlock) -> str:
    names, radius = context.names.blocks(action.block_type), action.search_radius
    seen = line_of_sight.visible_blocks(context, names, radius, _CANDIDATES)
    if not seen:
        known = line_of_sight.remembered_blocks(context, names)[:1]
        if not known or context.before.position.distance_to(known[0].position.foot) > radius:
            raise line_of_sight.none_in_sight(names[0], radius)
        seen = known
    approach(context, seen[0].position)
    # What was only remembered, or seen from afar, may have gone.
    blocks = context.client.blocks([one.position for one in seen])
    if not (seen := [one for one, now in zip(seen, blocks, strict=True) if now.name == one.name]):
        raise line_of_sight.none_in_sight(names[0], radius)
    goal = goals.near([one.position.foot for one in seen], max(_TOUCHING, action.reach_distance))
    route = plan(context, goal)
    if not route.found:
        raise no_route(context, f"the {seen[0].name} at {seen[0].position}")
    target = next(one for one in seen if one.position == target_of(route))
    if not walk(context, {**goal, "points": [target.position.foot.xyz]}, planned=route):
        raise no_route(context, f"the {target.name} at {target.position}")
    context.data["block"] = {"name": target.name, "position": target.position.model_dump()}
    return f"Arrived at {note_position(context)}, by the {target.name} at {target.position}."
