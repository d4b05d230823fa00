"""An OpenTelemetry collector that decodes what it is sent over OTLP/HTTP."""

import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


@dataclass(frozen=True)
class ReceivedSpan:
    name: str
    trace: str
    id: str
    parent: str
    is_error: bool
    attributes: dict
    resource: dict


class Collector:
    def __init__(self):
        self.spans = []
        self.requests = []
        """The path, the headers and the body of each."""
        self.answering = threading.Event()
        """While it is clear, requests hang."""
        self.answering.set()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.collector = self
        self.variables = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{self._server.server_port}"
        }

    def named(self, name):
        return [span for span in self.spans if span.name == name]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        collector, body = (
            self.server.collector,
            self.rfile.read(int(self.headers["Content-Length"])),
        )
        collector.requests.append((self.path, self.headers, body))
        if not collector.answering.is_set():
            collector.answering.wait()
            return
        collector.spans += [
            ReceivedSpan(
                span.name,
                *(one.hex() for one in (span.trace_id, span.span_id, span.parent_span_id)),
                span.status.code == span.status.STATUS_CODE_ERROR,
                _plain(span.attributes),
                _plain(group.resource.attributes),
            )
            for group in ExportTraceServiceRequest.FromString(body).resource_spans
            for scope in group.scope_spans
            for span in scope.spans
        ]
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


def _plain(attributes):
    return {one.key: _value(one.value) for one in attributes}


def _value(value):
    found = getattr(value, value.WhichOneof("value"))
    return list(map(_value, found.values)) if value.HasField("array_value") else found
