"""Runs docker/compose.yaml's services in network namespaces, and cuts one worker off for 30 s.

`make partition` runs it in user, mount and network namespaces of its own, so it needs no root
and touches no real network.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import requests
import yaml

from chaos.history import Sent, breaches
from minefleet import Fleet
from minefleet.local import toolchain
from support.shell import ROOT, SCRIPT
from support.stage import until

CUT_SECONDS = 30
HOSTS = {"redis": 2, "practice": 3, "orchestrator": 4, "alice": 5, "bob": 6, "replacement": 7}
VARIABLES = {
    "SERVER": "practice",
    **{f"{name}_PASSWORD": f"{name}-password-1" for name in ("REDIS", "RCON", "WEB")},
}


def address(host):
    return f"10.77.0.{HOSTS[host]}"


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


def build_network(folder):
    """One namespace for each host, joined by a bridge, with the services' names in /etc/hosts."""
    (hosts := folder / "hosts").write_text("".join(f"{address(h)} {h}\n" for h in HOSTS))
    subprocess.run(["mount", "--bind", hosts, "/etc/hosts"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", "/run"], check=True)
    ip("link add hub type bridge")
    ip("address add 10.77.0.1/24 dev hub")
    ip("link set hub up")
    for host in HOSTS:
        ip(f"netns add {host}")
        ip(f"link add {host} type veth peer name eth0 netns {host}")
        ip(f"link set {host} master hub up")
        ip(f"-n {host} address add {address(host)}/24 dev eth0")
        ip(f"-n {host} link set eth0 up")
        ip(f"-n {host} link set lo up")


class Services:
    def __init__(self, folder):
        self.running = ExitStack()
        self._folder = folder
        text = (ROOT / "docker" / "compose.yaml").read_text()
        text = re.sub(r"\$\{(\w+)[^}]*\}", lambda found: VARIABLES.get(found[1], ""), text)
        text = text.replace("/etc/minefleet", str(ROOT / "docker")).replace("$$", "$")
        # The Redis image's entry point only changes the user.
        redis = str(toolchain.require(toolchain.REDIS))
        self._services = yaml.safe_load(text.replace("docker-entrypoint.sh redis-server", redis))[
            "services"
        ]

    def environment(self, service):
        return self._services[service]["environment"]

    def start(self, service, host=None):
        host = host or service
        words = self._services[service]["command"]
        with self.log(host).open("w") as log:
            process = self._popen(
                service, host, words if service == "redis" else [SCRIPT, *words], log
            )
        self.running.callback(process.wait)
        self.running.callback(os.killpg, process.pid, 15)

    def await_health(self, service):
        default = ["CMD", "minefleet", "health"]
        test = self._services[service].get("healthcheck", {}).get("test", default)
        words = ["sh", "-c", test[1]] if test[0] == "CMD-SHELL" else test[1:]
        until(lambda: self._popen(service, service, words, subprocess.DEVNULL).wait() == 0, 180)

    def log(self, host):
        return self._folder / f"{host}.log"

    def _popen(self, service, host, words, output):
        (home := self._folder / host).mkdir(exist_ok=True)
        tools = [SCRIPT.parent, toolchain.require(toolchain.REDIS).parent, os.environ["PATH"]]
        own = {"MINEFLEET_HOME": str(home), "PATH": os.pathsep.join(map(str, tools))}
        return subprocess.Popen(
            ["ip", "netns", "exec", host, *words],
            env=os.environ | self.environment(service) | own,
            cwd=home,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )


def play(services, folder):
    for service in ("redis", "practice", "orchestrator", "alice", "bob"):
        services.start(service)
        services.await_health(service)
    flower = f"http://{address('orchestrator')}:5555"
    direct = {"proxies": {"http": ""}, "timeout": 30}

    def flower_refuses():
        with suppress(requests.ConnectionError):
            return requests.get(flower, **direct).status_code == 401

    until(flower_refuses)
    assert requests.get(flower, auth=("minefleet", VARIABLES["WEB_PASSWORD"]), **direct).ok
    metrics = f"http://{address('orchestrator')}:8080/metrics"
    assert requests.get(metrics, **direct).status_code == 401
    assert requests.get(metrics, auth=("minefleet", VARIABLES["WEB_PASSWORD"]), **direct).ok
    with Fleet.connect(services.environment("alice")["MINEFLEET_REDIS_URL"]) as fleet:
        sent = []
        for number in range(80):
            bot, line = ("alice", "bob")[number % 2], f"line {number}"
            sent.append(
                Sent(fleet.submit(bot, {"action_type": "chat", "message": line}).id, bot, line)
            )
        until(lambda: fleet.job(sent[16].id).result().status.final)
        first = fleet.bot("alice").worker_pid
        ip("link set alice down")
        cut_at = time.monotonic()
        services.start("alice", "replacement")
        until(lambda: (bot := fleet.bot("alice")).online and bot.worker_pid != first)
        print(f"The replacement has alice {time.monotonic() - cut_at:.0f} s after the cut.")
        time.sleep(max(0, cut_at + CUT_SECONDS - time.monotonic()))
        ip("link set alice up")
        until(lambda: "Standing by" in services.log("alice").read_text(), 180)
        print("The first worker is back, and stands by.")
        statuses = {job.id: [fleet.job(job.id).wait(300).status.value] for job in sent}
        memories = {bot: fleet.memory(bot, kinds=["result"]) for bot in ("alice", "bob")}
    workers = "\n".join(services.log(host).read_text() for host in ("alice", "bob", "replacement"))
    server = (folder / "practice" / "standalone" / "logs" / "world.log").read_text()
    print(f"{len(sent)} jobs: {dict(Counter(status for (status,) in statuses.values()))}")
    return breaches(sent, statuses, memories, workers, server)


def main():
    folder = Path(tempfile.mkdtemp(prefix="minefleet-partition-"))
    print(f"The logs are in {folder}")
    build_network(folder)
    services = Services(folder)
    with services.running:
        problems = play(services, folder)
    print(*problems or ["Nothing ran twice."], sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
