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
    context.data["scene"] = scene
    context.data["item_ids"] = {name: context.names.items(name) for name in action.items}
    return f"At {context.before.position.block}."
