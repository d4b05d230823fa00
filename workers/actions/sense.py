from minefleet.actions.results import SenseData
from minefleet.actions.unlisted import Sense
from minefleet.plugins import handler

from ..context import JobContext


@handler(Sense)
def sense(context: JobContext, action: Sense) -> str:
    scene = context.client.scene()
    chests = scene["nearbyChests"]
    for known in context.shared(lambda knowledge: knowledge.containers()) if chests else ():
        place = str(known.position)
        if known.dimension == context.dimension and chests.get(place, "Invalid") != "Invalid":
            chests[place] = known.contents
    context.record(SenseData(scene=scene))
    context.record(SenseData(item_ids={name: context.names.items(name) for name in action.items}))
    return f"At {context.before.position.block}."
