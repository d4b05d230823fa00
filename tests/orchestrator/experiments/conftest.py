import secrets
from contextlib import closing

import pytest

from minefleet.orchestrator.experiments.store import ExperimentStore
from minefleet.store.database import Database
from support.shell import empty_redis


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    with empty_redis(tmp_path_factory.mktemp("experiments")) as url:
        yield url


@pytest.fixture
def store(redis_url):
    with closing(Database(redis_url, secrets.token_hex(4))) as database:
        yield ExperimentStore(database)
