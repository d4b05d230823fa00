from minefleet.actions.movement import SetLocation
from minefleet.store.knowledge import Location

from ..skills.places import find_location
from ..work import Work


def run(work: Work, action: SetLocation) -> str:
    if action.type == "set":
        old = Location(
            name=action.name,
            position=work.before.position.block,
            dimension=work.dimension,
            info="",
            set_by=work.bot,
        )
    else:
        old = find_location(work, action.name)
    if action.type == "delete":
        work.shared(lambda known: known.delete_location(old.name))
        return f"Deleted the place {old.name}."
    location = Location(
        name=old.name,
        position=action.position or old.position,
        dimension=work.dimension if action.position else old.dimension,
        info=old.info if action.info is None else action.info,
        set_by=work.bot,
    )
    work.shared(lambda known: known.set_location(location))
    work.data["location"] = location.model_dump(mode="json")
    return f"{location.name} is at {location.position}."
