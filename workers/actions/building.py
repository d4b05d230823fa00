"""Buildings and fills. Their modules need NumPy, so they are loaded when a job first does."""

from minefleet.actions.areas import FillArea
from minefleet.actions.building import Build
from minefleet.actions.results import BuildData
from minefleet.models.geometry import Position
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.inventory.containers import listed


@handler(Build)
def build(context: JobContext, action: Build) -> str:
    from minefleet.blueprints.inline import read_inline
    from minefleet.blueprints.layout import LayoutReader

    from ..skills.construction.builder import Builder

    given = action.blueprint
    if isinstance(given, str):
        blueprint = context.blueprint(given)
    else:
        blueprint = read_inline(given, "blueprint", context.registry, context.names)
    reader = LayoutReader(context.registry, context.names)
    layout = reader.of_blueprint(blueprint, action.rotation, action.substitutes)
    _begin(context)
    builder = Builder(
        context, layout, action.position, breaks=True, force=action.force, gather=action.gather
    )
    data = builder.build()
    if data.unplaceable:
        context.warn(f"A bot cannot place {listed(data.unplaceable)}.")
    return f"The building is complete. This bot placed {data.placed} blocks."


@handler(FillArea)
def fill_area(context: JobContext, action: FillArea) -> str:
    from minefleet.blueprints.layout import LayoutReader

    from ..skills.construction.builder import Builder

    reader = LayoutReader(context.registry, context.names)
    layout = reader.of_fill(action.block, action.region.sides, hollow=action.hollow)
    x, y, z = (low for low, _ in action.region.bounds)
    _begin(context)
    builder = Builder(
        context,
        layout,
        Position(x=x, y=y, z=z),
        breaks=action.replace,
        force=action.force,
        gather=action.gather,
    )
    return f"The area is filled. This bot placed {builder.build().placed} blocks."


def _begin(context: JobContext) -> None:
    context.record(BuildData(placed=0))
    context.needs.packs_stations = True
    context.needs.mind_night()
