"""Input that is small on disk and costly to parse is refused, with the limit."""

import json
import tomllib
import tracemalloc

import pytest

from minefleet import BadInput
from minefleet.actions.registry import parse_action
from minefleet.files import read_json, read_toml
from minefleet.fleetfile import load_settings
from minefleet.jobfile import MAX_JOBS, read_jobs
from minefleet.memory_export import restore
from minefleet.orchestrator.arguments import read_action
from minefleet.orchestrator.experiments.importing.mineland import parse_yaml
from minefleet.orchestrator.experiments.spec.experiment import read_experiment

HEX = "0x" + "f" * 5000
EXPORT = '{"format": 1, "kind": "minefleet memory"}\n'


def jobs(path):
    return read_jobs(path, "alice", str)


def tasks(path):
    return parse_yaml(path.read_text(), str(path))


def memory(path):
    return restore(None, None, path)


def entry(bot):
    fields = {"record": "entry", "bot": bot, "kind": "event", "id": "1-0", "text": ""}
    return json.dumps(fields | {"time": "2026-01-01T00:00:00Z", "data": {}}) + "\n"


CASES = {
    "lines.jsonl": (jobs, lambda: "{}\n" * 3_000_000, "over the limit of 1,000,000 values"),
    "fewer.jsonl": (jobs, lambda: "{}\n" * 900_000, "over 10000 jobs"),
    "list.json": (jobs, lambda: f"[{'{},' * 3_000_000}{{}}]", "1,000,000 values"),
    "dotted.toml": (jobs, lambda: "a." * 20_000 + "a = 1", "line 1: a key has over 32"),
    "quoted.toml": (load_settings, lambda: "\n[" + '"a" . ' * 20_000 + "a]", "line 2: a key"),
    "hex.toml": (jobs, lambda: f'[[jobs]]\naction_type="wait"\nseconds={HEX}', "line 3: a number"),
    "values.toml": (load_settings, lambda: f"bots = [{'1,' * 4_000_000}]", "500,000 values"),
    "entries.toml": (load_settings, lambda: f"bots = [{'1,' * 20_001}]", "over 20,000 entries"),
    "deep.toml": (load_settings, lambda: f"bots = {'[' * 99}{']' * 99}", "over 50 levels"),
    "defaults.toml": (
        read_experiment,
        lambda: f"tasks = [{'{},' * 2000}]\ndefaults.setup = [{'1,' * 2000}]",
        "over 1,000,000 values",
    ),
    "hex.yaml": (tasks, lambda: f"a:\n  goal: {HEX}", "line 2.*a number has over"),
    "sixty.yaml": (tasks, lambda: "a: 1" + ":1" * 5000, "a number has over"),
    "deep.yaml": (tasks, lambda: "a: " + "[" * 100_000, "over 50 levels"),
    "large.yaml": (tasks, lambda: "a: [" + "1," * 4_000_000 + "]", "limit of 4 MB"),
    "line.jsonl": (memory, lambda: EXPORT + "x" * 17_000_000, "line 2: a line is over"),
    "bots.jsonl": (
        memory,
        lambda: EXPORT + "".join(entry(f"bot{n}") for n in range(300)),
        "over 256 bots",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_costly_file_is_refused_in_little_memory(tmp_path, name):
    read, text, message = CASES[name]
    (path := tmp_path / name).write_text(text())
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match=message):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "pair", [f"seconds={HEX}", "seconds=" + "9" * 400, "seconds=" + "[" * 900 + "]" * 900], ids=len
)
def test_an_endless_value_on_the_command_line_is_refused_in_a_few_words(pair):
    with pytest.raises(BadInput) as refusal:
        read_action("wait", [pair])
    assert len(str(refusal.value)) < 200


def test_an_endless_number_from_python_is_refused():
    with pytest.raises(BadInput, match="a number has over 300 digits"):
        parse_action({"action_type": "wait", "seconds": 16**5000})


def test_text_and_comments_count_as_one_value_whatever_they_hold(tmp_path):
    noise = "a." * 100 + "1" * 500 + ",{[" * 400_000
    text = f"# {noise}\na = \"\\\"{noise}\"\nb = '''\n''{noise}''''\n" + f'c = """\n"{noise}"""'
    (tmp_path / "text.toml").write_text(text)
    (tmp_path / "text.json").write_text(json.dumps(["\\", f'"{noise}']))
    assert read_toml(tmp_path / "text.toml") == tomllib.loads(text)
    assert read_json(tmp_path / "text.json") == ["\\", f'"{noise}']


def test_a_job_file_at_the_limit_is_read(tmp_path):
    line = json.dumps({"action_type": "mine_at_position", "position": [1, 2, 3]})
    (path := tmp_path / "jobs.jsonl").write_text(f"{line}\n\n" * MAX_JOBS)
    assert len(jobs(path)) == MAX_JOBS
