"""An evening of Wizards' Realm with a wizard, by keys."""

from affray.rules.combat.power_points import power_left
from affray.rules.registry import game_named
from affray.saves.content.library import Library
from tests.fights import WR
from tests.tui.screen.playing import playing


def costs_in_the_library():
    return {power.name: power.cost for power in Library(game_named(WR)).powers()}


async def test_a_spell_from_the_book_is_kept_cast_and_paid_for(cli):
    cli("campaign", "new", "c.toml", "--ruleset", WR)
    async with playing("c.toml") as screen:
        await screen.press("nBrand: knight; Str 15⏎nMab: wizard; Str 9; Con 10; Dex 12; Int 16⏎/brand⏎")
        await screen.press(".YDart⏎⏎")
        assert "Cost: give the Power Points" in screen.text
        await screen.press("150⇥30⏎")
        assert costs_in_the_library() == {"Dart": 150} and screen["Mab"].sheet["powers"] == ("Dart",)

        await screen.press(":meeting 1 Sample Goblin⏎⏎ omab⏎z⏎⏎")
        assert "PP 192/342" in screen.pane("roster")
        await screen.press("⏎⏎")
        assert "How much does each earn?" in screen.text
        await screen.press("50r")
        assert screen["Mab"].sheet["xp"] == screen["Brand"].sheet["xp"] == 50
        assert power_left(screen.state.rules, screen["Mab"]) == 342

        await screen.press("nOrm: spellcaster⏎/orm⏎Js⏎  ⏎")
        assert screen["Orm"].sheet["powers"] == ("Dart",)
        await screen.press(".Ydart⏎change what⏎⇥90⏎replace⏎")
        assert costs_in_the_library() == {"Dart": 90}
        await screen.press("/mab⏎=" + "⇥" * 12 + "200⏎")
        assert "PP 200/342" in screen.pane("roster") and screen.state == screen.on_disk
