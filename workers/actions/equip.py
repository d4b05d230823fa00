from minefleet.actions.items import Equip
from minefleet.results import Code

from ..failure import Failure
from ..skills import hands
from ..work import Work

# Each place's slot in the inventory window, and how the names of its items end.
_WORN = {
    "head": (5, ("_helmet", "carved_pumpkin")),
    "chest": (6, ("_chestplate", "elytra")),
    "legs": (7, ("_leggings",)),
    "feet": (8, ("_boots",)),
    "off_hand": (45, ("shield", "totem_of_undying")),
}


def run(work: Work, action: Equip) -> str:
    names, body = work.names.items(action.item), work.body
    worn = [name for name in work.before.equipment.values() if name in names]
    item = worn[0] if worn else hands.carried(work, names, names[0])
    place = next((place for place, (_, ends) in _WORN.items() if item.endswith(ends)), "hand")
    sources = [slot for name, (slot, _) in _WORN.items() if work.before.equipment.get(name) == item]
    view = body.view()
    sources += [i for i in view.own if (stack := view.slots[i]) and stack.name == item]
    if place == "hand" and item in work.before.inventory:
        hands.hold(work, item)
    elif work.before.equipment.get(place) != item:
        slot, target = sources[-1], view.own[view.held - 9] if place == "hand" else _WORN[place][0]
        # The third click puts down what was there before.
        body.click(view.id, [(slot, 0, 0), (target, 0, 0), (slot, 0, 0)])
    state = body.state(confirmed=True)
    if (state.held_item if place == "hand" else state.equipment.get(place)) != item:
        message = f"The server did not let the bot equip the {item}."
        raise Failure(Code.NOT_CONFIRMED, message, "What it wears there may be cursed.")
    work.data |= {"item": item, "slot": place}
    return f"Holding {item}." if place == "hand" else f"Wearing {item}."
