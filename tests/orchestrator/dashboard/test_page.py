import re
from base64 import b64decode
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from minefleet.orchestrator.experiments.store import ExperimentStore
from minefleet.orchestrator.thinking.in_process import pursue
from minefleet.store.map_tiles import MapStore
from minefleet.store.memory import Kind
from support.dashboard import Dashboard
from support.experiments import end, outline
from support.model_server import ModelServer, act, reply
from support.page import FOCUSED, MARKUP, press, region, visit
from support.stage import until

pytestmark = pytest.mark.xdist_group("dashboard-page")


@pytest.fixture(scope="module")
def dashboard(stage_fleet, tmp_path_factory):
    with Dashboard(
        stage_fleet.fleet.status().redis_url, tmp_path_factory.mktemp("page")
    ) as dashboard:
        yield dashboard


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
    roster, corner = stage.fleet.stores.roster, stage.at(0, 64, 0)
    settings = roster.settings()
    map_store = MapStore(stage.fleet.stores.database, settings.world_key)

    def top(x, z):
        for tile in dashboard.get("map/tiles")["tiles"]:
            if (tile["x"], tile["z"]) == (corner.x // 16, 0):
                block, height = (
                    b64decode(tile[part])[16 * z + x] for part in ("blocks", "heights")
                )
                return tile["palette"][block], tile["floor"] + height
        return None

    stage.succeeds("set_location", name=f"camp {MARKUP}", position=stage.at(8, 64, 3))
    assert (map_store.revision(), map_store.trail(stage.alice)) == (0, [])
    roster.share(settings.model_copy(update={"map": True}))
    try:
        until(lambda: top(5, 3) == ("grass_block", 63))
        stage.set(5, 70, 3, "gold_block")
        # A trail is sampled by the wall clock, so this walk is not one in lockstep.
        assert stage.submit("move", position=stage.at(8, 64, 0)).wait().success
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

            caption(-3, 3)
            page.mouse.down()
            page.mouse.up()
            press(page, "Send an action here")
            axes = [page.get_by_label(axis, exact=True) for axis in "xyz"]
            expect(axes[1]).to_have_value("71")
            page.get_by_label("Action", exact=True).select_option("mine_at_position")
            assert [int(axis.input_value()) for axis in axes] == [corner.x + 5, 70, 3]
    finally:
        roster.share(settings)
        stage.succeeds("set_location", name=f"camp {MARKUP}", type="delete")


def test_an_unknown_name_is_refused_in_the_form_which_keeps_what_was_typed(tab, dashboard, stage):
    with visit(tab, dashboard, f"bots/{stage.alice}") as page:
        press(page, "Send an action")
        page.get_by_label("Block type").fill("irn_ore")
        page.get_by_label("Count").fill("7")
        press(page, "Send")
        expect(page.get_by_role("dialog")).to_contain_text("Did you mean iron_ore")
        expect(page.get_by_label("Count")).to_have_value("7")
    path, at = f"bots/{stage.alice}/jobs", [*stage.at(2, 64, 0).xyz]
    nothing = {"action_type": "take_items", "item": "nothingness"}
    for action_type, parameters in (
        ("mine_by_type", {"blockType": "bowl"}),
        ("find_block", {"block": "stick"}),
        ("obtain", {"item": "nothingness"}),
        ("kill_mob", {"entity": "stone"}),
        ("place_block", {"block": "oak_stars[half=top]", "position": at}),
        ("use_chest", {"position": at, "operations": [nothing]}),
    ):
        dashboard.post(path, {"action": {"action_type": action_type, **parameters}}, 400)
    assert stage.remembered(kinds="result") == []
    for block in ("wheat_seeds", "wall_torch", "橡木楼梯[half=top]"):
        dashboard.post(path, {"action": act("place_block", block=block, position=at)}, 202)


def test_a_chest_says_when_it_was_seen_and_is_picked_from_the_list(tab, dashboard, stage):
    chest = stage.chest(2, 64, 2, "coal 9")
    stage.succeeds("use_chest", position=chest)
    stage.succeeds("set_location", name="quarry", position=stage.at(9, 64, 9))
    stage.set(2, 64, 2, "air")
    knowledge = stage.fleet.stores.knowledge
    (seen,) = knowledge.containers()
    knowledge.note_container(seen.model_copy(update={"seen_at": seen.seen_at - timedelta(hours=3)}))
    title, when = f"chest at {chest.x}, 64, 2", f"seen 3 h ago by {stage.alice}"
    with visit(tab, dashboard, f"bots/{stage.alice}") as page:
        rows = region(page, "Places and containers").get_by_role("listitem")
        expect(rows).to_have_count(2)
        page.get_by_label("Search the places").fill("COAL")
        expect(rows).to_have_text([f"{title} · {when}9 coalShow"])
        press(rows, f"Show {title} on the map")
        region(page, "Map").locator("canvas").hover()
        expect(page.locator(".caption")).to_have_text(f"{title}, {when}: 9 coal")
        press(page, "Send an action here")
        press(page, "Send")
        expect(region(page, "Memory")).to_contain_text(f"There is no chest at {chest}")
        expect(rows).to_have_count(0)


def test_a_workers_log_is_shown_and_followed(tab, dashboard, stage):
    with visit(tab, dashboard, f"bots/{stage.alice}") as page:
        first = stage.succeeds("wait", seconds=0)
        press(page, f"Log of {stage.alice}")
        expect(page.get_by_role("dialog")).to_contain_text(first.job_id)
        expect(page.get_by_role("dialog")).to_contain_text(stage.succeeds("observe").job_id)


def test_the_timeline_is_searched_paged_and_stays_live(tab, backstage):
    fleet, dashboard = backstage
    add = fleet.stores.memory.add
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
    fleet.stores.memory.add("carol", Kind.CONVERSATION, "w" * 256, {})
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
    store = ExperimentStore(fleet.stores.database)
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
            expect(page.get_by_role("alert")).to_contain_text("No connection to the fleet")
            fleet.stores.memory.add("alice", Kind.EVENT, "Meanwhile.", {})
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
        expect(tab.locator("body")).to_contain_text("other sites' pages are not allowed")
    assert job.result().status == "queued"


def test_a_blueprint_is_uploaded_built_by_a_team_and_seen_to_rise(tab, dashboard, stage, tmp_path):
    (file := tmp_path / "wall.json").write_text('{"palette": {"#": "bricks"}, "layers": [["###"]]}')
    (broken := tmp_path / "broken.schem").write_bytes(b"no")
    stage.enter(stage.bob, 0, 64, 3)
    chest = stage.chest(-2, 64, 0, "bricks 2", "iron_axe[custom_name='\"<img src=x>\"']")
    stage.succeeds("add_storage", corners=[chest, chest])
    name = "墙 <img src=x>"
    with visit(tab, dashboard, "crew") as page:
        press(page, "Upload a blueprint")
        page.get_by_label("File").set_input_files(broken)
        press(page, "Upload")
        expect(page.get_by_role("dialog")).to_contain_text("broken.schem is damaged")
        page.get_by_label("File").set_input_files(file)
        page.get_by_label("Name").fill(name)
        press(page, "Upload")
        press(page, f"Show {name}")
        expect(page.get_by_role("list", name="Materials")).to_have_text(
            "3 bricks · 1 not in storage"
        )
        press(page, "Close")

        storeroom = region(page, "Storeroom")
        page.get_by_label("Search the storeroom").fill("IMG")
        expect(storeroom.get_by_role("listitem")).to_have_text(
            [re.compile("1 iron axe.*<img src=x>")]
        )

        press(page, f"Build {name}")
        for axis, value in stage.at(3, 64, 0):
            page.get_by_label(axis, exact=True).fill(str(value))
        page.get_by_label(stage.bob, exact=True).check()
        page.get_by_label("Gather").uncheck()
        press(page, "Send")
        figure = region(page, "Builds").get_by_role("figure").filter(has_text=name)
        expect(figure).to_contain_text("2 of 3 blocks")
        picture = figure.get_by_role("img", name=f"A picture of {name}")
        before = picture.evaluate("canvas => canvas.toDataURL()")
        until(lambda: not any(stage.fleet.bot(bot).running for bot in stage.bots))
        stage.give("bricks")
        stage.succeeds("build", blueprint=name, position=stage.at(3, 64, 0))
        expect(figure).to_contain_text("3 of 3 blocks")
        until(lambda: picture.evaluate("canvas => canvas.toDataURL()") != before)
        assert stage.all_hold((3, 64, 0), (5, 64, 0), "bricks")

        press(page, f"Remove {name}")
        press(page, "Remove the blueprint")
        expect(region(page, "Blueprints")).not_to_contain_text(name)
        assert page.locator("main img").count() == 0
