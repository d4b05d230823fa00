"""One fleet for each test process, and a fresh plot of its world for each test."""

import pytest

from support.stage import Theatre


@pytest.fixture(scope="session")
def theatre(tmp_path_factory):
    with Theatre(tmp_path_factory.mktemp("theatre")) as theatre:
        yield theatre


@pytest.fixture
def stage(theatre):
    with theatre.stage() as stage:
        yield stage
