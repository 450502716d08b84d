"""The delve, by keys."""

import pytest

from tests.fights import RULESETS, warrior, write, write_encounter
from tests.tui.console.campaign.test_rooms import KEY
from tests.tui.screen.playing import playing


def campaign(cli, **options):
    members = (
        warrior(gear=["6 Torch"], hp=5, max_hp=20),
        warrior("Cal", profession="cleric", level=2, powers=["Cure Light Wounds"]),
    )
    cli("campaign", "new", "c.toml", "--from", write_encounter("odnd", *members, **options))
    return "c.toml"


async def test_from_a_check_that_comes_up_to_the_first_blow_is_three_keys(cli):
    async with playing(campaign(cli, own_dice=True)) as screen:
        await screen.press("#d⏎zt⏎ ")
        assert "The GM rolls d6" in screen.pane("controller")
        await screen.press("6⏎1⏎4⏎2⏎5⏎5⏎")  # the torch leaves the orcs no surprise to roll
        assert "Orc ×2; 50 feet away" in screen.pane("controller")
        await screen.wait_for("party ")
        await screen.wait_for("%")
        await screen.press("⏎a⏎")
        assert screen["Ana"].tally["blows"] == 1


async def test_a_healing_spell_is_four_keys(cli):
    async with playing(campaign(cli)) as screen:
        await screen.press("zc⏎⏎")
        assert screen["Ana"].hp > 5


async def test_the_strip_shows_the_coming_turns(cli):
    async with playing(campaign(cli, check_every=2, check_die=1000)) as screen:
        await screen.press("#d⏎")
        assert "no light" in screen.pane("controller")
        await screen.press("zt⏎ ")
        strip = screen.pane("controller")
        assert "torch (Ana) 5 turns ■■■■■·" in strip and "checks ●·●·●·" in strip and "rest ····●·" in strip


async def test_the_pace_stays_on_the_strip_once_a_hoard_is_split(cli):
    async with playing(campaign(cli)) as screen:
        await screen.press("$9000⏎$⏎")
        assert screen.state.campaign.treasure == 0 and "overloaded" in screen.pane("controller")


async def test_an_evening_in_the_gms_own_key(cli):
    campaign(cli, check_chance=0)
    write("pit.md", KEY.replace("Secret text.", "[bold]Secret[/] text."))
    async with playing() as screen:
        await screen.press("#pit.md⏎⏎⏎")
        await screen.wait_for("%")
        await screen.press("1⏎⏎")
        assert "[bold]Secret[/] text." in screen.pane("room") and "Goblin ×3" in screen.pane("controller")
        await screen.press("#cman ogre⏎⏎#c4⏎⏎ /gob⏎Xd9⏎⏎⏎")
        assert "20 in all" in screen.text and "Potion of Healing" in screen.text
        await screen.press("⏎1⏎⏎⏎⏎$⏎")
        assert screen.state.campaign.treasure == 30 and "2. Hall · looted" in screen.text
        await screen.press("b⏎")
        await screen.wait_for("At the start")


@pytest.mark.parametrize("place", range(len(RULESETS)))
async def test_a_newcomer_is_offered_a_first_delve(place):
    async with playing() as screen:
        await screen.press("⏎" + "↓" * place + "⏎")
        assert screen.view.message is None and len(screen.state.combatants) >= 4
        await screen.press(":option check_chance=0⏎⏎⏎")  # or wanderers may stop them on the way
        assert screen.state.campaign.room == "1" and "─ 1. " in screen.text


@pytest.mark.parametrize(
    "written, shown",
    [
        ("A *dark*, _cold_ and __very__ ***wet*** hall.", "A dark, cold and very wet hall."),
        ("**3 *goblins*** hold a *potion of\nhealing*.", "3 goblins hold a potion of healing."),
        ("**A wight** (AC 5, HD 3**) and a ghoul (**HD 2**).", "A wight (AC 5, HD 3**) and a ghoul (HD 2)."),
        ("A gargoyle* (HD 4*), 2 * 3 feet, in old_map_2.", "A gargoyle* (HD 4*), 2 * 3 feet, in old_map_2."),
    ],
)
async def test_a_room_is_shown_without_its_marks_of_emphasis(cli, written, shown):
    campaign(cli, check_chance=0)
    write("pit.md", f"## 1. Gate\n{written}\n\n## 2. Hall\nEmpty.")
    async with playing() as screen:
        await screen.press("#pit.md⏎⏎⏎")
        assert shown in screen.pane("controller")
        await screen.press("⏎#k")
        assert shown in screen.pane("page")
