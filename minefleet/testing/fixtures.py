"""The pytest plugin: one fleet for each test process, and a fresh plot for each test."""

from collections.abc import Iterator

import pytest

from minefleet.testing import Stage, Theatre


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("minefleet_plugins", "plugin files for the `stage` fixture", type="paths")


@pytest.fixture(scope="session")
def theatre(
    pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Theatre]:
    """A fleet of alice and bob, with the installed plugins and those in `minefleet_plugins`."""
    plugins = pytestconfig.getini("minefleet_plugins")
    with Theatre(tmp_path_factory.mktemp("theatre"), plugins=plugins) as theatre:
        if errors := theatre.fleet.plugins().errors:
            pytest.fail("\n".join(errors), pytrace=False)
        yield theatre


@pytest.fixture
def stage(theatre: Theatre) -> Iterator[Stage]:
    """An empty plot of flat land, with alice in its middle."""
    with theatre.stage() as stage:
        yield stage
