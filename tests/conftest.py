"""One fleet for each test process, and a fresh plot of its world for each test."""

import os

import pytest

from support.stage import Theatre


def pytest_configure(config):
    config.addinivalue_line("markers", "practice_world: needs the practice world's own settings")


def pytest_runtest_setup(item):
    if os.environ.get("MINEFLEET_TEST_SERVER") and item.get_closest_marker("practice_world"):
        pytest.skip("needs the practice world's own settings")


@pytest.fixture(scope="session")
def theatre(tmp_path_factory):
    with Theatre(tmp_path_factory.mktemp("theatre")) as theatre:
        yield theatre


@pytest.fixture
def stage(theatre):
    with theatre.stage() as stage:
        yield stage
