"""The game server's remote console."""

import socket
import struct
import threading
from contextlib import suppress

from minefleet.errors import BadInput, ServerUnavailable
from minefleet.models.settings import RCON_PORT, split_address

MAX_COMMAND_BYTES = 1446
"""What fits into the one packet that Mojang's server reads."""

_RESPONSE, _COMMAND, _LOGIN = 0, 2, 3
_REPLY_PIECE = 4096
_LARGEST_PACKET = 1 << 20


class Rcon:
    """One connection, opened on first use and shared safely between threads."""

    def __init__(self, address: str, password: str, timeout: float = 30) -> None:
        self._address = address
        self._password = password
        self._timeout = timeout
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()
        self._last_id = 0

    def run(self, command: str) -> str:
        """Runs a command, once, and returns the server's reply."""
        command = command.strip().removeprefix("/")
        if not command or any(character in command for character in "\n\r\0"):
            raise BadInput('Give one server command on one line, such as "time set day".')
        if len(command.encode(errors="replace")) > MAX_COMMAND_BYTES:
            raise BadInput(f"RCON takes commands of up to {MAX_COMMAND_BYTES} bytes. Shorten it.")
        with self._lock:
            try:
                return self._exchange(self._connected(), command)
            except (OSError, struct.error) as error:
                self.close()
                raise ServerUnavailable(
                    f"RCON at {self._address} does not answer ({error}). Check that the server "
                    "runs, and its enable-rcon and rcon.port settings."
                ) from None

    def close(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None

    def _connected(self) -> socket.socket:
        if self._socket and not _has_hung_up(self._socket):
            self._socket.settimeout(self._timeout)
            return self._socket
        self.close()
        link = socket.create_connection(split_address(self._address, RCON_PORT), self._timeout)
        self._socket = link
        self._send(link, _LOGIN, self._password)
        if _receive(link)[0] == -1:
            self.close()
            raise ServerUnavailable(
                f"RCON at {self._address} refused the password. "
                "Set MINEFLEET_RCON_PASSWORD to the server's rcon.password."
            )
        return link

    def _exchange(self, link: socket.socket, command: str) -> str:
        self._send(link, _COMMAND, command)
        _, reply = _receive(link)
        if len(reply) >= _REPLY_PIECE:
            # Nothing marks the last piece of a long reply, but the answer to a second request does.
            marker = self._send(link, _RESPONSE, "")
            while (piece := _receive(link))[0] != marker:
                reply += piece[1]
        return reply.decode(errors="replace")

    def _send(self, link: socket.socket, kind: int, text: str) -> int:
        self._last_id += 1
        packet = struct.pack("<ii", self._last_id, kind) + text.encode(errors="replace") + b"\0\0"
        link.sendall(struct.pack("<i", len(packet)) + packet)
        return self._last_id


def _has_hung_up(link: socket.socket) -> bool:
    """Whether the server closed the connection since the last command, as it does on a restart."""
    link.setblocking(False)
    with suppress(OSError):
        try:
            link.recv(1, socket.MSG_PEEK)
        except BlockingIOError:
            return False
    return True


def _receive(link: socket.socket) -> tuple[int, bytes]:
    (length,) = struct.unpack("<i", _read(link, 4))
    if not 10 <= length <= _LARGEST_PACKET:
        raise OSError("the service on that port is not RCON")
    packet = _read(link, length)
    return struct.unpack("<i", packet[:4])[0], packet[8:-2]


def _read(link: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := link.recv(size - len(data))):
            raise OSError("the connection was closed")
        data += more
    return data
