"""Packets written and read from the protocol's documentation. No library has a say."""

import socket
import struct


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def prefixed(value):
    """A string or a byte array, after its length."""
    raw = value.encode() if isinstance(value, str) else value
    return varint(len(raw)) + raw


def nbt_text(text):
    return b"\x08" + struct.pack(">H", len(text.encode())) + text.encode()


def read_varint(stream):
    value, shift = 0, 0
    while byte := stream.read(1):
        value |= (byte[0] & 127) << shift
        if byte[0] < 128:
            return value
        shift += 7
    raise EOFError("the other side has left")


class ScriptedServer:
    """Takes one client. The test says what to send, and reads what comes."""

    def __init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(60)
        self.port = self._listener.getsockname()[1]

    def accept(self):
        self._socket, _ = self._listener.accept()
        self._socket.settimeout(60)
        self._stream = self._socket.makefile("rb")

    def send(self, packet_id, *fields):
        self._socket.sendall(prefixed(varint(packet_id) + b"".join(fields)))

    def read_through(self, last_id):
        """Each packet as (id, body), up to and with the first that has this id."""
        packets = []
        while not packets or packets[-1][0] != last_id:
            packet = self._stream.read(read_varint(self._stream))
            packets.append((packet[0], packet[1:]))
        return packets

    def read(self, packet_id):
        return self.read_through(packet_id)[-1][1]

    def close(self):
        for name in ("_stream", "_socket", "_listener"):
            if part := getattr(self, name, None):
                part.close()
