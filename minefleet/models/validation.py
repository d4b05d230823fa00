"""Reads what people and models write into strict models, and says plainly what is wrong."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Self
from unicodedata import normalize

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from minefleet.errors import BadInput, hint
from minefleet.models.limits import check_shape


def expand_home(path: str | os.PathLike[str]) -> Path:
    """As a shell does: an unknown `~name` stays as it is, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def fold(key: object) -> str:
    """`blockType`, `block_type` and `BLOCK-TYPE` are one key."""
    text = str(key)
    return _fold(text) if len(text) < 100 else _fold.__wrapped__(text)


@lru_cache(1024)
def _fold(text: str) -> str:
    """Cached, since a job file repeats the same few keys thousands of times."""
    return _plain(text).replace("_", "").replace("-", "")


def _plain(word: str) -> str:
    """In lower case, and without the full-width forms that a Chinese keyboard types."""
    return normalize("NFKC", word).strip().casefold()


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {str(value).lower()}")
    return value


def _number_as_text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("should not be empty")
    return text.strip()


def _lower_case(value: Any) -> Any:
    return _plain(value) if isinstance(value, str) else value


def comma_separated(given: Any) -> Any:
    return re.findall(r"[^,，\s]+", given) if isinstance(given, str) else given


def one_or_many(given: Any) -> Any:
    return given if isinstance(given, list | tuple | range | set | frozenset) else [given]


NoBoolean = BeforeValidator(_no_boolean)
AnyCase = BeforeValidator(_lower_case)
NumberAsText = BeforeValidator(_number_as_text)
OneOrMany = BeforeValidator(one_or_many)
NotBlank = AfterValidator(_not_blank)
Name = Annotated[str, Field(max_length=100), NumberAsText, NotBlank]
BlockName = Annotated[str, Field(max_length=200), NumberAsText, NotBlank]
"""A name that may be followed by states in brackets."""
Seconds = Annotated[float, Field(gt=0, le=7 * 24 * 3600, allow_inf_nan=False), NoBoolean]


class FrozenModel(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with these changes, which are not validated."""
        return self.model_copy(update=changes)


class Input(FrozenModel):
    """A frozen model whose keys are read in any letter case, and that refuses unknown ones."""

    model_config = ConfigDict(hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, given: Any) -> Any:
        given = cls.reshape(given)
        if not isinstance(given, Mapping):
            return given
        fields = {fold(name): name for name in cls.model_fields}
        values: dict[str, Any] = {}
        for key, value in given.items():
            if (name := fields.get(fold(key))) is None:
                raise ValueError(f"unknown key {shorten(key)}. {hint(str(key), cls.known_keys())}")
            if name in values and values[name] != value:
                raise ValueError(f"{name} is given twice. Keep one")
            values[name] = value
        return {name: value for name, value in values.items() if value is not None}

    @classmethod
    def reshape(cls, given: Any) -> Any:
        """Turns a shorthand into the mapping that it stands for."""
        return given

    @classmethod
    def known_keys(cls) -> list[str]:
        return list(cls.model_fields)

    @classmethod
    def read(cls, given: Any, source: str, context: dict[str, Any] | None = None) -> Self:
        """Validates `given`, or raises BadInput with a message that starts with `source`."""
        try:
            check_shape(given)
            return cls.model_validate(given, context=context)
        except ValidationError as error:
            raise BadInput(f"{source}: {explain(error)}") from None
        except ValueError as error:
            raise BadInput(f"{source}: {error}.") from None


def check_limit(limit: int | None) -> None:
    if limit is not None and limit < 0:
        raise BadInput(f"The limit should be 0 or more, not {limit}.")


def plain_id(given: str) -> str:
    """The id of a job, a goal or a model call, as it is stored."""
    return str(given).strip().lower().encode(errors="replace").decode()


def is_stream_id(given: str) -> bool:
    """Whether it has the form of the id of a memory entry or a log line."""
    parts = str(given).split("-")
    return len(parts) == 2 and all(p.isascii() and p.isdigit() and len(p) < 19 for p in parts)


def shorten(value: object) -> str:
    try:
        text = repr(value)
    except (ValueError, RecursionError):
        return "a value too large to show"
    return text if len(text) <= 60 else f"{text[:57]}..."


def explain(error: ValidationError) -> str:
    return explain_problems(error.errors())


def explain_problems(problems: Iterable[Any]) -> str:
    found = list(problems)
    # pydantic leaves out a list's bad entries, and then finds the list too short.
    outer = {one["loc"][:depth] for one in found for depth in range(len(one["loc"]))}
    real = (one for one in found if one["type"] != "too_short" or one["loc"] not in outer)
    sentences = dict.fromkeys(map(_sentence, real))
    return " ".join(list(sentences)[:5])


def _sentence(problem: ErrorDetails) -> str:
    where = "".join(
        f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]
    ).lstrip(".")
    if problem["type"] == "missing":
        return f"{where} is missing. Add it."
    if problem["type"] == "value_error":
        what = str(problem["ctx"]["error"])
        joint = " " if what.startswith("should") else ": "
        sentence = f"{where}{joint}{what}" if where else what
    else:
        wanted = problem["msg"].partition(" should ")[2].partition(", unable")[0]
        if problem["type"] == "model_type":
            wanted = "be an object with keys and values"
        elif problem["type"] == "tuple_type":
            wanted = "be a list"
        elif problem["type"] in ("too_short", "too_long"):
            return f"{where or 'it'} should {wanted.replace(' after validation', '')}."
        secret = any(word in where for word in ("password", "url", "join_commands"))
        given = "" if secret else f", not {shorten(problem['input'])}"
        subject = where or "it"
        sentence = f"{subject} should {wanted}{given}" if wanted else f"{subject}: {problem['msg']}"
    return sentence if sentence.endswith((".", "?")) else f"{sentence}."
