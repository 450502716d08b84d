"""Gaining a level, and losing one."""

import pytest

from tests.fights import WR


@pytest.mark.parametrize(
    "ruleset, line, needed",
    [
        ("odnd", "fighter 1", 2000),
        ("odnd", "cleric 2", 3000),
        ("odnd", "MU 1", 2500),
        ("odnd", "fighter 13", 1_440_000),
        ("ept", "warrior 1", 2001),
        ("ept", "warrior 7", 120_001),
        ("ept", "magic user 7", 110_001),
        ("ept", "warrior 9", 250_001),
        ("basic", "thief 1", 1200),
        ("basic", "elf 1", 4000),
    ],
)
def test_exactly_enough_experience_is_a_level(expedition, ruleset, line, needed):
    trip = expedition(f"Ana: {line}; hp 9; xp {needed - 1}", ruleset=ruleset)
    level = trip["Ana"].level
    assert not trip["Ana"].level_due
    trip.refuse("advance ana", f"takes {needed:,}")
    trip.do("award 1 ana")
    assert (trip["Ana"].level_due, trip["Ana"].level) == (True, level)
    trip.do("advance ana")
    assert (trip["Ana"].level_due, trip["Ana"].level, trip["Ana"].xp) == (False, level + 1, needed)


@pytest.mark.parametrize(
    "ruleset, line, roll, gained",
    [
        ("odnd", "cleric 1", "hit_dice=3", 3),
        ("odnd", "cleric 1; Con 14", "hit_dice=3", 3),
        ("odnd", "cleric 1; Con 15", "hit_dice=3", 4),
        ("odnd", "cleric 1; Con 6", "hit_dice=3", 2),
        ("odnd", "cleric 1; Con 6", "hit_dice=1", 1),
        ("odnd", "fighter 1", "hit_dice=5", 4),  # from 1+1 dice to 2
        ("odnd", "fighter 1", "hit_dice=1", 1),
        ("odnd", "MU 1; Con 15", "", 1),  # from 1 die to 1+1
        ("odnd", "cleric 1", "hp=17", 7),
        ("odnd", "cleric 1", "hp=10", 0),
        ("basic", "fighter 1", "hit_dice=8", 8),
        ("basic", "fighter 1; Con 16", "hit_dice=4", 6),
        ("basic", "fighter 1; Con 3", "hit_dice=5", 2),
        ("basic", "fighter 1; Con 3", "hit_dice=3", 1),
        ("basic", "fighter 1; Con 3", "hit_dice=1", 1),
        ("basic", "fighter 8; Con 18", "hit_dice=1", 4),
        ("basic", "fighter 9; Con 18", "", 2),
        ("ept", "warrior 1", "hit_dice=6,5", 1),
        ("ept", "warrior 1", "hit_dice=5,5", 0),
        ("ept", "warrior 1", "hit_dice=1,1", 0),
    ],
)
def test_the_hit_points_of_a_new_level(expedition, ruleset, line, roll, gained):
    trip = expedition(f"Ana: {line}; hp 6/10; xp 900000", ruleset=ruleset)
    trip.do(f"advance ana {roll}")
    assert (trip["Ana"].hp, trip["Ana"].max_hp) == (6 + gained, 10 + gained)


@pytest.mark.parametrize("degree", [1, 19])
def test_wizards_realm_gives_3_points_a_degree_when_the_gm_says(expedition, degree):
    trip = expedition(f"Ana: degree {degree}; SP 20", ruleset=WR)
    trip.do("award 90000")
    assert not trip["Ana"].level_due
    trip.do("advance ana")
    assert (trip["Ana"].level, trip["Ana"].max_hp) == (degree + 1, 23)


@pytest.mark.parametrize(
    "ruleset, line, advance, reason",
    [
        ("odnd", "fighter 1; hp 9", "advance ana", "takes 2,000"),
        ("odnd", "fighter 1; hp 9; xp 2000", "advance ana hp=8", "lower than"),
        (WR, "degree 20; SP 9", "advance ana", "no degree past 20"),
    ],
)
def test_levels_that_have_to_be_forced(expedition, ruleset, line, advance, reason):
    trip = expedition(f"Ana: {line}", ruleset=ruleset)
    level = trip["Ana"].level
    trip.refuse(advance, reason)
    trip.do(f"{advance} force")
    assert trip["Ana"].level == level + 1


def test_the_dead_gain_no_level_and_one_who_is_down_stays_down(expedition):
    trip = expedition("Ana", "Bor")
    trip.do("award 2000 ana,bor | damage ana 99 | set bor hp=0 status=down")
    assert trip.each("level_due") == [False, True]
    trip.refuse("advance ana force", "is dead")
    trip.do("advance bor hp=25")
    assert (trip["Bor"].hp, trip["Bor"].max_hp) == (0, 25)


@pytest.mark.parametrize(
    "ruleset, line, warned",
    [
        ("odnd", "dwarf fighter 5", False),
        ("odnd", "dwarf fighter 6", True),
        ("basic", "halfling 7", False),
        ("basic", "halfling 8", True),
    ],
)
def test_a_level_past_the_highest_earns_a_warning_and_no_more(expedition, ruleset, line, warned):
    trip = expedition(f"Ana: {line}; hp 30; xp 900000", ruleset=ruleset)
    assert ("highest level" in trip.do("advance ana")) == warned
    assert trip["Ana"].level == int(line[-1]) + 1


@pytest.mark.parametrize("ruleset", ["odnd", "basic"])
def test_a_man_of_level_0_rises_when_the_gm_says(expedition, ruleset):
    trip = expedition("Pip: level 0; hp 3", ruleset=ruleset)
    trip.do("award 5000 pip")
    assert not trip["Pip"].level_due
    trip.do("advance pip")
    assert trip["Pip"].level == 1 and trip["Pip"].max_hp > 3


@pytest.mark.parametrize(
    "line, xp", [("fighter 1", 0), ("fighter 2", 2000), ("fighter 3", 4000), ("fighter 3; xp 7", 7)]
)
def test_whoever_joins_has_the_experience_of_their_level(expedition, line, xp):
    assert expedition(f"Ana: {line}; hp 9")["Ana"].xp == xp


@pytest.mark.parametrize(
    "blows, level, xp",
    [
        ("attack wight ana hit=2", 3, 4500),
        ("attack wight ana hit=19", 2, 2000),
        ("attack wight ana hit=19 | round | attack wight ana hit=19", 1, 0),
    ],
)
def test_a_drained_characters_experience_falls_to_the_start_of_their_new_level(expedition, blows, level, xp):
    trip = expedition("Ana: fighter 3; hp 90; xp 4500")
    trip.do("meeting a wight | fight | start", blows, "settle")
    assert (trip["Ana"].level, trip["Ana"].xp) == (level, xp)


def test_an_elf_earns_experience_in_one_profession_at_a_time(expedition):
    trip = expedition("Ell: elf fighter 2; hp 9; xp 2100")
    trip.do("switch ell | award 50")
    assert (trip["Ell"].level, trip["Ell"].xp) == (1, 50)
    trip.do("switch ell")
    assert (trip["Ell"].level, trip["Ell"].xp) == (2, 2100)


@pytest.mark.parametrize("real_dice, die", [("true", "hit_dice"), ("false", None)])
def test_a_new_level_asks_for_the_players_own_die(expedition, real_dice, die):
    trip = expedition()
    trip.do(f"set ana real_dice={real_dice} xp=2000")
    assert trip.asks_for("advance ana") == die
