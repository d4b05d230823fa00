"""A fleet whose server, the practice world, is seen through a relay that adds packets."""

import socket
import threading
from contextlib import closing, suppress

import pytest

from minefleet import Fleet
from minefleet.local.world import start_world
from minefleet.models.settings import WorldSettings
from minefleet.workers.runtime.refusals import Refusal, judge
from support.scripted_server import prefixed, read_varint, varint
from support.stage import until

pytestmark = pytest.mark.slow

HEALTH, TRANSFER = 0x62, 0x7A
"""Packet ids of game version 1.21.4."""


class Relay:
    def __init__(self, world_port):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._writing = threading.Lock()
        self._start(self._accept, world_port)

    def add(self, packet_id, *fields):
        """Sent to the latest client, between two packets of the world's, and not compressed."""
        with self._writing:
            self._client.sendall(prefixed(varint(0) + varint(packet_id) + b"".join(fields)))

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self, world_port):
        while True:
            self._client, _ = self._listener.accept()
            world = socket.create_connection(("127.0.0.1", world_port))
            self._start(self._copy, self._client, world)
            self._start(self._copy, world, self._client)

    def _copy(self, source, target):
        with target, source.makefile("rb") as stream:
            try:
                while True:
                    packet = prefixed(stream.read(read_varint(stream)))
                    with self._writing:
                        target.sendall(packet)
            finally:
                target.shutdown(socket.SHUT_RDWR)

    def _start(self, work, *arguments):
        def run():
            with suppress(OSError, EOFError):
                work(*arguments)

        threading.Thread(target=run, daemon=True).start()


@pytest.mark.practice_world
def test_what_a_server_does_to_the_connection_reaches_the_memory(tmp_path):
    world = start_world(WorldSettings(rules="paper"), None, tmp_path / "world.log", "password")
    try:
        with closing(Relay(world.port)) as relay:
            server = {"address": f"127.0.0.1:{relay.port}", "join_commands": ["/me waves"]}
            # So that the bot opens no second connection to ask.
            server["version"] = "1.21.4"
            rcon = {"address": world.rcon_address, "password": "password"}
            with Fleet.launch(
                home=tmp_path / "home", server=server, rcon=rcon, flower=False
            ) as fleet:

                def events(name):
                    entries = fleet.memory("alice", 100, ["event"])
                    return [entry.text for entry in entries if entry.data["event"] == name]

                def waves():
                    return len(fleet.memory("alice", 100, ["conversation"]))

                relay.add(HEALTH, b"\x41")
                assert "update_health was dropped" in until(lambda: events("unreadable_packet"))[0]

                fleet.console("reconfigure alice 0")
                until(lambda: len(events("joined")) == 2)
                assert waves() == 1, "join commands are sent once a connection"

                relay.add(TRANSFER, prefixed("127.0.0.1"), varint(world.port))
                assert f"transfer the bot to {world.address}" in until(lambda: events("left"))[0]
                until(lambda: len(events("joined")) == 3 and waves() == 2)

                relay.add(HEALTH, b"\x41")
                assert (
                    fleet.submit("alice", {"action_type": "chat", "message": "hi"}).wait().success
                )
                assert len(events("unreadable_packet")) == 1
    finally:
        world.stop()
    logs = "".join(log.read_text() for log in (tmp_path / "home" / "logs").glob("w*.log"))
    assert logs.count("update_health was dropped") == 1


def test_a_missing_profile_key_is_final_only_for_a_bot_that_does_not_sign_in():
    reason = '{"translate":"multiplayer.disconnect.missing_public_key"}'
    refusal, fix = judge(reason)
    assert (refusal, "enforce-secure-profile" in fix) == (Refusal.FINAL, True)
    assert judge(reason, signs_in=True)[0] is Refusal.PASSING
