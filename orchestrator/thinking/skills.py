"""Programs that a model writes. One that runs to its end is kept as a skill for later goals."""

import json
import re
import threading
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, JsonValue

from minefleet.actions.base import Action
from minefleet.actions.registry import PluginSet
from minefleet.actions.unlisted import RunCode
from minefleet.checkpoint import Checkpoint, Skill, as_function, read_skills
from minefleet.errors import BadInput, hint
from minefleet.models.goals import GoalOutcome
from minefleet.models.results import Code, Result
from minefleet.models.validation import Name, NotBlank, Seconds, shorten
from minefleet.store.memory import Kind
from minefleet.store.programs import store_programs
from minefleet.thinking.policy import Situation

from .agent import GoalAgent
from .exits import GoalEnded

MAX_PROGRAM = 20_000
"""Characters."""
_saving = threading.Lock()


class _SkillAction(Action):
    name: Name
    """The function's name."""
    arguments: Annotated[tuple[JsonValue, ...], Field(max_length=16)] = ()
    """Those that follow `bot`."""
    seconds: Seconds = 120
    """The most that it may take."""


class RunProgram(_SkillAction):
    """Run JavaScript of your own. If it ends without an error, it is kept as a skill."""

    summary: Annotated[str, Field(max_length=500), NotBlank]
    """What it does, for any goal."""
    code: Annotated[str, Field(max_length=MAX_PROGRAM), NotBlank]
    """Declares `async function NAME(bot, ...)`."""


class RunSkill(_SkillAction):
    """Run one of your skills."""


ACTIONS: dict[str, type[Action]] = {one.action_type: one for one in (RunProgram, RunSkill)}


def with_skills(seen: Situation, folder: Path, blocked: Collection[str]) -> Situation:
    skills = {
        _call_of(name, one.code): one.description for name, one in read_skills(folder).items()
    }
    usable = (RunProgram, RunSkill) if skills else (RunProgram,)
    offered = [action for action in usable if action.action_type not in blocked]
    return replace(seen, actions=[*seen.actions, *offered], skills=skills)


def with_actions(plugins: PluginSet) -> PluginSet:
    return replace(plugins, actions={**plugins.actions, **ACTIONS})


def check(action: Action, folder: Path) -> None:
    """Raises BadInput for a program that could not be kept, or a skill that there is not."""
    if isinstance(action, RunProgram):
        _function_of(action)
    elif isinstance(action, RunSkill) and action.name not in (skills := read_skills(folder)):
        raise BadInput(f"There is no skill {shorten(action.name)}. {hint(action.name, skills)}")


def as_job(agent: GoalAgent, planned: Mapping[str, Any]) -> RunCode | Mapping[str, Any]:
    """Any other action is returned as it is."""
    folder = agent.policy_config.skills
    if not (folder and (action := _read(planned))):
        return planned
    library = {name: skill.code for name, skill in read_skills(folder).items()}
    code = f"await {action.name}({', '.join(['bot', *map(json.dumps, action.arguments)])})"
    if isinstance(action, RunProgram):
        # It runs in the very form in which it will be kept.
        code = f"{_function_of(action)}\n{code}"
        library.pop(action.name, None)
    programs = store_programs(agent.stores.database, "\n\n".join(_called_by(code, library)))
    return RunCode(code=code, programs=programs, seconds=action.seconds)


def note_result(agent: GoalAgent, planned: Mapping[str, Any], result: Result) -> None:
    folder = agent.policy_config.skills
    if not (folder and (action := _read(planned))):
        return
    if result.code == Code.NO_RIGHTS:
        raise GoalEnded(GoalOutcome.BAD_SETUP, f"{result.message} {result.suggestion}")
    text, lines = f"{action.name} ran to its end.", []
    if not result.success:
        text = f"{action.name} failed: {result.message}"
        if isinstance(action, RunProgram):
            lines = [f"The code of {action.name}, which failed:", action.code]
    elif isinstance(action, RunProgram):
        skill = Skill(code=_function_of(action), description=action.summary)
        with _saving:
            Checkpoint(folder).add_skill(action.name, skill)
        text += " It is now a skill."
    agent.remember(Kind.EVENT, text, event="program", lines=lines)


def _called_by(code: str, library: Mapping[str, str]) -> list[str]:
    """Only these are loaded, so that a broken skill stops no program that does without it."""
    unused, sources = dict(library), [code]
    for source in sources:
        words = set(re.findall(r"[\w$]+", source))
        sources += [unused.pop(name) for name in sorted(words & unused.keys())]
    return sources[1:]


def _read(planned: Mapping[str, Any]) -> _SkillAction | None:
    definition = ACTIONS.get(planned["action_type"])
    action = definition and definition.model_validate(planned)
    return action if isinstance(action, _SkillAction) else None


def _function_of(program: RunProgram) -> str:
    """One declaration, which runs nothing when the library is loaded."""
    name, escaped = program.name, re.escape(program.name)
    # A call at the end would run it a second time.
    code = re.sub(rf"\n(await +)?{escaped}\(.*\);?\Z", "", program.code.strip()).strip()
    is_plain = as_function(name, code) == code
    if not re.search(rf"\b(function\s+{escaped}\s*\(|(const|let|var)\s+{escaped}\s*=)", code):
        raise BadInput(f"The code should declare `async function {name}(bot, ...)`. Add that.")
    inner = f"(() => {{\n{code}\nreturn {name}\n}})()"
    return code if is_plain else f"async function {name}(...given) {{\nreturn {inner}(...given)\n}}"


def _call_of(name: str, code: str) -> str:
    declared = rf"(?:function\s+{re.escape(name)}|\b{re.escape(name)}\s*=\s*(?:async)?)"
    found = re.findall(rf"{declared}\s*\(([^)\n]{{0,200}})\)", code)
    return f"{name}({found[-1] if found else 'bot'})"
