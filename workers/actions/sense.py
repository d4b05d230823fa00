from minefleet.actions.unlisted import Sense

from ..work import Work


def run(work: Work, action: Sense) -> str:
    scene = work.body.scene()
    chests = scene["nearbyChests"]
    for known in work.shared(lambda knowledge: knowledge.containers()) if chests else ():
        place = str(known.position)
        if known.dimension == work.dimension and chests.get(place, "Invalid") != "Invalid":
            chests[place] = known.contents
    work.data["scene"] = scene
    work.data["item_ids"] = {name: work.names.items(name) for name in action.items}
    return f"At {work.before.position.block}."
