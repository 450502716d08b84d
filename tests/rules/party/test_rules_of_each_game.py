"""What one game or another does differently between fights. The right values are model-labelled."""

import pytest

ANA = "Ana: fighter 3; hp 18; xp 7000; gear 2 torches"


@pytest.mark.parametrize("monster, xp", [("wight", 3000), ("wraith", 2000)])
def test_experience_after_a_drain(expedition, monster, xp):
    trip = expedition(ANA, ruleset="basic")
    trip.do(f"meeting 1 {monster} | fight | attack {monster} ana hit=19 | set {monster} status=fled | settle")
    assert (trip["Ana"].level, trip["Ana"].xp) == (2, xp)


@pytest.mark.parametrize(
    "script, surprised",
    [
        ("wander row=12 surprise=5,1", ("foes",)),
        ("use ana torch | wander row=12 surprise=5,1", ()),
        ("use ana torch | wander row=12 surprise=2,1", ("party",)),
        ("wander row=16 surprise=4,5", ("party",)),
        ("wander row=16 surprise=5,5", ()),
        ("wander row=12 surprise=4,5", ()),
    ],
)
def test_light_and_stealth_in_surprise(expedition, script, surprised):
    trip = expedition(ANA, ruleset="basic")
    trip.do("depth 1", script)
    assert trip.meeting.surprised == surprised


@pytest.mark.parametrize(
    "ruleset, ending, minutes",
    [("basic", "talked past", 10), ("basic", "avoided", 0), ("odnd", "talked past", 0)],
)
def test_talk_takes_a_turn_in_the_basic_game(expedition, ruleset, ending, minutes):
    trip = expedition(ruleset=ruleset)
    trip.do(f"meeting 3 orcs | leave {ending}")
    assert trip.minutes == minutes


@pytest.mark.parametrize("line", ["loot 900", "award 900"])
@pytest.mark.parametrize("ruleset, xp", [("basic", [300, 300, 150]), ("odnd", [360, 360, 180])])
def test_what_a_hireling_forgoes(expedition, ruleset, xp, line):
    trip = expedition("Ana", "Bor", "Pip: hireling; fighter 1; hp 4", ruleset=ruleset)
    trip.do(line)
    assert trip.each("xp") == xp


@pytest.mark.parametrize(
    "ruleset, member, line, xp",
    [
        ("ept", "warrior 1; Str 96", "award 1000", 1100),
        ("ept", "warrior 1; Str 80", "award 1000", 1000),
        ("ept", "warrior 4; xp 0", "award 1000", 500),
        ("ept", "warrior 1; Str 96", "award 1000 ana", 1000),
        ("basic", "fighter 1; Str 16", "award 9000", 9900),
    ],
)
def test_a_shared_award_has_the_bonuses(expedition, ruleset, member, line, xp):
    trip = expedition(f"Ana: {member}; hp 8", ruleset=ruleset)
    trip.do(line)
    assert trip["Ana"].xp == xp


def test_petal_thrones_spells_come_back_at_dawn(expedition):
    trip = expedition("Tsu: magic user 2; hp 7; psychic 90; powers Sleep", "Ana", ruleset="ept")
    trip.do("cast tsu sleep ana works=1")
    assert trip["Tsu"].powers == {"Sleep": 0}
    trip.do("wait 2 days")
    assert trip["Tsu"].powers == {"Sleep": 1}


@pytest.mark.parametrize(
    "harm, rests, hp",
    [
        ("damage ana 18 | cast cle raise ana", "rest 14", 1),
        ("damage ana 18 | cast cle raise ana", "rest 10 | rest 6", 3),
        ("damage ana 17 | cast cle 'Mummy Rot' ana force", "rest 9", 1),
        ("damage ana 17 | cast cle 'Mummy Rot' ana force", "rest 7 | rest 7 | rest 7", 3),
        ("damage ana 17", "rest 9", 10),
    ],
)
def test_what_slows_healing_by_rest(expedition, harm, rests, hp):
    trip = expedition(ANA, "Cle: cleric 9; hp 30; powers Raise Dead", ruleset="basic", daily_healing="1")
    trip.do(harm.replace("'", '"'), rests)
    assert trip["Ana"].hp == hp


@pytest.mark.parametrize("finish, will_rise", [("", True), ("damage troll 1 type=fire", False)])
def test_a_settlement_says_that_a_troll_will_rise(expedition, finish, will_rise):
    trip = expedition(ANA, ruleset="basic")
    told = trip.do("meeting 1 troll | fight | start | damage troll 99", finish, "settle")
    assert ("Troll will rise in" in told and "fire or acid" in told) == will_rise


def test_a_meeting_tells_what_is_left_to_the_gm_once(expedition):
    trip = expedition(ruleset="basic")
    assert "hugs for 2d8" in trip.do("meeting 2 owl bears")
    assert "hugs" not in trip.do("meeting surprised=party")
    assert "hugs" not in trip.chronicle(players=True)


@pytest.mark.parametrize("treasure, coins", [("5 gp x3", 15), ("2d1x10 gp x2 + 1 gp", 41), ("5x3", 15)])
def test_a_part_of_a_treasure_may_come_several_times(expedition, treasure, coins):
    trip = expedition(ruleset="basic")
    trip.do(f"loot {treasure}")
    assert trip.treasure == coins
    trip.refuse("loot type P x9999", "over the limit")


def test_a_settlement_offers_each_creatures_coins(expedition):
    trip = expedition(ruleset="basic")
    trip.do("meeting 4 kobolds | fight | start | damage kobold* 9")
    assert trip.books_treasure == ["type P x4", "type J"]
