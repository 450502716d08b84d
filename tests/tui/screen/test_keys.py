import ast
import inspect
import pkgutil
import re
import string
import subprocess
import sys
from random import Random

import pytest
from rich.cells import cell_len

from affray.tui.screen.play import keys as key_table
from tests.fights import RULESETS, WR, creature, hero, orc, seeded_demo, warrior, write, write_encounter
from tests.pace import first_quick
from tests.tui.screen.playing import playing


@pytest.fixture
def path():
    return write_encounter("ept", warrior(level=4), warrior("Bor"), creature(count=4, hp=30))


async def within(screen, keys):
    """These keys are all that it takes: they make one step, which is on disk, and leave no prompt open."""
    before = screen.steps
    await screen.press(keys)
    assert (abs(screen.steps - before), screen.view.prompt, screen.on_disk) == (1, None, screen.state)


async def test_key_budgets(path):
    async with playing(path) as screen:
        await within(screen, " ")
        await screen.press("athug3⏎>")
        await within(screen, "a⏎")
        assert screen["Ana"].last_target == screen["Thug 3"].id
        await screen.press(">.D⏎")
        hp = screen["Thug 3"].hp
        await within(screen, "a⏎17⏎11⏎")
        assert screen["Thug 3"].hp == hp - 11
        while screen.view.actor().side == "party":
            await screen.press(" ")
        await within(screen, "g⏎⏎")
        assert "Group of 4" in screen.text
        assert {screen[f"Thug {n}"].last_target for n in range(1, 5)} == {1, 2}
        await within(screen, "nssu⏎6⏎")
        assert len({screen[f"Ssú {n}"].hp for n in range(1, 7)}) > 1
        chosen = screen.view.chosen()
        await within(screen, "d7⏎")
        assert screen[chosen.name].hp == chosen.hp - 7
        await within(screen, "u")
        left = screen.state
    async with playing() as screen:
        await screen.press("⏎")
        assert screen.state == left


@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
async def test_a_demo_is_fought_to_the_end_by_keys_alone(ruleset):
    async with playing(seeded_demo(ruleset)) as screen:
        await screen.pilot.press("space", "a", "enter", "space")
        assert screen.steps == 3
        for _ in range(600):
            if len(screen.state.sides_standing()) < 2:
                break
            await screen.press("Pa⏎⎋ ")
        assert "One side is left" in screen.pane("controller")
        assert screen.on_disk == screen.state


async def test_real_dice_are_asked_for_in_turn_with_the_number_needed():
    path = write_encounter(WR, hero(real_dice=True), orc(count=2), initiative="individual")
    async with playing(path) as screen:
        for keys, prompt in [
            (" ", "Ana rolls d20 for initiative"),
            ("20⏎oorc1⏎aana⏎", "Ana rolls d20 to defend, "),
            ("20⏎oorc2⏎aana⏎", "Defend a second time, against Orc 2"),
            ("⏎20⏎/ana⏎vluck⏎", "Ana rolls d20, needs 11 or less"),
            ("⏎d5⏎>", "Ana rolls d6 for the wound"),
            ("6⏎", "Ana rolls d6 for how long"),
        ]:
            await screen.press(keys)
            assert prompt in screen.pane("controller")
        await screen.press("3⏎⏎")
        assert (screen.state.round, screen["Ana"].effects[0].rounds) == (2, 3)


async def test_a_group_that_cannot_attack_is_not_suggested():
    path = write_encounter(WR, hero(), orc(count=2, effects=["disarmed"]), orc("Wolf", count=2))
    async with playing(path) as screen:
        await screen.press("g")
        assert "[Wolf ×2]" in screen.text
        await screen.press("⎋  g")
        assert screen.view.actor().name == "Orc 1" and "[foes ×4]" in screen.text


async def test_a_mistyped_entry_gets_a_message_and_stays(path):
    async with playing(path) as screen:
        for keys, typed, message in [
            ("d2d⏎", "2d", "not a number or dice"),
            ("⎋:atack ana⏎", "atack ana", "Did you mean attack"),
            ("⎋.D⏎a⏎21⏎", "21", "a d20 has no 21"),
            ("⎋=⇥⇥lots⏎", "lots", "not a whole number"),
        ]:
            await screen.press(keys)
            assert message in screen.pane("controller")
            assert typed in screen.text.replace(f'"{typed}"', "").replace("no 21", "")
        assert screen.steps == 1


async def test_choices_and_force_are_offered_in_place(path):
    async with playing(path) as screen:
        await screen.press(" s⇥l⇥-2⏎")
        assert "Thug 1 (long)" in screen.pane("log") and "- 2 = " in screen.pane("log")
        await screen.press("a⏎")
        assert "no attack left this round. ctrl+f does it anyway" in screen.text
        await screen.press("", "left_control", "ctrl+f")
        assert "Forced" in screen.pane("log") and screen.view.prompt is None


async def test_the_odds_follow_the_target_and_the_choices():
    path = write_encounter(
        "ept", warrior(), creature(), creature("Knight", ac=2), creature("Giant", damage="40d6")
    )
    async with playing(path) as screen:
        for keys, odds in [
            ("a", "50.0% to hurt · mean damage 1.9"),
            ("kn", "15.0% to hurt"),
            ("⇥5", "40.0% to hurt"),
        ]:
            await screen.press(keys)
            assert odds in screen.text
        await screen.press("⎋ogiant⏎a")
        await screen.wait_for("55.0% to kill")


@pytest.mark.parametrize("opening", [".N", ":note ", "n", "e", "=", "/", "f", "a", "d", ";K⏎", ";Kelse⏎"])
async def test_hotkeys_never_fire_while_typing(path, opening):
    async with playing(path, size=(200, 50)) as screen:
        text = string.ascii_letters + "123 ?:/>[]="
        await screen.press(opening + text)
        assert text in screen.text and screen.steps == 0


async def test_names_show_as_typed_and_line_up():
    names = ["[/]", "[red]x", "[Boss]", "N'lýss", "龍王", "Chle\u0301n"]
    async with playing(write_encounter("ept", *map(creature, names)), size=(120, 40)) as screen:
        rows = [row for row in screen.pane("roster").splitlines() if "20/20" in row]
        assert [row[4:].split()[0] for row in rows] == [*names[:-1], "Chlén"]
        assert len({cell_len(row.partition("20/20")[0]) for row in rows}) == 1
        await screen.press(" a!⏎a!chlen")
        assert "[/]" in screen.pane("log") and "[red]x" in screen.pane("log")
        assert "[Chlén]" in screen.pane("controller")
        await screen.press("⎋i")
        assert "─ [/] ─" in screen.pane("page")


async def test_thirty_mooks_do_not_bury_the_party():
    party = [warrior(name) for name in ("Ana", "Bor", "Cai", "Dun", "Eli")]
    async with playing(write_encounter("ept", creature("Mook", count=30), *party)) as screen:
        for _ in range(36):
            await screen.press(" ")
            roster = screen.pane("roster")
            assert f"▸ {screen.state.combatants[screen.state.turn].name} " in roster
            assert all(one["name"] in roster for one in party)
        await screen.press("/m27⏎d7⏎")
        assert "Mook 27" in screen.pane("roster") and screen["Mook 27"].hp == 13


async def test_the_command_line_completes_and_remembers(path):
    async with playing(path) as screen:
        await screen.press(":dam⇥b⇥3⏎:↑⏎")
        assert screen["Bor"].hp == 14
    async with playing(path) as screen:
        await screen.press(":↑⏎")
        assert screen["Bor"].hp == 11


async def test_keys_are_rebound_and_the_theme_is_remembered(path, home):
    write(home / "settings.toml", '[keys]\nnext = "j"\nfaster = "f"\nundoo = "z"\nheal = "ctrl+enter"')
    async with playing(path, size=(200, 50)) as screen:
        assert "Did you mean undo?" in screen.text and "not a key to bind" in screen.text
        assert "faster" not in screen.text and "j Start" in screen.pane("footer")
        await screen.press(" j", "ctrl+t")
        assert screen.steps == 1
    async with playing(path) as screen:
        assert screen.app.theme == "affray-light"


async def test_the_mouse_selects_and_presses(path):
    async with playing(path) as screen:
        await screen.press(" ")
        await screen.click("roster", 5, 3)
        await screen.click("footer", screen.pane("footer").index("Damage"), 0)
        await screen.press("7⏎")
        assert screen["Bor"].hp == 13


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (120, 40), (20, 8)])
@pytest.mark.parametrize("ruleset", RULESETS)
async def test_no_run_of_keys_breaks_the_screen(ruleset, size):
    random = Random(f"{ruleset}{size}")
    path = seeded_demo(ruleset) if size[0] < 100 else write_encounter(ruleset)
    async with playing(path, size) as screen:
        keys = [one.key for one in screen.view.bindings if len(one.key) == 1 and one.key not in "qb/"]
        for _ in range(30):
            await screen.press(random.choices([*keys, *"⏎" * 25, *"⎋" * 10, *"⇥⌫↑↓←→ 1237"], k=20))
        assert not screen.app.crash and screen.text.strip()


def test_every_flow_that_a_key_names_exists_and_takes_its_arguments():
    nodes = ast.walk(ast.parse(inspect.getsource(key_table)))
    calls = [one for one in nodes if isinstance(one, ast.Call) and ast.unparse(one.func) == "_flow"]
    assert len(calls) > 50
    for call in calls:
        flow = pkgutil.resolve_name(f"{key_table.__package__}.{call.args[0].value}")
        inspect.signature(flow).bind("view", **{one.arg: one.value for one in call.keywords})


def test_the_launch_imports_nothing_that_is_slow_and_may_never_be_used():
    code = "import sys, affray.tui.screen.launch, affray.tui.screen.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "affray.tui.screen.play.keys" in loaded
    assert re.findall(r"\S*(?:readers\.keys|stat_lines|forecast|\.web|flows\.powers)\S*", loaded) == []
