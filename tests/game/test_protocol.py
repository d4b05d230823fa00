"""What the bridge writes, as each version's parser reads it. No real server is involved."""

from pathlib import Path

import pytest

from minefleet.local.toolchain import bridge_directory
from support.registries import run_node, versions

pytestmark = pytest.mark.slow

BREAD = {"name": "bread", "count": 5, "limit": 64, "uses": None, "variant": ""}
BREAD |= {"enchantments": {}, "custom_name": ""}
MAIN_HAND = (0, "main_hand")


def play(version, *named):
    return run_node(Path(__file__).with_name("protocol.js"), bridge_directory(), version, *named)


@pytest.mark.parametrize("version", versions("1.16.5 1.17 26.1"))
def test_the_bridge_clicks_digs_places_eats_strikes_speaks_and_dies(version):
    played = play(version)
    answers = played["answers"]

    def read(*names):
        return [packet["fields"] for packet in played["received"] if packet["name"] in names]

    assert (answers["taken"]["cursor"], any(answers["taken"]["slots"])) == (BREAD, False)
    # A client that predicted this click would believe the bread put down.
    assert answers["refused"] == answers["taken"]
    assert (answers["moved"]["cursor"], answers["moved"]["slots"][37]) == (None, BREAD)
    clicks = read("window_click")
    assert [click["slot"] for click in clicks if click["slot"] != -999] == [36, 9, 10, 10, 37]
    assert not any(click.get("cursorItem", {}).get("itemId") == 0 for click in clicks)

    outcomes = [answers[name] for name in ("dig", "place", "eat", "attack")]
    assert outcomes == ["broken", "placed", True, "struck"]
    leaves = {"x": 10, "y": 64, "z": 8}
    assert [dig["status"] for dig in read("block_dig") if dig["location"] == leaves] == [0, 2]
    # This server does not take the dig for an instant one, and so waits for its finish.
    assert answers["instant"] == "broken"
    numbered = read("block_dig", "block_place", "use_item")
    sequence = [one["sequence"] for one in numbered if one.get("sequence")]
    assert sequence == (list(range(1, 7)) if "sequence" in numbered[0] else [])
    assert answers["unanswered"] == "NOT_CONFIRMED"
    (placed,) = read("block_place")
    assert placed["location"] == {"x": 6, "y": 63, "z": 8}
    assert (placed["direction"], placed["cursorY"]) == (1, 1)
    assert 0 < placed["cursorX"] < 1
    assert placed["hand"] in MAIN_HAND
    sneaks = [action["actionId"] == "start_sneaking" for action in read("entity_action")]
    assert (sneaks or [keys["inputs"]["shift"] for keys in read("player_input")]) == [True, False]
    assert [hit.get("target", hit.get("entityId")) for hit in read("use_entity", "attack")] == [2]
    lines = read("chat", "chat_message", "chat_command")
    assert [line.get("message") or f"/{line['command']}" for line in lines] == ["hello", "/list"]
    assert answers["death"]["cause"] == "alice drowned"


@pytest.mark.parametrize(("named", "server"), [("1.21.7", "1.21.8")])
def test_a_release_without_data_of_its_own_can_be_named(named, server):
    assert play(server, named)["answers"]["state"]["version"] == server
