import pytest

from minefleet import BadInput
from minefleet.orchestrator.experiments.spec.experiment import Experiment, read_experiment
from support.shell import ROOT, Shell

TASK = '[[tasks]]\nname = "wood"\ngoal = "obtain 2 oak_log"\n'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "my study.toml"


def read(file, text):
    file.write_text(text)
    return read_experiment(file)


@pytest.mark.parametrize("path", sorted((ROOT / "config/experiments").iterdir()), ids=str)
def test_the_shipped_experiments_are_sound(path, tmp_path):
    found = Shell(tmp_path).json("experiment", "run", path, "--dry-run", "-o", tmp_path / "out")
    assert len(found["trials"]) == found["to_run"] >= 15
    assert not list(tmp_path.iterdir())


def test_every_combination_is_a_condition_but_only_models_have_prompts(file):
    (file.parent / "terse").mkdir()
    vary = 'model = ["baseline", "gpt-5"]\nprompts = ["default", "terse"]\nbots = [1, 2]'
    experiment = read(file, f"[vary]\n{vary}\n{TASK}")
    outline = experiment.outline()
    assert outline.name == "my-study"
    assert [one.name for one in outline.conditions] == [
        *("baseline, 1 bot", "baseline, 2 bots", "gpt-5, 1 bot", "gpt-5, 2 bots"),
        *("gpt-5, terse prompts, 1 bot", "gpt-5, terse prompts, 2 bots"),
    ]
    assert Experiment.model_validate(outline.settings).outline() == outline


def test_the_worst_case_counts_pauses_lanes_and_retries(file):
    head = 'repeats = 2\nretries = 1\nmax_pause_seconds = 100\nvary.model = ["baseline", "gpt-5"]'
    file.write_text(f"{head}\n{TASK}max_seconds = 85")
    found = Shell(file.parent).json("experiment", "run", file, "--dry-run", "--parallel", 2)
    assert [one["worst_case_seconds"] for one in found["trials"]] == [100, 200, 200, 100]
    assert (found["worst_case_seconds"], found["worst_case_seconds_with_retries"]) == (300, 600)


def test_teams_of_every_size_have_the_same_items(file):
    starts = "[{ inventory = { coal = 1 } }, { inventory = { coal = 2 }, position = [5, 64, 5] }]"
    (task,) = read(file, f"[defaults]\nposition = [1, 64, 1]\n{TASK}starts = {starts}").tasks
    teams = [{bot: s.inventory for bot, s in task.team(size).items()} for size in (1, None, 3)]
    assert teams == [
        {"alice": {"coal": 3}},
        {"alice": {"coal": 1}, "bob": {"coal": 2}},
        {"alice": {"coal": 1}, "bob": {"coal": 2}, "carol": {}},
    ]
    assert [start.position.x for start in task.team(3).values()] == [1.5, 5.5, 1.5]


def test_a_condition_changes_with_its_prompts_and_not_with_its_patience(file):
    (prompts := file.parent / "terse").mkdir()

    def digest(model):
        condition = '[[conditions]]\nmodel = "m"\nprompts = "terse"'
        text = f'[models.m]\nname = "gpt-5"\n{model}\n{condition}\n{TASK}'
        return read(file, text).outline().conditions[0].digest

    first = digest("")
    assert digest("timeout = 5\nretries = 9") == first != digest("temperature = 0")
    (prompts / "main.user.j2").write_text("Go.")
    assert digest("") != first


def test_a_file_from_windows_reads_as_a_clean_one(file):
    text = f'{TASK}inventory = {{ "石斧" = 1 }}\nsetup = """\n# Light.\n/time set day\n"""'
    clean = read(file, text)
    file.write_bytes(text.replace("\n", "\r\n").replace("goal", "Goal").encode("utf-16"))
    assert read_experiment(file).outline() == clean.outline()
    assert clean.tasks[0].setup == ("time set day",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (TASK + "max_second = 5", "Did you mean 'max_seconds'?"),
        (TASK + TASK, "task 'wood' appears twice"),
        (TASK.replace("obtain 2 oak_log", "Build a house"), "nothing says when wood is solved"),
        (TASK + "inventory = { iron_pikaxe = 1 }", "Did you mean iron_pickaxe"),
        (TASK + 'blocked_actions = ["fly"]', "Unknown action 'fly'"),
        (TASK + 'tracker = { type = "craft", item = "coal", bot = "bob" }', "names bob"),
        ("repeats = 20000\nseeds = [1, 2]\n" + TASK, "40,000 trials"),
        ('name = "../up"\n' + TASK, "name should be 1 to 64 letters"),
        ('vary.policy = "gone.py:Mine"\n' + TASK, "Cannot load the policy"),
        ('vary.model = "gpt-5"\n' + TASK, "needs a key. Set OPENAI_API_KEY"),
        ('max_cost = 1\nvary.model = "ollama:x"\n' + TASK, "price of ollama:x is unknown"),
        (TASK + '[[servers]]\naddress = "localhost"\nrcon = "localhost"', "reset is missing"),
    ],
)
def test_a_bad_file_is_refused_before_anything_starts(file, text, message):
    file.write_text(text)
    shell = Shell(file.parent, OPENAI_API_KEY="")
    assert message in shell("experiment", "run", file, status=2).err
    assert not shell.home.path.exists()


def test_only_what_can_talk_is_private(file):
    vary = '[vary]\nmodel = ["baseline", "gpt-5"]\nprivate = [false, true]\n'
    labels = [one.label for one in read(file, vary + TASK).all_conditions]
    assert labels == ["baseline", "gpt-5", "gpt-5, private"]
    with pytest.raises(BadInput, match="baseline cannot talk"):
        read(file, "[[conditions]]\nprivate = true\n" + TASK)


def test_a_path_in_the_home_of_nobody_is_only_a_missing_path(file):
    with pytest.raises(BadInput, match="~no-such-user"):
        read(
            file, '[[conditions]]\nmodel = "gpt-5"\nprompts = "~no-such-user/a"\n' + TASK
        ).outline()
