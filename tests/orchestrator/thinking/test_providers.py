"""The shapes in which each provider answers, refuses and fails."""

import json

import pytest

from minefleet.models.settings import SharedSettings
from support.model_server import (
    Raw,
    Refusal,
    anthropic_message,
    chat_completion,
    google_content,
    openai_response,
)

NAMES = {
    "chat": "scripted",
    "responses": "openai-responses:gpt-6-luna",
    "anthropic": "anthropic:claude-haiku-4-5",
    "google": "google:gemini-test",
}
NOTE, DONE = {"title": "a", "text": "b"}, {"outcome": "done"}
CALLS = [("wait", {"seconds": 0}), ("write_note", NOTE), ("declare", DONE)]
WITH_TOOL_CALLS = {
    "chat": chat_completion(
        None,
        "tool_calls",
        tool_calls=[
            {"id": n, "type": "function", "function": {"name": n, "arguments": json.dumps(a)}}
            for n, a in CALLS
        ],
    ),
    "responses": openai_response(
        "Hm.",
        *(
            {"type": "function_call", "id": n, "call_id": n, "name": n, "arguments": json.dumps(a)}
            for n, a in CALLS
        ),
    ),
    "anthropic": anthropic_message(
        "Hm.",
        *({"type": "tool_use", "id": n, "name": n, "input": a} for n, a in CALLS),
        finish="tool_use",
    ),
    "google": google_content("Hm.", *({"functionCall": {"name": n, "args": a}} for n, a in CALLS)),
}
CUT = '{"thinking": "I shall'
INCOMPLETE = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}


@pytest.fixture
def ask(model, think, monkeypatch):
    monkeypatch.setenv("THE_KEY", "secret-key")

    def ask(protocol, **changes):
        url = model.url if protocol in ("chat", "responses") else model.root
        usual = {"name": NAMES[protocol], "base_url": url, "key_variable": "THE_KEY"}
        return think(model=model.settings(**usual | changes), planning=False)

    return ask


@pytest.mark.parametrize("protocol", NAMES)
def test_tool_calls_are_offered_and_become_a_decision(stage, model, ask, protocol):
    model.script(Raw(WITH_TOOL_CALLS[protocol]))
    assert ask(protocol, tool_calls=True).ending.outcome == "declared"
    (sent,) = model.requests
    assert "block_type" in str(sent.body["tools"]) and "one JSON object" not in sent.system
    assert stage.remembered(kinds=["result"])[-1].data["action"] == "wait"
    assert stage.fleet.stores.notes.of(stage.alice) == {"a": "b"}


@pytest.mark.parametrize(
    ("protocol", "body", "cause"),
    [
        ("chat", chat_completion("", "length"), "ran out of tokens"),
        ("responses", openai_response(CUT, **INCOMPLETE), "ran out of tokens"),
        ("anthropic", anthropic_message(CUT, finish="max_tokens"), "ran out of tokens"),
        ("google", google_content(CUT, finish="MAX_TOKENS"), "ran out of tokens"),
        ("chat", chat_completion(None, refusal="I will not."), "refused or blocked: I will not."),
        ("anthropic", anthropic_message("", finish="refusal"), "refused or blocked"),
        ("google", {"promptFeedback": {"blockReason": "SAFETY"}}, "SAFETY"),
    ],
)
def test_a_reply_that_was_cut_short_ends_the_goal_at_once(model, ask, protocol, body, cause):
    model.script(Raw(body))
    ending = ask(protocol).ending
    assert (ending.outcome, len(model.requests)) == ("bad_replies", 1)
    assert cause in ending.message


@pytest.mark.parametrize(
    "answer",
    [
        Raw({"error": {"message": "Not in your region", "code": 502}}),
        Raw([{"error": {"message": "Not in your region"}}], 400),
        Raw({"error": {"message": json.dumps({"error": {"message": "Not in your region"}})}}, 400),
        Refusal(403, "Not in your region"),
    ],
)
def test_an_error_has_the_providers_own_message(model, ask, answer):
    model.script(answer)
    message = ask("chat", retries=0).ending.message
    assert message.endswith(": Not in your region.") and "key" not in message


def test_a_temperature_that_the_model_does_not_take_is_reported(stage, model, ask):
    assert ask("responses", temperature=0.2, reasoning_effort="low").ending.success
    assert "temperature" not in model.requests[0].body
    assert any("takes no temperature" in entry.text for entry in stage.remembered())


def test_azure_gets_its_version_its_key_and_its_name_for_max_tokens(model, ask):
    url = f"{model.root}/openai/deployments/mine?api-version=2025-04-01-preview"
    assert ask("chat", base_url=url, max_tokens=99, seed=7).ending.success
    (sent,) = model.requests
    assert sent.path == "/openai/deployments/mine/chat/completions?api-version=2025-04-01-preview"
    assert sent.headers["api-key"] == "secret-key"
    assert (sent.body["max_completion_tokens"], sent.body["seed"]) == (99, 7)


@pytest.mark.parametrize("most", [None, 8000])
def test_a_thinking_budget_stays_below_max_tokens(model, ask, most):
    assert ask("anthropic", reasoning_effort="high", max_tokens=most).ending.success
    body = model.requests[0].body
    assert body["thinking"]["budget_tokens"] < body["max_tokens"]


def test_a_full_context_of_ollama_is_noticed(stage, model, ask):
    usage = {"prompt_tokens": 4096, "completion_tokens": 9, "total_tokens": 4105}
    model.script(Raw(chat_completion('{"done": true}') | {"usage": usage}))
    ask("chat", name="ollama:qwen3:8b")
    assert any("OLLAMA_CONTEXT_LENGTH" in entry.text for entry in stage.remembered())


def test_another_model_can_make_the_plans(model, think):
    settings = SharedSettings(models={"wise": model.settings(name="large")})
    think(planning_model="wise", settings=settings)
    assert [(one.purpose, one.body["model"]) for one in model.requests] == [
        ("plan", "large"),
        ("main", "scripted"),
    ]
