"""Which places of a site a builder may work on now."""

from collections import Counter

import numpy as np

from minefleet.blueprints.targets import Target, Work

from .crew import Crew
from .materials import Materials
from .scaffolds import Scaffolds
from .site import BuildingSite, Mask

_LEAD = 2
"""Layers by which a bot may be ahead of the team."""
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

    def next(self, idle_seconds: float) -> Mask:
        """Of the bot's own share. If there are none, those in which it can help the others."""
        site, materials, share = self._site, self._materials, self._crew.share
        places = self.in_turn()
        lowest = site.lowest(places)
        blocked = site.wanted & site.mask_of(self._scaffolds.loose()) & self.to_do(Work.DIG)
        covering = np.roll(places | blocked, 1, axis=0) & (site.heights > site.origin.y)
        places &= ~covering & (site.heights <= lowest + _LEAD)
        if (own := places & share & site.taking({*materials.carried, *materials.stock})).any():
            return own
        # It is slow to lend what it would then have to fetch again for its own share.
        own_needs = site.items_for(self.to_do(Work.PLACE) & share & site.taking(materials.stock))
        items = materials.carried - own_needs
        items += materials.carried if idle_seconds > _TRIP_SECONDS / 2 else Counter()
        items += materials.stock if idle_seconds > _TRIP_SECONDS else Counter()
        return np.asarray(places & site.taking(items) & ~self._crew.teammates_work())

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
        return (
            self.placeable()
            & ~(crew.put_off_by(crew.teammates) | self.hanging)
            & site.taking(self._materials.within_reach())
        )

    def front(self) -> Mask:
        places = self.in_turn()
        return np.asarray(places & (self._site.heights == self._site.lowest(places)))


def _hangs(target: Target) -> bool:
    properties = target.state.properties
    is_on_ceiling = properties.get("hanging") == "true" or "ceiling" in properties.values()
    return is_on_ceiling or target.state.name.endswith("_hanging_sign")
