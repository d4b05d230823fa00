"""The bots that work on one site, and what this one tells the others."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from minefleet.models.geometry import Point, Position
from minefleet.store.sites import SiteMember, SiteStore

from ...bot.wire import cell_at
from ...context import JobContext
from .site import BuildingSite, Mask

_T = TypeVar("_T")
_ELBOW_ROOM = 2


class Crew:
    def __init__(self, context: JobContext, site: BuildingSite) -> None:
        self.own = SiteMember(bot=context.bot, job_id=context.job_id)
        self.teammates: list[SiteMember] = []
        self.players: dict[str, Point] = {}
        """Everyone else in sight, in the team or not."""
        self.share: Mask = site.wanted
        self._context, self._site = context, site
        self.site_name = "{}:{},{},{}".format(context.dimension, *site.origin.xyz)
        self._shares = [site.wanted]
        self.stored(lambda store: store.publish(self.own))

    def stored(self, use: Callable[[SiteStore], _T]) -> _T:
        return self._context.shared(lambda known: use(known.site(self.site_name)))

    def tell(self, **changes: Any) -> None:
        if (own := self.own.but(**changes)) != self.own:
            self.own = own
            self.stored(lambda store: store.publish(own))

    def refresh(self) -> None:
        bot = self._context.bot
        self.teammates = [one for one in self.stored(SiteStore.members) if one.bot != bot]
        if (team := len(self.members)) != len(self._shares):
            self._shares = [self._site.share(index, team) for index in range(team)]
        self.share = self.share_of(self.own)
        self.look_around()

    def share_of(self, member: SiteMember) -> Mask:
        return self._shares[sum(one.bot < member.bot for one in self.members)]

    def look_around(self) -> None:
        entities = self._context.client.entities()
        self.players = {one.name: one.position for one in entities if one.kind == "player"}

    @property
    def members(self) -> list[SiteMember]:
        return [self.own, *self.teammates]

    def carried_by_teammates(self) -> Counter[str]:
        return sum((Counter(one.carried) for one in self.teammates), Counter())

    def being_gathered(self) -> Counter[str]:
        return sum((Counter(one.gathering) for one in self.teammates), Counter())

    def put_off(self, cells: Iterable[Position]) -> None:
        self.tell(put_off=tuple({*self.own.put_off, *(cell.xyz for cell in cells)}))

    def put_off_by(self, members: Iterable[SiteMember]) -> Mask:
        late = [xyz for one in members if one is not self.own for xyz in one.left_for_last]
        return self._site.mask_of(map(cell_at, chain(late, *(one.put_off for one in members))))

    def ways_out(self) -> Mask:
        return self._site.mask_of(cell_at(xyz) for one in self.members for xyz in one.way_out)

    def is_teammates_work(self, cell: Position) -> bool:
        """Whether one is on its way there, or to a place nearby."""
        aims = (one.heading_for for one in self.teammates if one.heading_for)
        return any(cell_at(aim).distance_to(cell) <= _ELBOW_ROOM for aim in aims)

    def teammates_work(self) -> Mask:
        aims = (cell_at(one.heading_for) for one in self.teammates if one.heading_for)
        cubes = (self._site.around(aim, _ELBOW_ROOM) for aim in aims)
        return reduce(np.logical_or, cubes, self._site.mask_of(()))

    def has_nearer(self, cell: Position) -> bool:
        """Whether a teammate that is still at work is nearer to it than this bot."""
        away = self._context.feet().distance_to(cell)
        places = (self.players.get(one.bot) for one in self.teammates if one.state != "done")
        return any(feet and feet.block.distance_to(cell) < away for feet in places)

    def is_near_someone(self, cell: Position, across: float, below: float, above: float) -> bool:
        """Whether someone's feet are within these distances of the middle of the cell's floor."""
        return any(
            max(abs(feet.x - cell.x - 0.5), abs(feet.z - cell.z - 0.5)) < across
            and -below < feet.y - cell.y < above
            for feet in self.players.values()
        )
