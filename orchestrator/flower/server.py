"""Runs Flower for one fleet, read-only. Started as a module, with its address and port."""

import os
import signal
import sys
from typing import Any

from flower import command, urls
from flower.api import BaseApiHandler
from flower.app import Flower
from tornado.httputil import HTTPServerRequest
from tornado.options import options
from tornado.web import RequestHandler

from minefleet.origin_check import why_forbidden
from minefleet.store.broker import celery_app

from .history import JobHistory

_COLUMNS = "name,args,kwargs,state,result,exception,started,runtime,uuid"


class _Forbidden(RequestHandler):
    def initialize(self, why: str) -> None:
        self._why = why

    def check_xsrf_cookie(self) -> None:
        """The request is refused in any case."""

    def prepare(self) -> None:
        self.set_status(403)
        self.finish({"detail": self._why})


class _GuardedFlower(Flower):  # type: ignore[misc]
    def find_handler(self, request: HTTPServerRequest, **keys: Any) -> Any:
        has_password = bool(options.basic_auth)
        if why := why_forbidden(request.method or "", request.headers, has_password=has_password):
            return self.get_handler_delegate(request, _Forbidden, {"why": why})
        return super().find_handler(request, **keys)


def main() -> None:
    url, fleet = os.environ["MINEFLEET_REDIS_URL"], os.environ["MINEFLEET_NAME"]
    _configure(sys.argv[1], sys.argv[2], os.environ.get("MINEFLEET_WEB_PASSWORD"))
    history = JobHistory(url, fleet)
    history.serve_missing_jobs(urls.handlers)
    flower = _GuardedFlower(capp=celery_app(url, fleet), options=options, **urls.settings)
    history.load_recent(flower.events.state)
    signal.signal(signal.SIGTERM, command.sigterm_handler)
    flower.start_http_server()
    try:
        flower.start()
    finally:
        flower.stop()


def _configure(address: str, port: str, password: str | None) -> None:
    if password:
        os.environ["FLOWER_BASIC_AUTH"] = f"minefleet:{password}"
        # Flower would serve these to anyone.
        urls.handlers[:] = [handler for handler in urls.handlers if "/metrics" not in str(handler)]
    # Flower's own switch for an API without a password also lets every other site read it.
    BaseApiHandler.prepare = RequestHandler.prepare
    # Flower's info lines include the broker's address.
    flags = [f"--address={address}", f"--port={port}", "--logging=warning", "--read_only=true"]
    # Otherwise Flower runs any flowerconfig.py that lies in the working folder.
    flags += [f"--conf={os.devnull}", f"--tasks_columns={_COLUMNS}"]
    command.apply_env_options()
    command.apply_options("flower", flags)
    command.extract_settings()
    command.setup_logging()


if __name__ == "__main__":
    main()
