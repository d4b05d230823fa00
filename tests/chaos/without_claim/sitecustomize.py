"""On PYTHONPATH, this switches off the claim in every worker, to show that the check notices."""

import sys

if any(word.startswith("minefleet.workers") for word in sys.orig_argv):
    from minefleet.models.results import Status
    from minefleet.store.jobs import JobStore

    finish = JobStore.finish
    JobStore.claim = lambda *_: "started"
    JobStore.finish = lambda *given, **options: finish(
        *given, **options | {"expected": Status.QUEUED}
    )
