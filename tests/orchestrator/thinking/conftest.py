import pytest

from minefleet.orchestrator.thinking.in_process import pursue
from support.model_server import ModelServer
from support.shell import Shell


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def think(stage, model):
    """Pursues a goal in this process, by default with alice and the scripted model."""

    def think(goal="Do as the test says.", bots=None, **options):
        stage.tick(6)
        decider = {} if "policy" in options else {"model": model.settings()}
        options = {**decider, "max_seconds": 180, **options}
        return pursue(stage.fleet, bots or [stage.alice], goal, **options)

    return think


@pytest.fixture
def shell(stage_fleet, tmp_path):
    """A terminal beside the stage_fleet's fleet."""
    with Shell(tmp_path, MINEFLEET_REDIS_URL=stage_fleet.fleet.status().redis_url) as shell:
        yield shell
