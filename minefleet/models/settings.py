"""Everything that a fleet file can say."""

import re
from contextlib import suppress
from ipaddress import ip_address
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from minefleet.errors import BadInput
from minefleet.models.geometry import Region
from minefleet.models.schedules import MAX_SCHEDULES, ScheduleSettings
from minefleet.models.thinking_settings import (
    GoalText,
    ModelName,
    ModelSettings,
    Persona,
    PolicyName,
    ThinkingSettings,
)
from minefleet.models.validation import (
    AnyCase,
    Input,
    NoBoolean,
    NumberAsText,
    OneOrMany,
    expand_home,
    fold,
    shorten,
)

MAX_BOTS = 256
DEFAULT_FLEET = "default"
PRACTICE_WORLD = "practice"
GAME_PORT = 25565
RCON_PORT = 25575
SLOWEST, FASTEST = 0.05, 500
"""Speeds, as the game's own tick rates of 1 and 10,000."""

SPEED_OF_SERVER = (
    "speed is for the practice world. Remove it, and run `/tick rate` on your server: "
    "the bots follow that"
)

Generator = Literal["flat", "hills", "wilds"]

_FIRST_NAMES = ("alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi")


def _player_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_]{1,16}", name):
        raise ValueError(f"should be 1 to 16 letters, digits or _, not {shorten(name)}")
    return name


def _fleet_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", name):
        raise ValueError(f"should be 1 to 40 letters, digits, _ or -, not {shorten(name)}")
    return name


def split_address(address: str, default_port: int) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[([0-9a-fA-F:]+)\]|([\w.-]+))(?::(\d{1,5}))?", address)
    if not found or not 0 < (port := int(found[3] or default_port)) < 65536:
        raise ValueError(f"should be HOST:PORT, such as localhost:25565, not {shorten(address)}")
    return found[1] or found[2], port


def _address(address: str) -> str:
    split_address(address.strip(), GAME_PORT)
    return address.strip()


def _slash_command(command: str) -> str:
    if not re.fullmatch(r"/[^\n\r]{1,255}", command):
        raise ValueError("should be one line of at most 256 characters that starts with /")
    return command


def _bot_list(given: Any) -> Any:
    """A number of bots, or their names with commas between."""
    if isinstance(given, str):
        if not re.fullmatch(r"-?[0-9]{1,9}", given.strip()):
            return [name.strip() for name in re.split("[,，]", given) if name.strip()]
        given = int(given)
    if isinstance(given, int) and not isinstance(given, bool):
        if not 1 <= given <= MAX_BOTS:
            raise ValueError(f"should be from 1 to {MAX_BOTS}, not {given}")
        return [*_FIRST_NAMES, *(f"bot{n}" for n in range(9, given + 1))][:given]
    return given


def _listening_address(address: str) -> str:
    try:
        return str(ip_address(address.strip()))
    except ValueError:
        raise ValueError(
            f"should be an IP address, such as 0.0.0.0, not {shorten(address)}"
        ) from None


def _password(password: str) -> str:
    if not re.fullmatch(r"[\w.~+/=-]{12,200}", password, re.ASCII):
        raise ValueError("should be 12 or more letters, digits or . _ - ~ + / =")
    return password


def _not_empty(path: Any) -> Any:
    if not isinstance(path, str | PathLike) or not str(path).strip():
        raise ValueError(f"should be the path of a save's folder, not {shorten(path)}")
    return path


def _speed(given: Any) -> Any:
    if isinstance(given, str) and fold(given) == "max":
        return "max"
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(given, bool) and SLOWEST <= float(given) <= FASTEST:
            return float(given)
    raise ValueError(
        f"should be a positive number from {SLOWEST} to {FASTEST}, or max, not {shorten(given)}"
    )


def find_save(save: Path, base: Path) -> Path:
    try:
        return (base / expand_home(save)).resolve(strict=True)
    except (FileNotFoundError, NotADirectoryError):
        raise BadInput(
            "The world should be 'flat', 'hills' or 'wilds', or the folder of a Minecraft save, "
            f"but {(base / save).absolute()} does not exist. "
            "If the save has moved, name its new place."
        ) from None
    except (OSError, RuntimeError, ValueError) as error:
        raise BadInput(f"Cannot open the save {shorten(str(save))}: {error}.") from None


PlayerName = Annotated[str, AfterValidator(_player_name)]
ListeningAddress = Annotated[str, AfterValidator(_listening_address)]
Port = Annotated[int, Field(ge=0, le=65535), NoBoolean]
Address = Annotated[str, AfterValidator(_address)]
FleetName = Annotated[str, AfterValidator(_fleet_name)]
Auth = Annotated[Literal["offline", "microsoft"], AnyCase]
JoinCommands = tuple[Annotated[str, AfterValidator(_slash_command)], ...]
PluginFiles = Annotated[tuple[Path, ...], Field(max_length=100), OneOrMany]
WorldSpeed = Annotated[float | Literal["max"], BeforeValidator(_speed)]
_Pause = Annotated[float, Field(ge=0, le=60), NoBoolean]


class BotSettings(Input):
    name: PlayerName
    auth: Auth | None = None
    """Default: the server's."""
    account: str | None = None
    """The Microsoft account to sign in with. By default, the bot's name labels the sign-in."""
    join_commands: JoinCommands = Field(default=(), repr=False)
    """Sent after the server's own."""
    reflexes: bool | None = None
    """Default: the fleet's."""
    goal: GoalText | None = None
    model: ModelName | None = None
    policy: PolicyName | None = None
    persona: Persona | None = None

    @classmethod
    def reshape(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given


class _Endpoint(Input):
    address: Address | None = None

    @classmethod
    def reshape(cls, given: Any) -> Any:
        return {"address": given} if isinstance(given, str) else given


class ServerSettings(_Endpoint):
    """The game server. Without an address, the practice world is started."""

    version: Annotated[str, NumberAsText] | None = None
    """By default, the server is asked."""
    auth: Auth = "offline"
    join_commands: JoinCommands = Field(default=(), repr=False)
    join_interval: _Pause = 0
    """Seconds between two joins of the fleet. A server that throttles is noticed without it."""
    view_distance: Annotated[int, Field(ge=2, le=32), NoBoolean] = 6
    """In chunks of 16 blocks. The server may allow less."""
    pause_command: Annotated[str, AfterValidator(_slash_command)] | None = None
    """The toggle of a pause mod, for a server that has no `/tick freeze`."""


class RconSettings(_Endpoint):
    password: Annotated[str, NumberAsText] = Field(default="", repr=False)


def terrain_keys(terrain: str | PathLike[str] | None) -> dict[str, Any]:
    """The key of `[world]` that a generator's name, or else a save's folder, stands for."""
    if terrain is None:
        return {}
    is_name = isinstance(terrain, str) and (fold(terrain) in get_args(Generator) or not terrain)
    return {"generator" if is_name else "save": terrain}


class WorldSettings(Input):
    """The practice world. A saved world keeps its generator and its seed, or its save."""

    generator: Annotated[Generator, AnyCase] | None = None
    save: Annotated[Path, BeforeValidator(_not_empty)] | None = None
    """The folder of a Java Edition save to play on. It is only read."""
    seed: Annotated[int, Field(gt=-(2**53), lt=2**53), NoBoolean] | None = None
    view_distance: Annotated[int, Field(ge=2, le=12), NoBoolean] = 4
    spawn_protection: Annotated[int, Field(ge=0, le=1000), NoBoolean] = 0
    connection_throttle: _Pause = 0
    speed: WorldSpeed | None = None
    """Times the normal rate, or `max` for lockstep. Default: 1."""
    latency_ms: Annotated[int, Field(ge=0, le=2000), NoBoolean] = 0
    """Added to the round trip between each player and the world."""
    rules: Annotated[Literal["vanilla", "paper"], AnyCase] = "vanilla"
    item_merge_radius: Annotated[float, Field(ge=0, le=4), NoBoolean] = 0.5
    """How near dropped stacks must be to become one. Spigot, and Paper 1.20, use 2.5."""
    anti_xray: Annotated[int, Field(ge=0, le=2), NoBoolean] | None = None
    """Paper's engine mode: 1 hides ore, 2 fakes it, 0 is off. By default, the rules decide."""

    @classmethod
    def reshape(cls, given: Any) -> Any:
        return terrain_keys(given) if isinstance(given, str | PathLike) else given

    @model_validator(mode="after")
    def _has_one_terrain(self) -> Self:
        if self.save and (self.generator or self.seed is not None):
            raise ValueError("a save has its own terrain. Remove the generator and the seed")
        if self.speed == "max" and self.latency_ms:
            raise ValueError("lockstep has no latency. Remove latency_ms, or give speed a number")
        return self

    def located(self, base: Path = Path()) -> Self:
        """With the save's full path, where a relative one starts at `base`."""
        return self.but(save=self.save and find_save(self.save, base))


class WebSettings(Input):
    """How the fleet's web pages are served."""

    listen: ListeningAddress = "127.0.0.1"
    password: Annotated[str, AfterValidator(_password)] | None = Field(default=None, repr=False)
    flower_port: Port = 0
    """With 0, a free one."""
    dashboard_port: Port = 0

    @property
    def is_exposed(self) -> bool:
        return not ip_address(self.listen).is_loopback

    @property
    def host(self) -> str:
        """Where a browser on this machine finds them."""
        address = ip_address(self.listen)
        if address.is_unspecified:
            return "127.0.0.1" if address.version == 4 else "[::1]"
        return self.listen if address.version == 4 else f"[{self.listen}]"

    @model_validator(mode="after")
    def _is_guarded(self) -> Self:
        if self.is_exposed and not self.password:
            raise ValueError("to listen on the network, set MINEFLEET_WEB_PASSWORD")
        if self.dashboard_port and self.dashboard_port == self.flower_port:
            raise ValueError("dashboard_port and flower_port are the same. Give each its own")
        return self


class Retention(Input):
    memory_entries: Annotated[int, Field(ge=100, le=10_000_000), NoBoolean] = 100_000
    """For each bot. Older entries are dropped."""
    job_days: Annotated[float, Field(ge=0.01, le=3650), NoBoolean] = 7
    """How long the record of a finished job is kept."""


class UpkeepSettings(Input):
    """What a bot does for itself, between and during jobs. Left out, as `reflexes`."""

    eat: bool | None = None
    armour: bool | None = None
    recover: bool | None = None
    night: bool | None = None
    torches: bool = False

    def following(self, reflexes: bool) -> Self:
        return self.but(**{part: reflexes for part, is_on in self if is_on is None})


class SharedSettings(Input):
    """The part of the settings that workers and clients read from Redis."""

    server: ServerSettings = ServerSettings()
    rcon: RconSettings = RconSettings()
    reflexes: bool = True
    upkeep: UpkeepSettings = UpkeepSettings()
    map: bool = True
    """Bots report the terrain and their trails. In a fleet without a dashboard they never do."""
    protected: Annotated[tuple[Region, ...], Field(max_length=1000)] = ()
    """Nothing is broken or placed here, even with `force`."""
    storage: Annotated[tuple[Region, ...], Field(max_length=1000)] = ()
    """Bots take from and unload into the containers here."""
    containers: Annotated[tuple[Region, ...], Field(max_length=1000)] | None = None
    """Where containers may be opened. Default: anywhere."""
    language_files: Annotated[tuple[Path, ...], Field(max_length=20)] = ()
    retention: Retention = Retention()
    world_name: Annotated[str, Field(pattern=r"^\S{1,300}$")] | None = None
    """The key of the fleet's knowledge. Default: the server's address."""
    thinking: ThinkingSettings = ThinkingSettings()
    models: Annotated[dict[str, ModelSettings], Field(max_length=100)] = {}

    @property
    def world_key(self) -> str:
        return self.world_name or self.server.address or PRACTICE_WORLD


class FleetSettings(SharedSettings):
    name: FleetName = DEFAULT_FLEET
    """Keeps apart the fleets that share one Redis."""
    bots: Annotated[
        tuple[BotSettings, ...],
        Field(min_length=1, max_length=MAX_BOTS),
        BeforeValidator(_bot_list),
    ] = ()
    """Default: the bots that last ran in this home, or else alice."""
    redis_url: str | None = Field(default=None, repr=False)
    """By default, a Redis is started."""
    world: WorldSettings = WorldSettings()
    schedules: Annotated[tuple[ScheduleSettings, ...], Field(max_length=MAX_SCHEDULES)] = ()
    orchestrator: bool = True
    """False leaves the goals to a process of the user's, such as `minefleet think`."""
    workers: bool = True
    """False leaves the bots to `minefleet worker`, on other machines or in containers."""
    flower: bool = True
    dashboard: bool | None = None
    """Default: as `flower`."""
    web: WebSettings = WebSettings()
    allow_code: bool = False
    """For the workers started with these settings. Never shared: Redis cannot switch it on."""
    plugins: PluginFiles = ()
    """Python files with further actions. Never shared either."""

    @property
    def has_dashboard(self) -> bool:
        return self.flower if self.dashboard is None else self.dashboard

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        names = [bot.name.lower() for bot in self.bots]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"the bot {twice} is named twice. Give each bot its own name")
        if self.schedules and not self.orchestrator:
            raise ValueError("the orchestrator runs the schedules. Remove orchestrator = false")
        if self.server.address and self.world.speed:
            raise ValueError(SPEED_OF_SERVER)
        if self.server.address and self.world != WorldSettings():
            raise ValueError("world and seed set up the practice world. Remove them, or the server")
        if not self.workers and not (self.redis_url and self.server.address):
            raise ValueError("workers elsewhere need a redis_url and a server that they can reach")
        if self.rcon.address and not self.server.address:
            raise ValueError("rcon is for your own server. Set server.address too")
        if self.rcon.address and not self.rcon.password:
            raise ValueError("rcon needs a password. Set MINEFLEET_RCON_PASSWORD or rcon.password")
        return self
