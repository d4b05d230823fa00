import os
import socket
import sys

import psutil

from minefleet.local.home import Home, HomeRecord
from minefleet.local.launch import shut_down
from minefleet.local.processes import LOOPBACK, Child, end, free_port, identify, is_alive

STUBBORN = """
import signal, subprocess, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
print(subprocess.Popen([sys.executable, "-c", "import signal; signal.pause()"]).pid, flush=True)
signal.pause()
"""


def test_a_process_that_will_not_stop_is_killed_with_its_offspring(tmp_path):
    child = Child([sys.executable, "-c", STUBBORN], tmp_path / "log", answers=True)
    grandchild = identify(int(child.process.stdout.readline()))
    end([child.id], 0.1)
    child.close()
    assert not is_alive(child.id) and not is_alive(grandchild)


def test_down_ends_what_a_crash_left_but_not_a_stranger_with_a_reused_number(tmp_path):
    left, stranger = (Child([sys.executable, "-c", "input()"], tmp_path / "log") for _ in range(2))
    long_ago = stranger.id.model_copy(update={"started": stranger.id.started - 3600})
    home = Home(tmp_path)
    home.write(HomeRecord(processes={"supervisor": long_ago, "redis": left.id}))
    assert shut_down(home)
    assert (left.alive, stranger.alive, home.read().processes) == (False, True, {})
    stranger.tell("\n")
    for child in (left, stranger):
        child.close()


def test_the_output_of_a_child_is_logged(tmp_path):
    child = Child([sys.executable, "-c", "raise SystemExit('no such file')"], tmp_path / "log")
    child.close()
    assert child.last_words().startswith("no such file\n")
    assert (tmp_path / "log").read_text() == "no such file\n"


def test_a_port_that_is_taken_is_passed_over():
    with socket.create_server((LOOPBACK, 0)) as listener:
        taken = listener.getsockname()[1]
        assert free_port(taken) != taken


def test_a_process_is_still_known_after_the_clock_is_set(monkeypatch):
    own = identify(os.getpid())
    boot_time = psutil.boot_time() + 3600
    monkeypatch.setattr(psutil._psplatform, "boot_time", lambda: boot_time)
    assert is_alive(own)
