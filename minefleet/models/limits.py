"""Refuses input that would take too much time or memory to parse or to validate.

A file's size does not bound that: `{}` is two bytes on disk and hundreds in memory, and tomllib's
cost grows with the square of a dotted key's length.
"""

import re

from minefleet.errors import BadInput

MAX_VALUES = 1_000_000
MAX_TOML_VALUES = 500_000
MAX_KEY_PARTS = 32
MAX_NUMBER_LENGTH = 300
MAX_DEPTH = 50
MAX_ENTRIES = 20_000
"""In one list or table."""

_TOO_LARGE = 10**MAX_NUMBER_LENGTH

# A closing quote is optional, or an open string would be searched again from each quote in it.
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_TOML_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{MAX_KEY_PARTS}}}")
_LONG_NUMBER = re.compile(rf"(?<!\w)\d\w{{{MAX_NUMBER_LENGTH}}}")


def check_json_size(text: str, source: str) -> None:
    if len(text) > MAX_VALUES:
        bare, strings = _JSON_STRING.subn("", text, count=2 * MAX_VALUES + 1)
        if strings > 2 * MAX_VALUES or sum(map(bare.count, ",[{")) > MAX_VALUES:
            raise too_many_values(source, MAX_VALUES)


def check_toml_size(text: str, source: str) -> None:
    bare, strings = _TOML_STRING_OR_COMMENT.subn(_placeholder, text, count=MAX_TOML_VALUES + 1)
    if max(strings, sum(map(bare.count, "=,.[{"))) > MAX_TOML_VALUES:
        raise too_many_values(source, MAX_TOML_VALUES)
    for pattern, what in (
        (_LONG_KEY, f"a key has over {MAX_KEY_PARTS} dotted parts"),
        (_LONG_NUMBER, f"a number has over {MAX_NUMBER_LENGTH} digits"),
    ):
        if found := pattern.search(bare):
            line = bare.count("\n", 0, found.start()) + 1
            raise BadInput(f"{source}, line {line}: {what}. Shorten it, or put text in quotes.")


def check_shape(given: object) -> None:
    """For parsed input. Beyond these limits, even an error message could not be made of it."""
    level, values = [given], 0
    for _ in range(MAX_DEPTH):
        below: list[object] = []
        for value in level:
            if isinstance(value, dict | list | tuple):
                if len(value) > MAX_ENTRIES:
                    raise ValueError(f"a list or table has over {MAX_ENTRIES:,} entries. Split it")
                if (values := values + len(value)) > MAX_VALUES:
                    raise ValueError(f"it has over {MAX_VALUES:,} values. Split it")
                below += value.values() if isinstance(value, dict) else value
            elif isinstance(value, int) and abs(value) >= _TOO_LARGE:
                raise ValueError(f"a number has over {MAX_NUMBER_LENGTH} digits. Shorten it")
        if not (level := below):
            return
    raise ValueError(f"it nests over {MAX_DEPTH} levels deep. Remove the extra brackets")


def too_many_values(source: str, limit: int) -> BadInput:
    return BadInput(f"{source} is over the limit of {limit:,} values. Split it.")


def _placeholder(found: re.Match[str]) -> str:
    """One letter, with the line breaks kept so that lines can still be counted."""
    return "s" + "\n" * found[0].count("\n")
