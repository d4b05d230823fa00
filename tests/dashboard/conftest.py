import pytest

from support.dashboard import Dashboard
from support.shell import fleet_without_workers


@pytest.fixture(scope="module")
def backstage(tmp_path_factory):
    """A fleet whose jobs stay queued, and its dashboard."""
    folder = tmp_path_factory.mktemp("backstage")
    with (
        fleet_without_workers(folder, "alice", "bob", "carol") as shell,
        shell.connect() as fleet,
        Dashboard(fleet.status().redis_url, folder) as dashboard,
    ):
        yield fleet, dashboard
