"""Treasure as it is typed, and as it is rolled."""

import pytest

from tests.fights import WR


def hoard(expedition, **cells):
    """A campaign whose treasure type Q has those cells, and whose gems are worth 10 or 500."""
    columns = ("copper", "silver", "gold", "gems", "jewellery", "magic")
    gems = {"replace": True, "1-50": "10", "51-100": "500"}
    return expedition(
        tables={"treasure_types": {"Q": [cells.get(name, "") for name in columns]}, "gems": gems}
    )


@pytest.mark.parametrize(
    "ruleset, typed, worth",
    [
        ("odnd", "400", 400),
        ("odnd", "22gp 60sp", 28),
        ("odnd", '"22gp 60sp"', 28),
        ("odnd", "1,200 GP, 100 cp", 1202),
        ("odnd", "5sp + 25cp", 1),
        ("odnd", "3 gems at 50", 150),
        ("odnd", "3 gems worth 50 each", 150),
        ("odnd", "3 gems at 50 sp", 15),
        ("odnd", "a ruby worth 500 gp and 20 silver pieces", 502),
        ("odnd", "one ruby at 50, a pair of earrings worth 70", 120),
        ("odnd", "200 sp and a silver necklace (400gp)", 420),
        ("basic", "3pp 4ep 20sp 300cp", 22),
        ("ept", "5 Káitars, 40 Hlásh, 1200 Qírgals", 10),
        (WR, "5gp 20sp 300cp", 10),
    ],
)
def test_treasure_as_gms_write_it(expedition, ruleset, typed, worth):
    trip = expedition(ruleset=ruleset)
    trip.do("loot 1000", f"loot {typed}")
    assert trip.treasure == 1000 + worth


@pytest.mark.parametrize(
    "typed, reason",
    [
        ("-20", "not treasure"),
        ("22 60", "not treasure"),
        ("1.5", "not treasure"),
        ("3 gems", "give their worth"),
        ("20 zorkmids", "is no coin"),
        ("20 pp", "is no coin"),
        ("12gp or so", "not treasure"),
        ("1, 500 gp", "or two sums"),
        ("3 gems worth 50", "each or in all"),
        ("two gems at 50", "in figures"),
        ("a dozen gems at 50", "in figures"),
        ("20gp, twenty-five pearls worth 10", "in figures"),
        ("gems worth 50 each", "in figures"),
        ("type Z", "no treasure type"),
        pytest.param(f"3 {'x' * 200}!", "is no coin", id="a long word"),
    ],
)
def test_anything_else_is_refused(expedition, typed, reason):
    expedition().refuse(f"loot {typed}", reason)


@pytest.mark.parametrize(
    "typed, faces, worth",
    [
        ("2d6x100 gp", (3, 4), 700),
        ("d6x100 sp", (5,), 50),
        ("50 gp, d4-3 gems at 10", (4,), 60),
        ("50 gp, d4-3 gems at 10", (1,), 50),
        ("d4+1 gems at 50", (2,), 150),
        ("2 gems at d6x10", (3,), 60),
    ],
)
def test_dice_are_rolled(expedition, typed, faces, worth):
    trip = expedition()
    with trip.loaded_dice(*faces):
        trip.do(f"loot {typed}")
    assert trip.treasure == worth


@pytest.mark.parametrize(
    "cells, typed, faces, worth, things",
    [
        ({"gold": "25% d6x1000"}, "type Q", (25, 4), 4000, 0),
        ({"gold": "25% d6x1000"}, "type Q", (26,), 0, 0),
        ({"gold": "1% 7"}, "type Q", (1,), 7, 0),
        ({"gold": "99% 7"}, "type Q", (100,), 0, 0),
        ({"gold": "7"}, "type Q", (), 7, 0),
        ({"gold": "7"}, "type Q 30%", (30,), 7, 0),
        ({"gold": "7"}, "type Q 30%", (31,), 0, 0),
        ({"gold": "7"}, "type Q + 100 gp", (), 107, 0),
        ({"copper": "50% 100", "silver": "50% 100", "gold": "50% 100"}, "type Q", (50, 1, 51), 12, 0),
        ({"gems": "3"}, "type Q", (50, 51, 51), 1010, 0),
        ({"magic": "40% 2 relics, 1 potion"}, "type Q", (40, 1), 0, 3),
        ({"magic": "40% 2 relics, 1 potion"}, "type Q", (41,), 0, 0),
    ],
)
def test_a_treasure_type_comes_on_a_roll_up_to_its_chance(expedition, cells, typed, faces, worth, things):
    trip = hoard(expedition, **cells)
    with trip.loaded_dice(*faces):
        trip.do(f"loot {typed}")
    assert (trip.treasure, sum(trip.to_share.values())) == (worth, things)


@pytest.mark.parametrize("level, worth", [(1, 20 + 30), (2, 20 + 300), (3, 20 + 300), (4, 200 + 600)])
def test_unguarded_treasure_goes_by_the_dungeon_level(expedition, level, worth):
    trip = expedition()
    with trip.loaded_dice(2, 50, 3, 99, 99, 99):  # silver, the chance of gold, gold, and nothing else
        trip.do(f"loot level {level}")
    assert trip.treasure == worth


def test_a_game_with_no_treasure_types_says_so(expedition):
    expedition(ruleset=WR).refuse("loot type A", "has no treasure types")


@pytest.mark.parametrize(
    "amount, treasure", [("30", 30), ("0", 0), ("+50", 150), ("+200sp", 120), ("-20", 80), ("-100", 0)]
)
def test_the_total_is_set_or_changed_and_earns_nothing(expedition, amount, treasure):
    trip = expedition()
    trip.do("treasure 100", f"treasure {amount}")
    assert (trip.treasure, trip["Ana"].xp) == (treasure, 0)


def test_the_party_cannot_spend_more_than_it_has(expedition):
    trip = expedition()
    trip.do("treasure 100")
    trip.refuse("treasure -101", "has only 100")


@pytest.mark.parametrize(
    "typed, total, working",
    [
        ("400", "Treasure: 400", ""),
        ("400 + 25", "Treasure: 425", "400 + 25"),
        ("22gp 60sp", "Treasure: 28", "22 gold + 60 silver (6)"),
        ("type Q", "Treasure: 0", "no coins"),
    ],
)
def test_the_gm_is_told_the_sum_and_how_it_adds_up(expedition, typed, total, working):
    told = hoard(expedition).do(f"loot {typed}")
    assert total in told
    assert f"That is {working}." in told if working else "That is" not in told
