"""Chooses the part of a memory that a prompt has room for, as fast however long it is."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from minefleet.models.goals import Goal
from minefleet.models.thinking_settings import ThinkingSettings
from minefleet.store.memory import Entry, Kind, MemoryStore
from minefleet.thinking.templates import quoted

from ..chat_orders import line_in

_FEWEST_ENTRIES = 100
_TOKENS_PER_ENTRY = 12
_INTENT = (Kind.THOUGHT, Kind.DECISION)
_SHARES = {"talk": 0.3, "damage": 0.05}
"""The most of the budget that these may take, so that a flood of them pushes no thought out."""


@dataclass(frozen=True)
class MemoryExcerpt:
    time: str
    kind: str
    text: str


def tokens_in(text: str) -> int:
    """An estimate, since each provider has a tokenizer of its own."""
    wide = len(text) - len(text.encode("ascii", "ignore"))
    return wide + (len(text) - wide) // 3 + 1


def recent_entries(memory: MemoryStore, bot: str, budget: int, goal: Goal | None) -> list[Entry]:
    entries = memory.latest(bot, max(_FEWEST_ENTRIES, budget // _TOKENS_PER_ENTRY))
    has_decided = goal and goal.turns.get(bot)
    if has_decided and sum(entry.kind in _INTENT for entry in entries) < len(_INTENT):
        # Chat has flooded the window, and the bot's last thought lies before it.
        known = {entry.id for entry in entries}
        own = memory.latest(bot, len(_INTENT), _INTENT)
        return [entry for entry in own if entry.id not in known] + entries
    return entries


def recall(
    entries: Sequence[Entry], budget: int, settings: ThinkingSettings, bots: Collection[str]
) -> list[MemoryExcerpt]:
    """The newest that fit `budget` tokens, oldest first. The last thought is always among them."""
    thought = next((entry for entry in reversed(entries) if entry.kind is Kind.THOUGHT), None)
    chosen = {}
    if thought:
        chosen[thought.id] = _excerpt(thought, "thought", _cut(thought.text, budget // 2))
    spent = Counter(all=sum(map(_cost, chosen.values())))
    for entry in reversed(entries):
        if entry.id in chosen or not (worded := _worded(entry, settings, bots)):
            continue
        group, excerpt = worded
        cost = _cost(excerpt)
        if group in _SHARES and spent[group] + cost > _SHARES[group] * budget and spent[group]:
            continue
        if spent["all"] + cost > budget:
            break
        spent.update({"all": cost, group: cost})
        chosen[entry.id] = excerpt
    return [chosen[entry.id] for entry in entries if entry.id in chosen]


def _worded(
    entry: Entry, settings: ThinkingSettings, bots: Collection[str]
) -> tuple[str, MemoryExcerpt] | None:
    """None for what a prompt does not need, or says elsewhere: a result repeats its decision."""
    data = entry.data
    if line := line_in(entry, settings.chat_format):
        speaker = line.speaker.lower()
        if data.get("own"):
            who = "you"
        elif line.is_from(settings.owners):
            who = f"{line.speaker} (your owner)"
        elif speaker in map(str.lower, bots):
            who = f"{line.speaker} (a teammate)"
        else:
            who = f"{quoted(line.speaker, 32)} (a stranger)"
        return "talk", _excerpt(entry, "chat", f"{who} said {quoted(line.message)}")
    if data.get("event") == "notice":
        return "talk", _excerpt(entry, "notice", quoted(entry.text, 200))
    is_said = data.get("action") == "chat" and data.get("success")
    if is_said or data.get("event") == "retry" or entry.kind in (Kind.DECISION, Kind.EXPERIENCE):
        return None
    text = _cut(entry.text, 150)
    if intention := data.get("parameters", {}).get("intention"):
        text += f" (meant to: {_cut(intention, 50)})"
    return str(data.get("event")), _excerpt(entry, entry.kind, text)


def _excerpt(entry: Entry, kind: str, text: str) -> MemoryExcerpt:
    return MemoryExcerpt(f"{entry.time:%H:%M:%S}", str(kind), text)


def _cost(excerpt: MemoryExcerpt) -> int:
    return tokens_in(f"{excerpt.time} {excerpt.kind}: {excerpt.text}\n")


def _cut(text: str, tokens: int) -> str:
    """On one line. The middle goes, since a thought ends with its conclusion."""
    text = " ".join(text.split())
    if (whole := tokens_in(text)) <= tokens:
        return text
    half = len(text) * tokens // whole // 2
    return f"{text[:half]} … {text[-half:]}"
