"""Turns of rest in the dungeon, and days of rest."""

import pytest

from tests.fights import WR

FIGHT = "meeting an ogre | fight | start"
WIN = f"{FIGHT} | damage ogre 99 | settle"
LONG_WIN = f"{FIGHT}{' | round' * 10} | damage ogre 99 | settle"
FLIGHT = f"{FIGHT} | set ana status=fled | settle"
POWERS = [
    {"name": "Zap", "kind": "spell", "effect": "zapped"},
    {"name": "Rod", "kind": "item", "effect": "rodded"},
]


@pytest.mark.parametrize(
    "script, marks",
    [
        ("", ".....x"),
        ("wait", "....x."),
        ("wait 5", "x....."),
        ("wait 6", ".....x"),
        ("wait 7", "....x."),
        ("wait 16", ".x...."),
        ("wait 9 rounds", ".....x"),
        ("wait 9 rounds | wait 1 round", "....x."),
        ("depth 0", "......"),
        (f"depth 0 | wait 3 | {WIN} | depth 1", ".....x"),
        (WIN, "....x."),
        (f"wait 3 | {WIN}", ".x...."),
        (LONG_WIN, "...x.."),
        (f"wait 5 | {LONG_WIN}", "x....."),
        (f"wait 5 | {LONG_WIN} | wait 3", "...x.."),
        ("meeting an ogre | fight | settle", ".....x"),
        (FLIGHT, "xx...."),
        (f"{FLIGHT} | wait", "x....."),
        (f"{FLIGHT} | wait 2", ".....x"),
        (f"{FLIGHT} | wait 4", "...x.."),
        (f"{FLIGHT} | {WIN}", "xx...."),
        (f"depth 0 | {FLIGHT} | depth 1", ".....x"),
        ("wait 4 | rest 1", ".....x"),
        ("wait 2 | rest 1 turn", ".....x"),
        ("try ana search time=4", ".x...."),
        ("try ana search time=9", "x....."),
        ("try ana search time=9 | wait", ".....x"),
        (f"{FLIGHT} | try ana search", "xx...."),
        (f"{FLIGHT} | rest 1 turn", "x....."),
        (f"{FLIGHT} | rest 1", ".....x"),
    ],
)
def test_one_turn_in_six_is_a_rest_and_so_are_the_two_after_a_flight(expedition, script, marks):
    trip = expedition(check_chance=0)
    trip.do("depth 1", script)
    assert trip.coming("rest") == marks


@pytest.mark.parametrize(
    "options, turns, due",
    [
        ({}, 4, False),
        ({}, 5, True),
        ({}, 6, False),
        ({}, 23, True),
        ({"ruleset": "basic"}, 4, False),
        ({"ruleset": "basic"}, 5, True),
        ({"ruleset": "ept"}, 5, False),
        ({"ruleset": WR}, 5, False),
        ({"rest_every": 3}, 2, True),
        ({"rest_every": 0}, 5, False),
    ],
)
def test_the_gm_is_reminded_of_a_rest_and_there_is_no_penalty(expedition, options, turns, due):
    trip = expedition(check_chance=0, **options)
    assert ("rest is due" in trip.do(f"depth 1 | wait {turns}")) == due
    assert trip["Ana"].effects == {}


@pytest.mark.parametrize(
    "options, script, hp",
    [
        ({"ruleset": "ept"}, "rest 1", 11),
        ({"ruleset": "ept"}, "rest 9", 19),
        ({"ruleset": "ept"}, "rest 11", 20),
        ({"ruleset": WR}, "rest 3", 13),
        ({}, "rest 1", 10),
        ({}, "rest 2", 11),
        ({}, "rest 3", 11),
        ({}, "rest 4", 12),
        ({}, "rest 1 | rest 1", 11),
        ({}, "rest 3 | rest 2", 12),
        ({}, f"rest 1 | {WIN} | rest 1", 10),
        ({}, "wait 9 days", 10),
        ({"ruleset": "ept"}, "rest 23 hours", 10),
        ({"ruleset": "ept"}, "rest 1 week", 17),
        ({"ruleset": "ept"}, "travel 3 road check=1,1,1", 10),
        ({"ruleset": "basic"}, "rest 1 heal=3", 13),
        ({"ruleset": "basic"}, "rest 2 heal=5", 15),
        ({"ruleset": "basic"}, "rest 10", 20),
        ({"ruleset": "basic", "daily_healing": "2"}, "rest 3", 16),
    ],
)
def test_days_of_rest_heal_at_the_games_pace(expedition, options, script, hp):
    trip = expedition(**options)
    trip.do("damage ana 10", script)
    assert trip["Ana"].hp == hp


@pytest.mark.parametrize("script", ["damage ana 99", 'effect ana poisoned then=dead for="2 days"'])
def test_rest_does_not_heal_the_dead(expedition, script):
    trip = expedition()
    trip.do(script, "rest 30")
    assert (trip["Ana"].hp, trip["Ana"].status) == (0, "dead")


@pytest.mark.parametrize(
    "time, zaps",
    [
        ("rest 1", 2),
        ("wait until dawn", 2),
        ("travel 1 road check=1", 2),
        ("wait 23 hours", 1),
        ("rest 8 hours", 1),
    ],
)
def test_a_night_restores_daily_uses_but_never_charges(expedition, time, zaps):
    trip = expedition("Ana: MU 3; hp 9; powers 2 Zap, 5 Rod; gear Wand of Fear (12 charges)", powers=POWERS)
    trip.do("cast ana zap ana | use ana rod ana | use ana wand ana save=20", time)
    assert (trip["Ana"].powers["Zap"], trip["Ana"].powers["Rod"]) == (zaps, 4)
    assert trip["Ana"].charges == {"Wand of Fear": 11}


def test_the_first_rest_after_a_flight_says_that_another_is_due(expedition):
    trip = expedition(check_chance=0)
    trip.do("depth 1", FLIGHT)
    assert "Another turn of rest is due" in trip.do("wait")
    assert "rest is due" not in trip.do("wait")
