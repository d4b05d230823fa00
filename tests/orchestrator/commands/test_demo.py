import re

import pytest

from minefleet.game.snbt import count_items
from support.shell import Shell

pytestmark = pytest.mark.slow


@pytest.mark.long
def test_the_demo_fills_the_chest_and_leaves_nothing(tmp_path):
    # Variables that are meant for a real fleet must not reach the demo's.
    variables = {"MINEFLEET_SERVER": "not an address", "MINEFLEET_NAME": "real"}
    with Shell(tmp_path, TMPDIR=str(tmp_path), **variables) as shell:
        reply = shell.run("demo")
        assert shell.processes() == []
    assert count_items(reply.out) == {"iron_ingot": 6}
    for bot in ("alice", "bob", "carol"):
        assert re.search(rf"^{bot} .* thought +I need 2 more iron_ingot", reply.out, re.M)
    assert "What to try next" in reply.out
    assert not list(tmp_path.glob("minefleet-demo-*")) and not shell.home.path.exists()
