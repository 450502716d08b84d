"""What the screen does when the GM takes whatever it offers first."""

import pytest

from tests.fights import creature, warrior, write, write_encounter
from tests.tui.screen.playing import a_delve, playing


def skirmish(**orcs):
    return write_encounter("odnd", warrior(), warrior("Bor"), creature("Orc", count=2, **orcs))


@pytest.mark.parametrize(
    ("keys", "hidden", "attackers"),
    [
        (" ", False, {"Ana", "Bor"}),
        ("  ", False, {"Ana", "Bor"}),
        ("   ", False, {"Orc 1", "Orc 2"}),
        ("   ", True, {"Orc 1", "Orc 2"}),
    ],
)
async def test_the_group_key_attacks_with_the_side_that_is_up(keys, hidden, attackers):
    async with playing(skirmish(hidden=hidden)) as screen:
        await screen.press(f"{keys}g⏎⏎")
        assert {one.name for one in screen.state.combatants.values() if one.tally} == attackers


async def test_a_side_that_has_struck_doesnt_hand_the_group_key_to_its_foes():
    async with playing(skirmish()) as screen:
        await screen.press(" g⏎⏎g⏎⏎")
        assert screen.steps == 2 and not screen["Orc 1"].tally


@pytest.mark.parametrize("opening", ["n", ":add "])
@pytest.mark.parametrize(("answer", "side"), [("", "foes"), ("pa", "party"), ("red hand", "red hand")])
async def test_a_character_who_joins_a_fight_is_asked_for_a_side(opening, answer, side):
    async with playing(skirmish()) as screen:
        await screen.press(f" {opening}Hrugash: fighter 3; hp 14⏎")
        assert "Hrugash's side" in screen.text and screen.steps == 1
        await screen.press(f"{answer}⏎")
        assert (screen["Hrugash"].side, screen["Hrugash"].hp) == (side, 14)


async def test_a_line_that_names_its_side_asks_nothing():
    async with playing(skirmish()) as screen:
        await screen.press(" nHrugash: fighter 3; hp 14; side party⏎")
        assert screen["Hrugash"].side == "party"


async def test_enter_settles_a_fight_that_is_over_before_it_starts():
    async with playing(a_delve("odnd")) as screen:
        await screen.press(":meeting 2 orcs⏎⏎")
        for line, is_over in [
            ("damage orc1 99", False),
            ("damage orc* 99", True),
            ("effect orc* asleep", True),
            ("effect orc* controlled", True),
            ("set @party status=fled", True),
        ]:
            await screen.press(f":{line}⏎")
            assert ("Next: enter" in screen.text, "enter " in screen.pane("controller")) == (is_over,) * 2
            await screen.press("⏎")
            assert ("After Orc ×2" in screen.text) == is_over, line
            await screen.press("⎋u")
        await screen.press(":damage orc* 99⏎⏎⏎")
        assert screen.state.between_fights and screen["Borin"].sheet["xp"] == 40


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ruleset", "lines", "advice"),
    [
        ("odnd", "effect aldith asleep", "z and then enter lights a lantern"),
        ("odnd", "go 9 | effect @party paralysed", "space passes a turn"),
        ("odnd", "lose aldith 6 torches | lose zadkiel lantern", "enter lists the rooms"),
        ("odnd", "go 9 | fight | start | set @party status=fled", "enter ends the fight"),
        ("odnd", "go 9 | fight | start | set @party status=fled | settle", "# a rolls whether they follow"),
        ("odnd", "cast aldith torch | go 9 | leave avoided", "enter lists the rooms"),
        ("wizards-realm", "go 2 | fight | start | effect @party disarmed | effect @foes disarmed", "P (Pick"),
    ],
)
async def test_the_guide_names_a_key_that_will_work(ruleset, lines, advice):
    async with playing(a_delve(ruleset)) as screen:
        for line in lines.split(" | "):
            screen.view.session.do(line)
        await screen.press("⎋")
        assert f"Next: {advice}" in screen.text


async def test_a_light_is_offered_first_in_the_dark_and_a_bare_room_splits_nothing():
    async with playing(a_delve("odnd")) as screen:
        await screen.press("/osric⏎z⏎")
        assert screen["Aldith"].has("torch")
        await screen.press("z")
        assert "[Potion of Healing" in screen.text
        await screen.press("⎋:go 9⏎⏎$")
        assert "Still here: Ghoul ×5." in screen.text
        await screen.press("⏎$⏎")
        assert screen.state.campaign.treasure == 600 and not screen.view.prompt


@pytest.mark.parametrize(
    ("ruleset", "line", "is_told"),
    [
        ("ept", "damage tomb* 99", True),
        ("ept", "damage tomb* 99 by=arjai", False),
        ("odnd", "damage kob* 99", False),
    ],
)
async def test_a_settlement_says_why_a_foe_earns_nothing(ruleset, line, is_told):
    async with playing(a_delve(ruleset)) as screen:
        await screen.press(f":go 2⏎⏎⏎:{line}⏎⏎")
        assert "Earns" in screen.text and ("no member's blow felled" in screen.text) == is_told


async def test_a_key_opens_by_the_start_of_its_name_and_a_level_that_is_not_due_says_so():
    write("crypt.md", "# The Crypt\n\n1. Stair. Dust.\n2. Hall. Bones.\n")
    async with playing(a_delve("odnd")) as screen:
        await screen.press("#oocry⏎⏎")
        assert screen.state.campaign.adventure == "crypt.md"
        await screen.press("Jl")
        assert "Nobody has a level due." in screen.text


async def test_bringing_several_back_leaves_the_hit_points_of_those_who_have_some():
    async with playing(skirmish(hp=6)) as screen:
        await screen.press(":damage orc1 99⏎:set orc2 status=fled⏎/orc1⏎x/orc2⏎x.F⏎⏎")
        orcs = screen["Orc 1"], screen["Orc 2"]
        assert [(one.status, one.hp) for one in orcs] == [("active", 1), ("active", 6)]


async def test_a_list_gives_its_names_the_room_that_their_details_leave():
    async with playing(a_delve("odnd")) as screen:
        await screen.press(":note The shepherd waits at the top of the rope until dusk⏎:go 2⏎⏎⏎ .<")
        assert "of the rope until dusk" in screen.pane("page")


async def test_a_modifier_for_wanderers_is_refused_and_not_dropped():
    async with playing(a_delve("odnd")) as screen:
        await screen.press("#t⇥⇥⇥2⏎")
        assert "takes no modifier" in screen.text and not screen.state.campaign.meeting


async def test_another_key_can_be_opened_while_the_present_one_cannot_be_read():
    write("crypt.md", "# The Crypt\n\n1. Stair. Dust.\n2. Hall. Bones.\n")
    async with playing(a_delve("odnd")) as screen:
        write(screen.state.campaign.adventure, "Only a few words.")
        await screen.press("#o")
        assert "no rooms or tables were found" in screen.text
        await screen.press("cry⏎⏎⏎")
        assert screen.state.campaign.adventure == "crypt.md"


async def test_the_fallen_are_brought_back_though_the_first_who_is_marked_is_active():
    async with playing(skirmish(hp=6)) as screen:
        await screen.press(":damage orc2 99⏎/orc1⏎x/orc2⏎x.Factive⏎3⏎")
        orcs = screen["Orc 1"], screen["Orc 2"]
        assert [(one.status, one.hp) for one in orcs] == [("active", 6), ("active", 3)]
        await screen.press("u")
        assert screen["Orc 2"].status == "dead"


async def test_the_guide_names_a_potion_only_if_there_is_one():
    async with playing(a_delve("odnd")) as screen:
        await screen.press("z⏎:damage borin 6⏎")
        assert "Next: enter goes on, z uses a potion, and J t heads home." in screen.text
        await screen.press(":lose osric potion⏎")
        assert "Next: enter goes on, and J t heads home." in screen.text


async def test_a_feat_with_no_victim_asks_for_real_dice():
    async with playing(write_encounter("ept", warrior(real_dice=True), creature("Ssú"))) as screen:
        await screen.press(" :feat ana leap⏎")
        assert screen.steps == 1 and screen.view.prompt
        await screen.press("50⏎")
        assert screen.steps == 2
