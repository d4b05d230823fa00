"""docker/compose.yaml as Compose itself reads it. No Docker engine is needed."""

import json
import shutil
import subprocess

import pytest

from support.shell import ROOT


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    if not (compose := shutil.which("docker-compose")):
        pytest.skip("docker-compose is not on PATH. `make test-compose` installs it")
    folder = shutil.copytree(ROOT / "docker", tmp_path_factory.mktemp("compose") / "docker")
    example = (folder / ".env.example").read_text().replace("PASSWORD=", "PASSWORD=0123456789abc")
    (folder / ".env").write_text(example + "OPENAI_API_KEY=usual\nOWN_KEY=custom\n")
    command = [compose, "--profile", "*", "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=folder))["services"]


def test_no_two_builds_write_one_tag(services):
    tags = [one.get("image", name) for name, one in services.items() if "build" in one]
    assert len(set(tags)) == len(tags) == 4


def test_model_keys_reach_the_orchestrator_alone(services):
    for key in ("OPENAI_API_KEY", "OWN_KEY"):
        assert [name for name, one in services.items() if key in one["environment"]] == [
            "orchestrator"
        ]


def test_workers_keep_their_sign_ins(services):
    for name in ("alice", "bob"):
        (volume,) = services[name]["volumes"]
        assert volume["target"] == "/home/minefleet/.cache/minefleet/sign-ins"


def test_every_service_has_time_to_save(services):
    assert {one.get("stop_grace_period") for one in services.values()} == {"1m0s", "2m0s"}
