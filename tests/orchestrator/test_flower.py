"""Flower on a fleet without a password, started after its jobs were."""

import os
from contextlib import closing, suppress

import pytest
import requests

from minefleet.local.processes import LOOPBACK, Child, end, free_port, module_command
from support.shell import fleet_without_workers
from support.stage import until

pytestmark = pytest.mark.xdist_group("flower")


@pytest.fixture(scope="module")
def flower(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("flower"), free_port()
    with fleet_without_workers(folder, "alice") as shell, shell.connect() as fleet:
        chat = {"action_type": "chat", "message": "<b>你好</b>"}
        jobs = fleet.submit_all([chat] * 1001, "alice")
        jobs[-1].cancel()
        variables = {"MINEFLEET_REDIS_URL": fleet.database.url, "MINEFLEET_NAME": "default"}
        command = module_command("minefleet.orchestrator.flower.server", LOOPBACK, str(port))

        def ask(path, method="GET", **headers):
            url = f"http://{LOOPBACK}:{port}{path}"
            return requests.request(method, url, headers=headers, proxies={"http": ""}, timeout=60)

        def answers():
            with suppress(requests.ConnectionError):
                return ask("/healthcheck").ok

        with closing(Child(command, folder / "log", env=os.environ | variables)) as child:
            try:
                until(answers)
                yield ask, jobs
            finally:
                end([child.id], 5)


@pytest.mark.parametrize("path", ["/", "/tasks", "/api/tasks", "/metrics"])
def test_other_sites_are_refused(flower, path):
    ask, _ = flower
    own = ask(path)
    assert own.status_code == 200 and "Access-Control-Allow-Origin" not in own.headers
    assert ask(path, Host="localhost").status_code == 200
    assert ask(path, Host="rebound.example").status_code == 403
    assert ask(path, Origin="https://other.example").status_code == 403


def test_earlier_jobs_are_listed_and_even_the_oldest_has_its_page(flower):
    ask, jobs = flower
    listed = ask("/api/tasks").json()
    assert listed[jobs[-1].id]["exception"].startswith("cancelled")
    assert listed[jobs[-2].id]["state"] == "PENDING"
    page = ask(f"/task/{jobs[0].id}")
    assert page.ok and "&lt;b&gt;你好" in page.text
    jobs[0].cancel()
    assert ask(f"/api/task/info/{jobs[0].id}").json()["state"] == "FAILURE"
    assert ask("/task/unknown").status_code == 404


def test_the_open_api_only_reads(flower):
    ask, jobs = flower
    for path in (f"/api/task/revoke/{jobs[1].id}", "/api/task/send-task/chat"):
        assert ask(path, "POST").status_code == 403
