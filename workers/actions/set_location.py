from minefleet.actions.movement import SetLocation
from minefleet.plugins import handler
from minefleet.store.knowledge import Location

from ..context import JobContext
from ..skills.movement.named_places import find_location


@handler(SetLocation)
def run(context: JobContext, action: SetLocation) -> str:
    if action.type == "set":
        old = Location(
            name=action.name,
            position=context.before.position.block,
            dimension=context.dimension,
            info="",
            set_by=context.bot,
        )
    else:
        old = find_location(context, action.name)
    if action.type == "delete":
        context.shared(lambda known: known.delete_location(old.name))
        return f"Deleted the place {old.name}."
    location = Location(
        name=old.name,
        position=action.position or old.position,
        dimension=context.dimension if action.position else old.dimension,
        info=old.info if action.info is None else action.info,
        set_by=context.bot,
    )
    context.shared(lambda known: known.set_location(location))
    context.data["location"] = location.model_dump(mode="json")
    return f"{location.name} is at {location.position}."
