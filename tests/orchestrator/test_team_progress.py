from types import SimpleNamespace

from minefleet.orchestrator import team_progress


def job(remaining, corners="here"):
    return SimpleNamespace(action="clear_area", parameters=corners, data={"remaining": remaining})


def test_the_bot_that_looked_last_gives_the_count_the_rate_and_the_time_left(monkeypatch):
    now = [100]
    monkeypatch.setattr(team_progress, "time", SimpleNamespace(monotonic=lambda: now[0]))
    team = team_progress.TeamProgress()
    team.update([job(864), job(860)])
    now[0] += 20
    team.update([job(770), job(764)])
    assert str(team) == "100 of 864 blocks, 5.0 a second, 0:02:33 left"
    team.update([job(770), job(5, corners="elsewhere")])
    assert team.total == 0
