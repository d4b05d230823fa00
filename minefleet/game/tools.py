"""Which tool to dig with and which weapon to fight with. None stands for the bare hand."""

from collections.abc import Iterable

from minefleet.game.facts import FACTS
from minefleet.game.registry import BlockType

TIERS = ("wooden", "stone", "copper", "golden", "iron", "diamond", "netherite")
"""From the cheapest to the most expensive."""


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


def dig_seconds(block: BlockType, tool: str | None) -> float:
    """An estimate for planning: on dry ground, and without enchantments or effects."""
    factor = 1.5 if yields_drop(block, tool) else 5
    return block.hardness * factor / block.tool_speeds.get(tool or "", 1)


def best_weapon(carried: Iterable[str]) -> str | None:
    """What deals the most damage a second, or None if nothing beats the hand."""
    candidates: list[str | None] = [None, *sorted(carried, key=tool_rank)]
    return max(candidates, key=lambda weapon: _stats(weapon)["damage"] / attack_interval(weapon))


def attack_interval(weapon: str | None) -> float:
    """Seconds from one hit until the next deals its full damage."""
    return max(1 / _stats(weapon)["hitsPerSecond"], float(FACTS["immuneSecondsAfterHit"]))


def tool_rank(tool: str) -> tuple[int, str]:
    """A sort key that puts cheap tools first. Shears rank with the iron they are made of."""
    tier = tool.partition("_")[0]
    return TIERS.index(tier if tier in TIERS else "iron"), tool


def _stats(weapon: str | None) -> dict[str, float]:
    weapons: dict[str, dict[str, float]] = FACTS["weapons"]
    return weapons.get(weapon or "", weapons["hand"])
