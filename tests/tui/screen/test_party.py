"""The party and its gear, by keys."""

import pytest

from affray.rules.combat.traits import uses_left
from tests.fights import creature, warrior, write, write_encounter
from tests.tui.screen.playing import playing

PARTY = [
    "Borin: dwarf fighter 1; AC 4; hp 8; Str 16; gear Sword +1, 6 torches",
    "Cal: cleric 1; chain; hp 5; player Sam",
    "Zed: MU1; hp 3; powers Sleep",
    "Ell: elf fighter 1; AC 5; hp 6",
    "Hob: hobbit fighter 1; AC 6; hp 4",
    "Pip: hireling; level 0; hp 3",
    "Tom: hireling; level 0; hp 2",
]


@pytest.fixture
def campaign(cli):
    gear = ["Potion of Healing", "6 Torch", "Sword +1"]
    members = warrior(gear=gear, hp=5, max_hp=20), warrior("Bor")
    cli("campaign", "new", "c.toml", "--from", write_encounter("odnd", *members))
    return "c.toml"


@pytest.mark.parametrize(
    ("keys", "most", "done"),
    [
        ("zp⏎⏎", 6, lambda screen: screen["Ana"].hp > 5),
        ("zt⏎", 4, lambda screen: screen["Ana"].has("torch")),
        ("Ghsw⏎⏎", 10, lambda screen: screen["Bor"].sheet["gear"] == ("Sword +1",)),
        ("↓.F⏎", 4, lambda screen: screen["Bor"].sheet["absent"]),
    ],
)
async def test_everyday_things_take_few_keys(campaign, keys, most, done):
    async with playing(campaign) as screen:
        await screen.press(keys)
        assert done(screen) and screen.view.prompt is None and len(keys) <= most


async def test_from_the_start_screen_to_next_week():
    async with playing() as screen:
        await screen.press("Jorig⏎Our band⏎" + "".join(f"n{line}⏎" for line in PARTY))
        assert len(screen.state.combatants) == 7
        await screen.press("$9,000 gp, 3 gems at 200")
        assert "9,600 in all" in screen.text
        await screen.press("⏎Gg2 healing potions, rope⏎")
        assert screen["Borin"].sheet["gear"][-2:] == ("2 Potion of Healing", "rope")
        assert [screen[name].sheet["xp"] for name in ("Borin", "Cal", "Pip")] == [1760, 1600, 800]
        await screen.press("Jl")
        assert "Sam rolls d6 for hit points" in screen.text
        await screen.press("4⏎")
        assert screen["Cal"].max_hp == 9 and "Level 1: 0 of 1" in screen.text
        await screen.press("cure ⏎")
        assert uses_left(screen.state.rules, screen["Cal"]) == {"Cure Light Wounds": 1}
    async with playing() as screen:
        await screen.press("⏎/zed⏎.F⏎⏎A new⏎Orcs⏎")
        assert {one.name for one in screen.state.combatants.values()} == {
            line.partition(":")[0] for line in PARTY
        } - {"Zed"}


async def test_the_settlement_offers_the_overcome_and_their_gear(cli, campaign):
    cli(
        "campaign", "fight", campaign, write_encounter("odnd", creature(gear=["Shield +1"]), file="cave.toml")
    )
    cli("do", campaign, "start", "effect thug asleep")
    async with playing(campaign) as screen:
        await screen.press("⏎ruby worth 100, 20 shells")
        assert "shells" in screen.pane("controller") and "Shield +1" in screen.text
        await screen.press("⏎")
        assert "After cave" in screen.text
        await screen.press("⌫" * 6 + "gp↓ ")
        assert "50 for foes + 60 for treasure" in screen.text
        await screen.press("⏎⏎b⏎")
        assert (screen["Bor"].sheet["xp"], screen["Bor"].sheet["gear"]) == (
            110,
            ("Shield +1 (known as a shield)",),
        )


async def test_a_new_power_is_offered_to_the_library(campaign):
    async with playing(campaign) as screen:
        await screen.press(".YZap⏎⏎⏎")
        assert "saves Zap to your library" in screen.text
        await screen.press(";Kto⏎zap⏎")
        assert [power.name for power in screen.view.library.powers()] == ["Zap"]


async def test_a_find_is_marked_as_not_yet_identified_and_later_identified(cli):
    cli("campaign", "new", "c.toml", "--from", write_encounter("odnd", warrior()))
    lair = write_encounter("odnd", creature(gear=["Potion of Speed"]), file="lair.toml")
    cli("campaign", "fight", "c.toml", lair)
    cli("do", "c.toml", "start", "damage thug 99")
    cli("campaign", "settle", "c.toml")
    async with playing("c.toml") as screen:
        await screen.press('Gihide speed⏎a red potion⏎:give ana "Potion of Speed"⏎')
        assert screen["Ana"].sheet["gear"] == ("Potion of Speed (known as a red potion)",)
        await screen.press("Gi⏎")
        assert screen["Ana"].sheet["gear"] == ("Potion of Speed",) and not screen.state.campaign.found


async def test_one_key_identifies_a_find_as_it_is_shared_out_or_from_its_holders_details(cli):
    cli("campaign", "new", "c.toml", "--from", write_encounter("odnd", warrior()))
    key = write("key.md", "## 1. Vault\nIt holds a sword +1, a potion of poison and a potion of speed.")
    cli("campaign", "adventure", "c.toml", key)
    cli("campaign", "do", "c.toml", "go 1", "loot")
    async with playing("c.toml") as screen:
        await screen.press("Gs↓")
        assert "tab Identify" in screen.text
        await screen.press("⇥")
        assert "Potion of Poison (known" not in screen.text and "tab Identify" not in screen.text
        await screen.press("1a↑↑1⏎i⇥speed⏎")
        assert "tab Identify Sword +1" in screen.text
        await screen.press("⇥")
        assert screen["Ana"].sheet["gear"] == ("Sword +1", "Potion of Poison", "Potion of Speed")
        assert "tab Identify" not in screen.text


@pytest.mark.parametrize(
    ("keys", "held"),
    [
        ("cure⏎", {"Cure Light Wounds": 1}),
        ("cure light wounds⏎", {"Cure Light Wounds": 1}),
        ("cure  ⏎", {"Cure Light Wounds": 2}),
        ("detect magic light⏎", {"Detect Magic": 1, "Light": 1}),
        ("web⏎⏎", {}),
        ("detect light⏎⏎", {}),
    ],
)
async def test_a_spell_is_chosen_by_typing_its_name(campaign, keys, held):
    async with playing(campaign) as screen:
        await screen.press(f"nOdo: cleric 3; hp 9⏎Js{keys}")
        assert uses_left(screen.state.rules, screen["Odo"]) == held and screen.view.prompt is None


async def test_the_start_screen_offers_each_campaign_and_not_its_fights():
    async with playing() as screen:
        await screen.press("Jorig⏎Thursdays⏎nAna: F1; hp 8⏎:meeting 2 orcs⏎⏎")
        assert not screen.state.between_fights
    assert len(screen.app.farewells) == 1
    async with playing() as screen:
        await screen.press("Jorig⏎Sundays⏎")
    async with playing() as screen:
        assert "Sundays" in screen.text and "Thursdays" not in screen.text
        await screen.press(";g")
        assert "Thursdays" in screen.text and "Sundays" in screen.text and "Orc" not in screen.text
        await screen.press("↓⏎")
        assert "Orc ×2" in screen.text


async def test_a_character_may_be_typed_with_commas(campaign):
    async with playing(campaign) as screen:
        await screen.press("nBrother Odo, cleric 3, AC 4, 14 hp, Wis 15⏎")
        assert (screen["Brother Odo"].sheet["wisdom"], screen["Brother Odo"].sheet["xp"]) == (15, 3000)


async def test_petal_thrones_casters_are_offered_the_bonus_spells(cli):
    cli("campaign", "new", "c.toml", "--ruleset", "ept")
    async with playing("c.toml") as screen:
        await screen.press("nTlan: magic user 3; hp 8⏎Jssleep⏎")
        assert uses_left(screen.state.rules, screen["Tlan"]) == {"Sleep": 1}


@pytest.mark.parametrize(
    "lines, joined",
    [
        ("Bo: fighter 1\nDi: fighter 900", []),
        ("Bo: fighter 1\nDi: cleric 2; powers Blorp", []),
        ("Bo, fighter 1, AC 4\nDi, cleric 2", ["Bo", "Di"]),
    ],
)
async def test_pasted_characters_all_join_or_none(cli, lines, joined):
    cli("campaign", "new", "c.toml", "--from", write_encounter("odnd", warrior()))
    async with playing("c.toml") as screen:
        await screen.press("n")
        screen.view.paste(lines)
        assert [one.name for one in screen.state.combatants.values()] == ["Ana", *joined]
        assert joined or screen.view.message.text.startswith("Line 2: ")
