from pathlib import Path

import pytest

from minefleet.game.registry import Registry
from support.registries import registry_for, versions


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Each process would have Node describe every version anew."""
    for item in items:
        if item.path.parent == Path(__file__).parent and item.path.stem != "test_protocol":
            item.add_marker(pytest.mark.xdist_group("game data"))


@pytest.fixture
def registry() -> Registry:
    return registry_for("1.21.4")


@pytest.fixture(params=versions("1.16.5 1.18.2 1.20.4 1.20.6 1.21.4 1.21.11 26.1"))
def any_registry(request: pytest.FixtureRequest) -> Registry:
    """One version for each shape that minecraft-data has had."""
    return registry_for(request.param)
