import json

from minefleet.models.geometry import Point, Position
from minefleet.workers.bot.wire import RouteStep, requests, routing
from minefleet.workers.bot.wire.base import to_json
from minefleet.workers.bot.wire.schema import wire_schema


def test_positions_travel_as_triples():
    goal = routing.NearGoal([Point(x=0.5, y=64, z=-1.5)], 2)
    rules = routing.RouteRules(3, None, None, avoid=(Position(x=1, y=2, z=3),))
    request = requests.RouteRequest(goal, rules, budget=10)
    sent = json.loads(to_json(request))
    assert (sent["goal"]["points"], sent["rules"]["avoid"]) == ([[0.5, 64, -1.5]], [[1, 2, 3]])
    step = {"cell": [1, 2, 3], "dig": [[1, 3, 3]], "place": None}
    route = request.read_answer({"found": True, "start": None, "steps": [step], "target": None})
    assert route.steps == (RouteStep(Position(x=1, y=2, z=3), (Position(x=1, y=3, z=3),)),)


def test_half_a_character_passes_in_both_directions():
    text = "你好\ud83d"
    assert json.loads(to_json(requests.SayRequest(text)).encode("ascii")) == {"line": text}
    (event,) = requests.EventsRequest(0).read_answer(
        [{"number": 1, "type": "notice", "text": text}]
    )
    assert event.text == text


def test_javascript_must_write_every_field_and_may_leave_out_a_requests_defaults():
    models = wire_schema()["$defs"]
    assert models["Stack"]["required"] == [
        "name",
        "count",
        "limit",
        "uses",
        "variant",
        "enchantments",
        "custom_name",
    ]
    assert models["DigRequest"]["required"] == ["cell", "name"]
