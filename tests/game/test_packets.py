"""What the bridge makes of bytes that no library wrote, with bridge/tuning on and off."""

import json
import os
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

from minefleet.local.toolchain import bridge_directory
from support.components import UUID, numbers, sample_of
from support.registries import evaluate, run_node, versions
from support.wire import NO, YES, array, doubles, floats, packed_velocity, varint

pytestmark = [pytest.mark.xdist_group("packets"), pytest.mark.slow]

BOT, MOB = 1, 2
ITEM, NEXT_ITEM = 20, 21
PUSH = (0.4, 0.36, -0.25)
MOB_FLAGS, AGGRESSIVE = 15, 0x04
OFTEN_NEUTRAL = ("spider", "cave_spider", "piglin")

_IDS = """{
  packets: registry.protocol.play.toClient.types.packet[1][0].type[1].mappings,
  components: registry.protocol.types.SlotComponentType[1].mappings,
  entities: Object.fromEntries(registry.entitiesArray.map(({ id, name }) => [id, name])),
}"""


def cases(tuning, sample):
    return [(version, tuning) for version in versions(sample) if numbers(version) >= (1, 20, 5)]


class Packets:
    """Only the numbers that stand for names come from minecraft-data."""

    def __init__(self, version):
        self.version = version
        tables = evaluate(version, _IDS)
        self.ids, self.components, self.entities = (
            {name: int(number, 0) for number, name in tables[table].items()}
            for table in ("packets", "components", "entities")
        )

    def since(self, version):
        return numbers(self.version) >= numbers(version)

    def packet(self, name, *fields):
        return (varint(self.ids[name]) + b"".join(fields)).hex()

    def window_with(self, component):
        value = varint(self.components[component]) + sample_of(component, self.version)
        slots = [varint(0)] * 46
        slots[36:38] = varint(1, ITEM, 1, 0) + value, varint(5, NEXT_ITEM, 0, 0)
        return self.packet("window_items", varint(0, 1), array(*slots), varint(0))

    def velocity(self, *parts):
        if self.since("1.21.9"):
            return packed_velocity(*parts)
        return b"".join(round(part * 8000).to_bytes(2, signed=True) for part in parts)

    def explosion(self):
        place, sound = doubles(8, 64, 8), varint(1)
        # A particle that has no data.
        particle = varint(3)
        if not self.since("1.21.2"):
            rest = floats(3), array(), floats(*PUSH), varint(0), particle, particle, sound
        elif not self.since("1.21.9"):
            rest = YES, doubles(*PUSH), particle, sound
        else:
            rest = floats(3), bytes(4), YES, doubles(*PUSH), particle, sound, array()
        return self.packet("explosion", place, *rest)

    def mob_beside_the_bot(self, name):
        start = varint(MOB), UUID, varint(self.entities[name]), doubles(10, 64, 8.5)
        still, angles = self.velocity(0, 0, 0), bytes(3) + varint(0)
        rest = (still, angles) if self.since("1.21.9") else (angles, still)
        gone = self.packet("entity_destroy", array(varint(MOB)))
        return [gone, self.packet("spawn_entity", *start, *rest)]

    def flags(self, value):
        return self.packet(
            "entity_metadata", varint(MOB), bytes([MOB_FLAGS]), NO, bytes([value, 255])
        )

    def script(self):
        steps = {f"item {name}": [self.window_with(name)] for name in self.components}
        steps["blow"] = [self.packet("entity_velocity", varint(BOT), self.velocity(*PUSH))]
        steps["explosion"] = [self.explosion()]
        for name in (*OFTEN_NEUTRAL, "zombie"):
            steps[name] = self.mob_beside_the_bot(name)
            steps[f"angry {name}"] = [self.flags(AGGRESSIVE)]
            steps[f"calmed {name}"] = [self.flags(0)]
        return steps


@cache
def script_for(version):
    return json.dumps(Packets(version).script())


@pytest.fixture(
    scope="module",
    params=[*cases("on", "1.20.6 1.21.1 1.21.3 1.21.11 26.1"), *cases("off", "1.21.1 26.1")],
    ids="{0[0]}-tuning-{0[1]}".format,
)
def seen(request):
    version, tuning = request.param
    script = Path(__file__).with_name("packets.js")
    with patch.dict(os.environ, MINEFLEET_TUNING=tuning):
        return run_node(script, bridge_directory(), version, script_for(version))


def test_a_window_is_read_whatever_component_an_item_has(seen):
    windows = {label: seen[label]["items"] for label in seen if label.startswith("item ")}
    assert len(windows) >= 56
    whole = [[ITEM, 1], [NEXT_ITEM, 5]]
    assert [label for label, items in windows.items() if items != whole] == []


def test_every_packet_is_read_to_its_last_byte(seen):
    assert {label: step["unreadable"] for label, step in seen.items() if step["unreadable"]} == {}


@pytest.mark.parametrize("cause", ["blow", "explosion"])
def test_the_bot_is_knocked_back(seen, cause):
    assert seen[cause]["velocity"] == pytest.approx(PUSH, abs=1e-3)


@pytest.mark.parametrize("name", OFTEN_NEUTRAL)
def test_a_mob_that_is_often_neutral_is_a_threat_only_while_it_attacks(seen, name):
    moods = [seen[label] for label in (name, f"angry {name}", f"calmed {name}")]
    assert [mood["kinds"][name] for mood in moods] == ["mob", "hostile", "mob"]
    assert [mood["threat"] for mood in moods] == [None, MOB, None]


def test_a_zombie_is_always_a_threat(seen):
    assert (seen["zombie"]["kinds"], seen["zombie"]["threat"]) == ({"zombie": "hostile"}, MOB)


@pytest.mark.parametrize(("setting", "is_tuned"), [("", True), ("off", False)])
def test_the_tuning_can_be_switched_off(monkeypatch, setting, is_tuned):
    monkeypatch.setenv("MINEFLEET_TUNING", setting)
    script = "require(process.argv[1]); console.log(/codecs/.test(Object.keys(require.cache)))"
    assert run_node("-e", script, bridge_directory() / "tuning") is is_tuned
