"""Experiments whose trials are ended by the test, in a real store."""

from minefleet.orchestrator.experiments.records import (
    Detail,
    Factor,
    Outline,
    Slot,
    TaskFactor,
    TrialVerdict,
)


def outline(name="study", tasks=("wood",), conditions=("a", "b"), seeds=(1,), **settings):
    return Outline(
        name=name,
        tasks=[
            TaskFactor(name=task, summary=task, digest="1", success="have it", max_seconds=100)
            for task in tasks
        ],
        conditions=[Factor(name=one, summary=one, digest="1") for one in conditions],
        seeds=seeds,
        **settings,
    )


def end(store, slot, outcome="success", *, name="study", detail=None, **facts):
    claim, _ = store.claim(name, Slot(*slot), "runner")
    store.finish(name, claim, TrialVerdict(outcome=outcome, **facts), detail or Detail())
