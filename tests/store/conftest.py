from contextlib import ExitStack

import pytest

from support.idle_fleet import IdleFleet
from support.shell import empty_redis


@pytest.fixture(scope="package")
def shared_redis(tmp_path_factory):
    with empty_redis(tmp_path_factory.mktemp("store")) as url:
        yield url


@pytest.fixture
def idle(shared_redis, tmp_path):
    with ExitStack() as closing:
        yield IdleFleet(shared_redis, tmp_path, closing)
