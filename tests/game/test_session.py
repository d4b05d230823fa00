"""The bridge against a scripted server of game version 1.21.8, with and without its tuning."""

import json
import struct
import subprocess
from contextlib import closing
from enum import IntEnum
from pathlib import Path
from random import Random

import pytest

from minefleet.local.toolchain import bridge_directory, node_command
from minefleet.workers.runtime.refusals import Refusal, judge
from support.scripted_server import ScriptedServer, nbt_text, prefixed, varint

pytestmark = [pytest.mark.xdist_group("session"), pytest.mark.slow]

ALICE, BOB, PACK = (bytes([number]) * 16 for number in (1, 2, 3))
YES, NO = b"\x01", b"\x00"


class Down(IntEnum):
    """The ids of the server's packets. Those without a state in their name belong to play."""

    LOGIN_SUCCESS = 0x02
    LOGIN_COOKIE_REQUEST = 0x05
    CONFIG_COOKIE_REQUEST = 0x00
    CONFIG_FINISH = 0x03
    CONFIG_KEEP_ALIVE = 0x04
    CONFIG_REGISTRY = 0x07
    CONFIG_ADD_PACK = 0x09
    CONFIG_STORE_COOKIE = 0x0A
    CONFIG_TRANSFER = 0x0B
    COOKIE_REQUEST = 0x15
    KEEP_ALIVE = 0x26
    LOGIN = 0x2B
    PLAYER_CHAT = 0x3A
    PLAYER_INFO = 0x3F
    ADD_PACK = 0x4A
    HEALTH = 0x61
    START_CONFIGURATION = 0x6F
    SYSTEM_CHAT = 0x72


class Up(IntEnum):
    LOGIN_ACKNOWLEDGED = 0x03
    LOGIN_COOKIE = 0x04
    CONFIG_SETTINGS = 0x00
    CONFIG_COOKIE = 0x01
    CONFIG_FINISHED = 0x03
    CONFIG_KEEP_ALIVE = 0x04
    CONFIG_PACK = 0x06
    SIGNED_COMMAND = 0x07
    CHAT = 0x08
    CHAT_SESSION = 0x09
    CONFIGURATION_ACKNOWLEDGED = 0x0F
    COOKIE = 0x14
    KEEP_ALIVE = 0x1B
    PLAYER_LOADED = 0x2B
    PACK = 0x30


class Script:
    def __init__(self, node, server):
        self.server = server
        self._node = node
        self._last_event = 0

    def begin(self, name, **args):
        print(json.dumps([name, args]), file=self._node.stdin, flush=True)

    def answer(self):
        return json.loads(self._node.stdout.readline())

    def call(self, name, **args):
        self.begin(name, **args)
        return self.answer()

    def events_through(self, last_type):
        found = []
        for _ in range(30):
            for event in self.call("events", after=self._last_event):
                self._last_event = event["number"]
                found += [event] if event["type"] != "state" else []
                if event["type"] == last_type:
                    return found
        raise AssertionError(f"no {last_type} event among {found}")

    def connect(self):
        login = {"username": "alice", "auth": "offline", "version": "1.21.8", "viewDistance": 2}
        self._last_event = self.call("leave")
        self.call("join", login={"host": "127.0.0.1", "port": self.server.port, **login})
        self.server.accept()
        for _ in ("handshake", "login start"):
            self.server.read(0x00)

    def log_in(self):
        self.server.send(Down.LOGIN_SUCCESS, ALICE, prefixed("alice"), varint(0))
        self.server.read(Up.LOGIN_ACKNOWLEDGED)

    def finish_configuration(self):
        send = self.server.send
        height = b"\x03\x00\x05min_y" + struct.pack(">i", -64)
        height += b"\x03\x00\x06height" + struct.pack(">i", 384)
        overworld = prefixed("minecraft:overworld") + YES + b"\x0a" + height + b"\x00"
        send(Down.CONFIG_REGISTRY, prefixed("minecraft:dimension_type"), varint(1), overworld)
        chat = b"\x0a\x00\x04chat\x08\x00\x0ftranslation_key\x00\x0echat.type.text"
        chat += b"\x09\x00\x0aparameters\x08\x00\x00\x00\x02\x00\x06sender\x00\x07content\x00"
        kind = prefixed("minecraft:chat") + YES + b"\x0a" + chat + b"\x00"
        send(Down.CONFIG_REGISTRY, prefixed("minecraft:chat_type"), varint(1), kind)
        send(Down.CONFIG_FINISH)
        return self.server.read_through(Up.CONFIG_FINISHED)

    def enter_world(self):
        """Returns what the bot sent up to its `player_loaded`."""
        world = prefixed("minecraft:overworld")
        limits = varint(20) + varint(2) + varint(2) + NO + YES + NO
        spawn = varint(0) + world + bytes(8) + b"\x00\xff" + NO * 3 + varint(0) + varint(63)
        self.server.send(Down.LOGIN, struct.pack(">i", 1), NO, varint(1), world, limits, spawn, NO)
        players = [uuid + prefixed(name) + NO for uuid, name in ((ALICE, "alice"), (BOB, "bob"))]
        self.server.send(Down.PLAYER_INFO, b"\x01", varint(2), *players)
        self.server.send(Down.HEALTH, struct.pack(">f", 20), varint(20), struct.pack(">f", 5))
        return self.server.read_through(Up.PLAYER_LOADED)

    def join(self):
        self.connect()
        self.log_in()
        self.finish_configuration()
        self.enter_world()
        self.events_through("joined")

    def sent_so_far(self, ask=Down.KEEP_ALIVE, answer=Up.KEEP_ALIVE):
        """The bot answers a keep-alive after all that came before it."""
        self.server.send(ask, bytes(8))
        return self.server.read_through(answer)[:-1]

    def system_line(self, text):
        self.server.send(Down.SYSTEM_CHAT, nbt_text(text), NO)

    def signed_lines(self, count):
        signatures = [Random(index).randbytes(256) for index in range(count)]
        for index, signature in enumerate(signatures):
            head = varint(index) + BOB + varint(index) + YES + signature
            body = prefixed("hi") + bytes(16) + varint(0) + NO + varint(0)
            self.server.send(Down.PLAYER_CHAT, head, body, varint(1), nbt_text("bob"), NO)
        self.sent_so_far()
        return signatures


@pytest.fixture(scope="module", params=["tuned", "plain"])
def node(request):
    program, env = node_command()
    command = [program, Path(__file__).with_name("session.js"), bridge_directory(), request.param]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=env, **pipes) as process:
        yield process
        process.kill()


@pytest.fixture
def script(node):
    with closing(ScriptedServer()) as server:
        yield Script(node, server)


def java_hash(values):
    result = 1
    for value in values:
        result = (31 * result + value) % 2**32
    return result


def checksum(signatures):
    """Of the last 20 signatures, oldest first, each hashed as Java hashes signed bytes."""
    hashes = [java_hash(struct.unpack("256b", signature)) for signature in signatures[-20:]]
    return java_hash(hashes) % 256 or 1


def test_a_resource_pack_is_answered_once_and_by_its_id(script):
    offer = (PACK, prefixed("http://packs.invalid/a.zip"), prefixed(""), YES, NO)
    accepted_downloaded_loaded = [PACK + varint(result) for result in (3, 4, 0)]
    script.connect()
    script.log_in()
    script.server.send(Down.CONFIG_ADD_PACK, *offer)
    answers = [body for kind, body in script.finish_configuration() if kind == Up.CONFIG_PACK]
    assert answers == accepted_downloaded_loaded
    script.enter_world()
    script.server.send(Down.ADD_PACK, *offer)
    answers = [body for kind, body in script.sent_so_far() if kind == Up.PACK]
    assert answers == accepted_downloaded_loaded


def test_the_server_accepts_the_checksum_after_more_than_twenty_signed_lines(script):
    script.join()
    script.call("sign_in")
    signatures = script.signed_lines(23)
    for line, packet_id, newly_seen in (("hi", Up.CHAT, 23), ("/list", Up.SIGNED_COMMAND, 0)):
        script.call("joinCommand", line=line)
        *_, offset, a, b, c, sent = script.server.read(packet_id)
        assert (offset, a, b, c) == (newly_seen, 0xFF, 0xFF, 0x0F)
        # With 0, the game skips the check.
        assert sent in (0, checksum(signatures))


def test_a_switch_of_servers_holds_packets_and_starts_chat_and_loading_anew(script):
    script.join()
    script.call("sign_in")
    script.signed_lines(3)
    script.server.send(Down.START_CONFIGURATION)
    script.server.read(Up.CONFIGURATION_ACKNOWLEDGED)
    script.events_through("switching")
    assert script.call("state")["code"] == "DISCONNECTED"
    script.call("swing")
    sent = script.sent_so_far(Down.CONFIG_KEEP_ALIVE, Up.CONFIG_KEEP_ALIVE)
    assert [kind for kind, _ in sent] == [Up.CONFIG_SETTINGS]
    script.finish_configuration()
    script.call("swing")
    assert script.sent_so_far() == []

    (session,) = [body for kind, body in script.enter_world() if kind == Up.CHAT_SESSION]
    assert session[:16] != bytes(16)
    assert session[16:24] == struct.pack(">q", 5000)
    assert session.endswith(prefixed("certified"))
    script.events_through("joined")
    script.call("joinCommand", line="hi")
    assert script.server.read(Up.CHAT)[-5:-1] == bytes(4), "nothing has been seen on this server"


def test_a_second_login_without_configuration_is_a_switch_too(script):
    script.join()
    script.enter_world()
    assert [event["type"] for event in script.events_through("joined")] == ["switching", "joined"]


def test_cookies_are_kept_and_every_request_is_answered(script):
    server, key = script.server, prefixed("lobby:ticket")
    script.connect()
    server.send(Down.LOGIN_COOKIE_REQUEST, key)
    assert server.read(Up.LOGIN_COOKIE) == key + NO
    script.log_in()
    server.send(Down.CONFIG_STORE_COOKIE, key, prefixed(b"\x00\xff"))
    server.send(Down.CONFIG_COOKIE_REQUEST, key)
    assert server.read(Up.CONFIG_COOKIE) == key + YES + prefixed(b"\x00\xff")
    script.finish_configuration()
    script.enter_world()
    server.send(Down.COOKIE_REQUEST, key)
    assert server.read(Up.COOKIE) == key + YES + prefixed(b"\x00\xff")


def test_a_transfer_is_refused_and_its_address_is_told(script):
    script.connect()
    script.log_in()
    script.server.send(Down.CONFIG_TRANSFER, prefixed("127.0.0.1"), varint(script.server.port))
    reason = script.events_through("left")[-1]["reason"]
    assert f"127.0.0.1:{script.server.port}" in reason
    assert judge(reason)[0] is Refusal.FINAL


def test_each_kind_of_unreadable_packet_is_reported_once_and_the_next_is_read(script):
    script.join()
    for _ in range(2):
        script.server.send(Down.HEALTH, b"\x41")
        script.server.send(Down.SYSTEM_CHAT, b"\x63not a tag")
        script.server.send(0x3FF, b"new")
        script.server.send(Down.KEEP_ALIVE, bytes(10))
    script.system_line("still here")
    *reports, _ = script.events_through("notice")
    assert [(one["state"], one["id"], one["name"], one["dropped"]) for one in reports] == [
        ("play", Down.HEALTH, "update_health", True),
        # It is read with bytes left over, and then its reader fails.
        ("play", Down.SYSTEM_CHAT, "system_chat", False),
        ("play", Down.SYSTEM_CHAT, "system_chat", True),
        ("play", 0x3FF, None, True),
        ("play", Down.KEEP_ALIVE, "keep_alive", False),
    ]


def test_the_speaker_is_found_in_the_formats_of_chat_plugins(script):
    speakers = {
        "<bob> alice: hi": ("bob", "alice: hi"),
        "<[Admin] bob> hi": ("bob", "hi"),
        "[12:30] [VIP] bob: <alice> hi": ("bob", "<alice> hi"),
        "Owner | bob » hi: there": ("bob", "hi: there"),
        "alice >> hi": ("alice", "hi"),
        "You are muted, alice: hi": (None, "You are muted, alice: hi"),
        "Warning: alice: hi": (None, "Warning: alice: hi"),
    }
    script.join()
    for line, (speaker, text) in speakers.items():
        script.system_line(line)
        (event,) = script.events_through("chat" if speaker else "notice")
        assert (event.get("speaker"), event["text"]) == (speaker, text)
        is_guess = speaker and not line.startswith("<bob>")
        assert event.get("guessed_from") == (line if is_guess else None)
