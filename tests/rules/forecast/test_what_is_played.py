"""A forecast plays what decides a fight, and marks what it leaves out."""

import pytest

from affray.rules.forecast.caveats import caveats_of
from affray.rules.forecast.simulation import Plan, Simulator, simulate
from affray.tui.reports.forecasts import gauge_text, sim_lines
from tests.fights import creature, warrior
from tests.rules.forecast.test_simulation import agrees, mage

HARMLESS = creature(hp=9000, damage="0")


def after_a_round(table, number=0):
    return Simulator(Plan(table.state, 1, round_cap=1)).fight(number).roster


@pytest.mark.parametrize(
    "hp, gear, is_drunk",
    [
        (10, "Potion of Healing", True),
        (11, "Potion of Healing", False),
        (10, "Potion of Healing (known as a potion)", False),
        (10, "Potion of Poison", False),
    ],
)
def test_a_known_potion_is_drunk_at_half_hit_points(fight, hp, gear, is_drunk):
    table = fight("odnd", warrior(hp=hp, max_hp=20, gear=[gear]), warrior("Bor", hp=1, max_hp=20), HARMLESS)
    roster = after_a_round(table)
    assert (roster[1].hp > hp, "gear" not in roster[1].sheet, roster[2].hp) == (is_drunk, is_drunk, 1)


@pytest.mark.parametrize(
    "gear, uses", [("Wand of Cold (3 charges)", 3), ("2 Scroll of Fire Ball", 2), ("3 Oil", 0)]
)
def test_wands_and_scrolls_are_used_until_they_are_spent(fight, gear, uses):
    table = fight("odnd", mage() | {"gear": [gear]}, HARMLESS)
    results = simulate(Plan(table.state, 1, round_cap=6), range(5))
    assert (results.charges["party"], results.refusals) == (5 * uses, {})


def test_spending_things_does_not_fill_the_memory(fight):
    state = fight("odnd", mage() | {"gear": ["Wand of Cold (3 charges)"]}, HARMLESS).state
    simulate(Plan(state, 1, round_cap=4), range(50))
    assert max(map(len, state.rules.worked_out.values())) < 20


def test_a_foe_with_sleep_wins_about_as_often_as_he_goes_first(fight):
    wizard = mage("Sleep") | {"name": "Zed", "side": "foes", "level": 1, "hp": 1}
    party = (warrior(name, hp=8, hit_bonus=20) for name in ("Ana", "Bor"))
    state = fight("basic", *party, wizard, start=False, initiative="side").state
    assert agrees(simulate(Plan(state, 1), range(400)).wins["foes"], 400, 0.5)


@pytest.mark.parametrize(
    "ruleset, member, foe, left_out",
    [
        ("odnd", warrior(), creature(), ""),
        ("odnd", warrior(gear=["Potion of Healing", "Torch"]), creature(), ""),
        ("odnd", warrior(gear=["Potion of Healing (known as a potion)"]), creature(), "Not played"),
        ("odnd", warrior(gear=["Holy Water"]), creature(), "Not played"),
        ("odnd", warrior(), creature(rises="3 rounds"), "they rise"),
        ("odnd", warrior(), creature(powers=["Sleep"]), "Sleepers"),
        ("basic", warrior(), creature(powers=["Sleep"]), ""),
        ("odnd", warrior(), creature(notes="It fears fire."), "notes"),
        ("ept", warrior(weapon="mace", strength=80), creature(), "Ana, who is too weak"),
        ("ept", warrior(weapon="mace", strength=81), creature(), ""),
    ],
)
def test_what_is_left_out_is_marked_beside_the_number(fight, ruleset, member, foe, left_out):
    plan = Plan(fight(ruleset, member, foe).state, 1)
    results = simulate(plan, range(3))
    lines = sim_lines(plan, results)
    marked = [line for line in lines if line.startswith("*")]
    assert ("%*" in lines[3], "%*" in gauge_text(plan.state, results)) == (bool(left_out),) * 2
    assert [left_out in line for line in marked] == [True] * bool(left_out), caveats_of(plan.state)


def test_a_power_for_one_sort_tells_apart_kinds_with_the_same_figures(fight):
    bane = {"name": "Bane", "only": ["dragon"], "status": "dead"}
    foes = (HARMLESS | {"name": name} for name in ("Lizard", "Dragon"))
    table = fight("odnd", warrior(powers=["Bane"]), *foes, powers=[bane])
    assert [one.status for one in after_a_round(table).values()] == ["active", "active", "dead"]
