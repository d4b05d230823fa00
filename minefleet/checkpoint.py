"""A checkpoint folder in Voyager's layout: skills, finished tasks and what chests held."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from minefleet.errors import BadInput, NewerFormat
from minefleet.files import read_json, read_text, write_private
from minefleet.models.validation import expand_home, explain, shorten

FORMAT = 1
FOLDERS = ("curriculum/vectordb", "action", "skill/code", "skill/description", "skill/vectordb")

_SKILLS = "skill/skills.json"
_COMPLETED = "curriculum/completed_tasks.json"
_FAILED = "curriculum/failed_tasks.json"
_CHESTS = "action/chest_memory.json"
_VERSION = "minefleet.json"
"""The other files keep Voyager's shapes, which have no room for a version."""

_NAME = r"[A-Za-z_$][A-Za-z0-9_$]{0,99}"
_DECLARATION = re.compile(r"(async )?function .*\{\s*$|\}\s*$|//|/\*")
_T = TypeVar("_T")


class Skill(BaseModel):
    code: str
    description: str = ""


def load_programs(*paths: str | os.PathLike[str]) -> str:
    """The JavaScript in each path: a checkpoint, a skills.json, a .js file or a folder of them."""
    return "\n\n".join(source for path in paths for source in _sources(expand_home(path)))


def read_skills(folder: Path) -> dict[str, Skill]:
    """Of a checkpoint, which is left as it is."""
    return _read(folder / _SKILLS, dict[str, Skill]) if (folder / _SKILLS).exists() else {}


def _sources(path: Path) -> list[str]:
    if not path.is_dir():
        if path.suffix.lower() != ".json":
            return [read_text(path)]
        return [skill.code for skill in _read(path, dict[str, Skill]).values()]
    libraries = [path / name for name in (_SKILLS, "skills.json") if (path / name).exists()]
    files = libraries[:1] or sorted(file for file in path.iterdir() if file.suffix.lower() == ".js")
    if not files:
        raise BadInput(f"{path} holds neither skill/skills.json nor .js files. Check the path.")
    return [source for file in files for source in _sources(file)]


def _read(path: Path, shape: type[_T]) -> _T:
    try:
        return TypeAdapter(shape).validate_python(read_json(path))
    except ValidationError as error:
        raise BadInput(f"{path}: {explain(error)}") from None


class Checkpoint:
    """Resumes from the folder's contents. Without a folder, everything is kept in memory only."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder and expand_home(folder).absolute()
        NewerFormat.check(self.folder, self._load(_VERSION, dict[str, int]).get("format"), FORMAT)
        self.skills = self._load(_SKILLS, dict[str, Skill])
        self.completed_tasks = self._load(_COMPLETED, list[str])
        self.failed_tasks = self._load(_FAILED, list[str])
        self.chests = self._load(_CHESTS, dict[str, dict[str, int] | str])
        self._write(_VERSION, {"format": FORMAT})
        # Voyager refuses to resume without them.
        for name, empty in {_SKILLS: "{}", _COMPLETED: "[]", _FAILED: "[]", _CHESTS: "{}"}.items():
            if self.folder and not (self.folder / name).exists():
                self._write(name, empty)

    @property
    def programs(self) -> str:
        return "\n\n".join(skill.code for skill in self.skills.values())

    def save_skill(self, name: str, description: str, code: str) -> None:
        """`code` is a step's, which is made into a function if it is none."""
        self.add_skill(name, Skill(code=as_function(name, code), description=str(description)))

    def add_skill(self, name: str, skill: Skill) -> None:
        """An earlier skill of this name is replaced in the library, and its file is kept."""
        if self.folder:
            stem, version = name, 1
            while (self.folder / f"skill/code/{stem}.js").exists():
                version += 1
                stem = f"{name}V{version}"
            self._write(f"skill/code/{stem}.js", skill.code)
            self._write(f"skill/description/{stem}.txt", skill.description)
        # Read again, since another environment may share the folder.
        self.skills |= self._load(_SKILLS, dict[str, Skill]) | {name: skill}
        self._write(_SKILLS, {known: one.model_dump() for known, one in self.skills.items()})

    def note_task(self, task: str, *, completed: bool) -> None:
        """A task counts once, and one that has been completed is no longer a failed one."""
        if task in self.completed_tasks or (not completed and task in self.failed_tasks):
            return
        self.failed_tasks = [other for other in self.failed_tasks if other != task]
        (self.completed_tasks if completed else self.failed_tasks).append(task)
        self._write(_COMPLETED, self.completed_tasks)
        self._write(_FAILED, self.failed_tasks)

    def note_chests(self, seen: Mapping[str, Any]) -> None:
        news = {at: held for at, held in seen.items() if held != "Unknown" or at not in self.chests}
        chests = {at: held for at, held in (self.chests | news).items() if held != "Invalid"}
        if chests != self.chests:
            self.chests = chests
            self._write(_CHESTS, chests)

    def _load(self, name: str, shape: type[_T]) -> _T:
        path = self.folder and self.folder / name
        return _read(path, shape) if path and path.exists() else shape()

    def _write(self, name: str, content: Any) -> None:
        if not self.folder:
            return
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        try:
            for folder in FOLDERS:
                (self.folder / folder).mkdir(parents=True, exist_ok=True)
            write_private(self.folder / name, text.encode(errors="replace").decode())
        except OSError as error:
            raise BadInput(
                f"Cannot write to {self.folder}: {error.strerror}. Choose another folder."
            ) from None


def as_function(name: str, code: str) -> str:
    """A library is loaded before every step, so a skill must declare functions and run nothing."""
    if not isinstance(name, str) or not re.fullmatch(_NAME, name) or name in _RESERVED:
        raise BadInput(f"A skill needs a function name, like mineLog, not {shorten(name)}.")
    declared = re.sub(rf"(await\s+)?{re.escape(name)}\(bot\);?\s*$", "", code).strip()
    outermost = [line for line in declared.splitlines() if line[:1].strip()]
    is_plain = all(map(_DECLARATION.match, outermost))
    if is_plain and re.search(rf"^(async )?function {re.escape(name)}\(", declared, re.MULTILINE):
        return declared
    # Not indented, which would change a template literal.
    is_uncalled = declared == code.strip() and f"function {name}(" in code
    call = f"\nreturn {name}(bot)" if is_uncalled and code.count(f"{name}(") == 1 else ""
    return f"async function {name}(bot) {{\n{code.strip()}{call}\n}}"


_RESERVED = frozenset(
    re.findall(
        r"\w+",
        """await bot break case catch class const continue debugger default delete do else enum
        export extends false finally for function if import in instanceof new null return super
        switch this throw true try typeof var void while with""",
    )
)
