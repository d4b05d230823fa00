"""How the baseline divides a goal: into even shares, or by pooling items in one bot's hands."""

from collections import Counter
from collections.abc import Mapping, Sequence

from minefleet.game.planner.planning import plan
from minefleet.game.planner.types import NoRecipe, PlannerInput, Step, StepKind, exchange
from minefleet.models.goals import Task
from minefleet.models.trackers import ContainerTracker, CraftTracker, InventoryTracker, ItemTracker
from minefleet.thinking.policy import Situation

_INDOORS = StepKind.CRAFT | StepKind.SMELT
_STATIONS = frozenset(("crafting_table", "furnace"))

Inventories = Mapping[str, Mapping[str, int]]


def divide(tracker: ItemTracker, seen: Situation) -> list[Task]:
    assert seen.goal
    states = seen.evidence.states
    inventories = {bot: states[bot].inventory for bot in seen.goal.team if bot in states}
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
        stations = _STATIONS & {box.block for box in seen.containers}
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
    if count == 1 or _steps_to(tracker.ids, count, pool, seen, _INDOORS, _STATIONS):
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
    """One bot makes them, from what the others bring. A `holder` also gets finished ones."""
    others = {bot: items for bot, items in inventories.items() if bot != holder}
    finished = Counter[str]()
    for item in tracker.ids if holder else ():
        finished[item] = min(count - finished.total(), _pooled(others)[item])
    to_make = count - finished.total()
    needed = _used_by_best_way(tracker.ids, to_make, _pooled(inventories), seen)
    maker = holder or min(inventories, key=lambda bot: (needed - Counter(inventories[bot])).total())
    if _steps_to(tracker.ids, to_make, inventories[maker], seen, _INDOORS):
        needed = Counter()
    wanted, has = needed - Counter(inventories[maker]) + finished, Counter(inventories[maker])
    tasks: list[Task] = []
    for giver in sorted(inventories.keys() - {maker}):
        for item, brought in (wanted & Counter(inventories[giver])).items():
            wanted[item] -= brought
            has[item] += brought
            tasks.append(
                Task(
                    id=f"give-{len(tasks) + 1}",
                    description=f"bring {maker} {brought} {item}",
                    tracker=InventoryTracker(item=item, ids=(item,), count=has[item], bot=maker),
                    # One at a time, or a second giver would stand in the way of the throw.
                    after=tuple(task.id for task in tasks[-1:]),
                    bot=giver,
                )
            )
    if to_make:
        after = tuple(task.id for task in tasks[-1:])
        tasks.append(_gain(f"get-{maker}", tracker, to_make, maker, after))
    return tasks


def _used_by_best_way(
    goal: tuple[str, ...], count: int, pool: Counter[str], seen: Situation
) -> Counter[str]:
    """What making them takes out of the pool, with stations that are carried."""
    none = frozenset[str]()
    ways = ((_INDOORS, none), (_INDOORS, _STATIONS), (_INDOORS | StepKind.GATHER, none))
    steps = next(filter(None, (_steps_to(goal, count, pool, seen, *way) for way in ways)), ())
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
