"""One fleet for each test process, and a fresh plot of its world for each test."""

import os
import signal
import zlib
from contextlib import nullcontext

import pytest

from minefleet.errors import BadInput, ServerUnavailable
from support import outside, result_data
from support.stage import StageFleet


def pytest_addoption(parser):
    parser.addoption(
        "--outside-server",
        action="store_true",
        help="play on MINEFLEET_TEST_SERVER, and rewrite its world",
    )


def pytest_configure(config):
    # A shell's background commands ignore Ctrl-C, and the tests' children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not config.getoption("--outside-server"):
        # Variables left in a shell must not turn an ordinary run on that server.
        for name in outside.VARIABLES:
            os.environ.pop(name, None)
    elif not hasattr(config, "workerinput"):
        try:
            print(outside.check())
        except (BadInput, ServerUnavailable) as error:
            raise pytest.UsageError(error) from None


def pytest_itemcollected(item):
    if any(name.endswith(("stage", "stage_fleet")) for name in item.fixturenames):
        item.add_marker(pytest.mark.slow)


def pytest_collection_modifyitems(items):
    """Mixes the tests that compute with those that wait for the game, so that neither idles a core.

    Tests with a folder of their own start fleets and take longest, so they come in the first half.
    """

    def place(item):
        group = item.get_closest_marker("xdist_group")
        drawn = zlib.crc32((group.args[0] if group else item.nodeid.partition("@")[0]).encode())
        return drawn / 2 if not group and "tmp_path" in item.fixturenames else drawn

    if "PYTEST_XDIST_WORKER" in os.environ:
        items.sort(key=place)


def pytest_runtest_setup(item):
    if item.config.getoption("--outside-server") and item.get_closest_marker("practice_world"):
        pytest.skip("needs the practice world's own settings")


@pytest.fixture(autouse=True)
def checked_result_data(request):
    """In a test with real workers, every result must fit the model that the reference shows."""
    with result_data.checked() if result_data.has_workers(request) else nullcontext():
        yield


@pytest.fixture(scope="session")
def stage_fleet(tmp_path_factory):
    """In place of the one in `minefleet.testing.fixtures`, whose `stage` it serves."""
    with StageFleet(tmp_path_factory.mktemp("stage_fleet")) as stage_fleet:
        yield stage_fleet
