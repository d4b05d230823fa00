"""Sends spans to an OpenTelemetry collector, if the environment names one.

Without an endpoint, it imports nothing of OpenTelemetry. The tracer is minefleet's own and not
the global one, which belongs to the program that uses this library.
"""

import atexit
import logging
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from queue import SimpleQueue
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.trace import Span

log = logging.getLogger("minefleet.tracing")

SpanAttributes = Mapping[str, str | float | bool | tuple[str, ...] | None]
"""One that is None is left out."""

_FLUSH_SECONDS = 2
_EXPORTER = "opentelemetry.exporter.otlp.proto.http.trace_exporter"
_HEADER_PARSER = "opentelemetry.util.re"
_PROTOCOL = "http/protobuf"

_starting = threading.Lock()
_has_spans = threading.Event()
_flushes: SimpleQueue[threading.Event] = SimpleQueue()
_process_parent: str | None = None


class TraceSpan:
    """Does nothing when tracing is off."""

    def __init__(self, span: "Span | None" = None) -> None:
        self._span = span
        self.has_failed = False

    @property
    def traceparent(self) -> str | None:
        """In the W3C's form. It lets another process add a child to this span."""
        if not self._span:
            return None
        from opentelemetry.trace import set_span_in_context
        from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

        carrier: dict[str, str] = {}
        TraceContextTextMapPropagator().inject(carrier, set_span_in_context(self._span))
        return carrier.get("traceparent")

    def set(self, attributes: SpanAttributes) -> None:
        if self._span:
            self._span.set_attributes({k: v for k, v in attributes.items() if v is not None})

    def fail(self, error_type: str) -> None:
        """With no message, since one can quote a prompt, a player or an account."""
        self.has_failed = True
        if self._span:
            from opentelemetry.trace import StatusCode

            self._span.set_attribute("error.type", error_type)
            self._span.set_status(StatusCode.ERROR)


def variables() -> dict[str, str]:
    """This process's settings, for another that is to trace in the same way."""
    return {name: value for name, value in os.environ.items() if name.startswith("OTEL_")}


def is_enabled() -> bool:
    return bool(
        _otlp_setting("ENDPOINT")
        and os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() != "true"
        and os.environ.get("OTEL_TRACES_EXPORTER", "").strip().lower() != "none"
    )


def misconfiguration() -> str | None:
    """Why nothing would reach the endpoint, with the fix."""
    if (protocol := _otlp_setting("PROTOCOL") or _PROTOCOL) != _PROTOCOL:
        return (
            f"Nothing is traced, since the protocol is {protocol}. Set OTEL_EXPORTER_OTLP_PROTOCOL="
            f"{_PROTOCOL}, and name the collector's HTTP port, usually 4318."
        )
    if not _otlp_setting("ENDPOINT").lower().startswith(("http://", "https://")):
        return (
            "Nothing is traced, since OTEL_EXPORTER_OTLP_ENDPOINT is not a URL. "
            "Begin it with http:// or https://."
        )
    return None


def preload() -> None:
    """For a fork server. It starts no thread, which a fork would not survive."""
    if is_enabled():
        with _never_fatal():
            import_module(_EXPORTER)


def start() -> "TracerProvider | None":
    """The first span calls this too, but would then wait for the imports."""
    if not is_enabled():
        return None
    with _starting:
        return _provider()


@contextmanager
def span(
    name: str,
    kind: Literal["INTERNAL", "CLIENT", "CONSUMER"],
    attributes: SpanAttributes,
    parent: str | None = None,
) -> Iterator[TraceSpan]:
    """`parent` is a `traceparent`. The span is sent later, by a thread of the exporter's."""
    if not (provider := start()):
        yield TraceSpan()
        return
    from opentelemetry.trace import SpanKind
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    carrier = {"traceparent": parent or _process_parent or ""}
    context = TraceContextTextMapPropagator().extract(carrier)
    inner = provider.get_tracer("minefleet").start_span(name, context, SpanKind[kind])
    outer = TraceSpan(inner)
    outer.set(attributes)
    try:
        yield outer
    except Exception as error:
        if not outer.has_failed:
            outer.fail(type(error).__name__)
        raise
    finally:
        inner.end()
        _has_spans.set()


@contextmanager
def process_span(name: str, attributes: SpanAttributes) -> Iterator[TraceSpan]:
    """The parent of every span that has no other, in all the threads of this process."""
    global _process_parent
    with span(name, "INTERNAL", attributes) as root:
        _process_parent = root.traceparent
        try:
            yield root
        finally:
            _process_parent = None


def process_parent() -> str | None:
    return _process_parent


def flush() -> None:
    """Before an exit. It gives up on a collector that does not answer, which the SDK would not."""
    if _has_spans.is_set():
        _has_spans.clear()
        _flushes.put(done := threading.Event())
        done.wait(_FLUSH_SECONDS)


def _serve_flushes(provider: "TracerProvider") -> None:
    """Its thread starts early, since Python 3.12 refuses a new one at exit."""
    while done := _flushes.get():
        provider.force_flush()
        done.set()


@cache
def _provider() -> "TracerProvider | None":
    if problem := misconfiguration():
        log.warning("%s", problem)
        return None
    logging.getLogger(_HEADER_PARSER).addFilter(_without_the_header)
    with _never_fatal():
        from importlib.metadata import version

        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import OTELResourceDetector, Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        own = Resource.create(
            {"service.name": "minefleet", "service.version": version("minefleet")}
        )
        # The user's OTEL_SERVICE_NAME and OTEL_RESOURCE_ATTRIBUTES come first.
        resource = own.merge(OTELResourceDetector().detect())
        provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        # One line for each batch that is lost, and none for each retry.
        if not (exporter_log := logging.getLogger(_EXPORTER)).level:
            exporter_log.setLevel(logging.ERROR)
        threading.Thread(target=_serve_flushes, args=[provider], daemon=True).start()
        atexit.register(flush)
        return provider
    return None


def _without_the_header(record: logging.LogRecord) -> bool:
    """The SDK quotes a header that it cannot read, and that is usually a key."""
    record.msg = "A header in OTEL_EXPORTER_OTLP_HEADERS is left out. Write it as name=value."
    record.args = ()
    return True


@contextmanager
def _never_fatal() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("Nothing is traced. Check the OTEL_ variables: %s", error)


def _otlp_setting(name: str) -> str:
    own, shared = (f"OTEL_EXPORTER_OTLP_{signal}{name}" for signal in ("TRACES_", ""))
    return os.environ.get(own, "").strip() or os.environ.get(shared, "").strip()
