"""Finds the subcommand, and turns errors into a message and a status."""

import sys
from importlib import import_module
from typing import Annotated

import typer

from minefleet.errors import BadInput, FleetUnavailable, MinefleetError, ServerUnavailable

from .output import BAD_INPUT, FAILED, print_error

_MODULES = {
    "demo": "demo",
    "up": "lifecycle",
    "down": "lifecycle",
    "status": "status",
    "do": "submit",
    "run": "submit",
    "think": "think",
    "job": "jobs",
    "jobs": "jobs",
    "retry": "jobs",
    "cancel": "jobs",
    "stop": "jobs",
    "state": "state",
    "where": "where",
    "blueprint": "blueprints",
    "schedule": "schedules",
    "memory": "memory",
    "logs": "logs",
    "prompt": "prompt",
    "console": "console",
    "actions": "actions",
    "add": "bots",
    "remove": "bots",
    "health": "bots",
    "worker": "worker",
    "world": "world",
    "bridge": "bridge",
    "mcp": "mcp",
    "doctor": "doctor",
    "check-server": "check_server",
    "experiment": "experiment",
}
"""Each command is the function of its name in this module of `commands`."""


def run(words: list[str]) -> None:
    try:
        _application(words[0] if words else "")(words, prog_name="minefleet")
    except MinefleetError as error:
        print_error(error)
        is_input = isinstance(error, BadInput | FleetUnavailable | ServerUnavailable)
        sys.exit(BAD_INPUT if is_input else FAILED)
    except PermissionError as error:
        what = error.filename or "a file"
        print_error(BadInput(f"Cannot use {what}: {error.strerror}. Check its permissions."))
        sys.exit(BAD_INPUT)


def _application(wanted: str) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_options)
    # Only the help needs every command. Each of the others pays for its own imports alone.
    for name in [wanted] if wanted in _MODULES else _MODULES:
        module = import_module(f".commands.{_MODULES[name]}", __package__)
        settings = getattr(module, "CONTEXT_SETTINGS", None)
        if isinstance(command := getattr(module, name.replace("-", "_")), typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, context_settings=settings)(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"minefleet {version('minefleet')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Runs fleets of Minecraft bots. Start with `minefleet demo`.

    Exit status: 0 done, 1 the work failed, 2 bad input.
    """
