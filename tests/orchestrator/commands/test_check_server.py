import json
import socket
import socketserver
import threading
from contextlib import closing, contextmanager, suppress

import pytest

from minefleet import Fleet
from minefleet.local.processes import free_port
from minefleet.local.world import start_world
from minefleet.models.settings import WorldSettings
from minefleet.rcon import Rcon
from support.scripted_server import nbt_text, prefixed, read_varint, varint
from support.shell import Shell
from support.stage import until

pytestmark = [pytest.mark.xdist_group("check-server"), pytest.mark.slow]

# Ids of the server's packets in 1.21.4.
WINDOW, SLOT, PAYLOAD, KICK, POSITION, SYSTEM_CHAT = 0x13, 0x15, 0x19, 0x1D, 0x42, 0x73
# And of the bot's.
PLAYER_COMMAND, PLAYER_INPUT = 0x28, 0x29


@contextmanager
def practice_world(folder, **settings):
    world = start_world(WorldSettings(**settings), None, folder / "world.log", "rcon-secret")
    try:
        with closing(Rcon(world.rcon_address, "rcon-secret")) as rcon:
            yield world, rcon.run
    finally:
        world.stop()


@pytest.fixture(scope="module")
def vanilla(tmp_path_factory):
    with practice_world(tmp_path_factory.mktemp("check"), rules="vanilla") as (world, _):
        yield world


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


@contextmanager
def listening(handle):
    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            with suppress(EOFError, OSError):
                handle(self.rfile, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def frames(stream):
    while True:
        yield stream.read(read_varint(stream))


def meddling(world, trigger, packets):
    """Passes everything on, and adds `packets` whenever the bot sends what `trigger` picks."""

    def handle(from_bot, bot):
        turn = threading.Lock()

        def send(*bodies):
            with turn:
                bot.sendall(b"".join(map(prefixed, bodies)))

        def pass_down():
            with suppress(EOFError, OSError), server.makefile("rb") as stream:
                for frame in frames(stream):
                    send(frame)

        with socket.create_connection(("127.0.0.1", world.port)) as server:
            threading.Thread(target=pass_down).start()
            try:
                for frame in frames(from_bot):
                    if trigger(frame):
                        # The zero says that a packet is not compressed.
                        send(*(varint(0) + packet for packet in packets))
                    server.sendall(prefixed(frame))
            finally:
                server.shutdown(socket.SHUT_RDWR)

    return listening(handle)


def refusing(version, protocol, reason, players=()):
    """Answers the status, and refuses every login."""

    def handle(stream, client):
        packets = frames(stream)
        is_status = next(packets)[-1] == 1
        next(packets)
        if not is_status:
            client.sendall(prefixed(varint(0) + prefixed(json.dumps({"translate": reason}))))
            return
        sample = [{"name": name, "id": "0"} for name in players]
        status = {"version": {"name": version, "protocol": protocol}, "players": {"sample": sample}}
        client.sendall(prefixed(varint(0) + prefixed(json.dumps(status))))
        client.sendall(prefixed(next(packets)))

    return listening(handle)


def states(report):
    return [report[name]["state"] for name in ("moves", "clicks", "chat")]


def test_a_check_leaves_the_bot_its_items_and_the_chat_as_they_were(tmp_path, shell):
    with practice_world(tmp_path, rules="vanilla") as (world, run):
        text = shell("check-server", "--server", world.address).out
        assert text.count("confirmed") == 3
        assert "1.21.4 (protocol 769)" in text and "127.0.0.1" not in text

        def player():
            reply = run("data get entity minefleet_check Pos")
            return "data:" in reply and [
                float(n.strip(" d")) for n in reply[reply.index("[") + 1 : -1].split(",")
            ]

        until(lambda: not player())
        reports, places = [], []
        check = threading.Thread(
            target=lambda: reports.append(Fleet.check_server(server=world.address))
        )
        check.start()
        until(player)
        run("give minefleet_check bread 5")
        while place := player():
            places.append((place, run("clear minefleet_check bread 0")))
        check.join()
    assert reports[0].ok
    (start, _), (end, _) = places[0], places[-1]
    farthest = max(abs(a - b) for place, _ in places for a, b in zip(place, start, strict=True))
    assert 0 < farthest < 0.2
    assert end == pytest.approx(start, abs=0.03)
    assert all("Found 5" in reply for _, reply in places[:-1])
    assert "minefleet check" not in (tmp_path / "world.log").read_text()


@pytest.mark.long
def test_a_distant_paper_server_passes_in_public_too(tmp_path, shell):
    with practice_world(tmp_path, rules="paper", latency_ms=200) as (world, _):
        whispered = shell.json("check-server", "--server", world.address)
        public = shell.json(
            "check-server", "--server", world.address, "--bot", "bob", "--public-chat"
        )
    assert states(whispered) == states(public) == ["confirmed"] * 3
    assert (whispered["ok"], whispered["unreadable"]) == (True, [])
    assert whispered["round_trip_ms"] >= 190
    assert "<bob> minefleet check" in (tmp_path / "world.log").read_text()


def test_unreadable_packets_are_reported_without_secrets(vanilla, tmp_path, shell):
    packets = [
        varint(PAYLOAD) + prefixed("minecraft:brand") + prefixed("Paper"),
        varint(SLOT) + b"\x00\x01\x00\x24\x01",
        varint(SYSTEM_CHAT) + nbt_text("Alice lives at 1 2 3"),
        varint(WINDOW) + b"\x00\x01\x2e" + b"hunter22",
        varint(KICK) + nbt_text("Wrong password: hunter22"),
    ]
    with meddling(vanilla, lambda frame: b"msg alice" in frame, packets) as address:
        file = tmp_path / "fleet.toml"
        server = f'[server]\naddress = "{address}"\njoin_commands = ["/login hunter22"]'
        file.write_text(f'bots = ["alice"]\n{server}')
        reply = shell("check-server", file, "--json", status=1)
    report = reply.json
    assert (report["brand"], states(report)) == ("Paper", ["confirmed", "confirmed", "untested"])
    assert {packet["name"]: packet["bytes"] for packet in report["unreadable"]} == {
        "set_slot": "150001002401",
        "system_chat": None,
        "window_items": None,
    }
    assert report["disconnected"] == "The server said: Wrong password: ***"
    assert "hunter22" not in reply.out + reply.err


def test_a_server_that_undoes_moves_fails(vanilla, shell):
    def is_a_sneak(frame):
        return frame[:2] in (bytes([0, PLAYER_COMMAND]), bytes([0, PLAYER_INPUT]))

    # All eight parts are relative and zero, so the bot is told to be where it is.
    put_back = varint(POSITION) + varint(99) + bytes(6 * 8 + 2 * 4) + b"\x00\x00\x00\xff"
    with meddling(vanilla, is_a_sneak, [put_back]) as address:
        text = shell("check-server", "--server", address, status=1).out
    assert "failed: The server moved the bot back" in text


@pytest.mark.parametrize(
    ("version", "protocol", "reason", "advice"),
    [
        ("1.21.4", 769, "unverified_username", 'auth = "microsoft"'),
        ("1.21.4", 769, "not_whitelisted", "Put minefleet_check on the whitelist"),
        (
            "99.1",
            9999,
            "incompatible",
            "99.1 (protocol 9999), and minefleet supports 1.16.5 to 26.1",
        ),
    ],
)
def test_a_refused_login_says_what_to_do(shell, version, protocol, reason, advice):
    with refusing(version, protocol, f"multiplayer.disconnect.{reason}") as address:
        reply = shell("check-server", "--server", address, "--json", status=2)
    assert advice in reply.err and not reply.out


def test_a_player_who_is_there_is_not_thrown_out(shell):
    with refusing("1.21.4", 769, "never asked", players=["Alice"]) as address:
        error = shell("check-server", "--server", address, "--bot", "alice", status=2).err
    assert "a second login would disconnect it" in error


def test_bad_input_is_named(shell):
    assert "--server HOST:PORT" in shell("check-server", status=2).err
    nobody = f"127.0.0.1:{free_port()}"
    assert (
        "1 to 16 letters" in shell("check-server", "--server", nobody, "--bot", "a b", status=2).err
    )
    assert "Check that the server runs" in shell("check-server", "--server", nobody, status=2).err
