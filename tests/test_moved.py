"""The imports of earlier releases give the very objects that the new names do."""

import pickle
import subprocess
import sys
from importlib import import_module

import pytest

from minefleet.moved import MODULES, NAMES


def test_every_old_name_is_the_object_of_its_new_name():
    for old, new in MODULES.items():
        before, now = (vars(import_module(f"minefleet.{name}")) for name in (old, new))
        assert all(before[name] is now[name] for name in now if not name.startswith("_")), old
    for module, names in NAMES.items():
        for old, new in names.items():
            found = getattr(import_module(f"minefleet.{module}"), old)
            home, _, name = new.rpartition(":")
            source = import_module(f"minefleet.{home or MODULES.get(module, module)}")
            assert found is getattr(source, name)


@pytest.mark.parametrize(
    "program",
    [
        "from minefleet.results import *; Code.PROTECTED",
        "import minefleet; assert minefleet.geometry.Position is minefleet.Position",
        "from minefleet.orchestrator.experiments.shelf import Progress, Shelf, UnknownExperiment",
        "from minefleet.orchestrator.thinking.pursuit import Stillness, pursue",
        "from minefleet.game.planner import Craft, Means, NoRecipe, Situation, Step, plan",
    ],
)
def test_an_old_import_works_as_the_first_line_of_a_program(program):
    subprocess.run([sys.executable, "-P", "-W", "error", "-c", program], check=True)


def test_what_was_pickled_under_an_old_name_loads():
    from minefleet import Code

    assert pickle.loads(b"cminefleet.results\nCode\n(VPROTECTED\ntR.") is Code.PROTECTED


def test_a_name_that_never_existed_is_still_an_import_error():
    with pytest.raises(ImportError, match="Nothing"):
        from minefleet.results import Nothing  # noqa: F401
