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
    """A scripted reply is a dict, raw text, a Refusal, or a function from a Request to those."""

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
        else:
            self._send(200, write(answer if isinstance(answer, str) else json.dumps(answer)), {})

    def _send(self, status, body, headers):
        # The client hangs up on a request that it no longer wants.
        with suppress(ConnectionError):
            data = json.dumps(body).encode()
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


def _chat_completion(text):
    message = {"role": "assistant", "content": text}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def _anthropic_message(text):
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [{"type": "text", "text": text}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def _google_content(text):
    content = {"role": "model", "parts": [{"text": text}]}
    return {
        "candidates": [{"content": content, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS},
    }


_PROTOCOLS = {
    "/chat/completions": (lambda b: [one["content"] for one in b["messages"]], _chat_completion),
    "/messages": (lambda b: [b["system"], b["messages"][0]["content"]], _anthropic_message),
    ":generateContent": (
        lambda b: [b["systemInstruction"]["parts"], b["contents"][0]["parts"]],
        _google_content,
    ),
}
