from minefleet.actions.items import Equip
from minefleet.models.results import Code
from minefleet.plugins import Failure, handler

from ..context import JobContext
from ..skills.inventory import holding

# Each place's slot in the inventory window, and how the names of its items end.
_WORN = {
    "head": (5, ("_helmet", "carved_pumpkin")),
    "chest": (6, ("_chestplate", "elytra")),
    "legs": (7, ("_leggings",)),
    "feet": (8, ("_boots",)),
    "off_hand": (45, ("shield", "totem_of_undying")),
}


@handler(Equip)
def run(context: JobContext, action: Equip) -> str:
    names, client = context.names.items(action.item), context.client
    worn = [name for name in context.before.equipment.values() if name in names]
    item = worn[0] if worn else holding.carried(context, names, names[0])
    place = next((place for place, (_, ends) in _WORN.items() if item.endswith(ends)), "hand")
    sources = [
        slot for name, (slot, _) in _WORN.items() if context.before.equipment.get(name) == item
    ]
    view = client.view()
    sources += [i for i in view.own if (stack := view.slots[i]) and stack.name == item]
    if place == "hand" and item in context.before.inventory:
        holding.hold(context, item)
    elif context.before.equipment.get(place) != item:
        slot, target = sources[-1], view.own[view.held - 9] if place == "hand" else _WORN[place][0]
        # The third click puts down what was there before.
        client.click(view.id, [(slot, 0, 0), (target, 0, 0), (slot, 0, 0)])
    state = client.state(confirmed=True)
    if (state.held_item if place == "hand" else state.equipment.get(place)) != item:
        message = f"The server did not let the bot equip the {item}."
        raise Failure(Code.NOT_CONFIRMED, message, "What it wears there may be cursed.")
    context.data |= {"item": item, "slot": place}
    return f"Holding {item}." if place == "hand" else f"Wearing {item}."
