"""Fighting and fleeing."""

from typing import Literal

from minefleet.game.tools import attack_interval, best_weapon
from minefleet.models.state import Entity, GameState
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Threat
from ...bot.wire.answers import AttackOutcome
from ...context import JobContext
from ..inventory import eating, holding
from ..mining.collecting import Collector
from ..movement import goals
from ..movement.chasing import close_in
from ..movement.path_options import PathOptions
from ..movement.walking import no_route, walk
from ..sensing.line_of_sight import entity_by_id

FLEEING_HEALTH = 6
# A creaking takes no damage while its heart stands.
_NEVER_FOUGHT = frozenset(
    {"creeper", "creaking", "warden", "wither", "ender_dragon", "ravager", "iron_golem"}
)
_SAFE_DISTANCE = 16
_LONGEST_FIGHT = 40
_IGNORE_SECONDS = 20
_MOST_FAILED_TRIES = 6
_STRIKING_DISTANCE = 2
_FLEEING = PathOptions(hurry=True, budget=4000)


def _fight_or_flee(mob: str, state: GameState) -> Literal["fight", "flee"]:
    return "flee" if mob in _NEVER_FOUGHT or state.health <= FLEEING_HEALTH else "fight"


def defend(context: JobContext, entity_id: int) -> str | None:
    """The reflex. It keeps to one mob, and returns what happened, or None when nothing did."""
    client = context.client
    give_up = client.now() + _LONGEST_FIGHT
    hits, failed_tries, is_cornered = 0, 0, False
    if (mob := entity_by_id(context, entity_id)) is None:
        return None
    while client.now() < give_up and failed_tries < 2 and mob.distance <= _SAFE_DISTANCE:
        if not is_cornered and _fight_or_flee(mob.name, client.state()) == "flee":
            if walk(context, goals.away(mob.position, _SAFE_DISTANCE), _FLEEING):
                eating.eat_if_hungry(context, below=18)
                return f"Fled from a {mob.name}."
            is_cornered = True
        match _strike(context, mob, ticks=10):
            case "dead":
                return f"Fought a {mob.name} and killed it."
            case "gone":
                break
            case "struck":
                hits += 1
            case "out_of_reach" if not _is_worse(context, client.threat(), entity_id, any_mob=True):
                failed_tries += not close_in(context, mob, _STRIKING_DISTANCE)
            case _:
                return None
        if _is_worse(context, client.threat(), entity_id, any_mob=False):
            return None
        mob = entity_by_id(context, entity_id) or mob
    client.ignore(entity_id, _IGNORE_SECONDS)
    return f"Fought a {mob.name}, which got away." if hits else None


def _is_worse(context: JobContext, threat: Threat | None, entity_id: int, *, any_mob: bool) -> bool:
    """Whether another threat should take the place of the mob that is being fought."""
    if threat is None or threat.entity == entity_id:
        return False
    if threat.entity is None or any_mob:
        return True
    other = entity_by_id(context, threat.entity)
    return other is not None and other.name in _NEVER_FOUGHT


def hunt(context: JobContext, mob: Entity) -> None:
    """Kills the mob, and picks up what it drops."""
    collector = Collector(context, spread=3, digging=False)
    try:
        collector.expect(_kill(context, mob).position)
    finally:
        context.client.ignore(mob.id, 0)
    collector.finish()


@retry_after_reflex
def _kill(context: JobContext, mob: Entity) -> Entity:
    """Returns the mob as it was last seen."""
    failed_tries = 0
    while True:
        # The job is the fight, so the reflex is wanted only in order to flee.
        is_fit = context.client.state().health > FLEEING_HEALTH
        context.client.ignore(mob.id, _IGNORE_SECONDS if is_fit else 0)
        mob = entity_by_id(context, mob.id) or mob
        match _strike(context, mob, ticks=2):
            case "dead":
                return mob
            case "gone":
                message = f"The {mob.name} went out of sight."
                raise Failure(Code.NO_ENTITY, message, "Try again with the next one.")
            case "struck":
                failed_tries = 0
            case "out_of_reach" if not close_in(context, mob, _STRIKING_DISTANCE, hurry=True):
                if (failed_tries := failed_tries + 1) >= _MOST_FAILED_TRIES:
                    raise no_route(context, f"the {mob.name} at {mob.position.block}")
                context.client.pause(0.25)


def _strike(context: JobContext, mob: Entity, ticks: int) -> AttackOutcome:
    weapon = best_weapon(set(context.client.state().inventory) - context.saved_tools)
    holding.hold(context, weapon)
    return context.client.attack(mob.id, attack_interval(weapon), ticks)
