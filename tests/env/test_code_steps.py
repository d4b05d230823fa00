import threading

import pytest

from support.stage import until

PROGRAMS = """async function gather(bot, name, count) {
  const places = bot.findBlocks({matching: mcData.blocksByName[name].id, count: 64})
  await bot.collectBlock.collect(places.map((at) => bot.blockAt(at)), {count, ignoreNoPath: true})
  bot.save(`${name}_mined`)
}
async function make(bot, name, table = null) {
  const [recipe] = bot.recipesFor(mcData.itemsByName[name].id, null, 1, table)
  if (!recipe) throw new Error(`cannot make ${name}`)
  await bot.craft(recipe, 1, table)
}"""


def run(env, code, **more):
    return env.step({"code": code, "programs": PROGRAMS, **more})[4]


def told(info):
    return [(kind, scene[kind]) for kind, scene in info["events"][:-1]]


def test_code_mines_crafts_and_places_and_gets_its_table_back(stage, attach):
    stage.fill((4, 64, 0), (4, 64, 4), "oak_log")
    stage.set(-3, 64, 0, "stone")
    info = run(
        attach(give_back=True),
        """await gather(bot, 'stone', 1)
        await gather(bot, 'oak_log', 3)
        for (const item of [...Array(3).fill('oak_planks'), 'stick', 'crafting_table']) {
          await make(bot, item)
        }
        const ground = bot.blockAt(bot.entity.position.offset(-2, -1, 0))
        await bot.equip(mcData.itemsByName.crafting_table.id, 'hand')
        await bot.placeBlock(ground, new Vec3(0, 1, 0))
        await make(bot, 'wooden_pickaxe', bot.blockAt(ground.position.offset(0, 1, 0)))
        bot.chat(`${bot.inventoryUsed()} slots`)""",
    )
    assert told(info) == [
        ("onChat", "I need at least a wooden_pickaxe to mine stone."),
        ("onSave", "stone_mined"),
        ("onSave", "oak_log_mined"),
        ("onChat", "3 slots"),
    ]
    carried = {"oak_planks": 3, "stick": 2, "wooden_pickaxe": 1, "crafting_table": 1}
    assert stage.inventory() == info["events"][-1][1]["inventory"] == carried
    assert "crafting_table" not in info["events"][-1][1]["voxels"]


def test_code_fights_and_fills_a_chest(stage, env):
    stage.give("diamond_sword", "coal 5")
    stage.summon("pig", 6, 64, 0, "{NoAI:1b}")
    chest = stage.chest(0, 64, 5)
    stage.tick()
    info = run(
        env,
        """await bot.equip(mcData.itemsByName.diamond_sword.id, 'hand')
        await bot.pvp.attack(bot.nearestEntity((mob) => mob.name === 'pig'))
        await new Promise((done) => bot.once('stoppedAttacking', done))
        const block = bot.findBlock({matching: mcData.blocksByName.chest.id})
        await bot.pathfinder.goto(new GoalNear(...block.position.toArray(), 2))
        const chest = await bot.openContainer(block)
        await chest.deposit(mcData.itemsByName.coal.id, null, 4)
        chest.close()""",
    )
    assert info["result"]["success"], info["result"]
    assert stage.how_many("pig") == 0
    assert stage.contents(chest) == env.observe()["chests"][str(chest)] == {"coal": 4}


@pytest.mark.parametrize(
    ("code", "line", "text"),
    [
        ("const a = 1\r\n\r\nnull.x", 3, "TypeError: Cannot read"),
        ("\nawait make(bot, 'stick')", 2, "cannot make stick\nat line 8 of the programs"),
        ("const a = 1\nlet b = ;", 2, "SyntaxError: Unexpected token\nat line 2 of the code"),
        ("throw '钻石'", None, "钻石"),
        ("setTimeout(() => nothing(), 0)\nawait bot.waitForTicks(900)", 1, "nothing is not"),
        ("make(bot, 'stick')\nawait bot.waitForTicks(900)", 1, "cannot make stick"),
        ("bot.on('physicsTick', () => a.b)\nawait bot.waitForTicks(900)", 1, "a is not defined"),
        ("function again() { again() }\nagain()", 1, "Maximum call stack"),
    ],
)
def test_a_throw_is_an_event_with_its_line(stage, env, code, line, text):
    bridge = stage.fleet.bot(stage.alice).bridge_pid
    info = run(env, code)
    ((kind, said),) = told(info)
    assert (kind, info["result"]["code"]) == ("onError", "CODE_ERROR")
    assert text in said
    assert info["result"]["data"]["line"] == line
    assert stage.fleet.bot(stage.alice).bridge_pid == bridge


@pytest.mark.parametrize(
    "code",
    [
        "while (true) {}",
        "await bot.waitForTicks(1); for (;;) try { do ; while (1) } catch {}",
        "while (true) await null",
        "const spin = async () => { await 0; return spin() }; await spin()",
        "bot.on('physicsTick', () => { while (true); }); await new Promise(() => {})",
        "await new Promise(() => {})",
    ],
)
def test_endless_code_meets_its_deadline_and_the_bot_stays(stage, env, code):
    info = run(env, code, timeout=0.2)
    assert (info["result"]["status"], told(info)[0][0]) == ("timed_out", "onError")
    assert run(env, "bot.chat('still here')")["result"]["success"]
    assert not [entry for entry in stage.remembered() if entry.data.get("event") == "left"]


def test_a_busy_loop_ends_before_the_worker_gives_the_bridge_up(stage, env):
    info = run(env, "\nwhile (true) {}")
    assert "without waiting for the game" in info["result"]["message"]
    assert (info["result"]["status"], info["result"]["data"]["line"]) == ("timed_out", 2)
    assert not [entry for entry in stage.remembered() if entry.data.get("event") == "left"]


def test_nothing_of_a_step_outlives_it(stage, env):
    listeners = "bot.save(bot.listenerCount('physicsTick'))"
    before = told(run(env, listeners))
    run(
        env,
        """const gift = () => bot.chat('/give @s diamond')
        setInterval(gift, 50)
        bot.on('physicsTick', gift)
        bot.waitForTicks(2).then(gift)
        ;(async () => { for (;;) { await bot.waitForTicks(1); gift() } })()
        bot.pathfinder.setGoal(new GoalXZ(bot.entity.position.x + 20, 0))""",
    )
    stage.tick(10)
    assert (stage.inventory(), stage.position().x) == ({}, 0.5)
    assert told(run(env, listeners)) == before


def test_cancelled_code_stops_and_keeps_its_events(stage, env):
    def cancel():
        until(lambda: stage.remembered(kinds=["conversation"]))
        stage.fleet.stop(stage.alice)

    canceller = threading.Thread(target=cancel)
    canceller.start()
    info = run(env, "bot.chat('begun'); for (;;) await bot.waitForTicks(1)")
    canceller.join()
    assert (info["result"]["status"], told(info)[0]) == ("cancelled", ("onChat", "begun"))


def test_the_checks_do_not_change_what_code_means(env):
    code = """const mcData = require('minecraft-data')(bot.version)
    class A { constructor() { this.n = 1 } get m() { return this.n } }
    const strict = function () { 'use strict'; return this }
    const pair = (a) => (b) => ({a, b})
    let sum = 0
    outer: for (const i of [1, 2, 3]) for (const j in [0, 0]) if (+j) continue outer; else sum += i
    do sum++; while (sum < 8)
    _craftItemFailCount++
    const time = getNextTime() % 1000
    bot.save([new A().m, strict(), pair(1)(2).b, sum, `${(() => 5)()}`, _craftItemFailCount, time])
    return"""
    assert told(run(env, code)) == [("onSave", "1,,2,8,5,1,0")]


def test_a_talkative_bot_that_is_no_operator_is_not_kicked(stage, attach):
    stage.enter(stage.bob, 4)
    info = run(attach(stage.bob), "for (let i = 0; i < 600; i++) bot.chat(`line ${i}`)")
    assert (len(told(info)), info["result"]["warnings"]) == (
        500,
        ["100 further events were left out."],
    )
    stage.tick(5)
    assert not [e for e in stage.remembered(stage.bob) if e.data.get("event") == "left"]


def test_a_saved_skill_can_be_called_by_a_later_environment(stage, attach, tmp_path):
    first = attach(ckpt_dir=tmp_path)
    first.step("bot.chat('/give @s apple')")
    first.save_skill("getApple", "Gets an apple.")
    attach(ckpt_dir=tmp_path).step("await getApple(bot); await getApple(bot)")
    assert stage.inventory() == {"apple": 3}
