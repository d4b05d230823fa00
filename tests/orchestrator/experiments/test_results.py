import json
from datetime import UTC, datetime
from html.parser import HTMLParser

import pandas
import pytest

from minefleet.errors import BadInput, NewerFormat
from minefleet.orchestrator.experiments.analysis.curves import plot
from minefleet.orchestrator.experiments.analysis.scores import analyse
from minefleet.orchestrator.experiments.execution.daemon_home import DaemonHome
from minefleet.orchestrator.experiments.records import Detail, TrajectoryEntry
from minefleet.orchestrator.experiments.results_folder import ResultsFolder
from minefleet.orchestrator.experiments.results_reader import ResultsReader
from minefleet.orchestrator.experiments.store import UnknownExperiment
from support.experiments import end, outline

MARKUP = '<script>alert(1)</script><img src="x">'
THOUGHT = TrajectoryEntry(
    bot="alice", time=datetime.now(UTC), kind="thought", text=f"{MARKUP} 铁矿"
)


@pytest.fixture
def study(store):
    """b fails where a succeeds, apart from seed 1, and is lost for good on seed 8."""
    store.submit(outline(seeds=range(1, 9), retries=0, description=MARKUP))
    for seed in range(1, 9):
        curve = [(0, 0), (5, 0.5), (10, 1)]
        end(store, ("wood", "a", seed, 1), seconds=10, curve=curve, cost=0.5, model_calls=2)
    end(store, ("wood", "b", 1, 1), seconds=30, detail=Detail(trajectory=[THOUGHT] * 1000))
    for seed in range(2, 8):
        facts = {"code": "gave_up", "message": "=cmd|' /C calc'!A0;@x 铁矿\n-2", "seconds": 1}
        end(store, ("wood", "b", seed, 1), "failure", failed_jobs={"NO_BLOCK": 2}, **facts)
    end(store, ("wood", "b", 8, 1), "lost", code="crash")
    return store.get("study")


@pytest.fixture
def folder(store, study, tmp_path):
    folder = ResultsFolder(tmp_path / "results")
    folder.write(study, store.detail)
    return folder


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_lost_trials_are_neither_scored_nor_hidden(study):
    found = analyse(study)
    a, b = found.scores
    assert (a.succeeded, a.scored, a.mean_cost) == (8, 8, 0.5)
    assert (b.succeeded, b.scored, b.lost_attempts, b.loss_rate.value) == (1, 7, 1, 1 / 8)
    assert "between 12% and 25%" in found.cautions[0]
    assert {(one.kind, one.code, one.counts["b"]) for one in found.troubles} == {
        ("failure", "gave_up", 6),
        ("job", "NO_BLOCK", 12),
        ("lost", "crash", 1),
    }


def test_giving_up_at_once_does_not_look_fast(study):
    b = analyse(study).scores[1]
    assert (b.median_seconds, b.capped_seconds) == (30, (30 + 6 * 100) / 7)


def test_differences_come_from_whole_pairs(study):
    (one,) = analyse(study).differences
    assert (one.condition, one.pairs, one.wins, one.losses, one.p) == ("b", 7, 0, 6, 1 / 32)
    assert one.is_clear and one.success.value == pytest.approx(-6 / 7)
    assert (one.both_solved, one.seconds.value, one.cost.value) == (1, 20, -0.5)


def test_dropping_a_seed_from_the_file_is_owned_up_to(store, study):
    store.submit(outline(seeds=(1,)))
    assert "left out: 13" in analyse(store.get("study")).cautions[0]


def test_plots_show_the_mean_over_time(study):
    scored = [attempt for attempt in study.attempts if attempt.is_scored]
    assert plot(scored, solved=False).lines["a"] == [(0, 0), (67 / 400, 0.5), (133 / 400, 1)]
    assert plot(scored, solved=True).lines["b"] == [(0, 0), (1, 1 / 7)]


def test_pandas_reads_the_records_and_no_cell_is_a_formula(folder):
    table = pandas.read_csv(folder.table)
    assert table.groupby("condition").success.mean().to_dict() == {"a": 1, "b": 1 / 7}
    assert len(table) == 16 and table.columns[0] == "experiment"
    assert set(table.message.dropna()) == {"'=cmd|' /C calc'!A0;'@x 铁矿 -2"}
    trials = pandas.read_json(folder.scored, lines=True)
    assert len(trials) == 15 and trials.trajectory.map(len).max() == 1000


def test_a_line_that_a_crash_tore_is_written_again(store, study, folder):
    whole = folder.unscored.read_bytes()
    folder.unscored.write_bytes(whole[:50])
    with pytest.raises(BadInput, match="Attempt 15 is missing"):
        ResultsFolder(folder.path).state()
    ResultsFolder(folder.path).write(study, store.detail)
    assert folder.unscored.read_bytes() == whole


def test_a_folder_brings_a_lost_store_back(store, study, folder):
    store.forget("study")
    store.restore(folder.state(), folder.details())
    assert list(store.details(store.get("study"))) == list(folder.details())
    assert store.get("study").states == study.states


def test_a_folder_of_another_experiment_or_a_later_format_is_left_alone(store, folder):
    store.submit(outline("other"))
    with pytest.raises(BadInput, match="another experiment"):
        ResultsFolder(folder.path).write(store.get("other"), store.detail)
    folder.heading.write_text(json.dumps({"format": 2}))
    with pytest.raises(NewerFormat):
        folder.state()


def test_the_shelf_shows_the_same_from_redis_and_from_a_folder(store, folder, tmp_path):
    live = ResultsReader(tmp_path / "nowhere", store.database.url, store.database.keys.fleet)
    (daemon_home := DaemonHome(tmp_path / "home")).create()
    daemon_home.note_folder("study", folder.path)
    at_rest = ResultsReader(tmp_path / "home")
    (progress,) = live.experiments()
    assert (progress.state, progress.done, progress.succeeded) == ("finished", 16, 9)
    assert at_rest.experiments() == [progress]
    assert at_rest.report_html("study") == live.report_html("study")
    with pytest.raises(UnknownExperiment, match="Did you mean 'study'"):
        at_rest.report_html("stud")


def test_the_page_stands_alone_and_shows_text_as_text(store, study, tmp_path):
    page = Page(
        ResultsReader(tmp_path, store.database.url, store.database.keys.fleet).report_html("study")
    )
    assert not {"script", "img"} & {tag for tag, _ in page.tags}
    assert f"{MARKUP} 铁矿" in page.text and "600 more entries" in page.text
    links = {attributes["href"] for tag, attributes in page.tags if tag == "a"}
    assert len(links) > 16
    assert links <= {f"#{attributes.get('id')}" for _, attributes in page.tags}


def test_an_experiment_that_has_not_begun_has_a_report(store, tmp_path):
    store.submit(outline())
    html = ResultsReader(tmp_path, store.database.url, store.database.keys.fleet).report_html(
        "study"
    )
    assert "Only 0 of 2 trials have ended" in html
