"""The page's buttons, forms and lists, on a fleet whose jobs stay queued until a test ends them."""

import os
import signal

import pytest
from playwright.sync_api import expect

from minefleet.models.results import Outcome, Status
from minefleet.orchestrator.experiments.records import Slot
from minefleet.orchestrator.experiments.store import ExperimentStore
from minefleet.store.memory import Kind
from support.experiments import end, outline
from support.page import FOCUSED, MARKUP, press, region, visit
from support.shell import Shell
from support.stage import until

pytestmark = pytest.mark.xdist_group("dashboard-controls")


@pytest.fixture
def fleet(backstage):
    yield backstage[0]
    for bot in backstage[0].status().bots:
        backstage[0].stop(bot.name)


@pytest.fixture
def dashboard(backstage):
    return backstage[1]


@pytest.fixture
def experiments(fleet):
    store = ExperimentStore(fleet.database)
    # A runner that never falls silent, however slow the test is.
    fleet.database.redis.zadd(fleet.database.keys.experiments("runners"), {"runner": 2**40})
    yield store
    for name in store.names():
        store.forget(name)


def wait_for(fleet, seconds, bot="alice", **more):
    return fleet.submit(bot, {"action_type": "wait", "seconds": seconds, **more})


def finish(fleet, job, status, **outcome):
    jobs = fleet.stores.jobs
    jobs.finish(jobs.get(job.id).order, Outcome(status=status, **outcome), expected=Status.QUEUED)
    return job


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("pointer", ["mouse", "finger"])
def test_a_double_click_on_cancel_cancels_one_job_and_names_it(tab, dashboard, fleet, pointer):
    jobs = [wait_for(fleet, seconds) for seconds in (1, 2, 3)]
    with visit(tab, dashboard, "bots/alice") as page:
        buttons = region(page, "Jobs").get_by_role("button", name="Cancel")
        point = middle(buttons.first)

        def click(count):
            if pointer == "finger":
                return page.touchscreen.tap(*point)
            page.mouse.move(*point)
            page.mouse.down(click_count=count)
            return page.mouse.up(click_count=count)

        # No time passes for the page, so the next job's button is in place for the second click.
        page.evaluate("() => { performance.now = () => 0 }")
        click(1)
        expect(buttons).to_have_count(2)
        assert middle(buttons.first) == point
        click(2)
        buttons.last.click()
        until(lambda: jobs[2].result().status.final)
        assert [job.result().status for job in jobs] == ["cancelled", "queued", "cancelled"]
        expect(page.locator("#toasts")).to_contain_text("Cancelled alice’s wait seconds=3.")


def test_the_focus_stays_in_the_list_after_a_cancel_by_keyboard(tab, dashboard, fleet):
    jobs = [wait_for(fleet, seconds) for seconds in (2, 3, 4, 5)]
    with visit(tab, dashboard, "bots/alice") as page:
        buttons = region(page, "Jobs").get_by_role("button", name="Cancel")
        buttons.nth(2).focus()
        jobs[0].cancel()
        expect(buttons).to_have_count(3)
        assert page.evaluate(FOCUSED) == "Cancel wait seconds=4.0"
        page.keyboard.press("Enter")
        expect(buttons).to_have_count(2)
        page.keyboard.press("Enter")
        page.keyboard.press("Tab")
        assert page.evaluate(FOCUSED) == "Cancel wait seconds=5.0"
    assert [job.result().status for job in jobs[1:]] == ["queued", "cancelled", "queued"]


def test_the_first_bot_is_a_few_keys_away(tab, dashboard, fleet):
    for number in range(30):
        fleet.stores.memory.add(("alice", "bob", "carol")[number % 3], Kind.EVENT, "Busy.", {})
    with visit(tab, dashboard) as page:
        expect(region(page, "Activity")).to_contain_text("Busy.")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        first_bot = region(page, "Bots").get_by_role("link", name="alice")
        expect(first_bot).to_be_focused()
        page.keyboard.press("Shift+Tab")
        page.keyboard.press("Shift+Tab")
        expect(region(page, "Map").locator("canvas")).to_be_focused()


def test_stop_everything_names_running_experiments_and_offers_to_cancel_them(
    tab, dashboard, fleet, experiments, tmp_path
):
    for name in ("costly", "wanted"):
        experiments.submit(outline(name))
    end(experiments, ("wood", "a", 1, 1), name="costly", cost=1.5)
    job = wait_for(fleet, 1)
    with visit(tab, dashboard) as page:
        press(page, "Stop everything")
        expect(page.get_by_role("dialog")).to_contain_text("1 of 2 trials, $1.50 so far")
        page.get_by_label("Also cancel the experiment costly").check()
        press(page, "Stop")
        expect(page.locator("#toasts")).to_contain_text(
            "Cancelled the experiment costly. The experiment wanted is still running."
        )
    assert job.result().status == "cancelled"
    assert [one.halt for one in experiments.states()] == ["cancelled", None]
    with Shell(tmp_path, MINEFLEET_REDIS_URL=fleet.database.url) as shell:
        assert shell("stop", "--all").err.startswith("The experiment wanted is still running.")


def test_a_trial_that_is_being_set_up_says_so_and_is_cancelled(tab, dashboard, experiments):
    experiments.submit(outline())
    experiments.claim("study", Slot("wood", "a", 1, 1), "runner")
    with visit(tab, dashboard, "experiments") as page:
        expect(region(page, "study")).to_contain_text("wood/a/1/1setting up")
        press(page, "Cancel study")
        press(page, "Cancel the experiment")
        expect(page.locator("#toasts")).to_contain_text("Cancelled study.")
    assert experiments.get("study").halt == "cancelled"


def test_on_a_phone_the_reports_verdict_is_on_the_screen(tab, dashboard, experiments):
    experiments.submit(outline(seeds=range(8)))
    for seed in range(8):
        end(experiments, ("wood", "a", seed, 1), "failure", code="stuck", model_calls=2)
        end(experiments, ("wood", "b", seed, 1), seconds=12)
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(f"{dashboard.url}/api/experiments/study/report")
    expect(tab.locator(".finding")).to_contain_text("Better")
    for cell in tab.locator("#success td, #differences td").all():
        box = cell.bounding_box()
        assert box["x"] + box["width"] <= 360, cell.text_content()


def test_a_results_data_and_intention_are_shown_and_searched(tab, dashboard, fleet):
    data = {"collected": {"raw_copper": 23}, "note": MARKUP, "position": {"x": 1, "y": 2, "z": 3}}
    job = wait_for(fleet, 1, "bob", intention="为了 a Lightning rod")
    with visit(tab, dashboard, "bots/bob") as page:
        expect(region(page, "Jobs")).to_contain_text("为了 a Lightning rod")
        finish(fleet, job, "succeeded", data=data)
        finish(fleet, wait_for(fleet, 2, "bob"), "succeeded", data={"given": 1})
        rows = region(page, "Memory").locator(".result")
        expect(rows.nth(1)).to_contain_text("为了 a Lightning rod")
        rows.nth(1).locator("summary").click()
        expect(rows.nth(1).locator("dd")).to_have_text(["raw_copper 23", MARKUP, "1, 2, 3"])
        page.get_by_label("Search the memory").fill("RAW_COPPER 23")
        expect(rows).to_have_count(1)
        finish(fleet, wait_for(fleet, 3, "bob"), "succeeded")
        finish(fleet, wait_for(fleet, 4, "bob", intention="23 raw_copper"), "succeeded")
        expect(rows).to_contain_text(["seconds=4", "wait"])
        expect(rows).to_have_count(2)
    for words, count in {"为了 lightning": 1, "wait given": 1, "job_id": 0, "null": 0}.items():
        assert len(dashboard.get("bots/bob/memory", search=words)["entries"]) == count, words


def test_a_form_is_busy_then_gives_up_on_a_frozen_server_and_sends_once(tab, dashboard, fleet):
    with visit(tab, dashboard, "bots/alice") as page:
        press(page, "Send an action")
        page.get_by_label("Action", exact=True).select_option("observe")
        # The test says when the time is up.
        page.evaluate(
            "() => { AbortSignal.timeout = () => (timer = new AbortController()).signal }"
        )
        dialog = page.get_by_role("dialog")
        os.kill(dashboard.child.id.pid, signal.SIGSTOP)
        try:
            with page.expect_request("**/jobs") as sent:
                press(page, "Send")
            expect(dialog.get_by_role("button", name="Sending…")).to_be_disabled()
            page.evaluate("timer.abort()")
            expect(dialog.get_by_role("alert")).to_contain_text("did not answer in 20 s")
        finally:
            os.kill(dashboard.child.id.pid, signal.SIGCONT)
        # Whether the thawed server reads a request whose sender has left is up to chance.
        dashboard.post("bots/alice/jobs", sent.value.post_data_json, 202)
        dialog.get_by_role("button", name="Send", exact=True).press("Enter")
        expect(page.locator("#toasts")).to_contain_text("Queued observe for alice.")
    assert fleet.bot("alice").queued == 1


def test_an_error_leaves_the_form_at_the_next_edit(tab, dashboard):
    with visit(tab, dashboard, "bots/alice") as page:
        press(page, "Give a goal")
        page.get_by_role("textbox", name="Goal").fill("dance")
        press(page, "Give the goal")
        problem = page.get_by_role("dialog").get_by_role("alert")
        expect(problem).to_contain_text("A model is needed")
        page.get_by_role("textbox", name="Goal").fill("obtain 1 dirt")
        expect(problem).to_be_hidden()


def test_the_browsers_back_closes_a_dialog(tab, dashboard):
    with visit(tab, dashboard) as page:
        region(page, "Bots").get_by_role("link", name="bob").click()
        press(page, "Stop bob")
        expect(page.get_by_role("dialog")).to_be_visible()
        page.go_back()
        expect(region(page, "Bots")).to_be_visible()
        expect(page.get_by_role("dialog")).to_be_hidden()


def test_the_history_is_filtered_paged_and_retried_also_on_a_phone(tab, dashboard, fleet):
    broken = {"code": "NO_BLOCK", "message": f"None in sight. {MARKUP}", "data": {"mined": 0}}
    failed = [finish(fleet, wait_for(fleet, n, "carol"), "failed", **broken) for n in (901, 902)]
    for number in range(50):
        finish(fleet, wait_for(fleet, number, "carol"), "succeeded")
    with visit(tab, dashboard, "bots/carol", width=360) as page:
        page.get_by_role("link", name="History").click()
        rows = region(page, "Job history").get_by_role("listitem")
        expect(rows).to_have_count(50)
        press(page, "Older")
        expect(rows).to_contain_text(
            ["seconds=902", f"seconds=901None in sight. {MARKUP} NO_BLOCK"]
        )
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        press(page, "Retry wait seconds=901")
        expect(rows.last).to_contain_text("retried as")
        press(page, "Retry the failed")
        press(page.get_by_role("dialog"), "Retry")
        expect(page.locator("#toasts")).to_contain_text("Queued 1 job again.")
        page.get_by_label("Status").select_option(label="Not ended")
        expect(rows).to_contain_text([f"retry of {job.id}" for job in reversed(failed)])
        rows.first.get_by_role("button").press("Enter")
        expect(rows).to_have_count(1)
    assert [job.parameters for job in fleet.jobs("carol", "queued")] == [{"seconds": 901}]


def test_a_schedule_is_added_and_removed(tab, dashboard, fleet):
    with visit(tab, dashboard, "crew") as page:
        press(page, "Add a schedule")
        for axis in "xyz":
            page.get_by_label(axis, exact=True).fill("4")
        page.get_by_label("Items").fill('{"torch": 64}')
        page.get_by_label("Every").fill("soon")
        press(page, "Add the schedule")
        expect(page.get_by_role("dialog")).to_contain_text("such as 10m")
        page.get_by_label("Every").fill("10m")
        press(page, "Add the schedule")
        expect(region(page, "Schedules")).to_contain_text("alice · every 10m · 0 runs")
        (schedule,) = fleet.schedules()
        assert schedule.action["items"] == {"torch": 64}
        press(page, f"Remove the schedule {schedule.id}")
        expect(region(page, "Schedules").get_by_role("listitem")).to_have_count(0)
    assert fleet.schedules() == []


@pytest.mark.parametrize(
    ("button", "action"),
    [
        ("Clear", "clear_area"),
        ("Fill", "fill_area"),
        ("Farm", "farm"),
        ("Give as storage", "add_storage"),
    ],
)
def test_an_area_that_is_dragged_out_becomes_a_team_s_job(tab, dashboard, fleet, button, action):
    with visit(tab, dashboard) as page:
        press(page, "Select an area")
        x, y = middle(region(page, "Map").locator("canvas"))
        page.mouse.move(x + 3, y + 3)
        page.mouse.down()
        page.mouse.move(x + 73, y - 32, steps=3)
        page.mouse.up()
        expect(region(page, "Map")).to_contain_text("11 x 6 from x 0, z -5")
        press(page, button)
        for corner in (0, 1):
            page.get_by_label("y", exact=True).nth(corner).fill("63")
        page.get_by_label("carol", exact=True).check()
        if action == "fill_area":
            page.get_by_label("Block", exact=True).fill("stone")
        press(page, "Send")
        expect(page.locator("#toasts")).to_contain_text(f"Queued {action} for alice, carol")
    corners = [{"x": 0, "y": 63, "z": -5}, {"x": 10, "y": 63, "z": 0}]
    queued = fleet.jobs(status=["queued"])
    assert [(job.action, job.parameters["corners"]) for job in queued] == [(action, corners)] * 2


def test_an_area_is_marked_by_keyboard(tab, dashboard, fleet):
    with visit(tab, dashboard) as page:
        region(page, "Map").locator("canvas").focus()
        for key in ("a", "ArrowRight", "a", "ArrowDown"):
            page.keyboard.press(key)
        expect(region(page, "Map")).to_contain_text("7 x 1 from x 0, z 0")
