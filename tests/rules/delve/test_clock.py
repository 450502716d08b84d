"""The one clock: waiting, fights, and the effects that run down with it."""

import pytest

from tests.fights import RULESETS, WR

FIGHT = "meeting an ogre | fight"


def rounds(number):
    return " | ".join(["round"] * number)


@pytest.mark.parametrize(
    "script, minutes, day",
    [
        ("wait", 10, 1),
        ("wait 3", 30, 1),
        ("wait 3 turns", 30, 1),
        ("wait 2 Hours", 120, 1),
        ("wait an hour", 60, 1),
        ("wait 45min", 45, 1),
        ("wait 4 rounds", 4, 1),
        ("wait 4 rounds | wait", 14, 1),
        ("wait d6 turns time=4", 40, 1),
        ("wait 1439 minutes", 1439, 1),
        ("wait 1440 minutes", 1440, 2),
        ("wait 100000 days", 144_000_000, 100_001),
        ("wait 3 | rest 2", 2910, 3),
        ("depth 1 | give ana torch | use ana torch | damage ana 1 | loot 5 | meeting 2 orcs | react", 0, 1),
    ],
)
def test_nothing_takes_time_until_it_is_passed(expedition, script, minutes, day):
    trip = expedition()
    trip.do(script)
    assert (trip.minutes, trip.day) == (minutes, day)


@pytest.mark.parametrize("ruleset, in_a_turn", [("ept", 10), ("odnd", 10), ("basic", 60), (WR, 100)])
@pytest.mark.parametrize("short, effects", [(1, {"blessed": 1}), (0, {})])
def test_the_rounds_in_a_turn(expedition, ruleset, in_a_turn, short, effects):
    trip = expedition(ruleset=ruleset)
    trip.do('effect ana blessed for="1 turn"', f"wait {in_a_turn - short} rounds")
    assert (trip["Ana"].effects, trip.minutes) == (effects, 10 - short)


@pytest.mark.parametrize("number, minutes", [(0, 0), (1, 10), (10, 10), (11, 20), (20, 20), (21, 30)])
@pytest.mark.parametrize("then", ["", "next"])  # so that Ana's turn in the last round is to come, or is past
def test_a_fight_lasts_its_rounds_rounded_up_to_a_turn(expedition, number, minutes, then):
    trip = expedition("Ana", "Bor")
    trip.do('effect ana,bor blessed for="6 turns"', FIGHT, rounds(number), then if number else "", "settle")
    assert (trip.minutes, trip.each("effects")) == (minutes, [{"blessed": 60 - minutes}] * 2)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_blessing_comes_out_of_a_short_fight_with_one_turn_less(expedition, ruleset):
    trip = expedition(ruleset=ruleset)
    foe = {"ept": "a Mrúr", WR: "a Sample Goblin"}.get(ruleset, "an orc")
    trip.do(f'effect ana blessed for="6 turns" | meeting {foe} | fight', rounds(3), "settle")
    assert (trip.minutes, trip["Ana"].effects) == (10, {"blessed": 50})


@pytest.mark.parametrize(
    "effect, time, hp, status, effects",
    [
        ('blessed for="3 turns"', "29 minutes", 20, "active", {"blessed": 1}),
        ('blessed for="3 turns"', "30 minutes", 20, "active", {}),
        ("cursed", "9 days", 20, "active", {"cursed": 0}),
        ('burning each_round=2 for="3 rounds"', "2 rounds", 16, "active", {"burning": 1}),
        ('burning each_round=2 for="3 rounds"', "1 turn", 14, "active", {}),
        ('poisoned then=dead for="2 turns"', "19 minutes", 20, "active", {"poisoned": 1}),
        ('poisoned then=dead for="2 turns"', "20 minutes", 0, "dead", {}),
    ],
)
def test_effects_run_down_and_do_their_work(expedition, effect, time, hp, status, effects):
    trip = expedition()
    trip.do(f"effect ana {effect}", f"wait {time}")
    assert (trip["Ana"].hp, trip["Ana"].status, trip["Ana"].effects) == (hp, status, effects)


@pytest.mark.parametrize("lasts, status", [("9 rounds", "dead"), ("11 rounds", "active")])
def test_the_rest_of_a_fights_last_turn_passes_too(expedition, lasts, status):
    trip = expedition("Ana", "Bor")
    trip.do(FIGHT, "start", f'effect bor poisoned then=dead for="{lasts}"', "settle")
    assert trip["Bor"].status == status


@pytest.mark.parametrize("absent, left", [("true", 60), ("false", 40)])
@pytest.mark.parametrize("script", ["wait 2", f"wait | {FIGHT} | start | settle"])
def test_the_effects_of_one_who_is_away_wait_for_them(expedition, absent, left, script):
    trip = expedition("Ana", "Bor")
    trip.do(f'effect bor blessed for="6 turns" | set bor absent={absent}', script)
    assert trip["Bor"].effects == {"blessed": left}


def test_between_fights_anyone_may_cast_as_often_as_they_have_uses(expedition):
    trip = expedition("Ana: cleric 1; hp 5/20; powers 2 Mend", powers=[{"name": "Mend", "heal": "3"}])
    trip.do("cast ana mend ana | cast ana mend ana")
    assert (trip["Ana"].hp, trip.minutes) == (11, 0)
    trip.refuse("cast ana mend ana", "no use of Mend left")


@pytest.mark.parametrize(
    "before, line, reason",
    [
        ("", "wait 0", "out of range"),
        ("", "wait -2", "out of range"),
        ("", "wait 3 fortnights", "no length of time"),
        ("", "wait 1.5 hours", "not a number"),
        ("", "wait 1 hour 20", "needs its unit"),
        ("", "wait until teatime", "no time of day"),
        ("", "wait until 24:01", "no time of day"),
        ("", "wait until 9:60", "no time of day"),
        ("", "wait until 13 pm", "no time of day"),
        ("", "next", "is for a fight"),
        ("", "attack ana ana", "is for a fight"),
        (FIGHT, "wait", "fight"),
        (FIGHT, "rest 1", "fight"),
    ],
)
def test_time_that_cannot_pass(expedition, before, line, reason):
    trip = expedition()
    trip.do(before)
    trip.refuse(line, reason)
