"""Confirming rooms and opening keys, by keys."""

from pathlib import Path

import pytest

from tests.fights import write
from tests.rules.delve.test_confirming import KEY, SHIFTED
from tests.saves.readers.documents.making import pdf_file
from tests.tui.screen.playing import playing

TWO_OUTLINES = "# Mill\n" + "".join(
    f"## {part}. Wing\n" + "".join(f"{part * 4 + room - 4}. Cell. 2 orcs.\n\n" for room in (1, 2, 3, 4))
    for part in (1, 2)
)


@pytest.fixture
def band(cli):
    cli("campaign", "new", "band.toml", "--ruleset", "odnd")
    key = write("key.md", f"{KEY}## 4. Stair\nScrawled on the wall: hp 12.\n")
    cli("do", "band.toml", "add Ana: fighter 3; hp 17", "option check_every=0", f"adventure {key}")
    return "band.toml"


def met(screen):
    return str(screen.state.campaign.meeting or "")


async def test_the_outline_shows_until_a_room_is_entered(band):
    async with playing(band) as screen:
        assert "1. Hall · 2. Crypt · 3. Well" in screen.pane("room")


@pytest.mark.parametrize("room", "24")
async def test_a_sure_or_empty_room_asks_nothing(band, room):
    async with playing(band) as screen:
        await screen.press(f"⏎{room}⏎")
        assert (screen.state.campaign.room, screen.view.prompt) == (room, None)


@pytest.mark.parametrize(("keys", "monsters"), [("⏎", "Ogre ×3"), ("1⏎", ""), (" ⏎", ""), ("11⏎", "Ogre ×3")])
async def test_a_guess_is_accepted_or_struck_out_and_not_asked_again(band, keys, monsters):
    async with playing(band) as screen:
        await screen.press("⏎1⏎")
        assert "3 ogres by the gate" in screen.text and "[x] Monsters  3 Ogre  ?" in screen.text
        await screen.press(keys + "#g2⏎#g1⏎")
        assert (met(screen), screen.view.prompt) == (monsters, None)
        assert screen.on_disk == screen.state


async def test_rows_are_retyped_and_added_and_a_slip_loses_nothing(band, cli):
    async with playing(band) as screen:
        await screen.press("⏎1⏎2mzork⏎")
        assert "no monster" in screen.text
        await screen.press("⎋mGrub: fighter 3; hp 14⏎$9 gp⏎ta rope⏎⏎")
        assert met(screen) == "Ogre ×3, Grub"
        await screen.press("#c")
        assert "[ ] Treasure  50 gp" in screen.text and "[x] Treasure  9 gp" in screen.text
        await screen.press("e" + "⌫" * 6 + "2 ogres⏎⏎⏎")
        assert screen["Grub"].hp == 14 and len(screen.state.combatants) == 4
        assert screen.on_disk == screen.state
    assert "step" not in cli("check", band).err


async def test_a_stat_line_is_added_to_a_room(band):
    async with playing(band) as screen:
        await screen.press("⏎2⏎#cm2 cultists (AC 7, HD 1, hp 5)⏎mgloomwing⏎⏎⏎")
        assert (screen["Cultist 2"].hp, screen["Gloomwing"].hp, len(screen.state.combatants)) == (5, 9, 8)


async def test_monsters_that_were_added_are_on_the_rooms_list(band):
    async with playing(band) as screen:
        await screen.press("⏎1⏎⏎#cmGrub: fighter 3; hp 14⏎mgloomwing⏎⏎#c")
        assert "[x] Monsters  3 Ogre" in screen.text and "[x] Monsters  1 Grub" in screen.text
        await screen.press("1⏎")
        assert met(screen) == "Grub, Gloomwing"


async def test_preparation_goes_through_the_unsure_rooms(band):
    async with playing(band) as screen:
        await screen.press("#oc1⏎")
        assert "Scrawled" in screen.text
        await screen.press("⏎#oc")
        assert "Every room is sure or confirmed" in screen.text and not screen.state.campaign.rooms


async def test_the_room_in_view_follows_its_title(band):
    async with playing(band) as screen:
        await screen.press("⏎2⏎")
        write("key.md", SHIFTED)
        await screen.press("↓")
        assert "4 orcs" in screen.pane("room")


async def test_the_gm_says_whether_a_key_is_the_same(band):
    async with playing(band) as screen:
        await screen.press("⏎2⏎")
        Path("key.md").unlink()
        write("new.md", SHIFTED)
        await screen.press("#o⏎new.md⏎the s⏎")
        assert list(screen.state.campaign.rooms) == ["3"]


@pytest.mark.parametrize(("keys", "rooms"), [("⏎", 8), ("↓⏎", 2)])
async def test_the_gm_picks_between_two_outlines(band, keys, rooms):
    write("two.md", TWO_OUTLINES)
    async with playing(band) as screen:
        await screen.press("#oo⏎two.md⏎")
        assert "8 numbered paragraphs" in screen.text and "2 headings" in screen.text
        await screen.press(keys)
    async with playing(band) as screen:
        assert len(screen.view.session.dungeon.adventure(screen.state).rooms) == rooms


@pytest.mark.parametrize(("page", "shown"), [("1. Hall\n4 orcs.", "A party for k"), ("", "such as a scan")])
async def test_the_start_screen_completes_and_converts_a_pdf(page, shown):
    pdf_file("k.pdf", page)
    async with playing() as screen:
        await screen.press("#k⇥⏎")
        await screen.wait_for(shown)


def test_a_forecast_marks_unsure_rooms_until_they_are_confirmed(band, cli):
    def chart():
        out = cli("adventure", "key.md", "--party", band, "--fights", "5", "--jobs", "1").out
        return [" ".join(line.split()) for line in out.partition("Each room")[2].splitlines()]

    assert "4. Stair ? ? ?" in chart() and any(line.startswith("1. Hall ?") for line in chart())
    cli("do", band, "confirm 1 monsters=none", "confirm 4")
    assert not any("?" in line or "Hall" in line for line in chart())


@pytest.mark.parametrize(
    ("lines", "rooms"),
    [
        (("go 4", "meeting 9 ogres here"), "1234"),
        (("go 4", "meeting 9 ogres", "meeting here", "go 3"), "1234"),
        (("go 2", "room cleared"), "13"),
    ],
)
def test_a_forecast_fights_whoever_is_in_a_room_now(band, cli, lines, rooms):
    cli("do", band, "confirm 1", "confirm 4", *lines)
    out = cli("adventure", "key.md", "--party", band, "--fights", "2", "--jobs", "1").out
    assert "".join(line[0] for line in out.partition("Each room")[2].splitlines() if "%" in line) == rooms


def test_the_players_see_none_of_it(band, cli):
    cli("do", band, "go 1", 'confirm monsters="Grub: fighter 3; hp 14" treasure=977', "room depth=2")
    for command in (("log",), ("campaign", "log")):
        told = cli(*command, band, "--players").out
        assert [word for word in ("Ogre", "Grub", "977", "Guess", "Hall", "rooms") if word in told] == []
