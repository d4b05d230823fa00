"""Imports plugins, from files and from installed packages. One that is broken is left out whole."""

import ctypes
import os
import re
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import redirect_stdout
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.metadata import entry_points
from inspect import getsourcelines
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import BaseModel

from minefleet.actions.base import Action
from minefleet.actions.published import PluginReport, PublishedAction
from minefleet.actions.reference import entry_for
from minefleet.actions.registry import PluginSet, all_definitions, handlers
from minefleet.models.validation import fold

ENTRY_POINT_GROUP = "minefleet.plugins"
IMPORT_SECONDS = 30
MAX_ACTIONS = 200
RESERVED_TYPES = (
    *("status", "state", "memory", "places", "job", "jobs", "retry", "logs", "cancel", "stop"),
    *("think", "where", "team", "blueprints", "add_blueprint", "remove_blueprint", "schedules"),
    *("add_schedule", "remove_schedule", "unknown_action"),
)
"""The other MCP tools, and a Celery task."""
RESERVED_PARAMETERS = (
    *("action", "action_type", "bot", "id", "jobs", "timeout", "after", "always", "expires_in"),
    *("urgent", "background"),
)
"""Job files and MCP tools have these beside an action's parameters."""

_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    # In a checkout, the workers lie beside the library.
    *(f"{Path(__file__).parents[1] / name}{os.sep}" for name in ("minefleet", "workers")),
    "<",
)
_folders: dict[str, None] = {}
"""Of the plugin files, in the order of `sys.path`."""


class _Rejected(Exception):
    """The plugin was imported or looked for, but cannot be used."""


class PluginLoader:
    def __init__(self) -> None:
        self.plugins = PluginSet()
        self.report = PluginReport()

    def load(self, files: Sequence[Path]) -> "PluginLoader":
        """The installed plugins, then these files. Of two that clash, the first stays."""
        sources: list[Path | str] = [*installed_plugins(), *files]
        for source in dict.fromkeys(sources):
            try:
                self._add(source, _import_in_time(source))
            except (Exception, SystemExit) as error:
                why = str(error) if isinstance(error, _Rejected) else describe_error(error, source)
                errors = (*self.report.errors, f"The plugin {source} was not loaded: {why}")
                self.report = self.report.but(errors=errors)
        self.plugins = PluginSet(self.plugins.actions, self.report.errors)
        return self

    def _add(self, source: Path | str, module: ModuleType) -> None:
        actions, published = dict(self.plugins.actions), list(self.report.actions)
        if not (found := _actions_in(module)):
            raise _Rejected("it defines no action. Add a subclass of Action, with a @handler.")
        for definition in found:
            taken = {fold(name): one for name, one in (all_definitions() | actions).items()}
            other = taken.get(fold(definition.action_type))
            # One plugin may import the actions of another.
            if other and place_of(other) == place_of(definition):
                continue
            if problem := _problem_with(definition, other):
                raise _Rejected(f"{place_of(definition)}: {definition.__name__} {problem}")
            actions[definition.action_type] = definition
            published.append(_published(definition, source))
        if len(actions) > MAX_ACTIONS:
            raise _Rejected(f"all plugins together may have {MAX_ACTIONS} actions. Remove some.")
        self.plugins = PluginSet(actions)
        self.report = self.report.but(actions=tuple(published))


@cache
def installed_plugins() -> list[str]:
    """The modules that installed packages name."""
    return sorted(point.module for point in entry_points(group=ENTRY_POINT_GROUP))


def place_of(definition: type[Action]) -> str:
    file = getattr(sys.modules.get(definition.__module__), "__file__", definition.__module__)
    try:
        return f"{file}, line {getsourcelines(definition)[1]}"
    except (OSError, TypeError, SyntaxError):
        return str(file)


def describe_error(error: BaseException, source: Path | str) -> str:
    """With the file and the line, as in `dig.py, line 3: KeyError: 'x'.`"""
    place, text = last_own_line(traceback.extract_tb(error.__traceback__), source), str(error)
    if isinstance(error, SyntaxError) and error.lineno:
        place, text = f"{error.filename}, line {error.lineno}", error.msg
    if "codec can't decode" in text:
        text += ". Save the file as UTF-8"
    what = f"{type(error).__name__}: {' '.join(text.split())[:500]}".rstrip(":. ")
    return f"{place}: {what}." if place else f"{what}."


def last_own_line(frames: Iterable[traceback.FrameSummary], source: Path | str) -> str:
    """The innermost line that is the plugin's own, rather than minefleet's or a library's."""
    package = Path(sysconfig.get_path("purelib"), str(source).partition(".")[0])
    installed = (f"{package}{os.sep}", f"{package}.py")
    own = [
        f"{frame.filename}, line {frame.lineno}"
        for frame in frames
        if frame.filename.startswith(installed) or not frame.filename.startswith(_LIBRARIES)
    ]
    return own[-1] if own else ""


class PluginThread(threading.Thread):
    """Runs a plugin's code, which may never return."""

    def __init__(self, call: Callable[[], Any]) -> None:
        super().__init__(name="plugin", daemon=True)
        self.future: Future[Any] = Future()
        self._call = call
        self.start()

    def run(self) -> None:
        try:
            self.future.set_result(self._call())
        except (Exception, SystemExit) as error:
            self.future.set_exception(error)
        except BaseException as error:
            # Such as a KeyboardInterrupt of the plugin's own, which must not pass for Ctrl-C.
            self.future.set_exception(SystemExit(repr(error)).with_traceback(error.__traceback__))

    def abandon(self, source: Path | str) -> str:
        """Returns the line that it is at. It ends when it next runs Python code."""
        frame = sys._current_frames().get(self.ident or 0)
        place = last_own_line(traceback.extract_stack(frame), source) if frame else ""
        if frame:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self.ident or 0), ctypes.py_object(SystemExit)
            )
        return place or str(source)


def _import_in_time(source: Path | str) -> ModuleType:
    # A plugin may print, and the output of a command may be JSON.
    with redirect_stdout(sys.stderr):
        thread = PluginThread(
            lambda: _import_file(source) if isinstance(source, Path) else import_module(source)
        )
        thread.join(IMPORT_SECONDS)
    if not thread.future.done():
        raise _Rejected(
            f"{thread.abandon(source)}: the import took over {IMPORT_SECONDS} s. "
            "Move slow work into the handler."
        )
    module: ModuleType = thread.future.result()
    return module


def _import_file(path: Path) -> ModuleType:
    try:
        code = path.read_bytes()
    except OSError as error:
        raise _Rejected(f"{error.strerror}. Check the path in `plugins`.") from None
    # Last, so that a plugin can import the files beside it, and they hide nothing else.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    _check_helpers(code, path.parent)
    name = f"minefleet_plugin_{sha256(os.fsencode(path) + code).hexdigest()[:16]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    exec(compile(code, path, "exec", dont_inherit=True), vars(module))
    return module


def _check_helpers(code: bytes, folder: Path) -> None:
    """Python has one module of each name, so two folders cannot both have a `helper.py`."""
    _folders[str(folder)] = None
    for name in map(bytes.decode, re.findall(rb"(?m)^\s*(?:from|import) +(\w+)", code)):
        own, first = (PathFinder.find_spec(name, path) for path in ([str(folder)], [*_folders]))
        if own and first and own.origin and first.origin != own.origin:
            raise _Rejected(f"`import {name}` would load {first.origin}. Rename {own.origin}.")


def _actions_in(module: ModuleType) -> list[type[Action]]:
    below = [one for one in handlers if one.__module__.startswith(f"{module.__name__}.")]
    return [
        value
        for value in (*vars(module).values(), *below)
        if isinstance(value, type) and issubclass(value, Action)
        if not (value.__name__.startswith("_") or value.__module__.startswith("minefleet."))
    ]


def _published(definition: type[Action], source: Path | str) -> PublishedAction:
    try:
        published = PublishedAction.of(definition, str(source))
        # One that clients could not read would keep them from listing any action.
        for stand_in in PluginReport(actions=(published,)).stand_ins().actions.values():
            entry_for(stand_in)
    except Exception as error:
        raise _Rejected(
            f"{place_of(definition)}: {definition.__name__} cannot be described in JSON Schema "
            f"({type(error).__name__}). Give it parameters of JSON's types, without recursion."
        ) from None
    return published


def _problem_with(definition: type[Action], namesake: type[Action] | None) -> str | None:
    name, model = definition.action_type, definition.result_model
    if namesake or fold(name) in map(fold, RESERVED_TYPES):
        is_ours = not namesake or namesake.__module__.startswith("minefleet.")
        owner = place_of(namesake) if namesake and not is_ours else "minefleet itself"
        return f"clashes with the name {name} in {owner}. Rename the class."
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name):
        return "should be named with up to 64 ASCII letters and digits. Rename the class."
    if definition not in handlers:
        return f"has no handler. Add a function under @handler({definition.__name__})."
    for key in definition.model_fields:
        if fold(key) in map(fold, RESERVED_PARAMETERS) or hasattr(Action, key):
            return f"has the parameter {key}, whose name minefleet uses itself. Rename it."
    if model and not (isinstance(model, type) and issubclass(model, BaseModel)):
        return "should have a pydantic model as its result_model."
    return None if definition.listed else "cannot be unlisted. Use `blocked_actions`."
