"""The protocol's basic types as bytes, written without the libraries that the bot reads with."""

import struct

YES, NO = b"\x01", b"\x00"


def varint(*numbers: int) -> bytes:
    written = bytearray()
    for number in numbers:
        while number > 0x7F:
            written.append(number & 0x7F | 0x80)
            number >>= 7
        written.append(number)
    return bytes(written)


def string(text: str) -> bytes:
    return varint(len(text.encode())) + text.encode()


def floats(*numbers: float) -> bytes:
    return struct.pack(f">{len(numbers)}f", *numbers)


def doubles(*numbers: float) -> bytes:
    return struct.pack(f">{len(numbers)}d", *numbers)


def int32(number: int) -> bytes:
    return struct.pack(">i", number)


def array(*elements: bytes) -> bytes:
    return varint(len(elements)) + b"".join(elements)


def text_tag(text: str) -> bytes:
    """A nameless NBT string."""
    return b"\x08" + struct.pack(">H", len(text)) + text.encode()


COMPOUND_TAG = b"\x0a" + b"\x01\x00\x01a\x07" + b"\x00"
"""{a: 7b}"""


def packed_velocity(x: float, y: float, z: float) -> bytes:
    """From 1.21.9, for parts of at most 1: three bits of scale, then 15 bits for each part."""
    packed = 1
    for part, shift in ((x, 3), (y, 18), (z, 33)):
        packed |= round((part + 1) / 2 * 32766) << shift
    return struct.pack("<H", packed & 0xFFFF) + struct.pack(">I", packed >> 16)
