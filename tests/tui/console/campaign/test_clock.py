"""The time between fights, and the one clock that runs through them."""

import pytest

from affray.rules.engine import RollNeeded
from affray.saves.sessions.opening import open_campaign
from tests.fights import RULESETS, WR, creature, hero, orc, warrior, write_encounter
from tests.pace import first_quick

MEND = {"name": "Mend", "kind": "ability", "heal": "d6"}
WARD = {"name": "Ward", "kind": "ability", "effect": "warded", "lasts": "3 turns"}


def party(camp, ruleset="odnd", **options):
    member = hero if ruleset == WR else warrior
    return camp.begin(
        ruleset, member(powers=["2 Mend", "Ward"]), member("Bor"), powers=[MEND, WARD], **options
    )


def foes(ruleset="odnd", **options):
    return write_encounter(
        ruleset, orc(hp=5) if ruleset == WR else creature("Orc", hp=5), file="foes.toml", **options
    )


@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
def test_an_evening_and_undo_all_the_way_back(cli, camp, ruleset):
    start = party(camp, ruleset).now
    kind = "luck" if ruleset == WR else "poison"
    camp.do(f"save bor {kind} roll=7", "damage bor 2d6 damage=3,4", "note a pit", "roll d6")
    camp.do(
        "cast ana mend bor heal=2",
        "cast ana mend bor heal=3",
        "cast ana ward bor",
        "effect ana lit for=2hours",
    )
    assert "no use of Mend left" in camp.do("cast ana mend bor", expect=1).err
    assert (camp["Bor"]["hp"], camp["Bor"]["minutes_left"]) == (18, {"warded": 30})
    assert "Bor: warded ends" in camp.do('wait "1 hour"').out
    camp("fight", foes(ruleset))
    camp.play("start", "round", "next", "damage orc 5 by=ana")
    camp("settle")
    assert (camp["minutes"], camp["Ana"]["minutes_left"], camp["Bor"]["effects"]) == (70, {"lit": 50}, [])
    assert "OK" in cli("check", camp.file).out
    end = camp.now
    camp.do(*["undo"] * end["steps"])
    assert camp.now == start
    camp.do(*["redo"] * end["steps"])
    assert camp.now == end


@pytest.mark.parametrize(
    "line, reason",
    [
        ("wait 0", "out of range"),
        ("wait -2", "out of range"),
        ("wait 3 fortnights", "no length of time"),
        ("wait 1.5 hours", "not a number"),
        ("wait until teatime", "no time of day"),
        ("effect ana x for=3", "needs its unit"),
        ('effect ana x rounds=2 for="1 hour"', "just once"),
        ("attack ana bor", "is for a fight"),
        ("next", "is for a fight"),
        ("settle", "no fight to settle"),
        ("treasure -1", "has only 0"),
        ("treasure 5-", "is not treasure"),
        ("set ana side=foes", "everyone is of the party"),
    ],
)
def test_refusals_change_nothing(camp, line, reason):
    before = party(camp).file.read_bytes()
    assert reason in camp.do(line, expect=1).err and camp.file.read_bytes() == before


def test_time_does_not_pass_by_command_in_a_fight(fight):
    fight("odnd", warrior(), creature()).refuse("wait", "between its fights")


def test_effects_do_their_work_on_the_way_and_at_their_end(camp):
    party(camp).do(
        "effect ana burning each_round=2 rounds=3", "effect bor poisoned then=dead for=2turns", "wait"
    )
    assert (camp["Ana"]["hp"], camp["Bor"]["status"], camp["Bor"]["minutes_left"]) == (
        14,
        "active",
        {"poisoned": 10},
    )
    camp("rest", 30)
    assert (camp["Ana"]["hp"], camp["Bor"]["status"], camp["minutes"]) == (20, "dead", 30 * 1440 + 10)
    assert "Bor dies." in camp("log").out


def test_regeneration_and_a_summoning_follow_the_clock(camp):
    call = {"name": "Call", "summons": "Skeleton", "lasts": "2 turns"}
    camp.begin("odnd", warrior(hp=2, max_hp=40, regenerate=3, powers=["Call"]), powers=[call])
    camp.do("cast ana call", "wait")
    assert [(one["name"], one["status"]) for one in camp["party"]] == [
        ("Ana", "active"),
        ("Skeleton", "active"),
    ]
    assert camp["Ana"]["hp"] == 32
    camp.do("wait")
    assert [one["name"] for one in camp["party"]] == ["Ana"]


def test_an_endless_effect_that_rolls_is_refused_past_the_limit(camp):
    party(camp).do("effect ana itching each_round=0", "wait 100")
    assert "Ana's itching acts every round" in camp.do("wait 101", expect=1).err


def test_the_players_own_dice_are_asked_for_and_recorded(camp):
    party(camp).do("set ana real_dice=true xp=2000")
    with open_campaign(camp.file) as campaign:
        for line in ("save ana poison", "cast ana mend bor", "advance ana"):
            with pytest.raises(RollNeeded) as needed:
                campaign.run(line, answers=[])
            assert needed.value.request.roller == "Ana"
    camp.do("advance ana hit_dice=5")
    assert camp["Ana"]["max_hp"] == 24


def test_undo_is_no_way_to_reroll_but_reroll_is(camp):
    first = party(camp).do("roll 20d20").out
    assert camp.do("undo", "roll 20d20").out.endswith(first) and first not in camp.do("reroll").out


def test_a_combat_turn_of_wizards_realm_is_six_seconds(camp):
    party(camp, WR).do("cast ana ward bor")
    camp("fight", foes(WR))
    assert (
        "warded (2 turns 88 combat-turns)" in camp.play(*["round"] * 13).out + camp.cli("show", camp.file).out
    )
    camp("settle")
    assert (camp["minutes"], camp["Bor"]["minutes_left"]) == (10, {"warded": 20})


def test_time_left_survives_another_length_of_round(camp):
    party(camp).do('effect ana lit for="6 turns"')
    camp("fight", foes(rounds_per_turn=6))
    camp.play("round", "round")
    camp("settle")
    camp.do("option rounds_per_turn=60")
    assert (camp["minutes"], camp["Ana"]["minutes_left"]) == (10, {"lit": 50})


def test_the_settlement_tells_first_what_the_rest_of_the_turn_will_do(camp):
    party(camp)("fight", foes())
    camp.play(
        "start",
        "effect bor poisoned rounds=4 then=dead",
        "effect ana dazed rounds=2",
        "effect ana lit rounds=30",
    )
    told = camp("settle").err
    assert "Bor will be dead in 4 rounds, when poisoned runs out." in told and "Ana's dazed." in told
    assert (camp["Bor"]["status"], camp["Ana"]["effects"]) == ("dead", ["lit"])
    camp("undo")
    camp.play("clear bor poisoned")
    assert "dead" not in camp("settle").err and camp["Bor"]["status"] == "active"


def test_a_correction_reaches_through_a_settled_fight(cli, camp):
    party(camp).do(
        "damage bor 7", 'effect ana lit for="6 turns"', "wait", "cast ana mend bor heal=1", "note x"
    )
    camp("fight", foes())
    camp.play("start", "damage bor 4", "cast ana ward bor", "damage orc 5")
    camp("settle")
    camp.do("amend 1 damage bor 5", "amend 3 wait 3", "drop 4", 'amend 5 effect bor cursed for="2 turns"')
    assert (camp["Bor"]["hp"], camp["Bor"]["xp"], camp["Ana"]["powers"]["Mend"]) == (11, 50, 2)
    assert (camp["minutes"], camp["Ana"]["minutes_left"]) == (40, {"lit": 20})
    assert camp["Bor"]["minutes_left"] == {"warded": 20, "cursed": 10} and "OK" in cli("check", camp.file).out


def test_whoever_sustains_an_effect_is_remembered_into_a_fight_and_out(camp):
    party(camp).do("effect ana shielded sustained by=bor")
    camp("fight", foes())
    camp("settle")
    assert camp["Ana"]["effects"] == ["shielded"]
    camp.do("damage bor 99")
    assert camp["Ana"]["effects"] == []


def test_a_campaign_may_begin_with_nobody(camp):
    camp("new", "--ruleset", "odnd")
    assert "alive" in camp("fight", foes(), expect=1).err
    camp.do("add Ana level=1 profession=fighter hp=5", "remove ana", "add Ana level=2 profession=cleric hp=6")
    assert [(one["name"], one["level"]) for one in camp["party"]] == [("Ana", 2)]


@pytest.mark.parametrize(
    ("typed", "minutes_left"),
    [
        ("blessed for 3 turns", {"blessed": 30}),
        ("blessed (an hour)", {"blessed": 60}),
        ("ill luck, 2 hours", {"ill luck": 120}),
        ("marked 2 times", {}),
    ],
)
def test_a_time_at_the_end_of_a_label_is_how_long_it_lasts(camp, typed, minutes_left):
    camp.begin("odnd", warrior()).do(f'effect ana "{typed}"')
    assert camp["Ana"]["minutes_left"] == minutes_left
