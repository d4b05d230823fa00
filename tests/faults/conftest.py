import pytest

from support.stage import until


@pytest.fixture
def stage(theatre):
    with theatre.stage(rough=True) as stage:
        yield stage
        # The next test gets a fleet that works.
        for bot in theatre.bots:
            until(lambda bot=bot: stage.do("observe", bot).success)
