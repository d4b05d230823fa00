"""Decides who may speak to the dashboard, and tells browsers what its pages may do."""

import secrets
from base64 import b64decode
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from minefleet.files import MAX_FILE_BYTES
from minefleet.origin_check import why_forbidden

MAX_BODY_BYTES = 1024 * 1024

_HEADERS = {
    # With trusted types, the browser itself refuses to turn any string into markup.
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class RequestGuard:
    def __init__(self, app: ASGIApp, password: str | None) -> None:
        self._app = app
        self._password = password

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if why := why_forbidden(scope["method"], headers, has_password=bool(self._password)):
            return _error(403, why)
        expected = self._password and self._password.encode()
        if expected and not secrets.compare_digest(_password_in(headers), expected):
            refusal = _error(401, "Sign in as minefleet, or send Authorization: Bearer PASSWORD.")
            refusal.headers["WWW-Authenticate"] = 'Basic realm="minefleet"'
            return refusal
        if "transfer-encoding" in headers:
            return _error(411, "Send the body with a Content-Length.")
        most = MAX_FILE_BYTES if scope["path"] == "/api/blueprints" else MAX_BODY_BYTES
        if int(headers.get("content-length", 0)) > most:
            return _error(413, f"A body may have at most {most} bytes.")
        return None


def _error(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)


def _password_in(headers: Headers) -> bytes:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(secret).partition(b":")[2]
    return secret.strip().encode() if scheme.lower() == "bearer" else b""
