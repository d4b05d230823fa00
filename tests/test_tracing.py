"""Each test has processes of its own, since a process reads the variables only once."""

import os
import subprocess
import sys

import pytest

from minefleet import tracing
from minefleet.orchestrator.experiments.execution.daemon_home import DaemonHome
from support.collector import Collector
from support.model_server import INPUT_TOKENS, OUTPUT_TOKENS, ModelServer, Refusal, act, reply
from support.shell import Shell
from support.stage import until

ONE_SPAN = """
from minefleet import tracing
with tracing.span("work", "INTERNAL", {"count": 2, "absent": None}) as span:
    print(span.traceparent)
"""
CRAFT = act("craft", item="stick", count=4)
STUDY = """
speed = "max"
conditions = ["m", "baseline"]
models.m = {{ name = "scripted", base_url = "{url}" }}
tasks = [{{ name = "sticks", goal = "obtain 4 stick", inventory = {{ oak_planks = 2 }} }}]
"""


@pytest.fixture
def collector(monkeypatch):
    for name in tracing.variables():
        monkeypatch.delenv(name)
    with Collector() as collector:
        yield collector


def python(code, **variables):
    command, env = [sys.executable, "-c", code], os.environ | variables
    return subprocess.run(command, env=env, check=True, capture_output=True, text=True, timeout=60)


def test_without_an_endpoint_nothing_is_imported_or_started(collector):
    code = f"""{ONE_SPAN}
import sys, threading, minefleet.fleet
tracing.preload(), tracing.start(), tracing.flush()
# redis-py imports the API by itself.
parts = ("opentelemetry.sdk.", "opentelemetry.exporter", "google.protobuf")
print([name for name in sys.modules if name.startswith(parts)], threading.active_count())
import opentelemetry.sdk.metrics
"""
    assert python(code).stdout == "None\n[] 1\n"


@pytest.mark.parametrize("switch", ["OTEL_SDK_DISABLED=True", "OTEL_TRACES_EXPORTER=none"])
def test_the_standard_switches_turn_it_off(collector, monkeypatch, switch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", *collector.variables.values())
    assert tracing.is_enabled()
    monkeypatch.setenv(*switch.split("="))
    assert not tracing.is_enabled()


def test_a_span_is_sent_at_exit_as_the_variables_say(collector):
    own = {"OTEL_EXPORTER_OTLP_HEADERS": "x-key=secret", "OTEL_SERVICE_NAME": "mine"}
    printed = python(ONE_SPAN, **collector.variables, **own).stdout
    (span,), ((path, headers, _),) = collector.spans, collector.requests
    assert (span.attributes, span.resource["service.name"]) == ({"count": 2}, "mine")
    assert printed.startswith(f"00-{span.trace}-{span.id}-")
    assert (path, headers["x-key"]) == ("/v1/traces", "secret")


@pytest.mark.parametrize(
    "wrong",
    [
        "OTEL_EXPORTER_OTLP_PROTOCOL=grpc",
        "OTEL_BSP_MAX_QUEUE_SIZE=0",
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=127.0.0.1",
    ],
)
def test_a_setting_that_cannot_work_is_a_warning(collector, wrong):
    ended = python(ONE_SPAN, **collector.variables, **dict([wrong.split("=")]))
    assert (ended.stdout, collector.requests) == ("None\n", [])
    assert ended.stderr.startswith("Nothing is traced")


def test_a_malformed_header_is_reported_without_its_value(collector):
    header = {"OTEL_EXPORTER_OTLP_HEADERS": "authorization: Bearer secret"}
    warning = python(ONE_SPAN, **collector.variables, **header).stderr
    assert "name=value" in warning
    assert "secret" not in warning
    assert len(collector.spans) == 1


@pytest.mark.long
def test_a_fleet_traces_calls_and_their_jobs_and_outlasts_its_collector(collector, tmp_path):
    # A job or an exit that waited for the exporter would outlast the test.
    variables = {"OTEL_EXPORTER_OTLP_TIMEOUT": "3600", "MINEFLEET_API_KEY": "key-secret"}
    with ModelServer() as model, Shell(tmp_path, **collector.variables, **variables) as shell:
        (tmp_path / "fleet.toml").write_text(
            f'flower = false\nworld.speed = "max"\n'
            f'models.m = {{ name = "scripted", base_url = "{model.url}", backoff = 0.01 }}'
        )
        say = act("chat", message="chat-secret")
        model.script(Refusal(429, "account-secret"), reply("thought-secret", say, CRAFT))
        shell.run("up", "fleet.toml", "--detach")
        shell.run("think", "alice", "--goal", "Keep the goal-secret.", "--model", "m")
        until(lambda: collector.named("job craft") and len(collector.named("chat scripted")) > 2)

        (chat,), (craft,) = collector.named("job chat"), collector.named("job craft")
        calls = {span.id: span for span in collector.named("chat scripted")}
        call = calls[craft.parent]
        assert (chat.trace, chat.parent, craft.trace) == (call.trace, call.id, call.trace)
        assert (
            call.attributes.items()
            >= {
                "gen_ai.operation.name": "chat",
                "gen_ai.provider.name": "openai",
                "gen_ai.request.model": "scripted",
                "gen_ai.response.model": "scripted",
                "gen_ai.response.finish_reasons": ["stop"],
                "gen_ai.usage.input_tokens": INPUT_TOKENS,
                "gen_ai.usage.output_tokens": OUTPUT_TOKENS,
                "minefleet.bot": "alice",
            }.items()
        )
        assert [one.attributes["error.type"] for one in calls.values() if one.is_error] == ["429"]
        result = shell.json("job", craft.attributes["minefleet.job.id"], status=None)
        assert (
            craft.attributes.items()
            >= {
                "minefleet.bot": "alice",
                "minefleet.job.action": "craft",
                "minefleet.job.code": "MISSING_ITEMS",
                "minefleet.job.ticks": result["ticks"],
            }.items()
        )
        assert (
            craft.is_error and not chat.is_error and craft.resource["service.name"] == "minefleet"
        )
        assert not [body for *_, body in collector.requests if b"secret" in body]

        collector.answering.clear()
        answered = len(collector.requests)
        with shell.connect() as fleet:
            until(lambda: fleet.submit("alice", say).wait(60) and collector.requests[answered:])
            assert fleet.submit("alice", act("wait", seconds=1)).wait(60).success
        shell.run("down")
        until(lambda: not shell.processes())


@pytest.mark.long
def test_a_trial_is_one_trace_if_its_own_run_had_an_endpoint(collector, tmp_path):
    with ModelServer() as model, Shell(tmp_path) as shell:
        (tmp_path / "study.toml").write_text(STUDY.format(url=model.url))
        model.script(*[reply("", CRAFT)] * 3)
        plain = shell.env
        # The first starts the daemon, whose variables must not decide for the others.
        for name, service in (("first", "one"), ("second", None), ("third", "three")):
            own = collector.variables | {"OTEL_SERVICE_NAME": service} if service else {}
            shell.env = plain | own
            shell.run("experiment", "run", "study.toml", "--name", name, "--no-flower", "--detach")
        until(lambda: not DaemonHome(shell.home.path).is_running() and not shell.processes())
    trials = collector.named("trial")
    assert sorted(
        (*map(one.attributes.get, ("minefleet.experiment", "minefleet.trial")),) for one in trials
    ) == [(name, f"sticks/{by}/0/1") for name in ("first", "third") for by in ("baseline", "m")]
    for trial in trials:
        spans = {span.id: span for span in collector.spans if span.trace == trial.trace}
        (job,) = [span for span in spans.values() if span.name.startswith("job")]
        by_model = "/m/" in trial.attributes["minefleet.trial"]
        assert spans[job.parent].name == ("chat scripted" if by_model else "trial")
        assert job.resource["service.name"] == trial.resource["service.name"]
        assert trial.attributes["minefleet.trial.outcome"] == "success"
    assert len(collector.named("job craft")) == 2
