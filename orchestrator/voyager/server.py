"""The HTTP interface of Voyager's and MetaGPT's bridge, in front of one bot of a fleet."""

import json
import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Annotated, Any

from pydantic import Field

from minefleet.control.errors import NoRights, NotReset, NotSupported, RequestTimeout
from minefleet.control.fleet_driver import FleetDriver
from minefleet.control.reset import read_options
from minefleet.control.steps import CodeStep, events_of, read_step
from minefleet.errors import BadInput, MinefleetError
from minefleet.files import parse_json
from minefleet.local.processes import LOOPBACK
from minefleet.models.validation import Input, Name, NoBoolean

log = logging.getLogger("minefleet.bridge")

MAX_BODY_BYTES = 50 * 1024 * 1024

_OWN_HOSTS = (LOOPBACK, "localhost")
_STATUSES: dict[type, HTTPStatus] = {
    NotSupported: HTTPStatus.NOT_IMPLEMENTED,
    RequestTimeout: HTTPStatus.GATEWAY_TIMEOUT,
}

Body = dict[str, Any]


class _Extras(Input):
    """What a request may hold besides a reset's options or a step."""

    port: Annotated[int, Field(ge=1, le=65535), NoBoolean] | None = None
    seed: int | None = None
    limit: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    paused: bool | None = None
    items: Annotated[tuple[Name, ...], Field(max_length=4096)] = ()

    @classmethod
    def taken_from(cls, body: Body) -> "_Extras":
        return cls.read({key: body.pop(key, None) for key in cls.model_fields}, "The request")


class VoyagerApi:
    """Each method answers the path of its name. The last two are for `MinecraftEnv`."""

    PATHS = ("start", "step", "pause", "stop", "status", "sense")

    def __init__(self, driver: FleetDriver, *, follows_port: bool, longest_pause: float) -> None:
        self._driver = driver
        self._follows_port = follows_port
        self._longest_pause = longest_pause
        self._is_started = False

    def start(self, body: Body) -> str:
        driver, extras = self._driver, _Extras.taken_from(body)
        body["mode"] = body.pop("reset", None) or "soft"
        if body["mode"] != "hard":
            # The old clients repeat their last hard reset's items in every soft one.
            body |= {"inventory": None, "equipment": None}
        options = read_options(body, "/start")
        if extras.port and self._follows_port:
            driver.set_port(extras.port)
        self._is_started = False
        driver.connect(extras.seed)
        driver.recover()
        driver.unpause()
        seed = secrets.randbits(48) if extras.seed is None else extras.seed
        driver.reset({driver.bots[0]: options}, seed)
        self._is_started = True
        with suppress(NoRights):
            driver.act({driver.bots[0]: CodeStep(code=_RULES)})
        return json.dumps([["observe", self._scene()]])

    def step(self, body: Body) -> str:
        driver, limit = self._started(), _Extras.taken_from(body).limit
        step = read_step(
            body.get("action", {"code": "", **body}), lambda: driver.plugins().stand_ins()
        )
        driver.recover()
        # The old clients step unpaused, so after this their idea of the toggle is right again.
        driver.unpause()
        (result,) = driver.act({driver.bots[0]: step}, limit).values()
        events = events_of(result, self._scene())
        if limit is not None:
            summary = result.model_dump(mode="json", exclude={"data": {"events"}})
            events[-1][1] = events[-1][1] | {"result": summary}
        return json.dumps(events)

    def pause(self, body: Body) -> Body:
        """A toggle, unless the body says `paused`. The hold ends in time, as the client may die."""
        driver, wanted = self._started(), _Extras.taken_from(body).paused
        if wanted is None:
            wanted = not driver.holds_pause
        paused = driver.pause(self._longest_pause) if wanted else driver.unpause()
        return {"message": "Success", "paused": paused}

    def stop(self, body: Body) -> Body:
        self._is_started = False
        self._driver.disconnect()
        return {"message": "Bot stopped"}

    def status(self, body: Body) -> Body:
        started, driver = self._is_started, self._driver
        status = {"started": started, "paused": started and driver.is_paused}
        plugins = started and driver.plugins().model_dump(exclude_defaults=True)
        return status | ({"plugins": plugins} if plugins else {})

    def sense(self, body: Body) -> Body:
        driver, items = self._started(), _Extras.taken_from(body).items
        driver.recover()
        return {"scene": self._scene(), "item_ids": driver.item_ids(items) if items else {}}

    def _scene(self) -> Body:
        return self._driver.look()[self._driver.bots[0]]

    def _started(self) -> FleetDriver:
        if not self._is_started:
            raise NotReset("Bot not spawned")
        return self._driver


_RULES = """
const areRenamed = bot.registry.version['>=']('1.21.11')
bot.chat(`/gamerule ${areRenamed ? 'keep_inventory' : 'keepInventory'} true`)
bot.chat(`/gamerule ${areRenamed ? 'advance_time' : 'doDaylightCycle'} false`)
"""
"""The old bridge sets both, and its agents count on them."""


class VoyagerServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, port: int, api: VoyagerApi) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.api = api
        self.bot_lock = threading.Lock()
        """One bot does one thing at a time."""


class _Handler(BaseHTTPRequestHandler):
    server: VoyagerServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        path = self.path.strip("/")
        if self._is_from_a_web_page():
            return self._refuse(HTTPStatus.FORBIDDEN, "Web pages may not use this bridge.")
        if path not in VoyagerApi.PATHS:
            return self._refuse(HTTPStatus.NOT_FOUND, "Use /start, /step, /pause or /stop.")
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or "Transfer-Encoding" in self.headers:
            return self._refuse(HTTPStatus.LENGTH_REQUIRED, "Send a Content-Length.")
        if int(length[:12]) > MAX_BODY_BYTES:
            return self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The body is over 50 MB.")
        if int(length) and self.headers.get_content_type() != "application/json":
            return self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Send application/json.")
        return self._serve(getattr(self.server.api, path), self.rfile.read(int(length)))

    def do_GET(self) -> None:
        self._refuse(HTTPStatus.METHOD_NOT_ALLOWED, "This bridge accepts only POST.")

    def version_string(self) -> str:
        return "minefleet"

    def log_message(self, format: str, *arguments: Any) -> None:
        log.debug(format, *arguments)

    def _is_from_a_web_page(self) -> bool:
        """A browser names the page in every POST, and a rebound DNS name shows in the Host."""
        host = self.headers.get("Host", LOOPBACK).lower().rsplit(":", 1)[0]
        is_browser = any(name in self.headers for name in ("Origin", "Referer", "Sec-Fetch-Site"))
        return is_browser or host not in _OWN_HOSTS

    def _serve(self, answer: Callable[[Body], Any], raw: bytes) -> None:
        try:
            body = parse_json(raw.decode("utf-8-sig", "replace") or "{}", "The request")
            if not isinstance(body, dict):
                raise BadInput("The request should be a JSON object.")
            with self.server.bot_lock:
                content = answer(body)
        except MinefleetError as error:
            kind = "BadInput" if isinstance(error, BadInput) else type(error).__name__
            status = _STATUSES.get(type(error), HTTPStatus.BAD_REQUEST)
            # The old clients show the status alone, so the cause must be in this log.
            log.warning("%s: %s", self.path, error)
            self._send(status, {"error": str(error), "type": kind})
        else:
            self._send(HTTPStatus.OK, content)

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        self.close_connection = True
        self._send(status, {"error": why})

    def _send(self, status: HTTPStatus, content: Any) -> None:
        raw = json.dumps(content).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", "application/json; charset=utf-8")
            self.send_header("Content-Length", str(len(raw)))
            if self.close_connection:
                self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(raw)
        except OSError:
            self.close_connection = True
