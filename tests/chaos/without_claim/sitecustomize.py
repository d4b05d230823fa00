"""On PYTHONPATH, this switches off the claim in every worker, to show that the check notices."""

import sys

if any(word.startswith("minefleet.workers") for word in sys.orig_argv):
    from minefleet.results import Status
    from minefleet.store.jobs import Jobs

    finish = Jobs.finish
    Jobs.claim = lambda *_: "started"
    Jobs.finish = lambda *given, **options: finish(*given, **options | {"expected": Status.QUEUED})
