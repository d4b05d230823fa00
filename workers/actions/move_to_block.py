from minefleet.actions.movement import MoveToBlock

from ..skills import goals, looking
from ..skills.arriving import note_position
from ..skills.walking import approach, no_way, plan, target_of, walk
from ..work import Work

_CANDIDATES = 16
_TOUCHING = 1.5
"""Nobody stands inside a block, so a smaller distance means beside it."""


def run(work: Work, action: MoveToBlock) -> str:
    names, radius = work.names.blocks(action.block_type), action.search_radius
    seen = looking.visible_blocks(work, names, radius, _CANDIDATES)
    if not seen:
        known = looking.remembered_blocks(work, names)[:1]
        if not known or work.before.position.distance_to(known[0].position.foot) > radius:
            raise looking.none_in_sight(names[0], radius)
        seen = known
    approach(work, seen[0].position)
    # What was only remembered, or seen from afar, may have gone.
    blocks = work.body.blocks([one.position for one in seen])
    if not (seen := [one for one, now in zip(seen, blocks, strict=True) if now.name == one.name]):
        raise looking.none_in_sight(names[0], radius)
    goal = goals.near([one.position.foot for one in seen], max(_TOUCHING, action.reach_distance))
    route = plan(work, goal)
    if not route.found:
        raise no_way(work, f"the {seen[0].name} at {seen[0].position}")
    target = next(one for one in seen if one.position == target_of(route))
    if not walk(work, {**goal, "points": [target.position.foot.xyz]}, planned=route):
        raise no_way(work, f"the {target.name} at {target.position}")
    work.data["block"] = {"name": target.name, "position": target.position.model_dump()}
    return f"Arrived at {note_position(work)}, by the {target.name} at {target.position}."
