"""`blueprint`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from minefleet.blueprints.model import BlueprintSummary
from minefleet.fleet import Fleet

from ..output import AsJson, note, print_json, print_outcome, say, table
from ..views import brief

blueprint = Typer(help="Keep blueprints, and see what they take to build.", no_args_is_help=True)

BlueprintName = Annotated[str, Argument(metavar="NAME")]


@blueprint.command()
def add(
    file: Annotated[
        Path, Argument(metavar="FILE", help=".schem, .litematic, .nbt, .schematic or .json.")
    ],
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Default: the file's.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Replace one of that name.")] = False,
    as_json: AsJson = False,
) -> None:
    """Store a blueprint in the fleet."""
    with Fleet.connect() as fleet:
        added = fleet.add_blueprint(file, name, replace=replace)
    print_outcome(as_json, added, f"Added {_heading(added)}")
    _warn(added)


@blueprint.command("list")
def list_all(as_json: AsJson = False) -> None:
    """List the fleet's blueprints."""
    with Fleet.connect() as fleet:
        found = fleet.blueprints()
    if as_json or not found:
        print_outcome(as_json, found, "There are none. Add one with `minefleet blueprint add`.")
        return
    rows = ((one.name, _size(one), f"{one.blocks:,}", one.source_format) for one in found)
    table(("NAME", "SIZE", "BLOCKS", "FORMAT"), rows)


@blueprint.command()
def show(name: BlueprintName, as_json: AsJson = False) -> None:
    """Show a blueprint's size, a picture, and its materials against what storage holds."""
    with Fleet.connect() as fleet:
        report = fleet.blueprint(name)
    if as_json:
        print_json(report)
        return
    for text in (_heading(report), "", *report.picture, ""):
        say(text)
    rows = (
        (
            item,
            f"{count:,}",
            (f"{report.missing.get(item, 0):,}", "yellow" * (item in report.missing)),
        )
        for item, count in report.materials.items()
    )
    table(("ITEM", "NEEDED", "NOT IN STORAGE"), rows)
    if report.unplaceable:
        say(f"No player could place: {brief(report.unplaceable)}.")
    _warn(report)


@blueprint.command()
def remove(name: BlueprintName, as_json: AsJson = False) -> None:
    """Remove a blueprint from the fleet."""
    with Fleet.connect() as fleet:
        fleet.remove_blueprint(name)
    print_outcome(as_json, {"removed": name}, f"Removed {name}.")


def _heading(summary: BlueprintSummary) -> str:
    return f"{summary.name}: {summary.blocks:,} blocks in {_size(summary)}."


def _size(summary: BlueprintSummary) -> str:
    return " x ".join(map(str, summary.size))


def _warn(summary: BlueprintSummary) -> None:
    for text in summary.notes:
        note((text, "yellow"))
