"""The arguments of an environment, and the driver that they call for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from minefleet.control.fleet_driver import FleetDriver
from minefleet.control.local_driver import LocalFleetDriver
from minefleet.control.steps import Driver
from minefleet.env.observation import Observation, read_warm_up
from minefleet.fleet import Fleet
from minefleet.fleetfile import lay_over
from minefleet.models.settings import WorldSpeed
from minefleet.models.trackers import AnyTracker
from minefleet.models.validation import Input, NoBoolean, Seconds

Port = Annotated[int, Field(ge=1, le=65535), NoBoolean]

_OF_OWN_FLEET = "mc_host rcon world speed fleet_file home allow_code operator"
_OF_OTHERS = {
    "fleet": f"{_OF_OWN_FLEET} mc_port pause_command server_host server_port",
    "server_host": _OF_OWN_FLEET,
    "server_port": _OF_OWN_FLEET,
}
"""What each way to a bot that is already running leaves nothing to decide about."""


def _fleet(given: Any) -> Any:
    if given is False:
        return None
    if given is not True and not isinstance(given, Fleet | str):
        raise ValueError("should be a Fleet, a Redis URL, or True for the fleet of this folder")
    return given


class EnvSettings(Input):
    """docs/reference/environment.md explains each."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    mc_port: Port | None = None
    mc_host: Annotated[str, Field(pattern=r"^[\w.:-]+$")] | None = None
    rcon: str | dict[str, Any] | None = Field(default=None, repr=False)
    pause_command: str | None = None
    world: str | Path | dict[str, Any] | None = None
    speed: WorldSpeed | None = None
    fleet_file: Path | None = None
    home: Path | None = None
    allow_code: bool | None = None
    operator: bool | None = None
    fleet: Annotated[Any, AfterValidator(_fleet)] = Field(default=None, repr=False)
    server_host: str | None = None
    server_port: Port | None = None

    request_timeout: Seconds = 600
    pause_between_steps: bool | None = None
    give_back: bool = False

    task: AnyTracker | None = None
    reward_fn: Callable[[Observation, Observation], float] | None = None
    done_fn: Callable[[Observation], bool] | None = None
    max_steps: Annotated[int, Field(ge=1), NoBoolean] | None = None
    max_seconds: Seconds | None = None

    context: str = ""
    warm_up: Annotated[dict[str, int], BeforeValidator(read_warm_up)] = {}
    ckpt_dir: Path | None = None
    programs: str = Field(default="", repr=False)
    render_mode: Literal["ansi", "rgb_array"] | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for way, others in _OF_OTHERS.items():
            clash = next((name for name in others.split() if getattr(self, name)), None)
            if getattr(self, way) and clash:
                raise ValueError(
                    f"{way} selects a bot that is set up elsewhere, so {clash} would have no "
                    "effect. Remove one of them"
                )
        return self

    def driver(self, bots: list[str] | int | None) -> Driver:
        """Nothing is started yet."""
        pace: dict[str, Any] = {"timeout": self.request_timeout, "give_back": self.give_back}
        if self.server_host or self.server_port:
            from minefleet.env.remote import RemoteBridge

            address = self.server_host or "127.0.0.1", self.server_port or 3000
            has_toggle = self.pause_command is not None
            return RemoteBridge(*address, self.mc_port, self.request_timeout, has_toggle)
        if self.fleet:
            url = self.fleet if isinstance(self.fleet, str) else None
            fleet = self.fleet if isinstance(self.fleet, Fleet) else partial(Fleet.connect, url)
            return FleetDriver(fleet, bots if isinstance(bots, list) else None, **pace)
        keys: dict[str, Any] = {
            "server": {"pause_command": self.pause_command},
            **self.model_dump(include={"rcon", "world", "allow_code"}),
        }
        if self.speed:
            keys["world"] = keys["world"] or {}
            lay_over(keys, {"world": {"speed": self.speed}})
        return LocalFleetDriver(
            bots,
            keys,
            file=self.fleet_file,
            home=self.home,
            host=self.mc_host,
            port=self.mc_port,
            operator=self.operator,
            **pace,
        )
