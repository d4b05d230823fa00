import pytest

from minefleet import BadInput
from minefleet.jobfile import orders_from, read_jobs

SAME_JOBS = {
    "list.json": """[
        {"bot": "alice", "action_type": "MINE_BY_TYPE", "blockType": "铁矿", "count": 5},
        {"bot": "alice", "action": {"action_type": "chat", "message": "好了"}}
    ]""",
    "heading.JSON": """{"Bot": "alice", "Jobs": [
        {"actionType": "mine_by_type", "block_type": "铁矿", "count": "5"},
        {"ACTION_TYPE": "ｃｈａｔ", "Message": "好了", "timeout": null}
    ]}""",
    "lines.jsonl": """
        {"bot": "alice", "action_type": "mine_by_type", "blockType": "铁矿", "count": 5.0}

        {"bot": "alice", "action_type": "chat", "message": "好了"}
    """,
    "tables.toml": """
        bot = "alice"
        [[jobs]]
        action_type = "Mine_By_Type"
        blockType = "铁矿"
        count = 5
        [[jobs]]
        action_type = "chat"
        message = "好了"
    """,
}


def read(*entries):
    jobs = [{"action_type": "observe", **entry} for entry in entries]
    return orders_from(jobs, "alice", str, "The list")


def waits(orders):
    ids = [order.id for order in orders]
    return [sorted(map(ids.index, order.after)) for order in orders]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", SAME_JOBS)
def test_every_format_gives_the_same_jobs(tmp_path, name, encoding):
    (tmp_path / name).write_text(SAME_JOBS[name], encoding=encoding, newline="\r\n")
    assert [(order.bot, str(order)) for order in read_jobs(tmp_path / name, None, str)] == [
        ("alice", "mine_by_type block_type=铁矿 count=5"),
        ("alice", "chat message=好了"),
    ]


def test_a_job_waits_for_its_own_bot_and_for_the_jobs_it_names():
    orders = read({"id": "First"}, {}, {"bot": "bob", "after": "first"}, {"bot": "carol"})
    assert waits(orders) == [[], [0], [0], []]


def test_a_job_that_always_runs_does_not_hide_an_earlier_failure():
    assert waits(read({}, {"always": True}, {}))[2] == [0, 1]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([], "has 0 jobs"),
        ([{}, {"action_type": "mvoe"}], "job 2: Unknown action 'mvoe'. Did you mean 'move'?"),
        (
            [{"id": "dig"}, {"after": "digg"}],
            "job 2: no job has the id 'digg'. Did you mean 'dig'?",
        ),
        ([{"id": "a"}, {"id": "A"}], "job 2: the id 'A' is used twice"),
        ([{"after": "later"}, {"id": "later"}], "would wait forever"),
        ([{"timeout": True}], "timeout should be a number"),
        ([{"expires_in": float("nan")}], "expires_in should be a finite number"),
    ],
)
def test_a_bad_entry_is_named(entries, message):
    with pytest.raises(BadInput) as refusal:
        read(*entries)
    assert message in str(refusal.value)


@pytest.mark.parametrize("broken", ['{"action_type": }', '{"bot": "a", "bot": "b"}', "7"])
def test_a_fault_in_json_lines_is_named_by_its_line(tmp_path, broken):
    path = tmp_path / "jobs.jsonl"
    path.write_text(f'{{"action_type": "observe"}}\n\n{broken}\n')
    with pytest.raises(BadInput, match="line 3"):
        read_jobs(path, "alice", str)
