import re
from pathlib import Path

import pytest

from affray.rules.errors import Forbidden
from affray.saves.sessions.reading import read_campaign
from tests.fights import RULESETS, WR, creature, hero, orc, warrior, write, write_encounter
from tests.tui.screen.playing import playing

POWERS = [
    {"name": "Mend", "heal": "d6"},
    {"name": "Ward", "effect": "warded", "lasts": "3 turns", "targets": 1},
]


def campaign_of(cli, ruleset="odnd", **fields):
    member = hero if ruleset == WR else warrior
    members = member(**fields), member("Bor", powers=["2 Mend", "Ward"], **fields)
    cli(
        "campaign",
        "new",
        "ours.campaign.toml",
        "--from",
        write_encounter(ruleset, *members, file="p/p.toml", powers=POWERS),
    )
    write_encounter(ruleset, orc(hp=5) if ruleset == WR else creature("Orc", hp=5), file="cave.toml")
    return Path("ours.campaign.toml")


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_a_delve_by_keys_with_real_dice_and_undo_back_to_before_the_trap(cli, ruleset):
    async with playing(campaign_of(cli, ruleset, real_dice=True)) as screen:
        start = screen.state
        await screen.press("v⏎")
        assert "Ana rolls d20" in screen.pane("controller")
        await screen.press("3⏎d7⏎zmend⏎⏎")
        assert "Bor rolls d6" in screen.pane("controller")
        await screen.press("4⏎zward⏎⏎eblessed⇥2 hours⏎ ")
        assert screen["Ana"].hp == 17 and "warded (Bor) 2 turns" in screen.pane("controller")
        await screen.press(">⏎")
        assert "warded ends" in screen.pane("log") and "Day 1, 07:10" in screen.pane("controller")
        await screen.press("⏎cave⏎ d5 orc⏎⏎")
        assert "After cave" in screen.text
        await screen.press("40⏎10⏎" if ruleset == "wizards-realm" else "40⏎")  # it asks for the experience
        assert "blessed (Ana) 4 turns" in screen.text and "treasure 40 · 1 fight" in screen.text
        end = screen.state
        await screen.press("u")
        assert screen.state.round == 1 and "Undone: cave" in screen.text
        await screen.press("uuu")
        assert screen.state.campaign and "Undone: A fight begins: cave" in screen.text
        await screen.press("u" * 7)
        assert screen.state == start == screen.on_disk
        await screen.press("U" * 11)
        assert screen.state == end


async def test_two_fights_and_next_week(cli):
    first = write_encounter("odnd", warrior(profession="fighter", xp=1500), creature(), file="gate.toml")
    cli("do", write_encounter("odnd", file="stair.toml"), "add Ghoul count=2")
    async with playing(first) as screen:
        await screen.press(" JThe Legion⏎d5⏎⏎↓d99⏎")
        assert "enter Experience and treasure" in screen.text
        await screen.press("⏎400")
        assert "2,000 of 2,000" in screen.text and "level due" in screen.text
        await screen.press("↓600r")
        assert "Day 2, 06:10 · treasure 400" in screen.text and "2,100" in screen.pane("roster")
        await screen.press("Jl⇥25⏎⏎")
        assert re.search(r"▸ stair +prepared +Ghoul ×2", screen.text)
        assert re.search(r"gate +fought +Thug", screen.text) and ".toml" not in screen.text
        await screen.press("⏎")
        assert screen["Ana"].max_hp == 25
        await screen.press(" /ghoul⏎Xd99⏎⏎")
    async with playing() as screen:
        await screen.press("⏎⏎⏎")  # the campaign opens in its fight
        assert "2 fights" in screen.text and "Fallen foes: 2 Ghoul" in screen.text
        await screen.press(",t/thug dies⏎")
        assert "Replay · gate" in screen.text and "Ghoul" not in screen.text
        await screen.press("]")
        assert "A fight begins: stair" in screen.text and "Ghoul 2" in screen.pane("roster")
        await screen.press("⎋;L⏎⏎")
        assert "## Day 2: stair" in Path("the-legion.md").read_text("utf-8")


async def test_members_join_leave_are_edited_and_raised():
    write_encounter(
        "odnd", warrior(profession="fighter"), warrior("Bor", profession="cleric", hp=0, max_hp=6)
    )
    async with playing() as screen:
        await screen.press("Jfight⏎⏎↓.F⏎2⏎↑nmule⏎⏎.Ysleep⏎⏎⏎")
        assert [(one.name, one.side, one.status) for one in screen.state.combatants.values()] == [
            (name, "party", "active") for name in ("Ana", "Bor", "Mule")
        ]
        assert "Sleep ×1" in screen.pane("roster")
        await screen.press(".x")
        await screen.press("u/Ana⏎=Anna⏎")
        assert read_campaign(Path("our-campaign.campaign.toml"))[0].history.state.combatants[1].name == "Anna"


@pytest.mark.parametrize(
    "typed, worth", [("22gp 60sp", 28), ("1,000", 1000), ("-20", None), ("2 rubies", None)]
)
async def test_no_character_of_the_treasure_is_dropped(cli, typed, worth):
    async with playing(campaign_of(cli)) as screen:
        await screen.press(f"⏎cave⏎ d5 orc⏎⏎{typed}⏎")
        if worth:
            assert screen.state.campaign.treasure == worth
        else:
            assert "After cave" in screen.text and screen.view.prompt.treasure.text == typed


async def test_the_settlement_warns_and_the_gm_can_go_back_to_act(cli):
    async with playing(campaign_of(cli)) as screen:
        await screen.press("⏎cave⏎ d5 orc⏎:effect bor venom rounds=3 then=dead⏎⏎")
        assert "Bor will be dead in 3 rounds" in screen.text
        await screen.press("⎋/Bor⏎.E⏎⏎⏎")
        assert screen.state.campaign.fights == 1 and screen["Bor"].status == "active"


async def test_a_fight_is_prepared_in_the_campaigns_folder_and_keeps_its_note(cli):
    async with playing(campaign_of(cli)) as screen:
        await screen.press("Jnprep⏎new⏎Crypt⏎nghoul⏎⏎.Nbehind the altar⏎J")
        assert screen.state.campaign and Path("ours-fights/crypt.toml").exists()
        await screen.press("⏎crypt⏎")
        assert "behind the altar" in screen.pane("log") and screen["Ana"] and screen["Ghoul"]


async def test_a_key_of_the_other_time_says_so(cli):
    async with playing(campaign_of(cli)) as screen:
        await screen.press("a")
        assert "that is for a fight" in screen.text and screen.steps == 0
        await screen.press("⏎cave⏎$")
        assert "between its fights" in screen.text


async def test_an_action_in_a_menu_can_have_a_key_of_its_own(cli, home):
    write(home / "settings.toml", '[keys]\nrest = "f2"\nnext_fight = "f3"')
    async with playing(campaign_of(cli)) as screen:
        assert "settings" not in screen.text
        await screen.press("", "f2", "enter", "f3")
        assert screen.state.campaign.day == 2 and "Next fight" in screen.text


async def test_a_fight_that_is_saved_elsewhere_is_the_one_settled(cli):
    async with playing(campaign_of(cli)) as screen:
        await screen.press("⏎cave⏎ ;Kelse⏎far/away⏎d5 orc⏎d3 ana⏎⏎⏎")
        assert (screen["Ana"].hp, screen.state.campaign.fights) == (17, 1)


def two_fights_after_a_wrong_death(cli):
    path = Path("band.toml")
    cli("campaign", "new", path, "--ruleset", "odnd")
    cli(
        "do", path, "add Ana: fighter 3; hp 90", "add Bor: cleric 1; hp 5", "meeting 2 orcs", "fight", "start"
    )
    cli("do", path, "attack orc1 bor hit=19 damage=6", "attack ana orc1 hit=2", "note a trapdoor")
    for then in (
        ["loot 300", "meeting 3 goblins", "fight", "start"],
        ["meeting an ogre", "fight", "start"],
        [],
    ):
        cli(
            "do",
            path,
            "attack @foes ana",
            "damage @foes 99 by=ana",
            "heal ana 90",
            "settle treasure=40",
            *then,
        )
    return path


async def test_a_blow_of_two_fights_ago_is_put_right_in_twenty_keys_and_taken_back_in_one(cli):
    async with playing(two_fights_after_a_wrong_death(cli)) as screen:
        keys = ".<bor di⏎⏎3⏎"
        await screen.press(keys)
        preview = screen.text
        await screen.press("⏎")
        assert (
            "Bor no longer dies." in preview
            and f"earns {screen['Bor'].sheet['xp']} experience more" in preview
        )
        assert len(keys) < 20 and (screen["Bor"].hp, screen.on_disk) == (5, screen.state)
        await screen.press("u")
        assert screen["Bor"].status == "dead"


async def test_a_campaign_that_is_opened_again_offers_what_happened_last_time(cli):
    async with playing(two_fights_after_a_wrong_death(cli), size=(80, 40)) as screen:
        assert ", h to see what happened last time" in screen.pane("controller")
        await screen.press(",h")
        assert all(
            text in screen.text for text in ("Day 1: Orc ×2", "a trapdoor", "Died: Bor", "Treasure: 300")
        )
        await screen.press("⏎]]")
        assert "Replay · Goblin ×3" in screen.text


async def test_last_time_is_replayed_from_its_start_although_a_fight_is_on(cli, monkeypatch):
    path = campaign_of(cli)
    for now, lines in ((10**9, ["rest 1"]), (2 * 10**9, ["wait", "fight cave.toml", "start"])):
        monkeypatch.setattr("time.time", lambda now=now: now)
        cli("do", path, *lines)
    async with playing(path) as screen:
        await screen.press(",h⏎")
        assert "step 1 of 4" in screen.text


async def test_a_prepared_fight_is_kept_while_a_die_is_asked_for(cli, monkeypatch):
    async with playing(campaign_of(cli, real_dice=True)) as screen:
        view, given = screen.app.view, []
        run = view.session.run
        monkeypatch.setattr(view.session, "run", lambda *call: given.append(call[3]) or run(*call[:3]))
        view.submit("save ana poison", encounter="the cave")
        await screen.press("3⏎")
        with pytest.raises(Forbidden):
            view.submit("advance ana", encounter="the cave")
        view.force()
        assert given == ["the cave"] * 4


async def test_a_campaigns_fight_is_started_afresh_by_undoing_its_steps(cli):
    path = campaign_of(cli)
    cli("do", path, "fight cave.toml", "start", "damage ana 5")
    async with playing(path) as screen:
        await screen.press(";A↓⏎")
        assert (screen.state.round, screen["Ana"].hp, screen.state.between_fights) == (0, 20, False)
