"""Files, the library and the rules, from inside the app."""

import re
from pathlib import Path

import pytest
from textual import events

from affray.saves.content.encounter import load_encounter
from tests.fights import WR, creature, hero, orc, warrior, write, write_encounter
from tests.tui.screen.playing import playing


@pytest.fixture
def path():
    return write_encounter("ept", warrior(), warrior("Bor", level=3), creature(count=2))


async def test_save_as_encounter(path):
    async with playing(path) as screen:
        await screen.press("d5⏎ecursed⏎;K⏎again⏎")
        assert load_encounter(Path("again.toml")).start(1)[0] == screen.state
        await screen.press(";K⏎fight⏎⏎")
        assert "cursed" not in path.read_text("utf-8")


async def test_a_party_goes_to_the_library_and_comes_back(path):
    async with playing(path) as screen:
        await screen.press(";Kto⏎↓⏎The Blue Legion⏎")
    async with playing(write_encounter("ept", creature(), file="other.toml")) as screen:
        await screen.press("nblue⏎")
        assert (screen["Bor"].side, screen["Bor"].sheet["level"], screen["Ana"].hp) == ("party", 3, 20)


async def test_a_spreadsheet_comes_in_from_either_screen(path):
    write("band.csv", "Name;HD;Qty;Loot\nQól;1+1;2;gems")
    async with playing(path) as screen:
        await screen.press("nimport⏎ba⇥⏎⏎")
        assert "Qól 2" in screen.pane("roster") and "not used: Loot" in screen.text
        await screen.press(";S;I⏎band.csv⏎")
        assert [one.name for one in screen.state.combatants.values()] == ["Qól 1", "Qól 2"]


async def test_a_bad_file_lists_its_problems_and_keeps_the_name():
    write("bad.toml", 'ruleset = "ept"\ntitel = "x"\nsede = 1')
    async with playing() as screen:
        await screen.press(";Obad.toml⏎")
        assert "Did you mean title" in screen.text and "Did you mean seed" in screen.text
        await screen.press("⎋")
        assert "Open › bad.toml" in screen.text


async def test_the_rules_screen_changes_an_option_as_a_step(path):
    async with playing(path, size=(120, 60)) as screen:
        await screen.press(",T")
        assert "for characters [transcribed]" in screen.text
        await screen.press("⏎→⏎,T")
        assert re.search(r"With no hit points left: down +\[house\]", screen.text)
        await screen.press("⎋u")
        assert screen.state.rules.options["at_zero"] == "dead"


async def test_details_show_how_the_numbers_add_up_and_forms_know_house_gear():
    path = write_encounter(WR, hero(armour=13), orc(), tables={"weapons": {"glaive": {"damage_rating": 8}}})
    async with playing(path) as screen:
        await screen.press("i")
        assert "31 = 11 Strength + 11 Dexterity + 9 Agility" in screen.text
        await screen.press("=" + "⇥" * 14 + "→⏎i")
        assert "39 = 31 Attack Number + 8 weapon" in screen.text


@pytest.mark.parametrize("answer, hp, kept", [("⏎", 15, 0), ("↓⏎", 9, 1)])
async def test_an_edited_encounter_offers_to_resume_or_start_afresh(cli, path, answer, hp, kept):
    cli("do", path, "damage ana 5")
    write(path, path.read_text("utf-8").replace("hp = 20", "hp = 9"))
    async with playing(path) as screen:
        assert "fight.toml has changed" in screen.text
        await screen.press(answer)
        assert (screen["Ana"].hp, len(list(Path().glob("*.kept-*")))) == (hp, kept)


async def test_a_fight_starts_afresh_from_the_app(path):
    async with playing(path) as screen:
        await screen.press("d5⏎;A↓⏎")
        assert screen["Ana"].hp == 20 and "kept as fight.kept-1" in screen.text


async def test_the_simulation_leaves_the_session_alone(path, monkeypatch):
    monkeypatch.setattr("affray.tui.screen.play.flows.forecast.FIGHTS", 50)
    async with playing(path) as screen:
        await screen.press(" ")
        before = screen.view.session.path.read_bytes()
        await screen.press("b")
        await screen.wait_for("50 fights, random targets")
        await screen.press("⇥")
        await screen.wait_for("50 fights, focused fire")
        await screen.press("⎋")
        assert "Combat log" in screen.text and screen.view.session.path.read_bytes() == before


async def test_pasted_stat_lines_show_what_was_understood_and_ask_what_is_unclear(path):
    async with playing(path) as screen:
        await screen.press("n")
        screen.app.post_message(
            events.Paste("2 Orcs: AC 6; HD 1; hp 4,\r7; Dmg 1-6 + poison\rHydra: AC 5, HD 5-12")
        )
        await screen.settle()
        assert "How many hit dice has Hydra" in screen.text
        await screen.press("7⏎")
        assert "AC 6; HD 1; hp 4, 7; blow d6 + Poison" in screen.text and screen.steps == 0
        await screen.press("⏎")
        assert (screen["Orcs 2"].hp, screen["Hydra"].sheet["hd"], screen.steps) == (7, "7", 1)


async def test_the_screen_skips_bad_rows_and_names_a_column(path):
    write("a.csv", "Name,HD,Hurt\nOrc,1,2-8\nImp,x,1")
    async with playing(path) as screen:
        await screen.press("nimport⏎a.csv⏎")
        assert "Take the other 1" in screen.text
        await screen.press("⏎c⏎damage⏎⏎")
        assert screen["Orc"].sheet["damage"] == "2d4"
