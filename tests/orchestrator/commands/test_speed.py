"""A speed that cannot be used is refused before anything starts."""

import pytest

from minefleet import BadInput, MinecraftEnv
from support.shell import Shell


@pytest.mark.parametrize("command", ["up", "world"])
@pytest.mark.parametrize("speed", ["0", "-2", "fast", "nan", "inf", "1e9", ""])
def test_a_speed_is_a_positive_number_or_max(tmp_path, command, speed):
    shell = Shell(tmp_path)
    assert "positive number" in shell(command, f"--speed={speed}", status=2).err
    assert not shell.home.is_running()


def test_a_server_has_its_own_rate(tmp_path):
    reply = Shell(tmp_path)("up", "--speed", "4", "--server", "127.0.0.1:1", status=2)
    assert "/tick rate" in " ".join(reply.err.split())


def test_lockstep_has_no_latency(tmp_path):
    (file := tmp_path / "fleet.toml").write_text("world.latency_ms = 50")
    assert "latency_ms" in Shell(tmp_path)("up", file, "--speed", "MAX", status=2).err


@pytest.mark.parametrize("settings", [{"speed": 0}, {"speed": True}, {"speed": 2, "mc_port": 1}])
def test_the_environment_refuses_the_same(settings):
    with pytest.raises(BadInput, match="speed"), MinecraftEnv(**settings) as env:
        env.reset()


def test_an_experiment_blames_the_flag_and_not_its_file(tmp_path):
    (file := tmp_path / "study.toml").write_text('[[tasks]]\nname = "a"\ngoal = "obtain 1 stick"')
    shell, words = Shell(tmp_path), ("experiment", "run", file, "--dry-run", "--speed")
    assert "--speed: " in shell(*words, "0", status=2).err
    assert "normal rate" in shell(*words, "Max").out
