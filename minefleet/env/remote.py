"""Drives the bot behind a bridge's HTTP port: `minefleet bridge`, or Voyager's own."""

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any
from urllib.parse import urlsplit

import requests

from minefleet.actions.published import PluginReport
from minefleet.actions.unlisted import SLOTS, ResetOptions
from minefleet.control.errors import EnvError, NotSupported, RequestTimeout, Unreachable
from minefleet.control.fleet_driver import TRIES
from minefleet.control.steps import CodeStep, Event, Scene, Step
from minefleet.errors import BadInput, MinefleetError
from minefleet.models.geometry import Position
from minefleet.models.results import Code, Outcome, Result, Status
from minefleet.models.trackers import ContainerContents, ContainerSnapshot

_BOT = "bot"
_RETRY_SECONDS = 1


class RemoteBridge:
    bots = (_BOT,)
    owns_world = False

    def __init__(
        self, host: str, port: int, game_port: int | None, timeout: float, has_toggle: bool
    ) -> None:
        try:
            parts = urlsplit(host if "://" in host else f"http://{host}")
            if not parts.hostname or parts.port or parts.scheme not in ("http", "https"):
                raise ValueError
        except ValueError:
            raise BadInput(
                f"server_host should be like http://127.0.0.1, not {host!r}. "
                "The port goes into server_port."
            ) from None
        self._url = f"{parts.scheme}://{parts.netloc}:{port}"
        self._game_port = game_port
        self._timeout = timeout
        self._has_toggle = has_toggle
        self._http = requests.Session()
        # Code must not travel through whatever proxy the shell names.
        self._http.trust_env = False
        self._is_ours = False
        self._is_started = False
        self._is_held = False
        self._scene: Scene = {}

    @property
    def is_paused(self) -> bool:
        return bool(self._post("status")["paused"]) if self._is_ours else self._is_held

    def set_port(self, port: int) -> None:
        self._game_port = port

    def connect(self, seed: int | None) -> None:
        self._status()

    def regenerate(self, seed: int | None) -> None:
        raise NotSupported("A bridge cannot make its world fresh. Remove fresh_world.")

    def now(self) -> float:
        return time.monotonic()

    def reset(self, options: Mapping[str, ResetOptions], seed: int) -> None:
        given = options[_BOT]
        self._let_run()
        start = {
            "port": self._game_port,
            "reset": given.mode,
            "inventory": given.inventory,
            "equipment": [given.equipment.get(slot) for slot in SLOTS],
            "spread": given.spread or False,
            "waitTicks": given.wait_ticks,
            "position": given.position and given.position.model_dump(),
            "seed": seed,
        }
        self._events("start", start)
        self._is_started = True

    def act(self, steps: Mapping[str, Step], limit: float | None) -> dict[str, Outcome]:
        step = steps[_BOT]
        body: dict[str, Any]
        if isinstance(step, CodeStep):
            body = {"code": step.code, "programs": step.programs or "", "timeout": step.timeout}
        elif self._is_ours:
            body = {"action": {"action_type": step.action_type, **step.parameters()}}
        else:
            raise NotSupported(
                f"The bridge at {self._url} runs only code. Send code, or use `minefleet bridge`."
            )
        self._let_run()
        most = min(0.9 * self._timeout, self._timeout if limit is None else limit)
        *events, _ = self._events("step", body | {"limit": most})
        if result := self._scene.pop("result", None):
            kind = Result if "job_id" in result else Outcome
            return {_BOT: kind(**result | {"data": result["data"] | {"events": events}})}
        thrown = [str(scene["onError"]) for kind, scene in events if kind == "onError"]
        status, code = (Status.FAILED, Code.CODE_ERROR) if thrown else (Status.SUCCEEDED, None)
        told = Outcome(status=status, code=code, message="".join(thrown), data={"events": events})
        return {_BOT: told}

    def plugins(self) -> PluginReport:
        return PluginReport.model_validate(self._status().get("plugins", {}))

    def look(self) -> dict[str, Scene]:
        """The old bridge cannot look without stepping, so there this is the last step's scene."""
        if self._is_ours:
            self._scene = self._post("sense")["scene"]
        return {_BOT: deepcopy(self._scene)}

    def item_ids(self, names: Sequence[str]) -> Mapping[str, Sequence[str]]:
        return self._post("sense", {"items": names})["item_ids"] if self._is_ours else {}

    def containers(self) -> Sequence[ContainerContents]:
        dimension = self._scene["status"].get("dimension", "overworld")
        return [
            ContainerSnapshot(Position.model_validate(place), dimension, held)
            for place, held in self._scene["nearbyChests"].items()
            if isinstance(held, dict)
        ]

    def keep_paused(self) -> None:
        self.pause()

    def pause(self) -> bool:
        return self._set_paused(True)

    def unpause(self) -> bool:
        return self._set_paused(False)

    def recover(self) -> bool:
        """The bridge is someone else's process. Once it is back, the soft reset starts its bot."""
        was_down = False
        for attempt in range(1, TRIES + 1):
            try:
                is_in_game = self._status().get("started", not was_down)
            except Unreachable:
                if attempt == TRIES:
                    raise
                was_down, self._is_held = True, self._is_held and not self._is_ours
                time.sleep(attempt * _RETRY_SECONDS)
            else:
                break
        return not is_in_game

    def close(self) -> None:
        with self._http, suppress(MinefleetError):
            if self._is_started:
                self._is_started = False
                self._let_run()
                self._post("stop")

    def _status(self) -> dict[str, Any]:
        reply = self._send("status", {})
        self._is_ours = reply.headers.get("Server", "").startswith("minefleet")
        return self._content(reply) if self._is_ours else {}

    def _let_run(self) -> None:
        if self._is_held and not self._is_ours:
            self.unpause()
        self._is_held = False

    def _set_paused(self, paused: bool) -> bool:
        if self._is_ours:
            self._is_held = paused
            return bool(self._post("pause", {"paused": paused})["paused"])
        if paused and not self._has_toggle:
            raise NotSupported(
                f"The bridge at {self._url} reports a pause even if the server has no pause "
                'mod. If yours has one, pass pause_command="/pause".'
            )
        if paused != self._is_held:
            self._post("pause")
            self._is_held = paused
        return paused

    def _events(self, path: str, body: Mapping[str, Any]) -> list[Event]:
        reply = self._post(path, body)
        try:
            events: list[Event] = json.loads(reply)
            self._scene = dict(events[-1][1])
            self._scene["status"]["position"]
        except (TypeError, ValueError, LookupError):
            raise self._stranger() from None
        return events

    def _post(self, path: str, body: Mapping[str, Any] | None = None) -> Any:
        return self._content(self._send(path, body or {}))

    def _send(self, path: str, body: Mapping[str, Any]) -> requests.Response:
        try:
            return self._http.post(
                f"{self._url}/{path}", json=body, timeout=self._timeout, allow_redirects=False
            )
        except requests.ReadTimeout:
            raise RequestTimeout(
                f"The bridge at {self._url} did not answer within {self._timeout:g} s. "
                "Raise request_timeout."
            ) from None
        except requests.RequestException:
            raise Unreachable(
                f"No bridge answers at {self._url}. Start one with `minefleet bridge --voyager`, "
                "or leave out server_host and server_port, and the environment runs its own bot."
            ) from None

    def _content(self, reply: requests.Response) -> Any:
        try:
            content = reply.json()
        except ValueError:
            raise self._stranger() from None
        if reply.status_code == 200:
            return content
        told = content if isinstance(content, dict) else {}
        kinds: list[type[Exception]] = [BadInput, *EnvError.__subclasses__()]
        kind = next((kind for kind in kinds if kind.__name__ == told.get("type")), EnvError)
        raise kind(told.get("error") or f"The bridge answered with status {reply.status_code}.")

    def _stranger(self) -> Unreachable:
        return Unreachable(f"The service at {self._url} is not a bridge. Check server_port.")
