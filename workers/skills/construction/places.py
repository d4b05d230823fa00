"""Which places of a site a builder may work on now."""

from collections import Counter

import numpy as np

from minefleet.blueprints.targets import Target, Work
from minefleet.models.geometry import Position

from .crew import Crew
from .materials import Materials
from .scaffolds import Scaffolds
from .site import BuildingSite, Mask, above, widened

_LEAD = 3
"""Layers by which a bot may be ahead of the team."""
_NEARBY = 5
_TRIP_SECONDS = 60
"""About what a trip to storage and back takes."""


class Places:
    def __init__(
        self, site: BuildingSite, crew: Crew, scaffolds: Scaffolds, materials: Materials
    ) -> None:
        self._site, self._crew = site, crew
        self._scaffolds, self._materials = scaffolds, materials
        targets = site.layout.targets
        self.fluids = site.where(target.is_fluid for target in targets)
        self.hanging = site.where(map(_hangs, targets))
        self.doors = site.where("hinge" in target.state.properties for target in targets)

    def next(self, feet: Position, idle_seconds: float) -> Mask:
        """The bot's own. If there are none, those in which it can help the others."""
        site, crew, materials = self._site, self._crew, self._materials
        places = self.in_turn()
        blocked = site.wanted & site.mask_of(self._scaffolds.loose()) & self.to_do(Work.DIG)
        # Nothing is covered, and nothing is left at the bottom of a shaft.
        too_early = above(places | blocked) | above(widened(places), 2)
        places &= ~too_early & (site.heights <= site.lowest(places) + _LEAD)
        # What it lends is lacking in its own share later, and must be brought there.
        spare = materials.carried - site.items_for(self.to_do(Work.PLACE) & crew.share)
        free = places & ~crew.teammates_work()
        own = places & crew.share & site.taking({*materials.carried, *materials.stock})
        if (own := own | (free & site.taking(spare) & self._unsupplied())).any():
            return own
        if idle_seconds > _TRIP_SECONDS / 2:
            stock = materials.stock if idle_seconds > _TRIP_SECONDS else Counter()
            return np.asarray(free & site.taking(materials.carried + stock))
        # A way across the site takes longer than its owner needs for the place.
        return np.asarray(free & site.taking(spare) & site.around(feet, _NEARBY))

    def _unsupplied(self) -> Mask:
        """The places of teammates who have nothing for them, and cannot fetch it."""
        site, crew = self._site, self._crew
        places = site.mask_of(())
        for mate in crew.teammates:
            places |= crew.share_of(mate) & ~site.taking({*mate.carried, *self._materials.stock})
        return places

    def to_do(self, *kinds: Work) -> Mask:
        return self._site.needing(*kinds) & ~self._crew.put_off_by([self._crew.own])

    def placeable(self) -> Mask:
        """Without the holes that bots need, and the column above anyone in a closed room."""
        site, crew = self._site, self._crew
        places = self.to_do(Work.PLACE) & ~self.fluids & ~crew.ways_out()
        for feet in crew.players.values():
            if site.has(site.sealed, feet.block) and (index := site.index_of(feet.block)):
                places[index[0] :, index[1], index[2]] = False
        return places

    def in_turn(self) -> Mask:
        """What the team can still place in its turn."""
        site, crew = self._site, self._crew
        # These would bring the team down from the top of the building.
        deep_holes = site.was_built & (site.heights < site.highest(site.was_built) - _LEAD)
        return (
            self.placeable()
            & ~(crew.put_off_by(crew.teammates) | self.hanging | deep_holes)
            & site.taking(self._materials.within_reach())
        )

    def has_part_to_play(self) -> bool:
        """Whether a place that is still to come is this bot's, or takes an item that it can get."""
        materials = self._materials
        items = {*materials.carried, *materials.stock, *self._crew.being_gathered()}
        return bool((self.in_turn() & (self._crew.share | self._site.taking(items))).any())

    def front(self) -> Mask:
        places = self.in_turn()
        return np.asarray(places & (self._site.heights == self._site.lowest(places)))


def _hangs(target: Target) -> bool:
    properties = target.state.properties
    is_on_ceiling = properties.get("hanging") == "true" or "ceiling" in properties.values()
    return is_on_ceiling or target.state.name.endswith("_hanging_sign")
