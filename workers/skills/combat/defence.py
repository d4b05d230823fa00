"""The combat reflex: chooses between fighting, fleeing and walling itself in."""

from collections.abc import Sequence

from minefleet.game.food import FOOD_TO_HEAL
from minefleet.game.tools import best_weapon

from ...bot.wire import Mob
from ...context import JobContext
from ..inventory import armour, eating
from ..survival.shelter import Shelter
from .fighting import Fight, is_lit

FLEEING_HEALTH = 6
# A creaking takes no damage while its heart stands.
NEVER_FOUGHT = frozenset({"creaking", "warden", "wither", "ender_dragon", "ravager", "iron_golem"})
_CAREFUL_HEALTH, _HEALED = 11, 17
_TOO_MANY = 4
_SIGHT, _SAFE_DISTANCE = 20, 16
_ROOM_TO_BUILD = 5
_LONGEST_FIGHT, _LONGEST_FLIGHT, _LONGEST_REST, _SHORTEST_REST = 40, 12, 90, 20
_OUT_OF_SIGHT_SECONDS = 1
_IGNORE_SECONDS = 20
_MOST_STUCK_ROUNDS, _MOST_NESTED = 3, 3


def defend(context: JobContext, entity_id: int) -> str | None:
    """Until one mob is dealt with. Returns what happened, or None when nothing did."""
    client, fight = context.client, Fight(context)
    if context.session.upkeep.armour:
        armour.put_on(context)
    give_up, seen_at = client.now() + _LONGEST_FIGHT, client.now()
    # Walls that have let a mob in are no help a second time.
    is_first = context.needs.reflexes.count("combat") < _MOST_NESTED
    fought, stuck_rounds, may_retreat = "", 0, is_first
    while client.now() < give_up and stuck_rounds < _MOST_STUCK_ROUNDS:
        foes = foes_of(context, entity_id)
        if killed := fight.has_killed(foes):
            return f"Fought a {killed} and killed it."
        if any(mob.visible for mob in foes):
            seen_at = client.now()
        threat = client.threat()
        is_worse = threat is not None and threat.kind in ("lava", "air", "buried")
        if not foes:
            # It has struck from afar, and would count as a threat for a while yet.
            client.ignore(entity_id, _IGNORE_SECONDS, unless_closing=True)
        if not foes or is_worse or client.now() - seen_at > _OUT_OF_SIGHT_SECONDS:
            return None
        target = _target_among(foes)
        entity_id = target.id
        if may_retreat and _is_outmatched(context, foes) and not any(map(is_lit, foes)):
            if report := _retreat(context, fight, foes):
                return report
            may_retreat = False
        match fight.round(target, foes):
            case "dead":
                return f"Fought a {target.name} and killed it."
            case "struck":
                fought, stuck_rounds = target.name, 0
            case "stuck":
                stuck_rounds += 1
    foes = foes_of(context, entity_id)
    is_under_fire = any(mob.archer and mob.visible for mob in foes)
    if is_under_fire and is_first and (report := _retreat(context, fight, foes)):
        return report
    client.ignore(entity_id, _IGNORE_SECONDS, unless_closing=True)
    return f"Fought a {fought}, which got away." if fought else None


def foes_of(context: JobContext, entity_id: int | None = None) -> list[Mob]:
    """Those that threaten the bot, and the one that it is fighting. Nearest first."""
    return [mob for mob in context.client.mobs(_SIGHT) if mob.threatens or mob.id == entity_id]


def _target_among(foes: Sequence[Mob]) -> Mob:
    """The nearest in sight. Of two that are equally near, the one that strikes by hand."""
    visible = [mob for mob in foes if mob.visible] or list(foes)
    return min(visible, key=lambda mob: mob.distance + (1 if mob.archer else 0))


def _is_outmatched(context: JobContext, foes: Sequence[Mob]) -> bool:
    state = context.client.state()
    weapon = best_weapon(state.inventory) or ""
    is_armed = weapon.endswith(("_sword", "_axe", "trident", "mace"))
    if any(mob.name in NEVER_FOUGHT for mob in foes) or state.health <= FLEEING_HEALTH:
        return True
    if not weapon and foes[0].name == "creeper":
        return True
    # Hiding is of no use to one who cannot heal.
    may_heal = state.food >= FOOD_TO_HEAL or eating.next_meal(context) is not None
    is_hard = may_heal and (len(foes) > 1 or foes[0].archer)
    too_many = _TOO_MANY if is_armed else _TOO_MANY - 1
    return (is_hard and state.health <= _CAREFUL_HEALTH) or len(foes) > too_many


def _retreat(context: JobContext, fight: Fight, foes: Sequence[Mob]) -> str | None:
    """Behind walls where they help, and else far away. None for a bot that is cornered."""
    client, name = context.client, foes[0].name
    is_wounded = client.last_state.health <= _CAREFUL_HEALTH
    wants_walls = is_wounded or len(foes) > 1 or foes[0].archer
    give_up, has_run = client.now() + _LONGEST_FLIGHT, False
    while foes and client.now() < give_up:
        walkers = [mob for mob in foes if not mob.archer]
        has_room = not walkers or walkers[0].distance >= _ROOM_TO_BUILD
        if wants_walls and has_room and _rest_behind_walls(context, foes[0]):
            return f"Walled itself in against a {name}."
        if any(map(is_lit, foes)):
            fight.round(foes[0], foes)
        elif fight.back_off(foes, _SAFE_DISTANCE + 2, ticks=10):
            has_run = True
        elif wants_walls and _rest_behind_walls(context, foes[0]):
            return f"Walled itself in against a {name}."
        elif not has_run or foes[0].distance < _ROOM_TO_BUILD:
            return None
        else:
            break
        chasing = {mob.id for mob in foes}
        foes = [m for m in client.mobs(_SAFE_DISTANCE) if m.threatens or m.id in chasing]
    return f"Fled from a {name}."


def _rest_behind_walls(context: JobContext, foe: Mob) -> bool:
    client, shelter = context.client, Shelter(context)
    if not shelter.close(towards=foe.position):
        return False
    began = client.now()
    with client.guarded():
        while client.now() - began < _LONGEST_REST:
            if context.session.upkeep.eat:
                eating.eat_until(context, 20 if client.state().health < _HEALED else 0)
            state = client.state()
            is_healing = state.health < _HEALED and state.food >= FOOD_TO_HEAL
            has_rested = client.now() - began >= _SHORTEST_REST and not is_healing
            if has_rested and not shelter.is_besieged():
                break
            shelter.wait(1)
        # One who has not healed would only be driven in again.
        lurking = next((mob for mob in client.mobs(_SIGHT) if mob.hostile), None)
        is_weak = client.state().health <= _CAREFUL_HEALTH
        if not (lurking and is_weak and shelter.tunnel_away(lurking.position)):
            shelter.open()
    return True
