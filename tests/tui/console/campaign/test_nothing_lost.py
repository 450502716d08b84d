"""Ways in which a campaign could lose work, double an award or tell an untruth."""

import os
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from affray.rules.errors import AffrayError
from affray.rules.history.audit import differences
from affray.saves.sessions.opening import open_campaign
from affray.saves.sessions.reading import read_campaign
from tests.fights import RULESETS, WR, creature, hero, orc, seeded_demo, warrior, write_encounter
from tests.random_play import random_line
from tests.shell import Camp


@pytest.fixture
def party(camp):
    zed = warrior("Zed", profession="magic user", level=5, powers=["Fire Ball"])
    return camp.begin("odnd", warrior(level=3), zed)


def orcs(file="orcs.toml", **more):
    return write_encounter("odnd", creature("Orc", hp=4, count=2), file=file, **more)


def win(camp, wound=3):
    camp.play("start", f"damage ana {wound}", "damage @foes 99")


def test_gear_from_a_fights_own_table_goes_home_and_on_to_the_next(cli, camp):
    camp.begin(WR, hero())
    camp("fight", write_encounter(WR, orc(), tables={"armour": {"mithril": 9}}))
    camp.play("set ana armour=mithril")
    camp("settle")
    camp("fight", write_encounter(WR, orc(), file="next.toml"))
    assert "+ 9" in camp.play("attack orc ana").out and "OK" in cli("check", camp.file).out


def test_a_member_cannot_come_home_under_a_dead_members_name(party):
    party.do("damage zed 99")
    party("fight", orcs())
    assert "someone is already called" in party.do("set ana name=Zed", expect=1).err


def test_members_keep_their_own_powers_and_only_those(party):
    theirs = [{"name": "Fire Ball", "damage": "d4"}, {"name": "Howl", "effect": "shaken"}]
    assert "its own Fire Ball" in party("fight", orcs(powers=theirs)).err
    party.play("power Dart kind=item damage=d6", "set ana powers=Dart")
    party("settle")
    powers = read_campaign(party.file)[0].history.state.rules.powers.values()
    assert {one.name: str(one.damage) for one in powers} == {"Fire Ball": "d6 per level", "Dart": "d6"}


def test_two_campaigns_in_one_encounter_each_settle_their_own(cli, party):
    other = Camp(cli, "other.toml").begin("odnd", warrior(level=3), warrior("Bo"))
    party("fight", orcs())
    win(party)
    other("fight", "orcs.toml")
    other.play("start", "damage ana 9")
    party("settle")
    other("settle")
    assert [(one["Ana"]["hp"], one["Ana"]["xp"]) for one in (party, other)] == [(17, 100), (11, 0)]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_campaign_in_a_linked_folder_finds_a_fight_outside_it(cli):
    Path("deep/down").mkdir(parents=True)
    Path("link").symlink_to("deep/down")
    camp = Camp(cli, "link/camp.toml").begin("odnd", warrior())
    camp("fight", orcs())
    assert camp("show").err == "" and camp.play("damage ana 3").err == ""
    camp("settle")
    assert camp["Ana"]["hp"] == 17


def test_a_prepared_fight_keeps_its_notes(cli, party):
    cli("do", orcs(), "note they guard a key", "add Ogre")
    party("fight", "orcs.toml")
    assert "they guard a key" in party("log").out and "Ogre" in cli("show", party.file).out


def test_only_the_characters_who_took_part_share(party):
    party.do("add Bo level=1 profession=cleric hp=5", "add Mule")
    party("fight", orcs())
    party.play("remove bo", "add Donkey hd=2 side=party", "add Guide level=2 profession=thief side=party")
    party.play("power Call summons=Bandit", 'set zed powers="Call"', "cast zed call", "damage @foes 99")
    assert "stay behind: Donkey, Guide." in party("settle", "--treasure=100").err
    assert {one["name"]: one["xp"] for one in party["party"]} == {"Ana": 150, "Zed": 150, "Bo": 0, "Mule": 0}


def test_odd_days_of_rest_do_not_add_up_across_a_fight(party):
    party.do("damage ana 5", "rest 1")
    party("fight", orcs())
    party("settle")
    party("rest", 1)
    assert party["Ana"]["hp"] == 15


@pytest.mark.parametrize(
    "lines, told",
    [
        (["start", "damage @foes 99"], "Won by party after 1 round.\n  Fallen foes: R2D2, 2 Unit 7."),
        (["start", "round", "set @party status=fled"], "The party fled after 2 rounds."),
        (["start", "damage @party 99"], "Won by foes after 1 round."),
        (["start"], "Broken off after 1 round."),
        (["note nothing"], "It never came to blows."),
    ],
)
def test_the_chronicle_tells_the_truth(party, lines, told):
    party("fight", write_encounter("odnd", creature("R2D2"), creature("Unit 7", count=2)))
    party.play(*lines)
    party("settle")
    assert told in party("log").out


BETWEEN_FIGHTS = ["wait", "wait 2 rounds", "wait 3 hours", "rest 1", "treasure +5", "undo", "redo"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ruleset", RULESETS)
def test_whatever_a_random_campaign_writes_opens_again_the_same(camp, ruleset, seed, monkeypatch):
    monkeypatch.setattr("affray.saves.sessions.campaigns.fresh_seed", lambda: seed)
    random, demo = Random(seed), seeded_demo(ruleset, seed)
    camp("new", "--from", demo)

    def play(session, more=()):
        for _ in range(25):
            number = random.randint(1, session.history.position + 1)
            lines = [random_line(random, session.state)] * 6 + [
                f"drop {number}",
                *more[: random.randint(0, 9)][-2:],
            ]
            with suppress(AffrayError):
                session.run(random.choice(lines))
        session.save()

    with open_campaign(camp.file) as campaign:
        for _ in range(4):
            play(campaign, BETWEEN_FIGHTS)
            with suppress(AffrayError):
                campaign.run(f"fight {demo}")
            play(campaign)
            assert read_campaign(camp.file)[0].history.state == campaign.state
            with suppress(AffrayError):
                campaign.do("settle treasure=30")
            saved, warnings = read_campaign(camp.file)
            assert (saved.history.state, warnings) == (campaign.state, [])
        assert list(differences(saved.history)) == [] and campaign.history.position > 10
    assert camp("log", "--players").out and camp("log").out


@pytest.mark.parametrize("rounds, harmful", [(3, 2), (10, 9), (30, 9)])
def test_the_settlement_tells_what_the_rest_of_the_turn_will_do(party, rounds, harmful):
    party("fight", orcs())
    party.play("start", f"effect zed venom each_round=1 turns={rounds} then=fled", "damage @foes 99")
    with open_campaign(party.file) as campaign:
        told = " ".join(campaign.settlement().warnings())
    assert f"for {harmful} rounds" in told and ("will be fled" in told) == (rounds <= 10)


def test_someone_who_is_summoned_takes_no_share_even_with_a_level(party):
    party.do('power Call kind=ability summons="1 Hero"', "set zed powers=Call", "cast zed call", "loot 300")
    assert party["Hero"] and (party["Ana"]["xp"], party["Zed"]["xp"]) == (150, 150)
