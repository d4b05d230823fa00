from collections import Counter

from minefleet.orchestrator.experiments.spec.kitchen import ANIMALS, kitchen_commands


def test_each_seed_has_a_layout_of_its_own_with_eight_of_each_animal():
    layouts = [kitchen_commands(seed) for seed in (0, 0, 1, -7)]
    assert layouts[0] == layouts[1] != layouts[2]
    for commands in layouts:
        summoned = Counter(one.split()[1] for one in commands if one.startswith("summon"))
        assert summoned == dict.fromkeys(ANIMALS, 8)
