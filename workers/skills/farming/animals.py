"""Shearing and breeding."""

from collections.abc import Callable, Sequence

from minefleet.plugins import Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Mob
from ...context import JobContext
from ..combat import hunting
from ..inventory import holding, using
from ..mining.collecting import Collector

RANGE = 48
_MATING_RANGE = 8
_BIRTH_SECONDS = 20
"""Animals stay willing for 30."""


def shear(context: JobContext, sheep: Mob) -> bool:
    """Picks up the wool too. Returns whether the server shows the sheep as sheared."""
    collector = Collector(context, spread=2, digging=False)
    collector.expect(using.use_on_mob(context, "shears", sheep)[0].position)
    after = hunting.find(context, sheep.id)
    collector.finish()
    return after is not None and after.fleece is None


class Breeder:
    def __init__(self, context: JobContext, kinds: Sequence[str], foods: Sequence[str]) -> None:
        self.fed = 0
        self.failure: Failure | None = None
        """Why the last animal that could not be reached was not."""
        self._context = context
        self._kinds, self._foods = kinds, foods
        self._tried: set[int] = set()

    def breed_pair(self) -> bool | None:
        """Whether a young one came. None when no two are left that would eat."""
        first = self._feed_one(lambda mob: self._mate_distance(mob) <= RANGE)
        if not first or not self._feed_one(lambda mob: mob.name == first.name, near=first):
            return None
        # A birth takes three seconds, so these were there before.
        client, known = self._context.client, {mob.id for mob in self._herd()}
        give_up = client.now() + _BIRTH_SECONDS
        while client.now() < give_up:
            near = (mob for mob in self._herd() if mob.distance <= 2 * _MATING_RANGE)
            if any(mob.young and mob.id not in known for mob in near):
                return True
            retry_after_reflex(client.pause)(0.25)
        return False

    def _herd(self) -> list[Mob]:
        return [mob for mob in self._context.client.mobs(RANGE) if mob.name in self._kinds]

    def _candidates(self) -> list[Mob]:
        return [mob for mob in self._herd() if not mob.young and mob.id not in self._tried]

    def _mate_distance(self, mob: Mob) -> float:
        mates = [one for one in self._candidates() if one.name == mob.name and one.id != mob.id]
        return min((one.position.distance_to(mob.position) for one in mates), default=2 * RANGE)

    def _feed_one(self, suits: Callable[[Mob], bool], near: Mob | None = None) -> Mob | None:
        """One that has bred lately does not eat, and only the server knows which those are."""
        context = self._context

        def rank(mob: Mob) -> tuple[bool, float]:
            if near:
                return False, mob.position.distance_to(near.position)
            return self._mate_distance(mob) > _MATING_RANGE, mob.distance

        while mob := min(filter(suits, self._candidates()), key=rank, default=None):
            self._tried.add(mob.id)
            food = holding.carried(context, self._foods)
            try:
                mob, has_eaten = using.use_on_mob(context, food, mob)
            except Failure as failure:
                self.failure, has_eaten = failure, False
            if has_eaten:
                self.fed += 1
                return mob
        return None
