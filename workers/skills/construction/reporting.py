"""Says how far a build has come: in the job's result, and as a picture for the dashboard."""

import math
from collections import Counter
from datetime import UTC, datetime
from functools import partial

import numpy as np

from minefleet.actions.results import BuildData, NamedBlock
from minefleet.blueprints.model import Blueprint
from minefleet.blueprints.targets import Work
from minefleet.models.geometry import Point
from minefleet.plugins import Code, Failure
from minefleet.store.sites import UNBUILT, BuildProgress, SiteStore

from ...context import JobContext
from ..inventory.containers import listed
from .clearing import Clearer
from .crew import Crew
from .materials import Materials
from .site import BuildingSite, Mask

_LISTED = 20
_PICTURE_SECONDS, _PLACES_PER_SECOND = 4, 10_000
"""A large site takes longer to survey, so its picture is renewed less often."""


class BuildReporter:
    def __init__(
        self, context: JobContext, site: BuildingSite, crew: Crew, *, breaks: bool
    ) -> None:
        self._context, self._site, self._crew = context, site, crew
        self._kinds = (Work.PLACE, Work.ADJUST, Work.UNSEEN, *[Work.DIG] * breaks)
        self._done, self._shown_at = 0, -math.inf
        self._bots: set[str] = set()

    def remaining(self) -> Mask:
        return self._site.needing(*self._kinds)

    def progress(self, placed: int, mined: int) -> None:
        context = self._context
        interval = max(_PICTURE_SECONDS, self._site.work.size / _PLACES_PER_SECOND)
        if context.client.now() >= self._shown_at + interval:
            self._show()
        data = BuildData(placed=placed, mined=mined, remaining=int(self.remaining().sum()))
        if placed + mined > self._done:
            self._done = placed + mined
            context.advance(f"Placed {placed}.", data)
        context.record(data)

    def conclude(self, missing: Counter[str], scaffolding: int) -> BuildData:
        self._show()
        site, remaining = self._site, self.remaining()
        counts = np.bincount(site.layout.cells.ravel(), minlength=len(site.layout.targets))
        unplaceable = Counter[str]()
        for target, count in zip(site.layout.targets, counts.tolist(), strict=True):
            unplaceable[target.unplaceable] += count * bool(target.unplaceable)
        first = site.nearest(remaining, site.origin, _LISTED)
        data = BuildData(
            remaining=int(remaining.sum()),
            wrong=int((remaining & site.needing(Work.DIG, Work.ADJUST)).sum()),
            first_remaining=[
                NamedBlock(name=str(site.target_at(c).state), position=c) for c in first
            ],
            missing=missing if remaining.any() else {},
            unplaceable=+unplaceable,
            scaffolding=scaffolding,
        )
        self._context.record(data)
        return BuildData.model_validate(self._context.data)

    def shortfall(
        self, data: BuildData, materials: Materials, clearer: Clearer, obstacle: Failure | None
    ) -> Failure:
        site, crew = self._site, self._crew
        left = f"{data.remaining} places remain."
        if not data.remaining:
            left = f"{data.scaffolding} blocks of scaffolding remain."
        if data.missing:
            why = f" {materials.obstacle.message}" if materials.obstacle else ""
            advice = "Give it to the bot or to storage, or name substitutes. Then send it again."
            return Failure(
                Code.MISSING_ITEMS, f"{left} It lacks {listed(data.missing)}.{why}", advice
            )
        if kept := site.nearest(clearer.kept & site.needing(Work.DIG), site.origin, 1):
            cause = clearer.why_kept(self._context.client.block(kept[0]))
        elif inside := [name for name, feet in crew.players.items() if self._is_in_the_way(feet)]:
            cause = Failure(
                Code.PLACE_ERROR,
                f"{inside[0]} is in the way, or would be shut in.",
                "Have them leave the site, and send it again.",
            )
        else:
            advice = "Look at `first_remaining`, and send it again."
            cause = obstacle or Failure(Code.PLACE_ERROR, "They differ from the blueprint.", advice)
        return Failure(cause.code, f"{left} {cause.message}", cause.suggestion)

    def _is_in_the_way(self, feet: Point) -> bool:
        site, blocked = self._site, self._site.sealed | self.remaining()
        return any(site.has(blocked, feet.block.offset(dy=up)) for up in (0, 1))

    def _show(self) -> None:
        site, crew, layout = self._site, self._crew, self._site.layout
        self._shown_at = self._context.client.now()
        self._bots |= {one.bot for one in crew.members}
        site.survey()
        cells = layout.cells | (site.work != Work.NONE) * np.uint16(UNBUILT)
        palette = [str(target.state) for target in layout.targets]
        progress = BuildProgress(
            site=crew.site_name,
            position=site.origin,
            total=int(site.wanted.sum()),
            remaining=int((self.remaining() & site.wanted).sum()),
            bots=tuple(sorted(self._bots)),
            seen_at=datetime.now(UTC),
            picture=Blueprint.of(layout.name, "site", palette, cells, ()),
        )
        crew.stored(partial(SiteStore.show, progress=progress))
