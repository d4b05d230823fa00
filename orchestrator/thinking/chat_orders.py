"""Reads a line of chat: who said it, which bots it addresses, and what it asks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from minefleet.store.memory import Entry, Kind

_NOTICE = "The server says: "
_LONGEST_LINE = 600
_EVERYONE = ("all", "everyone", "bots", "大家", "所有人")
_STOP = ("stop", "halt", "停", "停下", "停止")
_BETWEEN = r"[\s,，、:：!！@&]"
_PARTS = {"{name}": r"(?P<name>\w{1,16})", "{message}": "(?P<message>.*)", "{any}": ".*?"}


@dataclass(frozen=True)
class ChatLine:
    speaker: str
    message: str
    is_guess: bool = False
    """The speaker was read from a format that the user has not named, and may be an impostor."""

    def is_from(self, owners: Sequence[str]) -> bool:
        return not self.is_guess and self.speaker.lower() in map(str.lower, owners)


@dataclass(frozen=True)
class ChatOrder:
    bots: tuple[str, ...]
    text: str

    @property
    def is_stop(self) -> bool:
        return self.text.lower().rstrip(".!。！") in _STOP


def line_in(entry: Entry, formats: Sequence[str]) -> ChatLine | None:
    """A player's line, also one that the server has made a notice of, or whose name it adorned."""
    if entry.kind is Kind.CONVERSATION:
        line = ChatLine(str(entry.data.get("from")), str(entry.data.get("message", entry.text)))
        if whole := entry.data.get("guessed_from"):
            return _parsed(whole, formats, _LONGEST_LINE) or replace(line, is_guess=True)
        if re.fullmatch(r"\w+", line.speaker):
            return line
        return _parsed(f"{line.speaker}: {line.message}", formats, len(line.speaker)) or line
    if entry.data.get("event") == "notice":
        return _parsed(entry.text.removeprefix(_NOTICE), formats, _LONGEST_LINE)
    return None


def _parsed(text: str, formats: Sequence[str], name_within: int) -> ChatLine | None:
    found = [match for one in formats if (match := _pattern(one).fullmatch(text[:_LONGEST_LINE]))]
    # The speaker writes only the end of a line, so the name that comes first is the true one.
    first = min(found, key=lambda match: match.start("name"), default=None)
    if not first or first.end("name") > name_within:
        return None
    return ChatLine(first["name"], first["message"])


def order_in(message: str, bots: Sequence[str]) -> ChatOrder | None:
    """A line is an order when it begins with the names of bots, or with a word for all of them."""
    by_word = {bot.lower(): (bot,) for bot in bots}
    words = "|".join(map(re.escape, sorted(by_word, key=len, reverse=True)))
    # "all good" is no order, and "all, stop" is one.
    everyone = rf"@(?:{'|'.join(_EVERYONE)})\b|(?:{'|'.join(_EVERYONE)})(?=[,，:：]| stop\b)"
    address = re.compile(
        rf"{_BETWEEN}*?(?:and |和)?({everyone}|@?(?:{words})(?![\w']))", re.I | re.A
    )
    named: list[str] = []
    end = 0
    while found := address.match(message, end):
        named += by_word.get(found[1].lower().lstrip("@"), bots)
        end = found.end()
    text = re.sub(rf"^{_BETWEEN}+", "", message[end:]).strip()
    is_order = named and re.search(r"\w", text)
    return ChatOrder(tuple(dict.fromkeys(named)), text) if is_order else None


def mentions(message: str, bot: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(bot)}(?!\w)", message, re.I | re.A))


@cache
def _pattern(chat_format: str) -> re.Pattern[str]:
    pieces = re.split(r"(\{(?:name|message|any)\})", chat_format)
    source = "".join(_PARTS.get(piece) or re.escape(piece) for piece in pieces)
    return re.compile(source.replace("(?P<name>", r"(?<!\w)(?P<name>"), re.S)
