"""A fight, one round of a few ticks at a time: the bot blocks, strikes, closes in or backs off."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from minefleet.game.facts import TICKS_PER_SECOND
from minefleet.game.tools import attack_interval, best_weapon
from minefleet.models.geometry import Point

from ...bot.client import InterruptedByReflex
from ...bot.wire import Mob
from ...context import JobContext
from ..inventory import holding
from ..movement import goals
from ..movement.chasing import close_in
from ..movement.path_options import PathOptions
from ..movement.walking import plan

Round = Literal["dead", "gone", "struck", "moved", "waited", "stuck"]
"""With `stuck`, the mob is out of reach, does not come, and there is no way to it."""

BLAST_RANGE = 7.5
"""A creeper's fuse goes out at seven blocks."""
_FUSE_SECONDS = 1.5
_RUNNING_SPEED = 5
_STRIKING_DISTANCE = 2
_ARMS_LENGTH = 3.3
"""From middle to middle."""
_TOO_NEAR, _CROWDING = 2.2, 3.6
_ROUND_TICKS, _SHIELD_TICKS, _CHASE_TICKS = 5, 40, 100
_PATIENCE_SECONDS = 1.5
"""For a mob to come by itself, which leaves the first blow to the bot."""
_SHIELD_AFTER_SECONDS = 0.35
"""A skeleton draws for a second, and a shield takes a quarter of one to count."""
_RETREATING = PathOptions(hurry=True, budget=400)


class Fight:
    def __init__(self, context: JobContext) -> None:
        self._context = context
        self._client = context.client
        self._struck_at = -1.0
        self._last_struck: Mob | None = None
        self._nearest: dict[int, tuple[float, float]] = {}
        """Each mob's least distance since the last blow, and when it got there."""
        self._fast: set[int] = set()

    def round(self, target: Mob, foes: Sequence[Mob] = ()) -> Round:
        """`foes` are all that threaten, nearest first. They decide when to block or back off."""
        client, state = self._client, self._client.state()
        has_shield = state.equipment.get("off_hand") == "shield"
        weapon = best_weapon(set(state.inventory) - self._context.saved_tools)
        holding.hold(self._context, weapon)
        interval = attack_interval(weapon)
        is_ready = client.now() - self._struck_at >= interval
        if lit := next((mob for mob in foes if is_lit(mob)), None):
            if is_ready and lit.distance <= _ARMS_LENGTH:
                self._strike(lit, interval, 1)
            return self._escape_blast(lit, foes, has_shield)
        close = [mob for mob in foes if not mob.archer and mob.distance < _CROWDING]
        is_pressed = close[1:] or (close and close[0].distance < _TOO_NEAR)
        is_creeper_near = any(mob.name == "creeper" for mob in close)
        if not is_ready and (is_pressed or is_creeper_near) and self.back_off(foes, 6):
            return "moved"
        drawing = (m for m in foes if m.archer and (m.wind_up or 0) >= _SHIELD_AFTER_SECONDS)
        if has_shield and not close and (archer := next(drawing, None)):
            client.shield(archer.id, _SHIELD_TICKS)
            return "waited"
        is_coming = self._is_coming(target)
        if not target.hostile and self._is_escaping(target):
            began = client.now()
            outcome = self._strike(target, interval, _CHASE_TICKS, chase=True)
            if outcome != "stuck" or client.now() - began >= _CHASE_TICKS / TICKS_PER_SECOND / 2:
                return "moved" if outcome == "stuck" else outcome
        outcome = self._strike(target, interval, _ROUND_TICKS if is_coming else 1)
        if outcome != "stuck" or is_coming:
            return "waited" if outcome == "stuck" else outcome
        distance = _ARMS_LENGTH if target.name == "creeper" else _STRIKING_DISTANCE
        ticks = _ROUND_TICKS if target.hostile else None
        if close_in(self._context, target.position, distance, hurry=True, ticks=ticks):
            return "moved"
        client.pause(0.1)
        return "stuck"

    def has_killed(self, foes: Sequence[Mob]) -> str | None:
        """The kind of the mob that was struck last, if it is no longer among them and is dead."""
        mob = self._last_struck
        if mob is None or any(foe.id == mob.id for foe in foes):
            return None
        self._last_struck = None
        is_gone = all(other.id != mob.id for other in self._client.mobs(2 * BLAST_RANGE))
        return mob.name if is_gone and self._strike(mob, 1, 1) == "dead" else None

    def back_off(self, foes: Sequence[Mob], distance: float, ticks: int = _ROUND_TICKS) -> bool:
        """Runs for a moment. False where there is no room, or the way leads past one of them."""
        context, here = self._context, self._client.last_state.position
        near = [mob for mob in foes if mob.distance <= foes[0].distance + _CROWDING]
        x, y, z = (sum(at) / len(near) for at in zip(*(m.position.xyz for m in near), strict=True))
        route = plan(context, goals.away(Point(x=x, y=y, z=z), distance), _RETREATING)
        cells = [step.cell for step in route.steps]
        is_clear = all(
            cell.foot.distance_to(mob.position) > min(_TOO_NEAR, mob.distance - 0.5)
            for cell in cells[:_ROUND_TICKS]
            for mob in foes
        )
        if len(cells) < 2 or not is_clear:
            return False
        with suppress(InterruptedByReflex):
            self._client.follow(cells, ticks=ticks, hurry=True)
        return self._client.state().position.distance_to(here) > 0.2

    def _escape_blast(self, creeper: Mob, foes: Sequence[Mob], has_shield: bool) -> Round:
        """Running saves the land too. The shield is for when there is no time or no room."""
        seconds_left = _FUSE_SECONDS - (creeper.wind_up or 0)
        is_late = (BLAST_RANGE - 1 - creeper.distance) / _RUNNING_SPEED > seconds_left - 0.3
        others = [mob for mob in foes if mob.distance >= creeper.distance]
        if not (has_shield and is_late) and self.back_off(others, BLAST_RANGE + 2):
            return "moved"
        if has_shield:
            self._client.shield(creeper.id, _SHIELD_TICKS)
            return "waited"
        # Each blow puts more room between them.
        weapon = self._client.last_state.held_item
        outcome = self._strike(creeper, attack_interval(weapon), 2)
        return "waited" if outcome == "stuck" else outcome

    def _is_coming(self, mob: Mob) -> bool:
        """Whether to wait for it. Archers keep their distance, and animals run away."""
        now = self._client.now()
        least, since = self._nearest.get(mob.id, (mob.distance, now))
        if mob.distance < least - 0.5:
            least, since = mob.distance, now
        self._nearest[mob.id] = least, since
        return mob.hostile and not mob.archer and now - since < _PATIENCE_SECONDS

    def _is_escaping(self, mob: Mob) -> bool:
        """Whether walking after it has stopped bringing the bot nearer."""
        if self._client.now() - self._nearest[mob.id][1] >= _PATIENCE_SECONDS:
            self._fast.add(mob.id)
        return mob.id in self._fast

    def _strike(self, mob: Mob, interval: float, ticks: int, *, chase: bool = False) -> Round:
        match self._client.attack(mob.id, interval, ticks, wary=mob.hostile, chase=chase):
            case "struck":
                self._struck_at, self._last_struck = self._client.now(), mob
                self._context.struck.add(mob.id)
                self._nearest.pop(mob.id, None)
                return "struck"
            case "not_ready":
                return "waited"
            case "out_of_reach":
                return "stuck"
            case "dead":
                if mob.id in self._context.struck:
                    self._context.kills[mob.id] = mob.name
                return "dead"
            case _:
                return "gone"


def is_lit(mob: Mob) -> bool:
    return mob.name == "creeper" and mob.wind_up is not None and mob.distance < BLAST_RANGE + 1
