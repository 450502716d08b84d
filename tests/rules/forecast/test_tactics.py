"""How often powers are used, how many they catch, thrift, and what a result owns up to."""

import pytest

from affray.rules.forecast.caveats import caveats_of
from affray.rules.forecast.simulation import Plan, Simulator, simulate
from tests.fights import creature, warrior
from tests.rules.forecast.test_simulation import agrees, mage

WALL = creature("Wall", side="party", hp=9000, damage="0")


@pytest.mark.slow
@pytest.mark.parametrize("often, chance", [("25%", 0.25), ("7+ on 2d6", 21 / 36)])
@pytest.mark.parametrize("free", [False, True])
def test_a_power_is_used_as_often_as_it_says(fight, often, chance, free):
    puff = {"name": "Puff", "damage": 1000, "often": often, "free": free}
    thug = creature(powers=["Puff"], damage="1", hit_bonus=20)
    state = fight("odnd", WALL, thug, powers=[puff], start=False).state
    lost = simulate(Plan(state, 1, round_cap=1), range(900)).hp_lost["party"]
    puffs, blows = divmod(lost, 1000)
    assert agrees(puffs, 900, chance) and blows == (900 if free else 900 - puffs)


def test_rounds_given_to_a_power_that_is_left_to_the_gm_do_no_damage(fight):
    ngayu = {"from": "Ngáyu", "damage": "1", "hit_bonus": 30, "hp": 9000}
    simulator = Simulator(Plan(fight("ept", WALL, ngayu, start=False).state, 1, round_cap=1))
    unhurt = sum(simulator.fight(number).roster[1].hp == 9000 for number in range(300))
    assert agrees(unhurt, 300, 0.5)


def test_a_forecast_obeys_the_roll_that_was_made_in_play(fight):
    table = fight("odnd", WALL, {"from": "Red Dragon", "hp": 40})
    for roll, breathes in ((7, True), (6, False)):
        table.do(f"next often={roll}")
        simulator = Simulator(Plan(table.state, 1, round_cap=1))
        assert {bool(simulator.fight(number).roster[2].uses) for number in range(10)} == {breathes}
        table.session.do("undo")


@pytest.mark.parametrize(
    "catches, caught", [({}, {6}), ({"catches": 2}, {2}), ({"catches": "d3"}, {1, 2, 3})]
)
def test_a_power_catches_as_many_as_it_says(fight, catches, caught):
    blast = {"name": "Blast", "kind": "spell", "status": "dead"} | catches
    table = fight("odnd", mage("Blast"), creature(count=6, damage="0"), powers=[blast])
    simulator = Simulator(Plan(table.state, 1, round_cap=1))
    assert {7 - len(list(simulator.fight(number).active())) for number in range(30)} == caught
    table.do("cast ana blast @foes")  # in play it takes those who are named
    assert len(table.state.sides_standing()) == 1


@pytest.mark.parametrize(
    "foe, is_spent",
    [
        ({"hp": 19}, False),
        ({"hp": 20}, True),
        ({"hp": 9, "routine": ["bite 1 + Poison"]}, False),
        ({"hp": 10, "routine": ["bite 1 + Poison"]}, True),
        ({"hp": 1, "harmed_only_by": ["silver"]}, True),
    ],
)
@pytest.mark.parametrize("power", ["Fire Ball", "5 Wand of Cold"])
def test_the_thrifty_spend_only_in_a_fight_that_needs_it(fight, foe, is_spent, power):
    state = fight("odnd", mage(power, hp=40), creature(**foe)).state
    thrifty, lavish = (simulate(Plan(state, 1, policy, 1), range(5)) for policy in ("thrifty", "random"))
    assert (thrifty.spells + thrifty.charges)["party"] == 5 * is_spent
    assert (lavish.spells + lavish.charges)["party"] == 5


def test_monsters_are_never_thrifty(fight):
    state = fight("odnd", mage("Fire Ball", hp=99, side="foes"), creature(side="party", hp=1)).state
    assert simulate(Plan(state, 1, "thrifty", 1), range(5)).spells["foes"] == 5


def test_whatever_is_not_played_as_written_is_named(fight):
    ana = mage("Fire Ball", "Raise Dead", "Wall of Fire", gear=["Potion of Healing"], notes="Likes cats.")
    state = fight("odnd", ana, {"from": "Chimera"}, {"from": "Red Dragon"}, {"from": "Mummy"}).state
    assert caveats_of(state) == {
        "Not played": ["Raise Dead"],
        "Catches an estimated number, as there is no map": ["Fire Ball (2d4)", "Wall of Fire (d3)"],
        "Played without the part that is left to you": ["Wall of Fire"],
        "Catches every foe, as there is no map": ["Chimera Breath", "Fire Breath"],
        "Used at every chance, as nothing says how often": ["Chimera Breath"],
        "Played partly by Affray's own ruling": [
            "Wall of Fire",
            "Potion of Healing",
            "Chimera Breath",
            "Fire Breath",
        ],
        "Their notes are not played": ["Red Dragon"],
    }
    assert not caveats_of(fight("ept", warrior(), creature()).state)
