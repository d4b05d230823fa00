"""A language model that says what a test has scripted, over the providers' HTTP protocols."""

import json
import threading
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS, OUTPUT_TOKENS = 1000, 100

_PURPOSES = {
    "plan": "Split a goal",
    "chest": "at an open chest",
    "furnace": "at an open furnace",
    "chat": "A player has spoken to you",
}
_UNSCRIPTED = {"plan": {"tasks": []}, "main": {"thinking": "That is all.", "done": True}}


def reply(thinking="", *actions, **flags):
    return {"thinking": thinking, "actions": list(actions), **flags}


def act(action_type, **parameters):
    return {"action_type": action_type, **parameters}


@dataclass(frozen=True)
class Refusal:
    status: int
    message: str = "No."
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Raw:
    """A whole response, for shapes that the other answers do not have."""

    body: object
    status: int = 200


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    body: dict
    system: str
    user: str

    @property
    def purpose(self):
        return next((name for name, words in _PURPOSES.items() if words in self.system), "main")

    @property
    def text(self):
        return f"{self.system}\n\n{self.user}"


class ModelServer:
    """A reply is a dict, text, a Refusal, a Raw, or a function from a Request to one of those."""

    def __init__(self):
        self.requests = []
        self._scripts = defaultdict(deque)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.answer = self._answer
        self.root = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.root}/v1"

    def script(self, *replies, purpose="main"):
        self._scripts[purpose].extend(replies)

    def asked(self, purpose="main"):
        return [request for request in self.requests if request.purpose == purpose]

    def settings(self, **changes):
        return {"name": "scripted", "base_url": self.url, "backoff": 0.01, **changes}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request):
        self.requests.append(request)
        try:
            answer = self._scripts[request.purpose].popleft()
        except IndexError:
            answer = _UNSCRIPTED.get(request.purpose, reply())
        return answer(request) if callable(answer) else answer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        read, write = next(pair for end, pair in _PROTOCOLS.items() if end in self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.answer(Request(self.path, headers, body, *map(_words, read(body))))
        if isinstance(answer, Refusal):
            error = {"message": answer.message, "code": answer.status}
            self._send(answer.status, {"error": error}, answer.headers)
            return
        if not isinstance(answer, Raw):
            answer = Raw(write(answer if isinstance(answer, str) else json.dumps(answer)))
        if body.get("stream"):
            events = _anthropic_events(answer.body)
            stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            self._send(200, stream, {"Content-Type": "text/event-stream"})
        else:
            self._send(answer.status, answer.body, {})

    def _send(self, status, body, headers):
        # The client hangs up on a request that it no longer wants.
        with suppress(ConnectionError):
            data = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            usual = {"Content-Type": "application/json", "Content-Length": len(data)}
            for name, value in (usual | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


def _words(content):
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def chat_completion(text, finish="stop", **more):
    message = {"role": "assistant", "content": text, **more}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def anthropic_message(text, *more, finish="end_turn"):
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [{"type": "text", "text": text}, *more],
        "stop_reason": finish,
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def _anthropic_events(message):
    """Its client streams a request that may take long, as with a real model's max_tokens."""
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            arguments = json.dumps(block["input"])
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": arguments}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": OUTPUT_TOKENS}}
    yield {"type": "message_stop"}


def google_content(text, *more, finish="STOP"):
    content = {"role": "model", "parts": [{"text": text}, *more]}
    return {
        "candidates": [{"content": content, "finishReason": finish}],
        "usageMetadata": {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS},
    }


def openai_response(text, *more, **changes):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    message = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    return {
        "id": "1",
        "object": "response",
        "created_at": 1,
        "model": "scripted",
        "status": "completed",
        "output": [message | {"content": content}, *more],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": INPUT_TOKENS,
            "output_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
        **changes,
    }


_PROTOCOLS = {
    "/responses": (lambda b: [b["instructions"], b["input"][0]["content"]], openai_response),
    "/chat/completions": (lambda b: [one["content"] for one in b["messages"]], chat_completion),
    "/messages": (lambda b: [b["system"], b["messages"][0]["content"]], anthropic_message),
    ":generateContent": (
        lambda b: [b["systemInstruction"]["parts"], b["contents"][0]["parts"]],
        google_content,
    ),
}
