from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from minefleet.errors import BadInput, NewerFormat
from minefleet.orchestrator.experiments.records import Detail, Slot, TrialVerdict, Usage
from minefleet.orchestrator.experiments.store import ExperimentStore
from support.experiments import end, outline

A, B = Slot("wood", "a", 1, 1), Slot("wood", "b", 1, 1)


def test_conditions_are_interleaved_and_take_turns_at_going_first():
    slots = list(outline(tasks="xyz", conditions="abc", seeds=(1, 2, 3)).slots())
    blocks = [slots[start : start + 3] for start in range(0, 27, 3)]
    assert all(len({(slot.task, slot.seed) for slot in block}) == 1 for block in blocks)
    firsts = Counter((block[0].task, block[0].condition) for block in blocks)
    assert len(set(slots)) == 27 and len(firsts) == 9


def test_of_many_runners_one_gets_a_trial(store):
    store.submit(outline())
    with ThreadPoolExecutor(8) as pool:
        claims = pool.map(
            lambda n: ExperimentStore(store.database).claim("study", A, n), "01234567"
        )
    assert len([claim for claim in claims if claim]) == 1


def test_a_runner_that_was_taken_for_dead_cannot_score_and_its_cost_counts(store):
    store.submit(outline())
    claim, _ = store.claim("study", A, "slow")
    assert store.heartbeat("study", claim, Usage(cost=0.25)) is None
    store.release_claims(state := store.get("study"))
    assert store.get("study").states[A] == "running"
    store.release_claims(replace(state, now=state.now + timedelta(minutes=1)))
    assert store.heartbeat("study", claim, Usage()) == "superseded"
    end(store, A, "failure")
    store.finish("study", claim, TrialVerdict(outcome="success"), Detail())
    state = store.get("study")
    assert [(one.outcome, one.code) for one in state.attempts] == [
        ("lost", "runner_died"),
        ("failure", None),
    ]
    assert state.cost == 0.25


def test_a_lost_trial_is_run_again_a_bounded_number_of_times(store):
    store.submit(outline(retries=1))
    for outcome in ("lost", "stopped", "lost"):
        end(store, A, outcome)
    store.submit(outline(retries=1))
    assert store.get("study").states[A] == "lost"
    assert store.claim("study", A, "runner") is None
    store.submit(outline(retries=1), retry_lost=True)
    end(store, A)
    assert store.get("study").progress().lost_attempts == 2


@pytest.mark.parametrize("code", ["provider_error", "setup_failed"])
def test_trouble_that_lasts_is_waited_out_for_longer_each_time(store, code):
    store.submit(outline(retry_pause=100))
    claims = [store.claim("study", slot, "runner")[0] for slot in (A, B)]
    rests = []
    for claim in claims:
        store.finish("study", claim, TrialVerdict(outcome="lost", code=code), Detail())
        rests.append(store.get("study").rest)
    assert 0 < rests[0] <= 100 < rests[1] <= 200
    assert store.claim("study", A, "runner") is None


def test_a_finished_experiment_takes_another_condition_and_more_repeats(store):
    store.submit(outline(conditions="a"))
    end(store, A)
    assert store.get("study").progress().state == "finished"
    store.submit(outline(repeats=2))
    assert set(store.get("study").waiting) == {B, A._replace(repeat=2), B._replace(repeat=2)}


def test_the_speed_cannot_change_under_its_scores(store):
    store.submit(outline(settings={"speed": 4.0}))
    store.submit(outline(settings={"speed": "max"}))
    end(store, A)
    with pytest.raises(BadInput, match="Add --speed max"):
        store.submit(outline())


def test_a_task_cannot_change_under_its_scores(store):
    first = outline()
    changed = first.model_copy(
        update={"tasks": (first.tasks[0].model_copy(update={"digest": "2"}),)}
    )
    store.submit(first)
    end(store, A, "invalid", mend="task", message="No such item.")
    assert list(store.get("study").states.values()) == ["invalid", "invalid"]
    store.submit(changed)
    end(store, A)
    with pytest.raises(BadInput, match="task 'wood' has changed"):
        store.submit(first)


def test_the_cost_limit_counts_running_trials_and_can_be_raised(store):
    store.submit(outline(seeds=(1, 2), max_cost=1))
    end(store, A, cost=0.6)
    claim, _ = store.claim("study", B, "runner")
    assert store.heartbeat("study", claim, Usage(cost=0.4)) == "cost_limit"
    store.finish("study", claim, TrialVerdict(outcome="stopped", cost=0.4), Detail())
    assert store.get("study").progress().state == "cost_limit"
    assert store.claim("study", B, "runner") is None
    store.submit(outline(seeds=(1, 2), max_cost=2))
    assert len(store.get("study").waiting) == 3 and store.claim("study", B, "runner")


def test_an_outside_server_has_one_trial_at_a_time_across_experiments(store):
    for name in ("study", "other"):
        store.submit(outline(name, servers=["one:25565"]))
    claim, _ = store.claim("study", A, "runner")
    assert store.claim("other", A, "runner") is None
    store.finish("study", claim, TrialVerdict(outcome="success"), Detail())
    assert store.claim("other", A, "runner")[0].server == "one:25565"


def test_a_store_of_a_later_format_is_left_alone(store):
    store.database.redis.set(store.database.keys.experiments("format"), 2)
    with pytest.raises(NewerFormat):
        store.submit(outline())
