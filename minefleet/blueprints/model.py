"""A blueprint as it is stored, whichever format it came in."""

import base64
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self, TypeAlias

from minefleet.models.state import Record

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_SIDE, MAX_VOLUME, MAX_STATES = 512, 4_000_000, 30_000
UNTOUCHED = ""
"""In a palette: the place is left as it is."""
AIR = "air"
Cells: TypeAlias = "NDArray[np.uint16]"
"""An index into a palette for each place, by y, z and x."""


class Blueprint(Record):
    name: str
    source_format: str
    size: tuple[int, int, int]
    """From west to east, upwards, and from north to south."""
    palette: tuple[str, ...]
    """Blocks with their states, by their newest names."""
    packed: str
    """An index into the palette for each place, in y, z, x order: 16 bits, deflated, base64."""
    notes: tuple[str, ...] = ()
    """What the file held that was not carried over."""

    @classmethod
    def of(
        cls,
        name: str,
        source_format: str,
        palette: Sequence[str],
        cells: "NDArray[np.integer]",
        notes: Sequence[str],
    ) -> Self:
        height, length, width = cells.shape
        return cls(
            name=name,
            source_format=source_format,
            size=(width, height, length),
            palette=tuple(palette),
            packed=base64.b64encode(zlib.compress(cells.astype("<u2").tobytes())).decode(),
            notes=tuple(notes),
        )

    def cells(self) -> Cells:
        # Imported here, since every command loads this module and few need the cells.
        import numpy as np

        width, height, length = self.size
        raw = zlib.decompress(base64.b64decode(self.packed))
        return np.frombuffer(raw, "<u2").reshape(height, length, width)

    def counts(self) -> dict[str, int]:
        """How often each state occurs, the commonest first. Air is left out."""
        import numpy as np

        found = np.bincount(self.cells().ravel(), minlength=len(self.palette)).tolist()
        pairs = sorted(zip(self.palette, found, strict=True), key=lambda pair: -pair[1])
        return {state: count for state, count in pairs if count and state not in (UNTOUCHED, AIR)}


class BlueprintSummary(Record):
    name: str
    source_format: str
    size: tuple[int, int, int]
    blocks: int
    notes: tuple[str, ...]


class BlueprintReport(BlueprintSummary):
    materials: dict[str, int]
    """The items that it takes."""
    missing: dict[str, int]
    """Those that storage lacks."""
    unplaceable: dict[str, int]
    """Blocks that no player could place, or that this version of the game lacks."""
    picture: tuple[str, ...]
    """Lines of text."""


def summary_of(blueprint: Blueprint) -> BlueprintSummary:
    shared = blueprint.model_dump(exclude={"palette", "packed"})
    return BlueprintSummary(**shared, blocks=sum(blueprint.counts().values()))
