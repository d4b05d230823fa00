"""Which tool to dig with and which weapon to fight with. None stands for the bare hand."""

from collections.abc import Iterable

from minefleet.game.registry import BlockType

TIERS = ("wooden", "stone", "copper", "golden", "iron", "diamond", "netherite")
"""From the cheapest to the most expensive."""

# Damage of a full hit, and full hits a second, for each of the TIERS.
_TIERED_WEAPONS = {
    "sword": ((4, 5, 5, 4, 6, 7, 8), (1.6,) * 7),
    "axe": ((7, 9, 9, 7, 9, 9, 10), (0.8, 0.8, 0.8, 1.0, 0.9, 1.0, 1.0)),
    "pickaxe": ((2, 3, 3, 2, 4, 5, 6), (1.2,) * 7),
    "shovel": ((2.5, 3.5, 3.5, 2.5, 4.5, 5.5, 6.5), (1.0,) * 7),
    "hoe": ((1,) * 7, (1.0, 2.0, 2.0, 1.0, 3.0, 4.0, 4.0)),
    "spear": ((1, 2, 2, 1, 3, 4, 5), (1.54, 1.33, 1.18, 1.05, 1.05, 0.95, 0.87)),
}
_OTHER_WEAPONS = {"trident": (9, 1.1), "mace": (6, 0.6)}
_HAND = (1, 4.0)
# A mob that was just hurt ignores further hits for ten ticks.
_IMMUNE_SECONDS = 0.5


def yields_drop(block: BlockType, tool: str | None) -> bool:
    return not block.harvest_tools or tool in block.harvest_tools


def lowest_tool(block: BlockType) -> str | None:
    """The cheapest tool that yields the drop, or None if the hand does."""
    return min(block.harvest_tools, key=tool_rank, default=None)


def best_tool(block: BlockType, carried: Iterable[str]) -> str | None:
    """The fastest tool that yields the drop, else the fastest; None if the hand is as good."""

    def merit(tool: str | None) -> tuple[bool, float]:
        # Digging costs a sword double wear, which the little it gains on plants does not repay.
        spared = tool is not None and tool.endswith("_sword") and tool not in block.harvest_tools
        helps = tool is not None and block.hardness > 0 and not spared
        return yields_drop(block, tool), block.tool_speeds.get(tool, 1) if tool and helps else 1

    # Of equals the first wins: the hand, then the cheaper tool.
    candidates: list[str | None] = [None, *sorted(carried, key=tool_rank)]
    return max(candidates, key=merit)


def best_weapon(carried: Iterable[str]) -> str | None:
    """What deals the most damage a second, or None if nothing beats the hand."""
    candidates: list[str | None] = [None, *sorted(carried, key=tool_rank)]
    return max(candidates, key=lambda weapon: _attack(weapon)[0] / attack_interval(weapon))


def attack_interval(weapon: str | None) -> float:
    """Seconds from one hit until the next deals its full damage."""
    return max(1 / _attack(weapon)[1], _IMMUNE_SECONDS)


def tool_rank(tool: str) -> tuple[int, str]:
    """A sort key that puts cheap tools first. Shears rank with the iron they are made of."""
    tier = tool.partition("_")[0]
    return TIERS.index(tier if tier in TIERS else "iron"), tool


def _attack(weapon: str | None) -> tuple[float, float]:
    tier, _, kind = (weapon or "").partition("_")
    if tier in TIERS and kind in _TIERED_WEAPONS:
        damages, rates = _TIERED_WEAPONS[kind]
        return damages[TIERS.index(tier)], rates[TIERS.index(tier)]
    return _OTHER_WEAPONS.get(weapon or "", _HAND)
