"""Chooses the part of a memory that a prompt has room for, as fast however long it is."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from minefleet.actions.base import describe
from minefleet.actions.registry import all_definitions, text_lines
from minefleet.models.geometry import Position
from minefleet.models.goals import Goal
from minefleet.models.thinking_settings import ThinkingSettings
from minefleet.store.memory import Entry, Kind, MemoryStore
from minefleet.thinking.templates import quoted

from ..chat_orders import line_in
from .relevance import most_relevant

_FEWEST_ENTRIES = 100
_TOKENS_PER_ENTRY = 12
_INTENT = (Kind.THOUGHT, Kind.DECISION)
_SHARES = {"talk": 0.3, "damage": 0.05}
"""The most of the budget that these may take, so that a flood of them pushes no thought out."""
_SHARE_OF_OLDER = 0.2
_SHORTEST_RUN = 3
_MOST_ANSWERS, _MOST_FOUND = 4, 64
_NOT_FOR_THE_MODEL = ("retry", "joined", "model_setting")
_UNLISTED = {name for name, action in all_definitions().items() if not action.listed}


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
    entries: Sequence[Entry],
    budget: int,
    settings: ThinkingSettings,
    bots: Collection[str],
    about: str = "",
) -> list[MemoryExcerpt]:
    """The newest that fit `budget` tokens, oldest first. The last thought is always among them.

    Of the older ones there is a summary, and those that have most to do with `about`.
    """
    entries = _folded(entries)
    thought = next((entry for entry in reversed(entries) if entry.kind is Kind.THOUGHT), None)
    chosen, older = {}, list[Entry]()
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
        if older or spent["all"] + cost > budget * (1 - _SHARE_OF_OLDER):
            older.append(entry)
            continue
        spent.update({"all": cost, group: cost})
        chosen[entry.id] = excerpt
    summary = _summary(older, round(budget * _SHARE_OF_OLDER / 2))
    room = budget - spent["all"] - sum(map(_cost, summary))
    own = [entry for entry in older if entry.kind in (Kind.THOUGHT, Kind.RESULT)]
    for entry in most_relevant(own, lambda entry: entry.text, about):
        if (worded := _worded(entry, settings, bots)) and _cost(worded[1]) <= room:
            chosen[entry.id], room = worded[1], room - _cost(worded[1])
    return summary + [chosen[entry.id] for entry in entries if entry.id in chosen]


def answers(entries: Sequence[Entry]) -> list[str]:
    """What has been found out since the last decision, in full: `lines`, and lists of blocks."""
    latest = takewhile(lambda entry: entry.data.get("mode") != "main", reversed(entries))
    found = []
    for entry in latest:
        if entry.kind is not Kind.RESULT:
            found += ["\n".join(lines)] if (lines := entry.data.get("lines")) else []
            continue
        data, action = entry.data.get("data", {}), str(entry.data.get("action"))
        lines = text_lines(action, data)
        if action == "find_block" and len(blocks := data.get("blocks", [])) > 1:
            places = (str(Position(**one["position"])) for one in blocks[:_MOST_FOUND])
            lines = [", ".join(places)]
        if lines:
            found.append("\n".join([f"{describe(action, entry.data['parameters'])}:", *lines]))
    return found[:_MOST_ANSWERS][::-1]


def _folded(entries: Sequence[Entry]) -> list[Entry]:
    """A run of successes of one action becomes its last entry, with their number."""

    def routine(entry: Entry) -> str:
        is_routine = entry.kind is Kind.RESULT and entry.data.get("success")
        return str(entry.data.get("action")) if is_routine else entry.id

    folded = []
    for action, group in groupby(entries, routine):
        run = list(group)
        if len(run) >= _SHORTEST_RUN:
            text = f"{action} succeeded {len(run)} times in a row. The last: {run[-1].text}"
            run = [run[-1].but(text=text, data=run[-1].data | {"times": len(run)})]
        folded += run
    return folded


def _summary(older: Sequence[Entry], tokens: int) -> list[MemoryExcerpt]:
    ended = Counter[str]()
    for data in (entry.data for entry in older if "action" in entry.data):
        ended[f"{data['action']} {data.get('status')}"] += data.get("times", 1)
    text = ", ".join(f"{count} x {what}" for what, count in ended.most_common())
    return [_excerpt(older[-1], "earlier", _cut(text, tokens))] if ended else []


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
    is_harness = data.get("event") in _NOT_FOR_THE_MODEL or data.get("action") in _UNLISTED
    if is_said or is_harness or entry.kind in (Kind.DECISION, Kind.EXPERIENCE):
        return None
    text = _cut(entry.text, 150)
    if intention := data.get("parameters", {}).get("intention"):
        text += f" (meant to: {_cut(intention, 50)})"
    return str(data.get("event")), _excerpt(entry, entry.kind, text)


def _excerpt(entry: Entry, kind: str, text: str) -> MemoryExcerpt:
    return MemoryExcerpt(f"{entry.time:%H:%M:%S}", str(kind), text)


def _cost(excerpt: MemoryExcerpt) -> int:
    return tokens_in(f"{excerpt.kind}: {excerpt.text}\n")


def _cut(text: str, tokens: int) -> str:
    """On one line. The middle goes, since a thought ends with its conclusion."""
    text = " ".join(text.split())
    if (whole := tokens_in(text)) <= tokens:
        return text
    half = len(text) * tokens // whole // 2
    return f"{text[:half]} … {text[-half:]}"
