"""From town and back, by keys."""

from tests.fights import write
from tests.tui.screen.playing import playing

PARTY = ("add Ana: fighter 2; hp 12; chain; 40 gp", "add Bor: cleric 1; hp 6")


def begin(cli, *lines):
    cli("campaign", "new", "c.toml", "--ruleset", "basic")
    cli("do", "c.toml", *PARTY, *lines)


async def test_buying_hauling_splitting_and_paying_the_wages(cli):
    begin(cli, "add Pip: torchbearer; hp 3; wage 1", "rest 2")
    async with playing("c.toml") as screen:
        await screen.press("Gbsword⏎Gb12 tor⏎Gbharp⏎5⏎")
        assert screen["Ana"].sheet["gear"] == ("sword", "12 Torch", "harp")
        assert screen["Ana"].sheet["purse"] == ("23 gold",)
        await screen.press("$2002⏎")
        assert "move 30 ft" in screen.pane("controller")
        await screen.press("$⏎$⏎")
        assert [screen[name].sheet["purse"] for name in ("Bor", "Pip")] == [("800 gold",), ("402 gold",)]
        await screen.press("i")
        assert "823 gold" in screen.text and "30 feet a turn" in screen.text


async def test_changing_weapons_takes_three_keys(cli):
    begin(cli, "give ana sword", "give ana dagger")
    async with playing("c.toml") as screen:
        await screen.press("Ge⏎i")
        assert "In hand       dagger" in screen.text and "Carried       sword" in screen.text


async def test_a_hoard_is_shared_out_in_one_prompt_and_taken_back_with_one_undo(cli):
    key = write("key.md", "1. Vault. Treasure: a sword +1, 2 potions of healing.\n2. Hall.")
    begin(cli, f"adventure {key}", "go 1", "loot")
    async with playing("c.toml") as screen:
        await screen.press("Gs1ab⏎")
        assert [len(screen[name].sheet["gear"]) for name in ("Ana", "Bor")] == [2, 1]
        await screen.press("u")
        assert len(screen.state.campaign.found) == 2 and "gear" not in screen["Ana"].sheet
