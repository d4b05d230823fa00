"""How the baseline divides a goal: into even shares, or by pooling items in one bot's hands."""

from collections import Counter
from collections.abc import Mapping, Sequence

from minefleet.game.planner.planning import plan
from minefleet.game.planner.types import (
    STATIONS,
    MineStep,
    NoRecipe,
    PlannerInput,
    Step,
    StepKind,
    exchange,
)
from minefleet.game.tools import best_tool, yields_drop
from minefleet.models.goals import Task
from minefleet.models.trackers import ContainerTracker, CraftTracker, InventoryTracker, ItemTracker
from minefleet.thinking.policy import Situation

_INDOORS = StepKind.CRAFT | StepKind.SMELT

Inventories = Mapping[str, Mapping[str, int]]


def divide(tracker: ItemTracker, seen: Situation) -> list[Task]:
    inventories = _inventories(seen)
    lacking = tracker.count - tracker.have(seen.evidence)
    if not inventories or lacking <= 0:
        return []
    if isinstance(tracker, ContainerTracker):
        return _storing(tracker, lacking, inventories, seen)
    assert isinstance(tracker, InventoryTracker | CraftTracker)
    named = [bot for bot in inventories if bot.lower() == str(tracker.bot).lower()]
    if named or not tracker.pooled:
        holder = max(named or inventories, key=lambda bot: tracker.among(inventories[bot]))
        return _pooling(tracker, lacking, inventories, seen, holder)
    return _gaining(tracker, lacking, inventories, seen)


def divide_all(trackers: Sequence[InventoryTracker], seen: Situation) -> list[Task]:
    """For items that named bots must hold. All is handed over first, then each makes its own."""
    inventories = _inventories(seen)
    bots = {bot.lower(): bot for bot in inventories}
    holders = [(one, bots[name]) for one in trackers if (name := str(one.bot).lower()) in bots]
    handover = _Handover(inventories)
    for tracker, holder in holders:
        handover.reserve(holder, Counter(dict.fromkeys(tracker.ids, tracker.count)))
    # A dish may use up another that is wanted, so it is made before that one.
    holders.sort(key=lambda pair: -_wanted_in(pair[0], trackers, seen))
    for tracker, holder in holders:
        handover.supply(tracker, max(0, tracker.count - tracker.have(seen.evidence)), holder, seen)
    tasks, last = list(handover.tasks), dict.fromkeys(inventories, handover.last)
    for tracker, holder in holders:
        name, words = f"get-{len(tasks) + 1}", f"get {tracker.amount}"
        tasks.append(
            Task(id=name, description=words, tracker=tracker, after=last[holder], bot=holder)
        )
        last[holder] = (name,)
    return tasks


def _wanted_in(tracker: ItemTracker, wanted: Sequence[ItemTracker], seen: Situation) -> int:
    """How many of the wanted kinds of item go into this one."""
    others = {item for other in wanted for item in other.ids} - set(tracker.ids)
    steps = _steps_to(tracker.ids, 1, dict.fromkeys(others, 64), seen, _INDOORS | StepKind.GATHER)
    return len(others.intersection(item for step in steps or () for item in exchange(step)[0]))


def _inventories(seen: Situation) -> Inventories:
    assert seen.goal
    states = seen.evidence.states
    return {bot: states[bot].inventory for bot in seen.goal.team if bot in states}


def _steps_to(
    goal: tuple[str, ...],
    count: int,
    inventory: Mapping[str, int],
    seen: Situation,
    allowed: StepKind,
    stations: frozenset[str] | None = None,
) -> tuple[Step, ...] | None:
    """None where the means do not suffice. Left out, `stations` are those that the fleet knows."""
    if stations is None:
        stations = STATIONS & {box.block for box in seen.containers}
    try:
        at_hand = PlannerInput(inventory, stations=stations)
        found = plan(goal, count, at_hand, seen.registry, means=allowed)
    except NoRecipe:
        return None
    return None if found.missing else found.steps


def _gaining(
    tracker: ItemTracker, count: int, inventories: Inventories, seen: Situation
) -> list[Task]:
    pool = _pooled(inventories)
    if count == 1 or _steps_to(tracker.ids, count, pool, seen, _INDOORS, STATIONS):
        return _pooling(tracker, count, inventories, seen, None)
    each, extra = divmod(count, len(inventories))
    shares = [each + (index < extra) for index in range(len(inventories))]
    return [
        _gain(f"get-{bot}", tracker, share, bot)
        for bot, share in zip(inventories, shares, strict=True)
        if share
    ]


def _pooling(
    tracker: ItemTracker, count: int, inventories: Inventories, seen: Situation, holder: str | None
) -> list[Task]:
    handover = _Handover(inventories)
    maker, to_make = handover.supply(tracker, count, holder, seen)
    making = [_gain(f"get-{maker}", tracker, to_make, maker, handover.last)] if to_make else []
    return handover.tasks + making


class _Handover:
    """The tasks that bring items to the bots that need them. No item is promised twice."""

    def __init__(self, inventories: Inventories) -> None:
        self.tasks: list[Task] = []
        self._held = {bot: Counter(items) for bot, items in inventories.items()}
        self._free = {bot: Counter(items) for bot, items in inventories.items()}

    @property
    def last(self) -> tuple[str, ...]:
        return tuple(task.id for task in self.tasks[-1:])

    def reserve(self, bot: str, items: Counter[str]) -> None:
        self._free[bot] -= items

    def supply(
        self, tracker: ItemTracker, count: int, holder: str | None, seen: Situation
    ) -> tuple[str, int]:
        """Returns who makes how many, from what the others bring. A `holder` also gets finished
        ones."""
        free = self._free
        others = _pooled({bot: items for bot, items in free.items() if bot != holder})
        finished = Counter[str]()
        for item in tracker.ids if holder else ():
            finished[item] = min(count - finished.total(), others[item])
        to_make = count - finished.total()
        pool = _pooled(free)
        steps = _best_way(tracker.ids, to_make, pool, seen)
        needed = _used_by(steps, pool)
        maker = holder or min(free, key=lambda bot: (needed - free[bot]).total())
        if _steps_to(tracker.ids, to_make, free[maker], seen, _INDOORS):
            needed = _used_by(_best_way(tracker.ids, to_make, free[maker], seen), free[maker])
        else:
            needed |= _tools_lacking(steps, free[maker], pool, seen)
        wanted = needed - free[maker] + finished
        self.reserve(maker, needed)
        for giver in sorted(free.keys() - {maker}):
            for item, brought in (wanted & free[giver]).items():
                wanted[item] -= brought
                self._give(giver, maker, item, brought)
        return maker, to_make

    def _give(self, giver: str, maker: str, item: str, count: int) -> None:
        self.reserve(giver, Counter({item: count}))
        self._held[giver][item] -= count
        self._held[maker][item] += count
        total = self._held[maker][item]
        task = Task(
            id=f"give-{len(self.tasks) + 1}",
            description=f"bring {maker} {count} {item}",
            tracker=InventoryTracker(item=item, ids=(item,), count=total, bot=maker),
            # One at a time, or a second giver would stand in the way of the throw.
            after=self.last,
            bot=giver,
        )
        self.tasks.append(task)


def _best_way(
    goal: tuple[str, ...], count: int, pool: Counter[str], seen: Situation
) -> tuple[Step, ...]:
    none = frozenset[str]()
    ways = ((_INDOORS, none), (_INDOORS, STATIONS), (_INDOORS | StepKind.GATHER, none))
    return next(filter(None, (_steps_to(goal, count, pool, seen, *way) for way in ways)), ())


def _tools_lacking(
    steps: Sequence[Step], own: Counter[str], pool: Counter[str], seen: Situation
) -> Counter[str]:
    """Those of the pool without which the steps' blocks would drop nothing for their maker."""
    tools = Counter[str]()
    for kind in (seen.registry.blocks[s.blocks[0]] for s in steps if isinstance(s, MineStep)):
        tool = best_tool(kind, pool)
        if tool and yields_drop(kind, tool) and not yields_drop(kind, best_tool(kind, own + tools)):
            tools[tool] = 1
    return tools


def _used_by(steps: Sequence[Step], pool: Counter[str]) -> Counter[str]:
    """What they take out of the pool, with stations that are carried."""
    made, used = Counter[str](), Counter[str]()
    for step in steps:
        takes, gives, station = exchange(step)
        used += takes - made
        made = made - takes + gives
        if station and not made[station] and pool[station]:
            used[station] = 1
    return used & pool


def _storing(
    tracker: ContainerTracker, count: int, inventories: Inventories, seen: Situation
) -> list[Task]:
    loads: Counter[str] = Counter()
    for bot, items in inventories.items():
        loads[bot] = min(count - loads.total(), tracker.among(items))
    to_get = count - loads.total()
    tasks = _gaining(tracker, to_get, inventories, seen) if to_get else []
    getting = {task.bot: task for task in tasks if isinstance(task.tracker, CraftTracker)}
    stored = tracker.count - count
    earlier: Sequence[str] = ()
    # Each tracker counts the loads before it too, so they are stored in turn, the ready ones first.
    for bot in sorted(inventories, key=getting.__contains__):
        own = getting.get(bot)
        load = loads[bot]
        if own and isinstance(own.tracker, CraftTracker):
            load += own.tracker.count
        if load:
            stored += load
            task = Task(
                id=f"store-{bot}",
                description=f"store {load} {tracker.item} in the chest at {tracker.position}",
                tracker=tracker.but(count=stored),
                after=(*earlier, *([own.id] if own else [])),
                bot=bot,
            )
            tasks.append(task)
            earlier = [task.id]
    return tasks


def _gain(name: str, like: ItemTracker, count: int, bot: str, after: tuple[str, ...] = ()) -> Task:
    tracker = CraftTracker(item=like.item, ids=like.ids, count=count)
    description = f"get {count} {like.item}"
    return Task(id=name, description=description, tracker=tracker, after=after, bot=bot)


def _pooled(inventories: Inventories) -> Counter[str]:
    return sum(map(Counter, inventories.values()), Counter[str]())
