import pytest

from minefleet.game.gamerules import respelled, run_in_either_spelling


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("gamerule keepInventory true", "gamerule keep_inventory true"),
        ("/gamerule doDaylightCycle false", "/gamerule advance_time false"),
        ("gamerule doMobSpawning", "gamerule spawn_mobs"),
        ("gamerule doFireTick false", "gamerule fire_spread_radius_around_player 0"),
        ("gamerule disableRaids true", "gamerule raids false"),
        (
            "execute in the_end run gamerule spawnRadius 0",
            "execute in the_end run gamerule respawn_radius 0",
        ),
    ],
)
def test_a_rule_is_respelled_both_ways(old: str, new: str) -> None:
    assert (respelled(old), respelled(new)) == (new, old)


@pytest.mark.parametrize("command", ["say gamerule keepInventory", "gamerule pvp true", "gamerule"])
def test_other_commands_have_one_spelling(command: str) -> None:
    assert respelled(command) is None


@pytest.mark.parametrize(
    ("command", "sent", "reply"),
    [
        ("gamerule advance_time false", 1, "Set"),
        ("gamerule doDaylightCycle false", 2, "Set"),
        ("gamerule doDaylightCycle maybe", 2, "gamerule doDaylightCycle maybe<--[HERE]"),
        ("give nothing", 1, "give nothing<--[HERE]"),
    ],
)
def test_only_a_refused_rule_is_sent_again(command: str, sent: int, reply: str) -> None:
    received = []

    def server_of_1_21_11(line: str) -> str:
        received.append(line)
        return "Set" if line == "gamerule advance_time false" else f"{line}<--[HERE]"

    assert run_in_either_spelling(server_of_1_21_11, command) == reply
    assert len(received) == sent
