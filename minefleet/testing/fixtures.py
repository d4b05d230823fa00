"""The pytest plugin: one fleet for each test process, and a fresh plot for each test."""

from collections.abc import Iterator

import pytest

from minefleet.testing import Stage, StageFleet


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("minefleet_plugins", "plugin files for the `stage` fixture", type="paths")


@pytest.fixture(scope="session")
def stage_fleet(
    pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[StageFleet]:
    """A fleet of alice and bob, with the installed plugins and those in `minefleet_plugins`."""
    plugins = pytestconfig.getini("minefleet_plugins")
    with StageFleet(tmp_path_factory.mktemp("stage_fleet"), plugins=plugins) as stage_fleet:
        if errors := stage_fleet.fleet.plugins().errors:
            pytest.fail("\n".join(errors), pytrace=False)
        yield stage_fleet


@pytest.fixture
def stage(stage_fleet: StageFleet) -> Iterator[Stage]:
    """An empty plot of flat land, with alice in its middle."""
    with stage_fleet.stage() as stage:
        yield stage
