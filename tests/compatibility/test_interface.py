import json

import pytest

from compatibility.interface import interface
from compatibility.promises import breaks, of_input, of_output


def test_the_interface_keeps_every_promise_of_the_release(release):
    released = json.loads((release / "interface.json").read_text())
    current = json.loads(json.dumps(interface()))
    assert breaks(released, current) == []


def table(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


COUNT = {"type": "integer", "maximum": 64, "default": 1}
SLOT = {"type": "string", "enum": ["input", "fuel"]}


@pytest.mark.parametrize(
    ("later", "broken"),
    [
        (table(count=COUNT, slot=SLOT, extra=SLOT), None),
        (table(count=COUNT | {"type": "number", "maximum": 99}, slot={"type": "string"}), None),
        (table(count=COUNT), "x.slot is gone"),
        (table(["extra"], count=COUNT, slot=SLOT, extra=SLOT), "x: required"),
        (table(count=COUNT | {"maximum": 63}, slot=SLOT), "x.count: maximum"),
        (table(count=COUNT | {"default": 2}, slot=SLOT), "x.count: default"),
        (table(count=COUNT | {"type": "string"}, slot=SLOT), "x.count: accepts"),
        (table(count=COUNT, slot=SLOT | {"enum": ["input"]}), "x.slot: choices"),
    ],
)
def test_an_input_may_be_loosened_but_not_tightened(later, broken):
    found = breaks(dict(of_input("x", table(count=COUNT, slot=SLOT))), dict(of_input("x", later)))
    assert [one[: len(broken)] for one in found] == ([broken] if broken else [])


def test_an_output_may_not_become_null():
    before, after = ({"type": "string"}, {"anyOf": [{"type": "string"}, {"type": "null"}]})
    assert breaks(dict(of_output("x", before)), dict(of_output("x", after)))
    assert not breaks(dict(of_output("x", after)), dict(of_output("x", before)))
