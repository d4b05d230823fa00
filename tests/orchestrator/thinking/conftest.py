import pytest

from minefleet.orchestrator.thinking.in_process import pursue
from support.model_server import ModelServer
from support.shell import Shell
from support.stage import until


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def think(stage, model):
    """Pursues a goal in this process, by default with alice and the scripted model."""

    def has_seen_its_items():
        state = stage.fleet.state(stage.alice)
        return stage.inventory().keys() <= {*state.inventory, *state.equipment.values()}

    def think(goal="Do as the test says.", bots=None, **options):
        stage.tick(6)
        until(has_seen_its_items)
        decider = {} if "policy" in options else {"model": model.settings()}
        options = {**decider, "max_seconds": 180, **options}
        return pursue(stage.fleet, bots or [stage.alice], goal, **options)

    return think


@pytest.fixture
def shell(stage_fleet, tmp_path):
    """A terminal beside the stage_fleet's fleet."""
    with Shell(tmp_path, MINEFLEET_REDIS_URL=stage_fleet.fleet.status().redis_url) as shell:
        yield shell
