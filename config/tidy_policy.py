"""A policy of your own: stores rubble in the nearest chest that the fleet knows.

minefleet think alice --goal "tidy up" --policy config/tidy_policy.py:Tidy
"""

from minefleet import Decision, Policy, Situation, Visit

RUBBLE = ("dirt", "cobblestone", "gravel")


class Tidy(Policy):
    def main(self, situation: Situation) -> Decision:
        state = situation.state
        if not any(item in state.inventory for item in RUBBLE):
            return Decision("I carry no rubble.", done=True)
        chests = [box.position for box in situation.containers if box.block == "chest"]
        if not chests:
            return Decision("I know of no chest.", give_up=True)
        nearest = min(chests, key=lambda chest: state.position.distance_to(chest.foot))
        return Decision("To the chest.", [{"action_type": "use_chest", "position": nearest}])

    def chest(self, situation: Situation, visit: Visit) -> Decision:
        carried = [item for item in RUBBLE if item in situation.state.inventory]
        return Decision("In it goes.", [{"action_type": "put_items", "item": i} for i in carried])
