"""Compares the `data` of real results with the models from which the reference is written."""

from contextlib import contextmanager
from unittest.mock import patch

from minefleet.actions.registry import all_definitions
from minefleet.actions.results import FailureData
from minefleet.job import Job


def has_workers(request):
    """Other tests finish jobs themselves, with made-up data."""
    folder = request.path.relative_to(request.config.rootpath / "tests").parts[0]
    return folder in ("workers", "env") or "stage" in request.fixturenames


def check(result):
    definition = all_definitions().get(result.action)
    if not definition or not definition.__module__.startswith("minefleet."):
        return
    own = dict(result.data)
    if not result.success:
        shared = FailureData.model_fields.keys() - (() if result.code == "DIED" else {"position"})
        _require_fit(FailureData, {key: own.pop(key) for key in shared & own.keys()}, result)
    if own:
        _require_fit(definition.result_model, own, result)


def _require_fit(model, data, result):
    """A key that the model lacks, at any depth, is lost on the way through it."""
    described = model.model_validate(data).model_dump(mode="json", exclude_unset=True)
    assert data == described, f"{model.__name__} does not describe the data of {result.action}"


@contextmanager
def checked():
    """Checks at the end every result that was read, so that no `except` can hide a mismatch."""
    results = []

    def recording(method):
        def read(*arguments, **options):
            results.append(result := method(*arguments, **options))
            return result

        return read

    with patch.multiple(Job, wait=recording(Job.wait), result=recording(Job.result)):
        yield
    for result in results:
        check(result)
