import pytest
from playwright.sync_api import expect

from support.browser import MISSING, chromium, find_chromium
from support.dashboard import Dashboard
from support.shell import fleet_without_workers

PATIENCE_MS = 60_000


# Not for the session: Playwright keeps an event loop running, which other tests could not share.
@pytest.fixture(scope="module")
def tab():
    """One for all tests, since a browser takes seconds to open another."""
    if not find_chromium():
        pytest.skip(MISSING)
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        tab = browser.new_page(has_touch=True)
        tab.set_default_timeout(PATIENCE_MS)
        yield tab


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
