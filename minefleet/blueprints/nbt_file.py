"""Opens an NBT file within limits, since a small one can unpack to any size."""

import gzip
import io
import os
import zlib
from typing import Any

import nbtlib

from minefleet.errors import BadInput
from minefleet.files import read_bytes

MAX_UNPACKED_BYTES = 64 * 1024 * 1024
_MOST_READS = 3_000_000
"""A structure file of 48 x 48 x 48 blocks, the game's largest, takes half as many."""
_GZIP = b"\x1f\x8b"
EXPORT_AGAIN = "Export it again as .schem, .litematic, .nbt or .schematic."


class _StrictReader(io.BytesIO):
    """nbtlib would go on for minutes past the end of a file, or in a long list of nothing."""

    reads = 0
    last = b""

    def read(self, size: int | None = -1) -> bytes:
        self.reads += 1
        if self.reads > _MOST_READS:
            raise OverflowError
        if len(data := super().read(size)) != size:
            raise EOFError
        # Only a list starts with one byte and then four: the type of its entries, and their count.
        if self.last == b"\0" and size == 4 and int.from_bytes(data, signed=True) > 0:
            raise ValueError
        self.last = data
        return data


def read_nbt(path: str | os.PathLike[str]) -> dict[str, Any]:
    raw = read_bytes(path)
    try:
        if raw.startswith(_GZIP):
            raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(MAX_UNPACKED_BYTES + 1)
        if len(raw) > MAX_UNPACKED_BYTES:
            raise OverflowError
        root: dict[str, Any] = nbtlib.File.parse(_StrictReader(raw))
    except OverflowError:
        limits = f"{MAX_UNPACKED_BYTES >> 20} MB, or about a million values"
        raise BadInput(f"{path} unpacks to over {limits}. Split the build.") from None
    except (OSError, EOFError, zlib.error, LookupError, TypeError, ValueError, RecursionError):
        raise BadInput(f"{path} is damaged, or is not a blueprint. {EXPORT_AGAIN}") from None
    return root
