"""The GM's tables are rolled as they are written, or refused with the reason."""

import pytest

from affray.rules import limits

SMELL = "## Smell (d2)\n1. Smoke\n2. Wet dog\n\n"
SOUND = "## Sound (d2)\n1. Drums\n2. A bell\n\n"
NAMED_SMELL = "## Odours\n| d2 | Smell |\n|-|-|\n| 1 | Smoke |\n| 2 | Wet dog |\n^smell\n\n"


def grid(header, *rows, name="Omens"):
    lines = [header, "|".join("-" * len(header.split("|"))), *rows]
    return f"## {name}\n\n" + "".join(f"| {line} |\n" for line in lines) + "\n"


D66 = grid(
    "d66 | Omen", *(f"{tens}{units} | omen {tens} and {units}" for tens in "123456" for units in "123456")
)
BELOW_ZERO = grid("1d6-3 | Omen", "-2 to -1 | dire", "0 | flat", "1-3 | fair")
FATE = grid("4dF | Omen", "-4 to -1 | dire", "0 | flat", "+1 to +4 | fair")
SCATTERED = grid("d6 | Omen", "1,2 | crow", "3,5 | owl", "4, 6 | bat")
TWO_DICE = grid("B: d4 | X: d% | Omen", "1-3 | 1-10 | crow", " | 11-90 | owl", "4 | 91-00 | bat")
TWO_RESULTS = grid("d2 | By day | By night", "1 | crow | owl", "2 | hawk | bat")


@pytest.fixture
def trip_with(expedition):
    def make(tables, ruleset="odnd"):
        trip = expedition(ruleset=ruleset)
        trip.open_key(f"# Key\n\n{tables}")
        return trip

    return make


def results(told):
    return [line.rpartition(": ")[2] for line in told.splitlines()]


@pytest.mark.parametrize(
    "table, typed, result",
    [
        (D66, "roll=11", "omen 1 and 1"),
        (D66, "roll=3,5", "omen 3 and 5"),
        (D66, "roll=66", "omen 6 and 6"),
        (BELOW_ZERO, "roll=2", "dire"),
        (BELOW_ZERO, "roll=3", "flat"),
        (BELOW_ZERO, "roll=4", "fair"),
        (FATE, "roll=-1", "dire"),
        (FATE, "roll=0", "flat"),
        (FATE, "roll=1", "fair"),
        (SCATTERED, "roll=2", "crow"),
        (SCATTERED, "roll=4", "bat"),
        (SCATTERED, "roll=5", "owl"),
        (SCATTERED, "roll=5 mod=1", "bat"),
        (SCATTERED, "roll=1 mod=-3", "crow"),
        (grid("Omen", "crow", "owl", "bat"), "roll=3", "bat"),
        ("## Omens\n- crow\n- owl\n- bat\n", "roll=2", "owl"),
        (TWO_DICE, "column=B roll=3", "crow"),
        (TWO_DICE, "column=B roll=4", "bat"),
        (TWO_DICE, "column=x roll=11", "owl"),
        (TWO_DICE, "column=x roll=100", "bat"),
        (TWO_RESULTS, "column=night roll=2", "bat"),
        (grid("d6 + level | Omen", "1-6 | crow", "7+ | owl"), "roll=5 mod=2", "owl"),
        (grid("% | Omen", "01-50 | crow", "51-00 | owl"), "roll=00", "owl"),
        (grid("d2 | Omen", "1 | a<br>crow", '2 | "'), "roll=2", "a crow"),
    ],
)
def test_a_roll_gives_its_row(trip_with, table, typed, result):
    assert results(trip_with(table).do(f"table omens {typed}")) == [result]


def test_a_d66_is_two_dice(trip_with):
    trip = trip_with(D66)
    with trip.loaded_dice(4, 2, 6, 1):
        assert results(trip.do("table omens")) == ["omen 4 and 2"]
        assert "61" in trip.do("roll d66")


@pytest.mark.parametrize(
    "row, rolls, ends",
    [
        ("Roll on the Smell table and roll on the Sound table", "2,1", ["Wet dog", "Drums"]),
        ("Roll on Smell and Sound", "1,2", ["Smoke", "A bell"]),
        ("Roll twice on Sound", "2,1", ["A bell", "Drums"]),
        ("`dice: [[key#^smell]]`", "2", ["Wet dog"]),
        ("roll on [[#Sound]]", "1", ["Drums"]),
    ],
)
def test_a_row_leads_to_each_table_that_it_names(trip_with, row, rolls, ends):
    smells = NAMED_SMELL if "^" in row else SMELL
    trip = trip_with(grid("d2 | Omen", f"1 | {row}", "2 | crow") + smells + SOUND)
    assert results(trip.do(f"table omens roll=1 next={rolls}"))[1:] == ends


@pytest.mark.parametrize(
    "row, rolls, ends",
    [
        ("Roll again twice", "1,2", ["crow", "owl"]),
        ("Roll twice and combine", "1,2", ["crow", "owl"]),
        ("Roll twice, ignoring 3s", "3,1,2", ["Roll twice, ignoring 3s", "crow", "owl"]),
        (
            "Roll twice on this table (reroll 3s)",
            "1,3,2",
            ["crow", "Roll twice on this table (reroll 3s)", "owl"],
        ),
        ("Reroll", "3,1", ["Reroll", "crow"]),
        ("Roll twice and take the higher", "", []),
    ],
)
def test_a_row_that_says_to_roll_again(trip_with, row, rolls, ends):
    trip = trip_with(grid("d3 | Omen", "1 | crow", "2 | owl", f"3 | {row}"))
    assert results(trip.do("table omens roll=3" + (f" next={rolls}" if rolls else "")))[1:] == ends


def test_a_link_amid_words_is_filled(trip_with):
    trip = trip_with(
        grid("d2 | Omen", "1 | A whiff of `dice: [[key#^smell]]` here", "2 | crow") + NAMED_SMELL
    )
    assert "A whiff of Smoke here" in trip.do("table omens roll=1 next=1")


def chain(length):
    steps = (
        f"## Step {number} (d2)\n1. Roll on Step {number + 1}\n2. crow\n\n" for number in range(1, length)
    )
    return "".join(steps) + f"## Step {length} (d2)\n1. owl\n2. bat\n"


def test_tables_lead_as_deep_as_the_limit(trip_with):
    ones = ",".join("1" * (limits.TABLE_DEPTH - 1))
    assert results(trip_with(chain(limits.TABLE_DEPTH)).do(f'table "step 1" roll=1 next={ones}'))[-1] == "owl"


@pytest.mark.parametrize(
    "tables, typed, reason",
    [
        (grid("d6 | Omen", "1-2 | crow", "4-6 | owl"), "omens roll=1", "no row is for 3"),
        (grid("d6 | Omen", "1-2 | crow", "3-5 | owl"), "omens roll=1", "no row is for 6"),
        (grid("d6 | Omen", "1-3 | crow", "3-6 | owl"), "omens roll=1", "overlap at 3"),
        (grid("d66 | Omen", "11-36 | crow", "42-66 | owl"), "omens roll=11", "no row is for 41"),
        (grid("2d6! | Omen", "2-7 | crow", "8-12 | owl"), "omens", "can't be read"),
        (grid("2W6 | Omen", "2-7 | crow", "8-12 | owl"), "omens", "can't be read"),
        (grid("d2 | Omen", "1 | crow", "2 | Roll on the Omens table"), "omens roll=1", "refers to itself"),
        (grid("d2 | Omen", "1 | crow", "2 | `dice: [[Lost#^gone]]`"), "omens roll=1", "broken link"),
        (grid("d2 | Omen", "1 | crow", "2 | Roll on the Lost table"), "omens roll=1", "broken link"),
        (grid("d6 + level | Omen", "1-6 | crow", "7+ | owl"), "omens", "mod="),
        (TWO_DICE, "omens", "B: d4, X: d%"),
        (TWO_RESULTS, "omens column=dusk", "By day, By night"),
        (D66, "omens roll=17", "has no 17"),
        (SMELL, "zzz", "There is no table"),
        (chain(limits.TABLE_DEPTH + 1), '"step 1" roll=2', f"limit of {limits.TABLE_DEPTH}"),
    ],
)
def test_a_table_that_cannot_be_rolled_is_refused_whatever_the_roll(trip_with, tables, typed, reason):
    trip_with(tables).refuse(f"table {typed}", reason)


@pytest.mark.parametrize(
    "name, row, treasure, things, monsters",
    [
        ("Omens", "30 gp", 30, {}, {}),
        ("Omens", "2 gems at 50 gp", 100, {}, {}),
        ("Omens", "A potion of healing", 0, {"Potion of Healing": 1}, {}),
        ("Omens", "3 orcs", 0, {}, {"Orc": 3}),
        ("Omens", "Kobold (4)", 0, {}, {"Kobold": 4}),
        ("Omens", "Blorf (4d4)", 0, {}, {}),
        ("Omens", "The mayor owes 30 gp", 0, {}, {}),
        ("Omens", "They say that 3 orcs guard it", 0, {}, {}),
        ("Prices", "30 gp", 0, {}, {}),
        ("Rumours", "3 orcs guard the mill", 0, {}, {}),
        ("Omens", "Ogre", 0, {}, {}),
        ("Forest encounters", "An ogre", 0, {}, {"Ogre": 1}),
        ("Forest encounters", "A hermit", 0, {}, {}),
    ],
)
def test_what_a_row_gives(trip_with, name, row, treasure, things, monsters):
    trip = trip_with(grid("d2 | Result", f"1 | {row}", "2 | crow", name=name))
    trip.do(f"table {name} roll=1")
    assert (trip.treasure, trip.to_share, trip.monsters) == (treasure, things, monsters)


def test_a_list_of_chances_is_no_table(trip_with):
    trip_with(SMELL + "## Omens\n- 25%: a crow\n- 10%: an owl\n").refuse("table omens", "There is no table")


def test_the_players_see_no_row(trip_with):
    trip = trip_with(SCATTERED)
    before = trip.chronicle(players=True)
    trip.do("table omens roll=2")
    assert trip.chronicle(players=True) == before


def test_a_column_for_each_terrain_serves_on_the_road(trip_with):
    columns = grid(
        "d2 | Forest | Hills, Mountains",
        "1 | 2 orcs | 3 goblins",
        "2 | 1 ogre | 1 troll",
        name="Wilderness encounters by terrain",
    )
    trip = trip_with(columns)
    trip.do("travel 1 mountains check=6 row=1")
    assert trip.monsters == {"Goblin": 3}


def test_a_row_that_names_no_table_to_roll_on_is_only_text(expedition):
    trip = expedition()
    trip.open_key("## Omens (d2)\n\n1. Roll on (table 3)\n2. A crow\n")
    assert "Roll on (table 3)" in trip.do("table omens roll=1")
