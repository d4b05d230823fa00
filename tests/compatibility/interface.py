"""Reads the public interface of whichever minefleet is imported, without starting anything."""

import dataclasses
import inspect
import pkgutil
from enum import Enum
from importlib import import_module

import typer
from fastapi import FastAPI
from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from compatibility.promises import of_input, of_output

PACKAGES = ("minefleet", "minefleet.actions", "minefleet.control", "minefleet.env")
"""Everything in their `__all__` is public."""

DOCUMENTED = (
    "minefleet.actions.base:Action",
    "minefleet.errors:BadInput",
    "minefleet.errors:FleetUnavailable",
    "minefleet.errors:MinefleetError",
    "minefleet.errors:NewerFormat",
    "minefleet.errors:ServerUnavailable",
    "minefleet.errors:SetupError",
    "minefleet.errors:StillRunning",
    "minefleet.errors:WorkerDown",
    "minefleet.orchestrator.experiments.shelf:Shelf",
    "minefleet.orchestrator.thinking.pursuit:Stillness",
    "minefleet.orchestrator.thinking.pursuit:pursue",
    "minefleet.results:Code",
    "minefleet.validation:Name",
)
"""The other imports that the docs name."""

# Users meet the rest without importing it. When one moves, change its path and keep its label.
RETURNED = {
    "bot status": "minefleet.state:BotStatus",
    "container": "minefleet.store.knowledge:Container",
    "experience": "minefleet.store.experiences:Experience",
    "experiment progress": "minefleet.orchestrator.experiments.standing:Progress",
    "fleet status": "minefleet.state:FleetStatus",
    "goal": "minefleet.thinking.goals:Goal",
    "location": "minefleet.store.knowledge:Location",
    "memory entry": "minefleet.store.memory:Entry",
    "model call": "minefleet.store.calls:Call",
    "trial": "minefleet.orchestrator.experiments.records:Attempt",
}
SETTINGS = {
    "environment": "minefleet.env.settings:EnvSettings",
    "experiment file": "minefleet.orchestrator.experiments.design:Experiment",
    "fleet file": "minefleet.settings:FleetSettings",
    "job options": "minefleet.jobfile:Options",
    "tracker": "minefleet.trackers:AnyTracker",
}
_COMMAND_LINE = "minefleet.orchestrator.application:_application"
_HTTP_ROUTER = "minefleet.orchestrator.dashboard.api:router"
_MCP_TOOLS = (
    "minefleet.orchestrator.mcp.acting:tools",
    "minefleet.orchestrator.mcp.steering:tools",
)
_VOYAGER_PATHS = "minefleet.orchestrator.old_wire:OldWire.PATHS"

_PROTOCOLS = ("__await__", "__call__", "__enter__", "__exit__", "__iter__")
_OWN_CONSTRUCTORS = (BaseModel, BaseException, Enum)
_PLAIN = (bool, int, float, str, tuple, type(None))


class _AnyObject(GenerateJsonSchema):
    """Some settings are functions or live objects, for which JSON has no type."""

    def handle_invalid_for_json_schema(self, schema, error_info):
        return {}


def interface():
    parts = (_imports(), _records(), _actions(), _commands(), _routes(), _tools())
    return {name: promise for part in parts for name, promise in part}


def _imports():
    exported = [f"{one}:{name}" for one in PACKAGES for name in import_module(one).__all__]
    for path in (*exported, *DOCUMENTED):
        try:
            found = pkgutil.resolve_name(path)
        except (ImportError, AttributeError):
            continue
        name = f"python {path.replace(':', '.')}"
        yield name, {}
        if inspect.isclass(found):
            yield from _class(name, found)
        elif inspect.isfunction(found):
            yield from _signature(name, found)


def _class(name, cls):
    if issubclass(cls, BaseException):
        yield name, {"bases": [base.__name__ for base in cls.__mro__[1:-2]]}
    elif issubclass(cls, Enum):
        yield from ((f"{name}.{member.name}", {"value": member.value}) for member in cls)
    elif issubclass(cls, BaseModel):
        yield from of_input(f"{name}()", cls.model_json_schema())
    if not issubclass(cls, _OWN_CONSTRUCTORS):
        yield from _signature(name, cls)
    yield from _members(name, cls)


def _members(name, cls):
    """Those that minefleet defines, and not those of the libraries below it."""
    names = {*getattr(cls, "model_fields", ())}
    if dataclasses.is_dataclass(cls):
        names |= {field.name for field in dataclasses.fields(cls)}
    yield from ((f"{name}.{field}", {}) for field in names if not field.startswith("_"))
    for base in reversed(cls.__mro__):
        if not base.__module__.startswith("minefleet") or issubclass(base, Enum):
            continue
        for member in vars(base):
            if member in _PROTOCOLS or not member.startswith(("_", "model_")):
                yield f"{name}.{member}", {}
                found = getattr(cls, member, None)
                if inspect.isroutine(found) and member not in _PROTOCOLS and callable(found):
                    yield from _signature(f"{name}.{member}", found)


def _signature(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    required = [p.name for p in parameters if p.default is p.empty and p.kind not in stars]
    yield f"{name}()", {"required": required}
    for position, parameter in enumerate(parameters):
        promise = {}
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            promise["position"] = position
        if isinstance(parameter.default, _PLAIN):
            promise["default"] = repr(parameter.default)
        yield f"{name}({stars.get(parameter.kind, parameter.name)})", promise


def _records():
    for label, path in RETURNED.items():
        cls = pkgutil.resolve_name(path)
        yield from _members(f"returned {label}", cls)
        yield from of_output(f"returned {label}", cls.model_json_schema(mode="serialization"))
    for label, path in SETTINGS.items():
        adapter = TypeAdapter(pkgutil.resolve_name(path))
        yield from of_input(label, adapter.json_schema(schema_generator=_AnyObject))


def _actions():
    actions = import_module("minefleet.actions")
    for action_type, definition in actions.definitions().items():
        yield f"python minefleet.actions.{getattr(actions, definition.__name__).__name__}", {}
        yield from of_input(f"action {action_type}", definition.model_json_schema())


def _commands(name="command", command=None):
    command = command or typer.main.get_command(pkgutil.resolve_name(_COMMAND_LINE)(""))
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    options = [one for one in command.params if one.param_type_name == "option"]
    required = [f"argument {arguments.index(one) + 1}" for one in arguments if one.required]
    yield name, {"required": required + [one.opts[0] for one in options if one.required]}
    for number, argument in enumerate(arguments, 1):
        yield f"{name} argument {number}", {"repeats": True} if argument.nargs == -1 else {}
    for option in options:
        promise = {"takes_value": not option.is_flag} | (
            {"repeats": True} if option.multiple else {}
        )
        if option.default is not None and isinstance(option.default, _PLAIN):
            promise["default"] = option.default
        yield from ((f"{name} {flag}", promise) for flag in option.opts + option.secondary_opts)
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", subcommand)


def _routes():
    app = FastAPI()
    app.include_router(pkgutil.resolve_name(_HTTP_ROUTER))
    described = app.openapi()
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            name, parameters = f"route {method.upper()} {path}", operation.get("parameters", ())
            yield name, {"required": [one["name"] for one in parameters if one["required"]]}
            for one in parameters:
                yield from of_input(f"{name} {one['in']}.{one['name']}", one["schema"], described)
            if body := _json_schema(operation.get("requestBody", {})):
                yield from of_input(f"{name} body", body, described)
            for status, response in operation["responses"].items():
                if status.startswith("2"):
                    yield from of_output(f"{name} {status}", _json_schema(response), described)
    yield from ((f"voyager route /{path}", {}) for path in pkgutil.resolve_name(_VOYAGER_PATHS))


def _json_schema(message):
    return message.get("content", {}).get("application/json", {}).get("schema", {})


def _tools():
    for path in _MCP_TOOLS:
        for tool in pkgutil.resolve_name(path)():
            yield from of_input(f"mcp {tool.name}", tool.input_schema)
