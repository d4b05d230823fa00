import pytest

from support.stage import until


@pytest.fixture
def stage(stage_fleet):
    with stage_fleet.stage(rough=True) as stage:
        yield stage
        # The next test gets a fleet that works.
        for bot in stage_fleet.bots:
            until(lambda bot=bot: stage.do("observe", bot).success)
