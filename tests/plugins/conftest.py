"""One fleet with plugins, for the tests of this folder that run in one process."""

from pathlib import Path

import pytest

from support.shell import ROOT, Shell
from support.stage import StageFleet


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent and "extended" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("plugins"))
            item.add_marker(pytest.mark.practice_world)


@pytest.fixture(scope="package")
def extended(tmp_path_factory):
    plugins = [Path(__file__).with_name("examples.py"), ROOT / "config" / "light_area.py"]
    with StageFleet(
        tmp_path_factory.mktemp("extended"), ("alice",), plugins=plugins
    ) as stage_fleet:
        yield stage_fleet


@pytest.fixture
def stage(extended):
    with extended.stage() as stage:
        yield stage


@pytest.fixture
def shell(extended, tmp_path):
    """A terminal that lacks the plugins."""
    with Shell(tmp_path, MINEFLEET_REDIS_URL=extended.fleet.status().redis_url) as shell:
        yield shell
