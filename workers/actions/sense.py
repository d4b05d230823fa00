from itertools import product

from minefleet.actions.results import HIDDEN, GridData, SenseData
from minefleet.actions.unlisted import Sense
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.sensing.view import View


@handler(Sense)
def sense(context: JobContext, action: Sense) -> str:
    if action.grid_radius:
        context.record(SenseData(grid=_grid(context, action.grid_radius)))
        return f"At {context.before.position.block}."
    scene = context.client.scene()
    chests = scene["nearbyChests"]
    for known in context.shared(lambda knowledge: knowledge.containers()) if chests else ():
        place = str(known.position)
        if known.dimension == context.dimension and chests.get(place, "Invalid") != "Invalid":
            chests[place] = known.contents
    context.record(SenseData(scene=scene))
    context.record(SenseData(item_ids={name: context.names.items(name) for name in action.items}))
    return f"At {context.before.position.block}."


def _grid(context: JobContext, radius: int) -> GridData:
    feet = context.before.position.block
    box = [(at - radius, at + radius) for at in feet.xyz]
    seen = View(context.client.survey(box), box, feet).seen
    xs, ys, zs = (range(low, high + 1) for low, high in box)
    kinds: dict[tuple[str, bool], int] = {}
    states = (seen.get((x, y, z)) for y, z, x in product(ys, zs, xs))
    keys = ((one.name, one.solid) if one else (HIDDEN, False) for one in states)
    cells = [kinds.setdefault(key, len(kinds)) for key in keys]
    return GridData(palette=[k[0] for k in kinds], solid=[k[1] for k in kinds], cells=cells)
