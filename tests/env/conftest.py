"""A fleet whose workers allow code, for the tests of this folder that run in one process."""

from pathlib import Path

import pytest

from minefleet import MinecraftEnv
from support.stage import StageFleet


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent and "trusting" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("env"))
            item.add_marker(pytest.mark.practice_world)


@pytest.fixture(scope="package")
def trusting(tmp_path_factory):
    with StageFleet(tmp_path_factory.mktemp("trusting"), allow_code=True) as stage_fleet:
        stage_fleet.fleet.console("op alice")
        yield stage_fleet


@pytest.fixture
def stage(trusting):
    with trusting.stage() as stage:
        yield stage


@pytest.fixture
def attach(stage):
    """Makes an environment of a bot, and resets it where the stage has put it."""
    made = []

    def attach(bot=stage.alice, **settings):
        made.append(env := MinecraftEnv(fleet=stage.fleet, bot=bot, **settings))
        env.reset(options={"mode": "soft"})
        return env

    yield attach
    for env in made:
        env.close()


@pytest.fixture
def env(attach):
    return attach()
