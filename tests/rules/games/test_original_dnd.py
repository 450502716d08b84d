import pytest

from tests.fights import creature, warrior


def fighter(**fields):
    return warrior(**{"profession": "fighter"} | fields)


@pytest.mark.parametrize(
    "hd, number",
    [
        (1, 17),
        ("1+1", 16),
        (3, 15),
        ("3+1", 13),
        (4, 13),
        ("4+1", 12),
        (6, 12),
        (8, 11),
        (10, 9),
        ("10+1", 7),
    ],
)
def test_creatures_against_class_2(fight, hd, number):
    assert f"against {number}.†" in fight("odnd", creature(hd=hd), fighter(ac=2)).do("attack thug ana hit=1")


@pytest.mark.parametrize("level, number", [(3, 17), (4, 15), (7, 12), (10, 10), (13, 8), (16, 5), (40, 5)])
def test_fighters_against_class_2(fight, level, number):
    assert f"against {number}." in fight("odnd", fighter(level=level), creature(ac=2)).do(
        "attack ana thug hit=1"
    )


def test_magic_armour_goes_past_class_2_and_a_20_can_miss(fight):
    table = fight("odnd", fighter(), creature(ac=2, armour_bonus=4))
    assert table.do("attack ana thug hit=20") == "Ana misses Thug: 20 against 21."


def test_missiles_gain_at_closer_range_and_nothing_spills(fight):
    table = fight("odnd", fighter(level=9, attacks=2), creature(count=2, hp=2))
    assert "3+2 against 5" in table.do("shoot ana thug1 range=short hit=3 damage=1")
    table.do("attack ana thug1 hit=20 damage=6")
    assert (table["Thug 1"].status, table["Thug 2"].hp) == ("dead", 2)
