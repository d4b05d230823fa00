"""Game rules under both their names: 1.21.11 renamed them all."""

import re
from collections.abc import Callable

from minefleet.game.families import words

_RENAMED = {
    "announceAdvancements": "show_advancement_messages",
    "commandBlocksEnabled": "command_blocks_work",
    "commandModificationBlockLimit": "max_block_modifications",
    "doDaylightCycle": "advance_time",
    "doEntityDrops": "entity_drops",
    "doImmediateRespawn": "immediate_respawn",
    "doInsomnia": "spawn_phantoms",
    "doLimitedCrafting": "limited_crafting",
    "doMobLoot": "mob_drops",
    "doMobSpawning": "spawn_mobs",
    "doPatrolSpawning": "spawn_patrols",
    "doTileDrops": "block_drops",
    "doTraderSpawning": "spawn_wandering_traders",
    "doVinesSpread": "spread_vines",
    "doWardenSpawning": "spawn_wardens",
    "doWeatherCycle": "advance_weather",
    "maxCommandChainLength": "max_command_sequence_length",
    "maxCommandForkCount": "max_command_forks",
    "minecartMaxSpeed": "max_minecart_speed",
    "naturalRegeneration": "natural_health_regeneration",
    "snowAccumulationHeight": "max_snow_accumulation_height",
    "spawnRadius": "respawn_radius",
    "spawnerBlocksEnabled": "spawner_blocks_work",
}
_IN_SNAKE_CASE = words("""
    allowEnteringNetherUsingPortals blockExplosionDropDecay commandBlockOutput drowningDamage
    enderPearlsVanishOnDeath fallDamage fireDamage forgiveDeadPlayers freezeDamage globalSoundEvents
    keepInventory lavaSourceConversion locatorBar logAdminCommands maxEntityCramming
    mobExplosionDropDecay mobGriefing playersNetherPortalCreativeDelay
    playersNetherPortalDefaultDelay playersSleepingPercentage projectilesCanBreakBlocks
    randomTickSpeed reducedDebugInfo sendCommandFeedback showDeathMessages spawnMonsters
    spectatorsGenerateChunks tntExplodes tntExplosionDropDecay universalAnger waterSourceConversion
""")
_NEW_NAMES = _RENAMED | {old: re.sub("([A-Z])", r"_\1", old).lower() for old in _IN_SNAKE_CASE}
_OTHER_NAMES = _NEW_NAMES | {new: old for old, new in _NEW_NAMES.items()}

# These changed their values too. Each row is one setting, in the old form and in the new.
_SETTINGS = (
    ("doFireTick false", "fire_spread_radius_around_player 0"),
    ("doFireTick true", "fire_spread_radius_around_player 128"),
    *(
        (f"{old} {off}", f"{new} {on}")
        for old, new in (
            ("disableElytraMovementCheck", "elytra_movement_check"),
            ("disablePlayerMovementCheck", "player_movement_check"),
            ("disableRaids", "raids"),
        )
        for off, on in (("true", "false"), ("false", "true"))
    ),
)
_OTHER_SETTINGS = dict(_SETTINGS) | {new: old for old, new in _SETTINGS}

_COMMAND = re.compile(r"(/?(?:execute .* run )?gamerule )(?:minecraft:)?(\w+)( \S+)?")


def respelled(command: str) -> str | None:
    """The same `gamerule` command for the other versions, or None when there is none."""
    if not (found := _COMMAND.fullmatch(command.strip())):
        return None
    start, rule, value = found.groups("")
    if setting := _OTHER_SETTINGS.get(rule + value):
        return start + setting
    return start + _OTHER_NAMES[rule] + value if rule in _OTHER_NAMES else None


def run_in_either_spelling(run: Callable[[str], str], command: str) -> str:
    """Runs any command. A game rule that the server does not know is tried by its other name."""
    reply = run(command)
    if _is_unparsed(reply) and (other := respelled(command)):
        second = run(other)
        return reply if _is_unparsed(second) else second
    return reply


def _is_unparsed(reply: str) -> bool:
    return "<--[HERE]" in reply
