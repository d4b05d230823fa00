import threading
from itertools import pairwise

import pytest

from minefleet import BadInput
from minefleet.local.processes import free_port
from minefleet.models.thinking_settings import ModelSettings
from minefleet.orchestrator.thinking.pause import ThinkingPause
from minefleet.thinking.providers import Provider
from support.model_server import INPUT_TOKENS, OUTPUT_TOKENS, act, reply
from support.stage import until

PRICE = {"input": 2, "output": 10}
COST = (2 * INPUT_TOKENS + 10 * OUTPUT_TOKENS) / 1e6
BUSY = reply("", act("wait", seconds=0))


def test_a_decision_opens_to_its_exact_prompt_and_reply(stage, model, think, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-openai")
    model.script('{"thinking": "好", "done": true}')
    before = stage.fleet.bot(stage.alice).spend
    settings = model.settings(price=PRICE, temperature=0.3, reasoning_effort="LOW", max_tokens=99)
    goal = think(model=settings, planning=False)
    (sent,) = model.requests
    call = stage.fleet.call(stage.remembered(kinds=["decision"])[0].data["call_id"])
    assert (call.prompt.system, call.prompt.user) == (sent.system, sent.user)
    assert call.reply == '{"thinking": "好", "done": true}'
    assert (call.input_tokens, call.output_tokens, call.cost) == (INPUT_TOKENS, OUTPUT_TOKENS, COST)
    assert (goal.spend.calls, goal.spend.cost) == (1, COST)
    assert stage.fleet.bot(stage.alice).spend.cost == pytest.approx(before.cost + COST)
    wanted = {"temperature": 0.3, "reasoning_effort": "low", "max_tokens": 99}
    assert wanted.items() <= sent.body.items()
    assert not {"tools", "response_format"} & sent.body.keys()
    assert "meant-for-openai" not in str(sent.headers)


@pytest.mark.parametrize(
    ("name", "variable", "path"),
    [
        ("openai:gpt-4o", "OPENAI_API_KEY", "/v1/chat/completions"),
        ("anthropic:claude-test", "ANTHROPIC_API_KEY", "/v1/messages"),
        ("google:gemini-test", "GOOGLE_API_KEY", "/v1beta/models/gemini-test:generateContent"),
        ("ollama:qwen3:8b", "OLLAMA_API_KEY", "/v1/chat/completions"),
    ],
)
def test_each_provider_is_spoken_to_in_its_own_protocol(
    model, think, monkeypatch, name, variable, path
):
    monkeypatch.setenv(variable, "the-key")
    url = model.url if path.endswith("completions") else model.root
    goal = think(model=name, base_url=url, planning=False)
    assert (goal.ending.outcome, goal.spend.input_tokens) == ("declared", INPUT_TOKENS)
    assert model.requests[0].path.startswith(path) and "the-key" in str(model.requests[0].headers)
    assert ("cache_control" in str(model.requests[0].body)) == name.startswith("anthropic")


def test_a_hosted_model_has_a_known_price_and_needs_its_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    provider = Provider.of(ModelSettings(name="gpt-4o"))
    assert 0 < provider.cost(1000, 0, cached=900) < provider.cost(1000, 0)
    with pytest.raises(BadInput, match="Set OPENAI_API_KEY"):
        provider.key()


def test_a_cost_limit_needs_a_price_and_then_binds(model, think):
    with pytest.raises(BadInput, match="price of scripted is unknown"):
        think(max_cost=1)
    model.script(*[BUSY] * 9)
    goal = think(model=model.settings(price=PRICE), max_cost=2.5 * COST)
    assert (goal.ending.outcome, len(model.requests)) == ("cost_limit", 3)


def test_a_request_that_hangs_is_dropped_with_its_goal(stage, model, think):
    over = threading.Event()
    model.script(lambda _: over.wait(60) and BUSY)
    goal = think(until=model.asked)
    over.set()
    assert goal.ending.outcome == "stopped"
    assert stage.fleet.calls(stage.alice, 1)[0].error == "The request was dropped."


def test_a_server_that_is_not_there_is_provider_trouble(model, think):
    url = f"http://127.0.0.1:{free_port()}/v1"
    ending = think(model=model.settings(base_url=url, retries=1)).ending
    assert ending.outcome == "provider_error" and url in ending.message


def test_calls_keep_to_the_models_rate(stage, model, think):
    model.script(BUSY, BUSY)
    think(model=model.settings(requests_per_minute=60), planning=False)
    times = [call.time for call in stage.fleet.calls(stage.alice, 3)]
    assert all((later - first).total_seconds() > 0.5 for first, later in pairwise(times))


def test_calls_in_flight_are_limited_across_the_fleet(stage, model, think):
    calls, other = stage.fleet.stores.calls, ModelSettings(name="other")
    slots = stage.fleet.stores.settings.thinking.calls_in_flight
    assert [calls.hold_slot(str(n), other, slots) for n in range(slots + 1)].count(True) == slots
    looks = []

    def free_a_slot_in_the_end():
        looks.append(len(model.requests))
        for number in range(slots if len(looks) == 10 else 0):
            calls.release_slot(str(number))

    assert think(until=free_a_slot_in_the_end).ending.success
    assert looks[9] == 0


def test_the_world_and_the_clock_stand_still_while_a_model_thinks(stage, model, think):
    frozen = []
    stillness = ThinkingPause(lambda: frozen.append(True), lambda: frozen.append(False))

    def slowly(_request):
        began = stillness.seconds
        until(lambda: stillness.seconds > began + 6)
        return reply(f"frozen: {frozen}", done=True)

    model.script(slowly)
    goal = think(stillness=stillness, max_seconds=5, planning=False)
    assert (goal.ending.outcome, frozen) == ("declared", [True, False])
    assert goal.paused_seconds > 6
    assert stage.remembered(kinds=["thought"])[0].text == "frozen: [True]"
