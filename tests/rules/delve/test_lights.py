"""Torches and lanterns, and the warnings of the dark."""

import pytest

from tests.fights import RULESETS

LOW, OUT = "The last light has", "The last light is out"
FIGHT = "meeting an orc | fight | start"
TORCH = "give ana 2 torches | use ana torch"
BORS_TORCH = "give bor torch | use bor torch"
LANTERN = "give ana lantern | give ana 2 oil | use ana lantern"


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("minutes, effects", [(59, {"torch": 1}), (60, {})])
def test_a_torch_burns_for_six_turns(expedition, ruleset, minutes, effects):
    trip = expedition(ruleset=ruleset)
    trip.do(TORCH, f"wait {minutes} minutes")
    assert (trip["Ana"].effects, trip["Ana"].gear) == (effects, {"Torch": 1})


@pytest.mark.parametrize(
    "script, minutes, oil",
    [
        ("", 240, 1),
        ("wait 239 minutes", 1, 1),
        ("wait 24", None, 1),
        ("wait 24 | use ana lantern", 240, 0),
        ("wait 4 | use ana lantern", None, 1),
        ("wait 4 | use ana lantern | wait 9 | use ana lantern", 200, 1),
        ("wait 4 | use ana lantern | rest 3 | use ana lantern", 200, 1),
        (f"{FIGHT} | settle", 230, 1),
        ("lose ana lantern", None, 1),
        ("lose ana oil", 240, 0),
    ],
)
def test_a_flask_burns_for_24_turns_and_keeps_while_the_lantern_is_out(expedition, script, minutes, oil):
    trip = expedition()
    trip.do(LANTERN, script)
    assert (trip["Ana"].effects.get("lantern"), trip["Ana"].gear.get("Oil", 0)) == (minutes, oil)


def test_a_new_lantern_is_full_and_an_empty_one_needs_oil(expedition):
    trip = expedition()
    trip.do("give ana lantern | use ana lantern")
    assert trip["Ana"].effects == {"lantern": 240}
    trip.do("wait 24")
    trip.refuse("use ana lantern", "has no Oil")


@pytest.mark.parametrize(
    "script, lights",
    [
        ("give bor lantern from=ana", [{}, {"lantern": 200}]),
        ("give bor oil from=ana", [{"lantern": 200}, {}]),
        ("give ana torch | use ana torch | give bor lantern from=ana", [{"torch": 60}, {"lantern": 200}]),
        ("use ana lantern | give bor lantern from=ana", [{}, {}]),
        ("use ana lantern | give bor lantern from=ana | use bor lantern", [{}, {"lantern": 200}]),
        ("give ana lantern (90 minutes) | give bor lantern (90 minutes) from=ana", [{"lantern": 200}, {}]),
        (f"{FIGHT} | give bor lantern from=ana | settle", [{}, {"lantern": 190}]),
    ],
)
def test_the_flame_goes_with_the_lantern(expedition, script, lights):
    trip = expedition("Ana", "Bor")
    trip.do(LANTERN, "wait 4", script)
    assert trip.each("effects") == lights


@pytest.mark.parametrize(
    "script, warning",
    [
        ("wait 49 minutes", None),
        ("wait 5", f"{LOW} 1 turn left"),
        ("wait 59 minutes", f"{LOW} 1 round left"),
        ("wait 5 | wait 1 round", None),
        ("wait 5 | wait", OUT),
        ("wait 6", OUT),
        ("wait 6 | wait", None),
        (f"wait 3 | {FIGHT} | settle", None),
        (f"wait 4 | {FIGHT} | settle", LOW),
        (f"wait 5 | {FIGHT} | settle", OUT),
        (f"wait 2 | {BORS_TORCH} | wait 4", None),
        (f"wait 2 | {BORS_TORCH} | wait 5", LOW),
        (f"wait 2 | {BORS_TORCH} | set bor absent=true | wait 3", LOW),
        (f"wait 2 | {BORS_TORCH} | set bor absent=true | wait 4", OUT),
        (f"wait 2 | {BORS_TORCH} | set bor absent=true | wait | set bor absent=false | wait 3", None),
        ("effect bor light | wait 6", None),
    ],
)
def test_the_last_light_warns_once_at_its_last_turn_and_once_as_it_goes_out(expedition, script, warning):
    told = expedition("Ana", "Bor").do(TORCH, script)
    if warning:
        assert warning in told and told.count("last light") == 1
    else:
        assert "last light" not in told


@pytest.mark.parametrize(
    "effect, minutes",
    [("torch", 20), ("lantern", 20), ("candle", 20), ("light", 20), ("Light", 20), ("blessed", 90)],
)
@pytest.mark.parametrize("depth", [0, 1])
def test_a_wait_stops_when_the_last_light_goes_out(expedition, effect, minutes, depth):
    trip = expedition(check_chance=0)
    trip.do(f'depth {depth} | effect ana {effect} for="2 turns" | wait 9')
    assert trip.minutes == minutes


@pytest.mark.parametrize(
    "script, minutes",
    [
        ("", 80),
        ("set bor absent=true", 60),
        ("set ana,bor absent=true", 120),
        ("damage bor 99", 80),
        ("wait 3 rounds", 80),
    ],
)
def test_the_last_light_is_the_longest_of_those_who_are_here(expedition, script, minutes):
    trip = expedition("Ana", "Bor")
    trip.do(TORCH, "wait 2", BORS_TORCH, script, "wait 10")
    assert trip.minutes == minutes
