"""Checks for wandering monsters, and the tables that they come from."""

import pytest

from tests.fights import WR, write

LISTS = {f"monsters_{number}": {"replace": True, "1-2": f"{number} Orc"} for number in range(1, 7)}
KEY = """# Caves
Level 1
1. Mouth. Bare.

Wandering monsters (d6)
1-3. 2 goblins
4-5. A cold wind
6. 3 zorgs

Level 2
2. Deep. Bare.

Wandering monsters (d6)
1-3. 3 ghouls
4-6. An ogre
"""
ODDITIES = "1. Hall. Bare.\n\n## Oddities\n| d2 | What |\n|-|-|\n| 1 | 2 orcs |\n| 2 | Here sit 2 orcs |"
BOGGARTS = "# Wandering monsters\n\n| d4 | Met |\n|-|-|\n| 1-4 | 3 boggarts |\n"


@pytest.mark.parametrize(
    "options, wait, minutes, met",
    [
        ({}, "wait check=5", 10, False),
        ({}, "wait check=6", 10, True),
        ({}, "wait 3 check=1,5,5", 30, False),
        ({}, "wait 9 check=1,5,6", 30, True),
        ({"check_chance": 2}, "wait check=4", 10, False),
        ({"check_chance": 2}, "wait check=5", 10, True),
        ({"check_die": 8}, "wait check=7", 10, False),
        ({"check_die": 8}, "wait check=8", 10, True),
        ({"check_every": 3}, "wait 9 check=5,6", 60, True),
        ({"ruleset": "basic"}, "wait 9 check=5,6", 40, True),
        ({"ruleset": "ept"}, "wait 9 check=5,6", 20, True),
    ],
)
def test_a_wait_stops_at_a_check_that_shows_one_of_the_highest_faces(expedition, options, wait, minutes, met):
    trip = expedition(**options)
    trip.do("depth 1", wait)
    assert (trip.minutes, bool(trip.meeting)) == (minutes, met)


@pytest.mark.parametrize(
    "options, script, met",
    [
        ({}, "wait", True),
        ({}, "depth 0 | wait 99", False),
        ({}, "wait 9 rounds", False),
        ({}, "wait 9 rounds | wait 1 round", True),
        ({}, "rest 3", False),
        ({}, "rest 3 | wait", True),
        ({}, "meeting an orc | fight | start | damage orc 99 | settle", False),
        ({"check_every": 0}, "wait 99", False),
        ({"check_chance": 0}, "wait 99", False),
        ({"check_every": 2}, "wait", False),
        ({"check_every": 2}, "wait | wait", True),
    ],
)
def test_when_a_check_is_made(expedition, options, script, met):
    trip = expedition(**{"check_chance": 6} | options)  # so that every check comes up
    trip.do("depth 1", script)
    assert bool(trip.meeting) == met


@pytest.mark.parametrize(
    "options, script, marks",
    [
        ({}, "depth 0", "......"),
        ({}, "depth 1", "xxxxxx"),
        ({"ruleset": "basic"}, "depth 1", ".x.x.x"),
        ({"ruleset": "basic"}, "depth 1 | wait", "x.x.x."),
        ({"check_every": 0}, "depth 1", "......"),
    ],
)
def test_the_checks_of_the_next_six_turns_are_shown(expedition, options, script, marks):
    trip = expedition(**options)
    trip.do(script)
    assert trip.coming("check") == marks


@pytest.mark.parametrize(
    "depth, face, list_number",
    [
        (0, 2, 1),
        (1, 2, 1),
        (1, 3, 2),
        (1, 6, 4),
        (2, 2, 2),
        (3, 1, 2),
        (4, 1, 3),
        (5, 1, 3),
        (6, 1, 4),
        (12, 1, 5),
    ],
)
def test_the_level_and_a_d6_pick_the_list(expedition, depth, face, list_number):
    trip = expedition(tables=LISTS)
    trip.do(f"depth {depth} | wander table={face}")
    assert trip.monsters == {"Orc": list_number}


@pytest.mark.parametrize(
    "dice, monsters",
    [
        ("row=3 count=5", {"Goblin": 5}),
        ("row=4 count=2,1", {"Orc": 2, "Ogre": 1}),
        ("row=5 count=6,1", {"Orc": 6, "Ogre": 1}),
        ("row=6 next=1", {"Troll": 1}),
        ("row=6 next=2", {"Ghoul": 2}),
    ],
)
def test_a_row_names_monsters_or_another_table(expedition, dice, monsters):
    first = {"replace": True, "1-3": "2d4 Goblin", "4-5": "d6 Orc and 1 Ogre", "6": "roll on monsters 2"}
    trip = expedition(
        tables={"monsters_1": first, "monsters_2": {"replace": True, "1": "a troll", "2": "2 ghouls"}}
    )
    trip.do(f"depth 1 | wander table=1 {dice}")
    assert trip.monsters == monsters


@pytest.mark.parametrize(
    "row, reason", [("d6 Zorg", '"Zorg" is no monster'), ("roll on monsters 1", "refers to itself")]
)
def test_a_bad_row_is_refused_when_it_is_rolled(expedition, row, reason):
    trip = expedition(tables={"monsters_1": {"replace": True, "1": row}})
    trip.do("depth 1 | wait check=5")
    trip.refuse("wait check=6 table=1", reason)


@pytest.mark.parametrize(
    "options, script, orcs",
    [
        ({}, "", 2),
        ({}, "remove di", 1),
        ({}, "damage di 99", 1),
        ({}, "set di absent=true", 1),
        ({"large_party": 4}, "", 1),
        ({"large_party": 0}, "", 1),
        ({"ruleset": "basic"}, "", 1),
    ],
)
def test_a_party_of_more_than_three_meets_twice_the_number(expedition, options, script, orcs):
    trip = expedition("Ana", "Bor", "Cy", "Di", tables=LISTS, **options)
    trip.do(script, "depth 1", "wander" if options.get("ruleset") else "wander table=1")
    assert trip.monsters == {"Orc": orcs}


def test_a_typed_count_and_a_keys_table_are_not_doubled(expedition):
    trip = expedition("Ana", "Bor", "Cy", "Di")
    trip.do("wander table=1 row=4 count=3")
    assert trip.monsters == {"Orc": 3}
    trip.open_key(KEY)
    trip.do("wander row=1")
    assert trip.monsters == {"Goblin": 2}


@pytest.mark.parametrize(
    "script, monsters",
    [
        ("depth 1 | wait check=6 row=3", {"Goblin": 2}),
        ("depth 1 | wait check=6 row=4", {}),
        ("depth 2 | wait check=6 row=3", {"Ghoul": 3}),
        ("depth 3 | wait check=6 table=1", {"Orc": 2}),
    ],
)
def test_wanderers_come_from_the_keys_table_for_that_level_or_else_the_games(expedition, script, monsters):
    trip = expedition(tables=LISTS)
    trip.open_key(KEY)
    trip.do(script)
    assert trip.monsters == monsters


def test_a_keys_row_that_names_no_known_monster_is_refused(expedition):
    trip = expedition()
    trip.open_key(KEY)
    trip.refuse("wander row=6", "zorgs")


@pytest.mark.parametrize("ruleset, boggarts", [(WR, 3), ("odnd", None)])
def test_the_librarys_wanderers_serve_only_a_game_with_no_lists(expedition, home, ruleset, boggarts):
    write(
        home / "library" / "beasts.toml", f'ruleset = "{ruleset}"\n[[combatant]]\nname = "Boggart"\nhp = 9\n'
    )
    write(home / "library" / "tables.md", BOGGARTS)
    trip = expedition(ruleset=ruleset)
    trip.do("depth 1 | wait check=6")
    assert trip.monsters and trip.monsters.get("Boggart") == boggarts


def test_wizards_realm_has_no_lists_of_its_own(expedition):
    trip = expedition(ruleset=WR)
    assert "has no table of wanderers" in trip.do("depth 1 | wait check=6") and trip.meeting is None
    trip.refuse("wander", "no table")


@pytest.mark.parametrize("row, monsters", [(1, {"Orc": 2}), (2, {})])
def test_on_any_table_only_a_row_that_begins_with_a_number_is_a_meeting(expedition, row, monsters):
    trip = expedition()
    trip.open_key(ODDITIES)
    trip.do(f"table oddities roll={row}")
    assert trip.monsters == monsters


@pytest.mark.parametrize("own_dice", [True, False])
@pytest.mark.parametrize(
    "line, die",
    [
        ("wait", "check"),
        ("wander", "table"),
        ("wander table=1", "row"),
        ("wander table=1 row=1", "number"),
        ("wander table=1 row=1 count=2", "surprise"),
        ("wander table=1 row=1 count=2 surprise=4,4", "distance"),
        ("react", "roll"),
        ("pursuit", "roll"),
    ],
)
def test_a_gm_with_their_own_dice_is_asked_for_each(expedition, own_dice, line, die):
    trip = expedition(own_dice=own_dice)
    trip.do("depth 1")
    assert trip.asks_for(line) == (die if own_dice else None)
