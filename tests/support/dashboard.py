"""A dashboard for a fleet that was launched without one."""

import json
import os
import socket
from contextlib import suppress

import requests

from minefleet.local.processes import LOOPBACK, Child, end, free_port, module_command
from support.stage import until


class Dashboard:
    def __init__(self, redis_url, folder, password=""):
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self._log = folder / "dashboard.log"
        self._variables = {
            "MINEFLEET_REDIS_URL": redis_url,
            "MINEFLEET_HOME": str(folder / "home"),
            "MINEFLEET_WEB_PASSWORD": password,
        }
        self._session = requests.Session()
        self._session.trust_env = False

    def start(self):
        command = module_command("minefleet.orchestrator.dashboard", LOOPBACK, str(self.port))
        self.child = Child(command, self._log, env=os.environ | self._variables)
        until(self._is_listening)

    def stop(self):
        end([self.child.id], 10)
        self.child.close()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._session.close()
        self.stop()
        assert not self._log.exists(), self._log.read_text()

    def request(self, method, path, **options):
        return self._session.request(method, self.url + path, timeout=90, **options)

    def get(self, path, status=200, **query):
        return _checked(self.request("GET", f"/api/{path}", params=query), status)

    def post(self, path, body=None, status=200):
        return _checked(self.request("POST", f"/api/{path}", json=body), status)

    def rounds(self, headers=None, **query):
        """For each round of the event stream, its events as pairs of a name and data."""
        with self.request(
            "GET", "/api/events", params=query, headers=headers, stream=True
        ) as stream:
            events, name = [], None
            for line in stream.iter_lines(None):
                field, _, value = line.decode().partition(": ")
                if field == "event":
                    name = value
                elif field == "data":
                    events.append((name, json.loads(value)))
                    if name in ("beat", "trouble"):
                        yield events
                        events = []

    def _is_listening(self):
        with suppress(OSError), socket.create_connection((LOOPBACK, self.port), 1):
            return True


def _checked(reply, status):
    assert reply.status_code == status, reply.text
    return reply.json()
