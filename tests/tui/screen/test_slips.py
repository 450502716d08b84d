"""Slips of the hand, and a world that changes under the app, cost the GM nothing."""

import os
import shutil
from pathlib import Path

import pytest

from affray.saves.content.encounter import load_encounter
from affray.saves.sessions.reading import read_fight
from affray.tui.screen.terminal.keyboard import KeyParser
from tests.fights import creature, named, warrior, write, write_encounter
from tests.tui.screen.playing import playing


@pytest.fixture
def path():
    return write_encounter("ept", warrior(), creature(count=12))


async def test_caps_lock_does_not_restart_the_fight(path):
    async with playing(path) as screen:
        await screen.press("d5⏎A⏎")
        assert screen["Ana"].hp == 15


async def test_options_that_undo_a_house_rule_are_kept(path, home):
    write(
        home / "house-rules/ept.toml",
        'ruleset = "ept"\n[options]\nat_zero = "down"\n[tables.range]\nlong = -3',
    )
    async with playing(path) as screen:
        await screen.press(":option at_zero=dead⏎;K⏎again⏎")
        rules = screen.state.rules
        assert load_encounter(Path("again.toml")).rules == rules


async def test_a_name_that_is_too_long_gets_a_message(path):
    async with playing(path) as screen:
        await screen.press("Z" + "x" * 300 + "⏎")
        assert screen.view.message.style == "error" and screen.view.session.path.name == "fight.session.toml"


@pytest.mark.skipif(os.name != "posix", reason="Windows won't delete a working folder")
async def test_the_working_folder_may_vanish(path, home):
    async with playing(path) as screen:
        await screen.press("d5⏎")
        shutil.rmtree(Path.cwd())
        await screen.press("K⎋Ia.csv⏎⎋O⎋L⏎⎋C⎋q")
        assert "This fight is not saved" in screen.text
    (copy,) = (home / "fights").glob("*.session.toml")
    assert named(read_fight(copy)[0].history.state, "Ana").hp == 15


async def test_a_click_that_comes_too_late_does_nothing(path):
    async with playing(path) as screen:
        await screen.press(":remove thug1⏎")
        screen.view.click("select 2")
        await screen.press("d1⏎azz")
        screen.view.click("pick 5")
        assert (screen["Ana"].hp, screen.steps) == (19, 2)


@pytest.mark.parametrize(
    "settings, keys", [("", ["ctrl+@", "ctrl+f"]), ("", ["!"]), ('[keys]\nforce = "f2"', ["f2"])]
)
async def test_there_is_always_a_way_to_force(path, home, settings, keys):
    write(home / "settings.toml", settings)
    async with playing(path) as screen:
        await screen.press("a⏎a⏎", *keys)
        assert "Forced" in screen.pane("log")


async def test_a_folder_alone_gets_a_file_inside_it(path):
    Path("My Games").mkdir()
    write("My Games/band.csv", "Name,HD\nQól,1")
    dragged = '"My Games/band.csv"' if os.name == "nt" else r"My\ Games/band.csv"
    async with playing(path) as screen:
        await screen.press(f";K⏎My Games/⏎nimport⏎{dragged}⏎⏎")
        assert Path("My Games/fight.toml").exists() and screen["Qól"]


async def test_an_incomplete_form_says_what_is_missing(path):
    async with playing(path) as screen:
        await screen.press("n⏎Guard⏎")
        assert "level and profession" in screen.text and "library" not in screen.text


async def test_a_folded_row_says_how_many_and_which(path):
    async with playing(path, size=(130, 20)) as screen:
        await screen.press(":effect thug2,thug3 prone⏎:set thug9 hidden=true⏎/thug5⏎x/ana⏎")
        assert "2 prone (#2,3), 1 marked (#5), 1 hidden (#9)" in screen.pane("roster")


@pytest.mark.parametrize("selected, hidden", [("thug9", 0), ("thug1", 12)])
async def test_in_a_part_hidden_kind_the_selected_one_decides(path, selected, hidden):
    async with playing(path) as screen:
        await screen.press(f":set thug9 hidden=true⏎/{selected}⏎X.H")
        assert sum(one.hidden for one in screen.state.combatants.values()) == hidden


async def test_the_players_side_is_known_in_any_spelling():
    path = write_encounter("ept", creature(count=2), warrior(count=2), players_side="Party")
    async with playing(path) as screen:
        for key, first in ((".D", "[party]"), ("M", "[Thug]"), ("g", "[Thug ×2]")):
            await screen.press("⎋" + key)
            assert first in screen.pane("controller")


def keys_from(*chunks):
    parser = KeyParser()
    return [getattr(event, "key", None) or event.text for chunk in chunks for event in parser.feed(chunk)]


def test_escape_stays_apart_from_the_next_key_on_every_system():
    assert keys_from("\x1b", "\r", "\x1b", "b") == ["escape", "enter", "escape", "b"]
    assert keys_from("\x1bb", "\x1b\x7f", "\x1b\x1b[C") == ["ctrl+left", "ctrl+w", "ctrl+right"]


def test_a_paste_is_text_wherever_it_is_cut():
    data = "\x1b[200~\x1b[31mx\x1b[0m\x1b\nd9\n\x1b[201~q"
    for cut in range(1, len(data)):
        assert keys_from(data[:cut], data[cut:]) == ["x\nd9\n", "q"], cut


@pytest.fixture
def caster():
    sheet = {"profession": "magic-user", "level": 5, "powers": ["1 Sleep"], "gear": ["6 Torch", "rope"]}
    return write_encounter("odnd", warrior(**sheet), creature(count=3))


async def click_on(screen, pane, text):
    y, line = next((y, line) for y, line in enumerate(screen.pane(pane).splitlines()) if text in line)
    await screen.click(pane, line.index(text), y)
    await screen.settle()


async def test_a_forced_spell_clears_the_marks(caster):
    async with playing(caster) as screen:
        await screen.press(':set ana uses="0 Sleep"⏎/thug1⏎xx/ana⏎zsleep⏎⏎!/ana⏎d1⏎')
        assert [screen[name].hp for name in ("Ana", "Thug 1")] == [19, 20]


async def test_backing_out_of_a_roll_keeps_the_marks(caster):
    async with playing(caster) as screen:
        await screen.press(".D⏎/thug1⏎xx/ana⏎z⏎⏎⎋")
        assert len(screen.view.marked) == 2
        await screen.press("z⏎⏎7⏎")
        assert screen["Thug 1"].effects and not screen.view.marked


@pytest.mark.parametrize("typed", ["all", "three", "d4"])
async def test_how_many_things_must_be_a_number(caster, typed):
    async with playing(caster) as screen:
        await screen.press(f"Gl⏎{typed}⏎")
        assert (screen.view.message.style, screen.steps) == ("error", 0)


async def test_a_click_on_an_arrow_presses_it(caster):
    async with playing(caster) as screen:
        await screen.press("=↓")
        await click_on(screen, "footer", "→")
        await screen.press("⏎")
        assert screen["Ana"].sheet["profession"] == "thief"


async def test_a_click_on_a_row_does_not_choose_among_their_things(caster):
    async with playing(caster) as screen:
        await screen.press("Gh↓")
        await click_on(screen, "roster", "Ana")
        await screen.press("⏎lost⏎")
        assert screen["Ana"].sheet["gear"] == ("6 Torch",)


async def test_a_second_click_on_a_choice_selects_nobody(path):
    async with playing(path) as screen:
        await screen.press("/")
        screen.view.click("pick 3")
        screen.view.click("pick 3")
        assert screen.view.chosen().name == "Thug 3"


async def test_a_click_on_an_action_in_a_menu_does_it(cli, caster):
    cli("campaign", "new", "c.toml", "--from", caster)
    async with playing("c.toml") as screen:
        await screen.press(":meeting 2 orcs⏎")
        await click_on(screen, "controller", "avoid")
        await screen.press("⏎")
        assert screen.state.campaign.meeting is None


async def test_a_click_in_the_roster_may_arrive_after_the_start_screen_has_opened():
    async with playing() as screen:
        screen.view.click("select 9")
        await screen.press("⏎")
        assert "A first delve" in screen.view.prompt.page_title
