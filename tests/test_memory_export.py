import json

import pytest

from minefleet.store.notes import NoteStore
from support.shell import Shell, fleet_without_workers


@pytest.fixture
def source(stage, stage_fleet, tmp_path):
    stage.succeeds("chat", message="你好\u2028<b>")
    stage.succeeds("set_location", name="archive", info="a place")
    stage.succeeds("use_chest", position=stage.chest(2, 64, 0, "coal 3"))
    stage.succeeds("find_block", block="chest")
    NoteStore(stage.fleet.database).edit("alice", {"家": "The chest is east of the spawn."})
    yield Shell(tmp_path, MINEFLEET_HOME=str(stage_fleet.home))
    stage.succeeds("set_location", type="delete", name="archive")


@pytest.fixture
def target(tmp_path):
    with fleet_without_workers(tmp_path, "alice") as shell:
        yield shell


ENTRY = {"record": "entry", "bot": "alice", "time": "2026-01-01T00:00:00Z", "kind": "event"}


def archive(path, *ids, version=1, end=True, **saving):
    lines = [{"format": version, "kind": "minefleet memory"}]
    lines += [ENTRY | {"id": entry_id, "text": "矿", "data": {}} for entry_id in ids]
    lines += [{"record": "end"}] * end
    path.write_text("".join(json.dumps(x, ensure_ascii=False) + "\n" for x in lines), **saving)
    return path


@pytest.mark.practice_world
def test_an_export_comes_back_the_same_from_another_fleet(source, target, tmp_path):
    file = tmp_path / "memory.jsonl"
    source("memory", "export", "alice", "-o", file)
    exported = file.read_text("utf-8")
    records = [json.loads(line).get("record") for line in exported.split("\n") if line]
    assert {"entry", "state", "location", "container", "seen"} <= set(records)
    assert '"notes":{"家":"The chest is east of the spawn."}' in exported
    assert target.json("memory", "import", file) == {"added": {"alice": records.count("entry")}}
    assert target.json("memory", "import", file) == {"added": {"alice": 0}}
    target("memory", "export", "-o", tmp_path / "again.jsonl")
    assert (tmp_path / "again.jsonl").read_text("utf-8") == exported

    file.write_text(exported.replace("east", "west"), "utf-8")
    target("memory", "import", file)
    target("memory", "export", "-o", tmp_path / "again.jsonl")
    assert (tmp_path / "again.jsonl").read_text("utf-8") == exported
    file.write_text(exported.replace("east", "e" * 2000), "utf-8")
    assert "over 2000 characters" in target("memory", "import", file, status=2).err


@pytest.mark.parametrize(
    "saving", [{"encoding": "utf-8-sig", "newline": "\r\n"}, {"encoding": "utf-16"}]
)
def test_older_entries_are_merged_in_at_their_own_time(target, tmp_path, saving):
    target("memory", "import", archive(tmp_path / "a.jsonl", "20-0", "40-0", **saving))
    target("memory", "import", archive(tmp_path / "b.jsonl", "30-0", "10-0", "20-0", **saving))
    entries = target.json("memory", "alice")
    assert [entry["id"] for entry in entries] == ["10-0", "20-0", "30-0", "40-0"]
    assert entries[0]["text"] == "矿"


@pytest.mark.parametrize(
    ("ids", "options", "words"),
    [
        (["1-0", "oops"], {}, "line 3"),
        (["999999999999999-0"], {}, "in the future"),
        (["1-0"], {"end": False}, "is incomplete"),
        (["1-0"], {"version": 2}, "Upgrade minefleet"),
        (["1-0"], {"version": None}, "not a file from"),
    ],
)
def test_a_bad_file_imports_nothing(target, tmp_path, ids, options, words):
    reply = target("memory", "import", archive(tmp_path / "a.jsonl", *ids, **options), status=None)
    assert reply.status and words in reply.err
    assert target.json("memory", "alice") == []


def test_letter_case_does_not_split_a_memory(target, tmp_path):
    file = archive(tmp_path / "a.jsonl", "1-0", "2-0", encoding="utf-8")
    heading, first, second, end = file.read_text("utf-8").splitlines(keepends=True)
    for word in ("alice", "record", "entry", "event"):
        second = second.replace(word, word.title())
    file.write_text(heading + first + second + end, "utf-8")
    assert target.json("memory", "import", file) == {"added": {"alice": 2}}


def test_a_damaged_file_is_refused_with_the_cause(target, tmp_path):
    file = archive(tmp_path / "a.jsonl", "1-0", encoding="utf-8")
    whole = file.read_text("utf-8")
    for text, words in (
        (whole + whole, "line 4: a second export begins"),
        (whole.replace("矿", "\\ud83d"), "half of a character"),
        (whole.replace('"entry"', '"note"'), "one of entry, state"),
        (json.dumps([ENTRY], indent=2), "not a file from"),
    ):
        file.write_text(text, "utf-8")
        assert words in target("memory", "import", file, status=2).err
    assert target.json("memory", "alice") == []
