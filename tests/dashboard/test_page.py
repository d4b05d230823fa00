import re
from base64 import b64decode
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from minefleet.orchestrator.experiments.store import Experiments
from minefleet.orchestrator.thinking.pursuit import pursue
from minefleet.store.atlas import Atlas
from minefleet.store.memory import Kind
from support.browser import MISSING, chromium, find_chromium
from support.dashboard import Dashboard
from support.experiments import end, outline
from support.model_server import ModelServer, act, reply
from support.stage import until

pytestmark = pytest.mark.xdist_group("dashboard-page")

MARKUP = "<script>window.ran = 1</script><img src=x onerror=window.ran=1>"
FOCUSED = "document.activeElement.ariaLabel ?? document.activeElement.textContent"
PATIENCE_MS = 60_000


# Not for the session: Playwright keeps an event loop running, which other tests could not share.
@pytest.fixture(scope="module")
def tab():
    """One for all tests, since a browser takes seconds to open another."""
    if not find_chromium():
        pytest.skip(MISSING)
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        tab = browser.new_page()
        tab.set_default_timeout(PATIENCE_MS)
        yield tab


@pytest.fixture(scope="module")
def dashboard(theatre, tmp_path_factory):
    with Dashboard(theatre.fleet.status().redis_url, tmp_path_factory.mktemp("page")) as dashboard:
        yield dashboard


@contextmanager
def visit(tab, dashboard, path="", width=1120):
    """The page must raise nothing, load nothing from elsewhere, and never be loaded again."""
    errors, requests = [], []
    listeners = {
        "pageerror": lambda one: errors.append(one),
        "request": lambda one: requests.append(one),
    }
    tab.set_viewport_size({"width": width, "height": 700})
    for event, listener in listeners.items():
        tab.on(event, listener)
    try:
        tab.goto(f"{dashboard.url}/#/{path}")
        expect(tab.locator("#connection")).to_have_text("Live")
        yield tab
        assert errors == [] and tab.evaluate("window.ran") is None
        assert all(request.url.startswith(dashboard.url) for request in requests)
        assert sum(request.is_navigation_request() for request in requests) == 1
    finally:
        for event, listener in listeners.items():
            tab.remove_listener(event, listener)
        tab.goto("about:blank")


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def press(holder, name):
    holder.get_by_role("button", name=name, exact=True).click()


def test_a_mining_job_is_sent_from_the_page_and_seen_to_run_and_end(tab, dashboard, stage):
    stage.fill((3, 64, 0), (3, 64, 3), "iron_ore")
    stage.give("stone_pickaxe")
    with visit(tab, dashboard) as page:
        row = page.get_by_role("row").filter(has=page.get_by_role("link", name=stage.alice))
        press(row, f"Send an action to {stage.alice}")
        page.get_by_label("Action", exact=True).select_option("mine_by_type")
        page.get_by_label("Block type").fill("铁矿")
        page.get_by_label("Count").fill("4")
        press(page, "Send")
        expect(row).to_contain_text(
            re.compile("mine_by_type block_type=铁矿 count=4.*Mined . of 4")
        )
        expect(row.get_by_role("progressbar", name="Job")).to_have_attribute(
            "aria-valuenow", re.compile("25|50|75|100")
        )
        expect(region(page, "Activity")).to_contain_text("succeeded mine_by_type Mined 4")
        assert stage.all_hold((3, 64, 0), (3, 64, 3), "air") and stage.count("raw_iron") == 4
        row.get_by_role("link").click()
        expect(region(page, "Inventory")).to_contain_text("raw iron4")


def test_chat_and_model_output_stay_text_and_a_decision_opens(tab, dashboard, stage):
    with visit(tab, dashboard, f"bots/{stage.alice}") as page, ModelServer() as model:
        stage.succeeds("chat", stage.bob, message=MARKUP)
        memory = region(page, "Memory")
        expect(memory.locator(".conversation").first).to_contain_text(f"<{stage.bob}> {MARKUP}")
        model.script({"tasks": [{"id": "look", "description": f"Look {MARKUP}"}]}, purpose="plan")
        model.script(reply(f"Hm {MARKUP}", act("wait", seconds=0), done=True))
        priced = model.settings(price={"input": 10, "output": 100})
        pursue(stage.fleet, [stage.alice], f"Greet {MARKUP}", model=priced, max_seconds=180)
        expect(region(page, "Goal")).to_contain_text(f"Greet {MARKUP}")
        expect(page.get_by_role("list", name="Plan")).to_contain_text(f"Look {MARKUP}")
        expect(memory.locator(".thought").first).to_contain_text(f"Hm {MARKUP}")
        press(memory.locator(".decision").first, "Prompt and reply")
        expect(page.get_by_role("dialog")).to_contain_text("1000 tokens in, 100 out · $0.0200")
        system, user, answer = page.get_by_role("dialog").locator("pre").all_text_contents()
        (asked,) = model.asked()
        assert (system, user) == (asked.system, asked.user) and f"Hm {MARKUP}" in answer
        assert page.locator("main script, main img, dialog script, dialog img").count() == 0
    spend, metrics = stage.fleet.bot(stage.alice).spend, dashboard.request("GET", "/metrics").text
    assert f'model_cost_dollars_total{{bot="{stage.alice}"}} {spend.cost}' in metrics
    assert f'{{bot="{stage.alice}",direction="output"}} {spend.output_tokens}.0' in metrics


def test_a_goal_is_given_and_everything_is_stopped_by_keyboard(tab, dashboard, stage):
    with visit(tab, dashboard, f"bots/{stage.alice}") as page:
        keys = page.keyboard

        def choose(name, key="Tab"):
            wanted = page.get_by_role("button", name=name, exact=True)
            expect(wanted).to_be_visible()
            until(lambda: keys.press(key) or page.evaluate(FOCUSED) == name)
            keys.press("Enter")

        choose("Give a goal")
        keys.type("dance")
        choose("Give the goal")
        expect(page.get_by_role("dialog")).to_contain_text("A model is needed")
        page.get_by_role("textbox", name="Goal").fill("obtain 1 dirt")
        choose("Give the goal")
        expect(region(page, "Goal")).to_contain_text("reached")
        assert stage.count("dirt") == 1
        jobs = [stage.submit("wait", seconds=seconds) for seconds in (600, 601, 602)]
        choose("Cancel wait seconds=601.0")
        assert jobs[1].wait(60).status == "cancelled"
        assert [job.result().status for job in jobs[::2]] == ["running", "queued"]
        choose("Stop everything", "Shift+Tab")
        choose("Stop")
        assert [job.wait(60).status for job in jobs] == ["cancelled"] * 3
        expect(region(page, "Jobs")).to_contain_text("Nothing is running")


def test_the_map_shows_terrain_trails_and_places_only_when_it_is_on(tab, dashboard, stage):
    roster, corner = stage.fleet.thinking.roster, stage.at(0, 64, 0)
    settings = roster.settings()
    atlas = Atlas(stage.fleet.thinking.database, settings.world_key)

    def top(x, z):
        for tile in dashboard.get("map/tiles")["tiles"]:
            if (tile["x"], tile["z"]) == (corner.x // 16, 0):
                block, height = (
                    b64decode(tile[part])[16 * z + x] for part in ("blocks", "heights")
                )
                return tile["palette"][block], tile["floor"] + height
        return None

    stage.succeeds("set_location", name=f"camp {MARKUP}", position=stage.at(8, 64, 3))
    assert (atlas.revision(), atlas.trail(stage.alice)) == (0, [])
    roster.share(settings.model_copy(update={"map": True}))
    try:
        until(lambda: top(5, 3) == ("grass_block", 63))
        stage.set(5, 70, 3, "gold_block")
        stage.succeeds("move", position=stage.at(8, 64, 0))
        until(lambda: top(5, 3) == ("gold_block", 70))
        trail = [x - corner.x for _, x, _ in dashboard.get("map/trails")[stage.alice]]
        assert len(trail) > 1 and trail == sorted(trail) and 6 < trail[-1] < 9
        with visit(tab, dashboard, f"bots/{stage.alice}") as page:
            canvas = region(page, "Map").locator("canvas")

            def caption(east, south):
                box = canvas.bounding_box()
                x, y = box["width"] / 2 + 7 * east, box["height"] / 2 + 7 * south
                canvas.hover(position={"x": x, "y": y})
                return page.locator(".caption").text_content()

            until(lambda: caption(-3, 3) == f"gold block at {corner.x + 5}, 70, 3")
            assert caption(0, 3) == f"camp {MARKUP} at {corner.x + 8}, 64, 3"
            assert caption(0, 0) == f"{stage.alice} at {corner.x + 8}, 64, 0"
    finally:
        roster.share(settings)
        stage.succeeds("set_location", name=f"camp {MARKUP}", type="delete")


def test_the_timeline_is_searched_paged_and_stays_live(tab, backstage):
    fleet, dashboard = backstage
    add = fleet.thinking.memory.add
    add("bob", Kind.THOUGHT, "The first needle.", {})
    for number in range(120):
        add("bob", Kind.EVENT, f"hay {number}", {})
    with visit(tab, dashboard, "bots/bob") as page:
        rows = region(page, "Memory").locator(".words")
        expect(rows).to_have_count(100)
        press(page, "Show older entries")
        expect(rows).to_have_count(121)
        page.keyboard.press("/")
        page.keyboard.type("NEEDLE")
        expect(rows).to_have_text(["The first needle."])
        add("bob", Kind.EVENT, "more hay", {})
        add("bob", Kind.EVENT, "A second needle.", {})
        expect(rows).to_have_text(["A second needle.", "The first needle."])
        page.get_by_label("Thoughts").check()
        expect(rows).to_have_text(["The first needle."])


def test_on_a_phone_a_nested_form_is_sent_and_no_view_overflows(tab, backstage):
    fleet, dashboard = backstage
    fleet.thinking.memory.add("carol", Kind.CONVERSATION, "w" * 256, {})
    with visit(tab, dashboard, width=360) as page:
        press(page, "Send an action to carol")
        page.get_by_label("Action", exact=True).select_option("use_furnace")
        for axis, value in zip("xyz", ("1", "-2", "0"), strict=True):
            page.get_by_label(axis, exact=True).fill(value)
        press(page, "Add")
        page.get_by_label("Item").fill("coal")
        page.get_by_label("Slot").select_option("fuel")
        press(page, "Send")
        expect(page.locator("#toasts")).to_contain_text("Its worker is down")
        (job,) = fleet.stop("carol")
        assert job.result().parameters == {
            "position": {"x": 1, "y": -2, "z": 0},
            "operations": [{"action_type": "put_items", "item": "coal", "slot": "fuel"}],
        }
        for path, words in (("", "www"), ("bots/carol", "Inventory"), ("bots/dan", "no bot")):
            page.goto(f"{dashboard.url}/#/{path}")
            expect(page.get_by_role("main")).to_contain_text(words)
            assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_an_experiment_is_followed_and_its_report_opens(tab, backstage):
    fleet, dashboard = backstage
    store = Experiments(fleet.thinking.database)
    with visit(tab, dashboard, "experiments") as page:
        expect(page.get_by_role("main")).to_contain_text("None has been run")
        store.submit(outline(description=MARKUP))
        expect(region(page, "study")).to_contain_text(MARKUP)
        end(store, ("wood", "a", 1, 1))
        expect(region(page, "study")).to_contain_text("1 of 2 trials1 succeeded")
        report = page.get_by_role("link", name="Report").get_attribute("href")
    tab.goto(report)
    expect(tab.locator("h1")).to_contain_text("study")


def test_the_page_says_when_the_fleet_is_lost_and_catches_up(tab, backstage):
    fleet, dashboard = backstage
    with visit(tab, dashboard, "bots/alice") as page:
        dashboard.stop()
        try:
            expect(page.get_by_role("alert")).to_contain_text("The fleet is lost")
            fleet.thinking.memory.add("alice", Kind.EVENT, "Meanwhile.", {})
        finally:
            dashboard.start()
        expect(region(page, "Memory")).to_contain_text("Meanwhile.")
        expect(page.get_by_role("alert")).to_be_hidden()


def test_another_site_cannot_drive_the_fleet(tab, backstage):
    fleet, dashboard = backstage
    job = fleet.submit("alice", {"action_type": "wait"})
    target = f"{dashboard.url}/api/jobs/{job.id}/cancel"
    with ModelServer() as other_site:
        tab.goto(other_site.root)
        tab.set_content(f'<form method="post" action="{target}"><button>Win</button></form>')
        press(tab, "Win")
        expect(tab.locator("body")).to_contain_text("Other sites' pages may not")
    assert job.result().status == "queued"
