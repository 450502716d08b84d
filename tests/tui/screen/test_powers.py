import pytest

from affray.rules.combat.traits import uses_left
from tests.fights import creature, warrior, write_encounter
from tests.tui.screen.playing import playing


@pytest.fixture
def path():
    mage = warrior("Zed", profession="magic user", level=5, powers=["Fire Ball", "2 Sleep"])
    return write_encounter(
        "odnd", mage, creature("Orc", count=6, hp=40), {"from": "Ghoul"}, {"from": "White Dragon", "hp": 9}
    )


async def test_a_fire_ball_on_a_group_is_three_keys_with_the_odds_shown(path):
    async with playing(path) as screen:
        await screen.press("z")
        assert "[Fire Ball ×1]  Sleep ×2" in screen.text
        await screen.press("⏎")
        await screen.wait_for("Of 6, on average: 91.5 damage in all")
        await screen.press("⏎")
        assert all(screen[f"Orc {n}"].hp < 40 for n in range(1, 7)) and screen.steps == 1
        assert "Fire Ball ×0" in screen.pane("roster")


async def test_players_roll_their_own_dice_and_are_told_what_they_need(path):
    async with playing(path) as screen:
        await screen.press(".D⏎oghoul⏎a")
        assert "paralysed" in screen.pane("controller")
        await screen.press("⎋owhite⏎z⏎⏎")
        assert "needs 16 or more against Cold Breath" in screen.pane("controller")
        await screen.press("16⏎")
        assert screen["Zed"].hp == 16


async def test_a_power_is_defined_given_and_recharged_by_forms(path):
    async with playing(path) as screen:
        await screen.press(".YDart⏎item⇥3⏎5⏎zdart⏎orc1⏎")
        assert (screen["Orc 1"].hp, screen["Zed"].uses) == (37, {"Dart": 4})
        await screen.press(".Ydart⏎⏎⇥2⏎.Ysleep⏎⏎0⏎")
        assert uses_left(screen.state.rules, screen["Zed"]) == {"Fire Ball": 1, "Dart": 2}


async def test_the_number_needed_shows_before_a_save_a_turning_or_a_morale_check():
    path = write_encounter(
        "odnd", warrior(profession="cleric", level=2), creature(count=2), {"from": "Ghoul", "count": 2}
    )
    async with playing(path) as screen:
        for keys, told in [
            ("", "1 or 2 is surprised"),
            ("v", "Ana needs 11 or more"),
            ("t", "9 for a ghoul"),
            ("M", "needs 8 or less"),
            ("p", "has no rule for that (punch)"),
        ]:
            await screen.press("⎋" + keys)
            assert told in screen.pane("controller")
        await screen.press("n")
        assert "Sample" not in screen.text
        await screen.press("sample o")
        assert "Sample Orc" in screen.text


async def test_a_spell_is_declared_out_of_turn_and_is_then_the_first_on_offer():
    path = write_encounter("basic", creature(), warrior(profession="elf", level=2, powers=["Light", "Sleep"]))
    async with playing(path) as screen:
        await screen.press(" Qsleep⏎")
        assert "casting Sleep" in screen.pane("roster")
        await screen.press(" z⏎⏎")
        assert screen["Thug"].helpless()
