"""`actions`."""

from collections.abc import Iterable
from typing import Annotated

from typer import Argument

from minefleet.actions.reference import ActionEntry, Parameter, entry_for, operation_parameters
from minefleet.actions.registry import definition_of, definitions

from ..output import AsJson, columns, note, print_json, say
from ..plugin_lookup import available_plugins


def actions(
    name: Annotated[str | None, Argument(metavar="ACTION", help="The action to describe.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the actions, with those of plugins, or show the parameters of one."""
    if name is not None:
        entry = entry_for(definition_of(name, available_plugins))
        (print_json if as_json else _show_in_full)(entry)
        return
    plugins = available_plugins()
    for error in plugins.errors:
        note(error)
    entries = [entry_for(definition) for definition in definitions(lambda: plugins).values()]
    if as_json:
        print_json(entries)
        return
    for entry in entries:
        say((entry.action_type, "bold"), *(f" {_usage(one)}" for one in entry.parameters))
        say((f"    {entry.description}", "dim"))


def _usage(parameter: Parameter) -> str:
    if parameter.required:
        return parameter.name
    default = parameter.default_text.strip('"')
    return f"[{parameter.name}={default}]" if default else f"[{parameter.name}]"


def _show_in_full(entry: ActionEntry) -> None:
    say((entry.action_type, "bold"), f": {entry.description}")
    _show_parameters(entry.parameters)
    if any(parameter.values.endswith(" operations") for parameter in entry.parameters):
        say("Each operation is a JSON object. Only a furnace takes slot.")
        _show_parameters(operation_parameters())


def _show_parameters(parameters: Iterable[Parameter]) -> None:
    rows = (((p.name, "bold"), p.values, p.default_text, p.description) for p in parameters)
    columns(rows, indent="  ")
