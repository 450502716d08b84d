from itertools import product

import pytest

from affray.rules.dice.notation import parse_dice, span
from tests.fights import creature

RANGES = {
    "1-6": "d6",
    "2-8": "2d4",
    "2-7": "d6+1",
    "3-18": "3d6",
    "2-12": "2d6",
    "1 – 3": "d3",
    "2--5": "d4+1",
    "0-5": "d6-1",
    "1 to 100": "d100",
    "4-14": "2d6+2",
    "11-20": "d10+10",
    "2-4": "d3+1",
    "1-2": "d2",
    "1-6+1": "d6+1",
    "4-4": "4",
    "10-2": "8",
    "d6-7": "d6-7",
}


@pytest.mark.parametrize("text", RANGES)
def test_a_range_is_dice(text):
    assert str(parse_dice(text)) == RANGES[text]


def test_the_dice_for_any_range_run_from_its_low_to_its_high():
    for low, high in product(range(30), range(30, 130)):
        dice = parse_dice(f"{low}-{high}")
        assert [end + dice.plus for end in span(dice.pool)] == [low, high]


def test_ranges_work_wherever_dice_are_typed(fight):
    table = fight("odnd", creature(hp="3-18", damage="2-8"))
    assert (table["Thug"].hp_dice, table["Thug"].sheet["damage"]) == ("3d6", "2d4")
    assert "2d6 (6, 6) = 12" in table.do("roll 2-12 roll=6,6")
    assert "looks like a range" in table.do("set thug hd=3-8")
