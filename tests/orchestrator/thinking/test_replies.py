import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minefleet.orchestrator.thinking.policies.replies import UnusableReply, read_decision, read_plan

WAIT = {"action_type": "wait", "seconds": 12}
WHOLE = json.dumps({"thinking": "a } and a {", "actions": [WAIT]})
DRAFT = json.dumps({"thinking": "no", "actions": [{"action_type": "toss_item"}]})


@pytest.mark.parametrize(
    "text",
    [
        WHOLE,
        f"I'd say {{maybe}}:\n```json\n{WHOLE}\n```\nThat's {{it}}.",
        f"<THINK>{DRAFT}</THINK>{WHOLE}",
        f"{DRAFT}</think>{WHOLE}",
        f"{WHOLE}<think>or {DRAFT}</think>",
        f"First {DRAFT}, but better: {WHOLE}",
        WHOLE.replace("12}]", "12,},],"),
        WHOLE.replace('"', "'"),
        "{thinking: 'x', actions: [{action_type: 'wait', seconds: 12}] // rest\n}",
        json.dumps([WAIT]),
        json.dumps({"Thought": "x", "Action": WAIT}),
        json.dumps({"actions": [{"name": "wait", "arguments": {"seconds": 12}}]}),
        json.dumps({"thinking": "He wrote </think> to me.", "actions": [WAIT]}),
    ],
)
def test_the_action_is_found_however_it_is_wrapped(text):
    assert read_decision(text).actions == [WAIT]


def test_no_cut_off_reply_is_completed():
    for length in range(len(WHOLE)):
        with pytest.raises(UnusableReply):
            read_decision(WHOLE[:length])


@pytest.mark.parametrize(
    "text", [f"<think>{WHOLE}", f"{DRAFT} or rather {WHOLE[:-9]}", '{"a":' * 9999, '{"actions": 3}']
)
def test_what_is_no_answer_is_unusable(text):
    with pytest.raises(UnusableReply):
        read_decision(text)


def test_flags_are_true_only_when_they_say_so():
    decision = read_decision('{"done": "false", "giveUp": "True", "replan": null}')
    assert (decision.done, decision.give_up, decision.replan) == (False, True, False)


def test_half_a_surrogate_pair_can_be_stored():
    assert read_decision(r'{"thinking": "\ud83d 好"}').thinking == "? 好"


@given(st.lists(st.sampled_from([*"{}[]\"':,\\ 1\n", '"actions"', '"tasks"', "<think>", WHOLE])))
def test_no_reply_crashes_the_reader(pieces):
    for read in (read_decision, read_plan):
        with suppress(UnusableReply):
            assert read("".join(pieces))
