import re
from pathlib import Path

from affray.saves.campaign.keeper import read_campaign
from tests.fights import creature, warrior, write_encounter
from tests.tui.screen.playing import playing


async def test_two_fights_and_next_week(cli):
    first = write_encounter("odnd", warrior(profession="fighter", xp=1500), creature(), file="gate.toml")
    cli("do", write_encounter("odnd", file="stair.toml"), "add Ghoul count=2")
    async with playing(first) as screen:
        await screen.press(" JThe Legion⏎d5⏎⏎↓d99⏎")
        assert "enter Experience and treasure" in screen.text
        await screen.press("⏎400")
        assert "2,000 of 2,000" in screen.text and "level due" in screen.text
        await screen.press("↓600r")
        assert "Day 2 · treasure 400" in screen.text and "2,100 of 2,000" in screen.text
        await screen.press("l25⏎n")
        assert re.search(r"▸ stair +prepared +Ghoul ×2", screen.text) and re.search(r"gate +won", screen.text)
        assert ".toml" not in screen.text
        await screen.press("⏎")
        assert screen["Ana"].max_hp == 25
        await screen.press(" /ghoul⏎Xd99⏎⏎⏎⏎")
    async with playing() as screen:
        await screen.press("⏎")
        assert "2 fights" in screen.text and "Fallen foes: 2 Ghoul" in screen.text
        await screen.press("t↓⏎", "end")
        assert "Thug dies" in screen.text
        await screen.press("⎋L⏎⏎")
        assert "## Day 2: stair" in Path("the-legion.md").read_text("utf-8")


async def test_members_join_leave_are_edited_and_raised():
    write_encounter(
        "odnd", warrior(profession="fighter"), warrior("Bor", profession="cleric", hp=0, max_hp=6)
    )
    async with playing() as screen:
        await screen.press("c⏎⏎b2⏎jmule⏎⏎Ysleep⏎⏎⏎")
        assert [(one.name, one.side, one.status) for one in screen.state.combatants.values()] == [
            (name, "party", "active") for name in ("Ana", "Bor", "Mule")
        ]
        assert "Sleep ×1" in screen.pane("roster")
        await screen.press("", "delete")
        assert "Ana leaves the party" in screen.text
        await screen.press("u=Anna⏎")
        assert read_campaign(Path("our-campaign.campaign.toml"))[0].members[0].name == "Anna"
