import sys

import pytest

from minefleet import BadInput, plugin_loading
from minefleet.actions.registry import definition_of
from minefleet.fleetfile import load_settings
from minefleet.jobfile import _EntryOptions
from minefleet.orchestrator.experiments.spec.checks import check
from minefleet.orchestrator.experiments.spec.experiment import read_experiment
from minefleet.orchestrator.mcp import action_tools, fleet_tools
from minefleet.plugin_loading import RESERVED_PARAMETERS, RESERVED_TYPES, PluginLoader

HEAD = "from minefleet.plugins import Action, handler\n"
TASK = '[[tasks]]\nname = "dirt"\ngoal = "obtain dirt"\n'


def action(name="Wave", body='"""Wave."""'):
    return f"class {name}(Action):\n    {body}\n@handler({name})\ndef run(context, action): ...\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(plugin_loading, "_folders", {})

    def write(text, name="mine.py"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("def broken(:\n", 2, "SyntaxError"),
        ("import no_such_module\n", 2, "No module named 'no_such_module'"),
        ("import json\njson.loads('{')\n", 3, "JSONDecodeError"),
        ("import sys\nsys.exit(0)\n", 3, "SystemExit"),
        ("raise KeyboardInterrupt\n", 2, "SystemExit"),
        (action("Move"), 2, "clashes with the name move in minefleet itself"),
        (action("Runcode"), 2, "clashes"),
        (action("Status"), 2, "clashes"),
        (action("挥手"), 2, "ASCII"),
        (action(body="timeout: int = 1"), 2, "has the parameter timeout"),
        (action(body="result_model = dict"), 2, "pydantic model"),
        (action(body="listed = False"), 2, "unlisted"),
        (action() + "class Lonely(Action): ...\n", 6, "has no handler"),
        (action() + "handler(Wave)(print)\n", 6, "has a handler already"),
        ("from minefleet.actions import Move\nhandler(Move)(print)\n", 3, "has a handler already"),
        ("@handler\ndef run(context, action): ...\n", 2, "as in @handler(DigPair)"),
        (action(body="inner: 'Wave | None' = None"), 2, "cannot be described"),
    ],
)
def test_a_broken_plugin_is_left_out_and_its_line_is_named(write, text, line, words):
    bad, good = write(HEAD + text), write(HEAD + action("Bow"), "good.py")
    plugins = PluginLoader().load([bad, good]).plugins
    (error,) = plugins.errors
    assert f"{bad}, line {line}: " in error and words in error
    assert list(plugins.actions) == ["bow"]


def test_a_missing_or_empty_file_and_a_second_name_are_reported(write, tmp_path):
    first, second = write(HEAD + action()), write(HEAD + "\n" + action(), "second.py")
    files = [tmp_path / "gone.py", tmp_path, write("", "empty.py"), first, first, second]
    gone, folder, empty, clash = PluginLoader().load(files).plugins.errors
    assert "No such file" in gone and "Is a directory" in folder and "defines no action" in empty
    assert f"{second}, line 3: Wave clashes with the name wave in {first}, line 2" in clash


def test_an_import_that_never_ends_is_given_up(write, monkeypatch):
    monkeypatch.setattr(plugin_loading, "IMPORT_SECONDS", 1)
    file = write("while True: pass\n")
    assert f"{file}, line 1: the import took over" in PluginLoader().load([file]).plugins.errors[0]


def test_a_file_reads_as_it_was_saved_and_may_import_its_neighbour(write):
    body = '"""挥手。"""\n    times: int = 1\n    """次数。"""'
    first = write("\ufeff" + (HEAD + action(body=body)).replace("\n", "\r\n"), "插件/waving.py")
    second = write(HEAD + "from waving import Wave\n" + action("Bow"), "插件/BOW.PY")
    report = PluginLoader().load([first, second]).report
    wave, bow = report.actions
    assert (wave.description, wave.parameters["times"]["description"]) == ("挥手。", "次数。")
    assert (bow.action_type, report.errors) == ("bow", ())


def test_an_installed_package_is_found_by_its_entry_point(write, tmp_path, request):
    write("from . import waving\n", "gestures/__init__.py")
    write(HEAD + action(), "gestures/waving.py")
    write("Name: gestures\nVersion: 1\n", "gestures-1.dist-info/METADATA")
    write("[minefleet.plugins]\ngestures = gestures\n", "gestures-1.dist-info/entry_points.txt")
    sys.path.append(str(tmp_path))
    plugin_loading.installed_plugins.cache_clear()
    request.addfinalizer(plugin_loading.installed_plugins.cache_clear)
    (wave,) = PluginLoader().load([]).report.actions
    assert (wave.action_type, wave.source) == ("wave", "gestures")


def test_the_reserved_names_cover_the_tools_and_the_options():
    assert {tool.name for tool in fleet_tools.tools()} <= set(RESERVED_TYPES)
    assert {*_EntryOptions.model_fields, *action_tools.SendOptions.model_fields} <= {
        *RESERVED_PARAMETERS
    }


def test_a_fleet_file_names_plugins_beside_it_and_may_block_their_actions(write):
    plugin = write(HEAD + action(), "project/mine.py")
    text = 'plugins = "mine.py"\nthinking.blocked_actions = ["Wave", "{}"]'
    settings = load_settings(write(text.format("Chat"), "project/fleet.toml"))
    assert (settings.plugins, settings.thinking.blocked_actions) == ((plugin,), ("wave", "chat"))
    with pytest.raises(BadInput, match=r"blocked_actions\[2\]: Unknown action 'wav'\. .*'wave'"):
        load_settings(write(text.format("wav"), "project/fleet.toml"))


def test_an_experiment_counts_a_plugin_by_its_contents_and_refuses_a_broken_one(write):
    def digest(file):
        experiment = read_experiment(file)
        check(experiment, runs_here=True)
        return experiment.outline().conditions[0].digest

    file = write(f'plugins = ["mine.py"]\n{TASK}', "study.toml")
    write(HEAD + action())
    before = digest(file)
    write(HEAD + action("Bow"))
    assert before != digest(file) != digest(write(TASK, "plain.toml"))
    write("oops")
    with pytest.raises(BadInput, match=r"mine\.py, line 1: NameError"):
        digest(file)


def test_a_plugin_never_gets_the_helper_of_another_folder(write):
    helpers = [write("", f"{folder}/wave_helper.py") for folder in "ab"]
    first = write(f"{HEAD}import wave_helper\n{action()}", "a/mine.py")
    second = write(f"{HEAD}def late():\n    import wave_helper\n{action('Bow')}", "b/mine.py")
    plugins = PluginLoader().load([first, second]).plugins
    assert list(plugins.actions) == ["wave"]
    assert f"would load {helpers[0]}. Rename {helpers[1]}." in plugins.errors[0]


def test_an_unknown_action_comes_with_the_error_of_its_own_plugin(write):
    others = [write("def broken(:", f"other{number}.py") for number in range(3)]
    plugins = PluginLoader().load([*others, write(f"{HEAD}class BowLow(Action): ...")]).plugins
    with pytest.raises(BadInput, match=r"BowLow has no handler.*doctor` lists 3 more"):
        definition_of("bow_low", lambda: plugins)


def test_a_file_in_another_encoding_is_told_how_to_save_it(write):
    (file := write("")).write_bytes('name = "挥手"'.encode("gbk"))
    assert "Save the file as UTF-8" in PluginLoader().load([file]).plugins.errors[0]
