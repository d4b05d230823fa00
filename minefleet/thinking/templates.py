"""The prompts' template files: the built-in ones, under those of a user's folder."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from minefleet.errors import BadInput, hint
from minefleet.files import read_text

BUILT_IN = Path(__file__).with_name("prompts")
_SUFFIX = ".j2"


def quoted(text: object, longest: int = 300) -> str:
    """On one line and in quotes, so that what a player wrote cannot pose as part of a prompt."""
    words = " ".join(str(text).split())
    return json.dumps(words if len(words) <= longest else f"{words[:longest]}…", ensure_ascii=False)


def listed(items: Mapping[str, int], most: int = 54) -> str:
    """The largest amounts first."""
    ranked = sorted(items.items(), key=lambda pair: (-pair[1], pair[0]))
    more = [f"{len(ranked) - most} other kinds"] if len(ranked) > most else []
    return ", ".join([f"{count} {name}" for name, count in ranked[:most]] + more) or "nothing"


class Templates:
    def __init__(self, folder: Path | None = None) -> None:
        # Imported here, since an orchestrator that calls no model needs none of it.
        from jinja2 import DictLoader, StrictUndefined, TemplateSyntaxError
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        self._paths = templates_in(BUILT_IN)
        own = _overrides(folder, list(self._paths)) if folder else {}
        self._paths |= own
        self._environment = ImmutableSandboxedEnvironment(
            loader=DictLoader({name: read_text(path) for name, path in self._paths.items()}),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters |= {"quoted": quoted, "listed": listed}
        for name, path in own.items():
            try:
                self._environment.get_template(name)
            except TemplateSyntaxError as error:
                raise BadInput(f"{path}, line {error.lineno}: {error.message} Fix it.") from None

    def render(self, name: str, values: Mapping[str, Any]) -> str:
        try:
            return self._environment.get_template(name + _SUFFIX).render(values).strip()
        except Exception as error:
            raise BadInput(
                f"{self._paths[name + _SUFFIX]}, or a template that it includes, failed: {error}. "
                f"It can use: {', '.join(sorted(values))}."
            ) from None


def templates_in(folder: Path) -> dict[str, Path]:
    files = (path for path in folder.iterdir() if not path.name.startswith("."))
    return {path.name.lower(): path for path in files if path.suffix.lower() == _SUFFIX}


def _overrides(folder: Path, known: list[str]) -> dict[str, Path]:
    try:
        own = templates_in(folder)
    except OSError as error:
        raise BadInput(f"Cannot read the prompts in {folder}: {error.strerror}.") from None
    if not own:
        raise BadInput(f"{folder} contains no template. Valid names: {', '.join(known)}.")
    sources = "".join(map(read_text, own.values()))
    for name, path in own.items():
        if name not in known and name not in sources:
            raise BadInput(
                f"{path} replaces no template, and none includes it. {hint(name, known)}"
            )
    return own
