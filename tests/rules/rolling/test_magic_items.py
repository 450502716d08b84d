"""A hoard's magic items arrive as things, from the game's tables or the GM's."""

import re

import pytest

from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.rules.rolling.checking import check_table
from affray.rules.rolling.finding import Tables
from tests.pace import first_quick

GAMES = ("ept", "odnd", "basic")
VETERAN = "Ana: warrior 5; AC 9; hp 40"


@pytest.mark.parametrize("ruleset", GAMES)
def test_every_table_of_a_game_can_be_rolled(ruleset):
    tables = Tables(Rulebook(game_named(ruleset)), ())
    assert len(tables.names()) > 15
    for name in tables.names():
        table = tables.named(name)
        check_table(tables, table)
        assert table.rows, name


def rows_of_things(ruleset):
    tables = Tables(Rulebook(game_named(ruleset)), ())
    for table in map(tables.named, tables.names()):
        if table.of_things and not table.name.startswith("Low"):
            yield from ((table.name, row.low) for row in table.rows if row.things)


@pytest.mark.parametrize("ruleset", first_quick(GAMES))
def test_every_magic_item_has_a_plain_name_and_works_or_says_what_to_rule(expedition, ruleset):
    trip = expedition(VETERAN, ruleset=ruleset)
    rules = Rulebook(game_named(ruleset))
    rows = list(rows_of_things(ruleset))
    assert len(rows) > 100
    for table, roll in rows:
        trip.do(f'table "{table}" roll={roll}')
        assert "known as" in trip.left_lying(), (table, roll)
        for name in trip.to_share:
            is_an_arm = re.search("[+-][0-9]", name)
            assert rules.find_thing(name) or is_an_arm or name.startswith("Map"), name
        trip.do("undo")


@pytest.mark.parametrize(
    "ruleset, level, typed, things",
    [
        ("ept", 5, '"1 eye" item=4,50 charges=37', "Eye of Aerial Excellence (37 left) (known as an eye)"),
        ("ept", 5, '"1 magic arm" item=3,55', "Shield +2 (known as a shield)"),
        (
            "ept",
            5,
            '"1 magic sword" item=15,85,75',
            "Sword +1 (evil, speaks, ego 7, hates Magic Users: hit 1, damage 2) (known as a sword)",
        ),
        ("odnd", 5, '"1 magic item" item=91,48', "Wand of Paralysis (100 left) (known as a wand)"),
        ("basic", 4, '"1 potion" item=1', "Potion of Clairaudience (known as a potion)"),
        ("basic", 3, '"1 potion" item=1', "Potion of Diminution (known as a potion)"),
    ],
)
def test_typed_rolls_give_the_books_item(expedition, ruleset, level, typed, things):
    trip = expedition(f"Ana: warrior {level}; AC 9; hp 20", ruleset=ruleset)
    trip.do(f"loot {typed}")
    assert trip.left_lying() == things


@pytest.mark.parametrize(
    "own, typed, treasure, things",
    [
        ("## Potions\n- Moonlight\n- Healing\n", '"1 potion" item=1', 0, {"Potion of Moonlight": 1}),
        ("## Potions\n- Moonlight\n- Healing\n", '"1 magic item" item=57,2', 0, {"Potion of Healing": 1}),
        ("## Magic items\n- Singing Spoon\n- Rings\n", '"1 magic item" item=1', 0, {"Singing Spoon": 1}),
        ("## Treasure type H\n- 70 gp\n- 1 potion\n", '"type H" item=1', 70, {}),
        ("## Treasure type H\n- 70 gp\n- 1 potion\n", '"type H" item=2,81', 0, {"Potion of Poison": 1}),
    ],
)
def test_the_gms_table_takes_the_place_of_any_step(expedition, own, typed, treasure, things):
    trip = expedition(VETERAN)
    trip.open_key(f"# Key\n\n{own}")
    trip.do(f"loot {typed}")
    assert (trip.treasure, trip.to_share) == (treasure, things)
    assert all(name not in trip.chronicle(players=True) for name in things)


@pytest.mark.parametrize(
    "row, typed, treasure, things",
    [
        ("1,000 sp and a silver dagger", "", 100, {"silver dagger": 1}),
        ("A horn, 50 gp", "", 50, {"horn": 1}),
        ("5,000 gp, 2 gems, a horn", "treasure=1,1", 5020, {"horn": 1}),
        ("d6 gems", "treasure=1,1", 10, {}),
        ("25% chance of 1000 gp", "treasure=25", 1000, {}),
        ("25% chance of 1000 gp", "treasure=26", 0, {}),
        ("Nothing but bones", "", 0, {}),
    ],
)
def test_a_hoards_row_may_mix_money_and_things(expedition, row, typed, treasure, things):
    trip = expedition(VETERAN)
    trip.open_key(f"# Key\n\n## Treasure type H (d2)\n1. {row}\n2. 1 gp\n")
    trip.do(f'loot "type H" item=1 {typed}')
    assert (trip.treasure, trip.to_share) == (treasure, things)


def test_a_hoards_row_keeps_its_money_when_it_leads_on(expedition):
    trip = expedition(VETERAN)
    trip.open_key("# Key\n\n## Treasure type H (d2)\n1. 50 gp, 1 gem, roll on Potions\n2. 9 gp or so\n")
    trip.do('loot "type H" item=1,81 treasure=1')
    assert (trip.treasure, trip.to_share) == (60, {"Potion of Poison": 1})
    trip.refuse('loot "type H" item=2', "can't be read as treasure")


@pytest.mark.parametrize(
    "row, name, charges",
    [
        ("Gerald's Hat, which talks", "Gerald's Hat (which talks)", {}),
        ("Hat; red, tall (very)", "Hat (red, tall very)", {}),
        ("Sword +1, Singing", "Sword +1 (Singing)", {}),
        ("Hat of Doves, 3 charges", "Hat of Doves", {"Hat of Doves": 3}),
        ("Hat of Doves, 2d1 charges", "Hat of Doves", {"Hat of Doves": 2}),
    ],
)
def test_a_thing_with_a_comma_is_shared_out_as_one(expedition, row, name, charges):
    trip = expedition(VETERAN)
    trip.open_key(f"# Key\n\n## Magic items (d2)\n1. {row}\n2. Spoon\n")
    trip.do('loot "1 magic item" item=1')
    trip.do(f'share ana="{trip.left_lying()}"')
    assert (trip["Ana"].gear, trip["Ana"].charges, trip.to_share) == ({name: 1}, charges, {})


@pytest.mark.parametrize(
    "row, gear, charges",
    [
        ("Potion of Moonlight", {}, {}),
        ("Eye of Moonlight (3 charges)", {"Eye of Moonlight": 1}, {"Eye of Moonlight": 2}),
        ("Moonlight Spoon", {"Moonlight Spoon": 1}, {}),
    ],
)
def test_a_thing_that_no_rule_covers_is_spent_and_left_to_the_gm(expedition, row, gear, charges):
    trip = expedition(VETERAN)
    trip.open_key(f"# Key\n\n## Magic items (d2)\n1. {row}\n2. Spoon\n")
    trip.do('loot "1 magic item" item=1 | share ana=moonlight')
    assert "For you to rule" in trip.do("use ana moonlight")
    assert (trip["Ana"].gear, trip["Ana"].charges) == (gear, charges)
    assert "Moonlight" not in str(trip.shown_to_the_players())


def test_a_thing_that_is_held_comes_before_a_power_that_is_not(expedition):
    trip = expedition("Ana: fighter 5; AC 9; hp 40; gear Potion of Poison", ruleset="basic")
    assert "uses Potion of Poison" in trip.do("use ana poison")


def test_a_bare_letter_is_refused_with_the_way_to_write_a_type(expedition):
    expedition().refuse("loot h", "type H")


def test_a_game_with_no_such_table_names_its_own(expedition):
    expedition(ruleset="ept").refuse("loot 2 magic items", "eyes, magic arms")


def test_a_scroll_of_protection_keeps_off_only_its_sort(expedition):
    trip = expedition("Ana: fighter 5; AC 9; hp 40; gear Scroll of Protection from Undead", ruleset="basic")
    trip.do('meeting 1 zombie and 1 orc | fight | start | use ana "Scroll of Protection from Undead" ana')
    trip.do("attack zombie ana hit=20 damage=3 force")
    assert trip["Ana"].hp == 40
    trip.do("attack orc ana hit=20 damage=3 force")
    assert trip["Ana"].hp == 37


@pytest.mark.parametrize(
    "member, typed, told, hp",
    [
        ("warrior 2", "roll=70 damage=3,4", "angers", 33),
        ("warrior 2", "roll=71", "Nothing happens", 40),
        ("warrior 2", "roll=95", "Nothing happens", 40),
        ("warrior 2", "roll=96", "Help comes", 40),
        ("priest 2", "roll=91", "Help comes", 40),
        ("warrior 2", "roll=86 mod=10", "Help comes", 40),
        ("warrior 2", "roll=86 cohort", "Help comes", 40),
        ("warrior 10", "roll=51", "Help comes", 40),
    ],
)
def test_divine_intervention(expedition, member, typed, told, hp):
    trip = expedition(f"Ana: {member}; AC 9; hp 40", ruleset="ept")
    assert told in trip.do(f"pray ana {typed}")
    assert trip["Ana"].hp == hp


def test_a_god_hears_once_a_week_from_the_second_level(expedition):
    trip = expedition(VETERAN, "Bor", ruleset="ept")
    trip.refuse("pray bor", "level 2")
    trip.do("pray ana roll=60 | wait 6 days")
    trip.refuse("pray ana", "within the week")
    assert "Help comes" in trip.do("wait 1 day | pray ana roll=99")
