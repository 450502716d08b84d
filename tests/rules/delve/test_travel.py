"""Days on the road, and the time of day."""

import pytest

from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.rules.rolling.of_the_game import read_groups
from affray.rules.text import fold, names_meant
from tests.expedition import built_in_library
from tests.fights import WR, write

FOREST = "## Forest encounters\n\n| d6 | Met |\n|---|---|\n| 1-6 | 2 Orcs |\n"
WANDERERS = "## Wandering monsters\n\n| d6 | Met |\n|---|---|\n| 1-6 | 3 Ghouls |\n"
WILDS = "## Wilderness random encounters\n\n| d6 | Met |\n|---|---|\n| 1-6 | 4 Ogres |\n\n"
ROOMS = "# Crypt\n\n## 1. Gate\nDust.\n\n## 2. Hall\nDust.\n\n"


@pytest.mark.parametrize(
    "script, day, time",
    [
        ("", 1, "06:00"),
        ("wait 1 hour 20 minutes", 1, "07:20"),
        ("wait until dusk", 1, "18:00"),
        ("wait until 14:30", 1, "14:30"),
        ("wait until 9 pm", 1, "21:00"),
        ("wait until 12 am", 1, "00:00"),
        ("wait until 5:59", 1, "05:59"),
        ("wait until dawn", 2, "06:00"),
        ("wait until dusk | wait until noon", 2, "12:00"),
        ("wait 1 week", 8, "06:00"),
        ("wait 2 | travel 2 road check=1,1", 3, "06:20"),
        ('effect ana poisoned then=dead for="2 hours" | wait 1 week', 1, "08:00"),
        ("effect ana burning each_round=5 | wait 1 week", 1, "06:10"),
        ('effect ana blessed for="2 hours" | wait 1 week', 8, "06:00"),
        ('effect ana poisoned then=dead for="30 hours" | travel 3 road check=1,1', 3, "06:00"),
    ],
)
def test_the_time_of_day(expedition, script, day, time):
    trip = expedition("Ana", "Bor")
    trip.do(script)
    assert (trip.day, trip.time) == (day, time)


@pytest.mark.parametrize(
    "ruleset, script, terrain, miles, meets_on",
    [
        ("basic", "", "clear", "24", 6),
        ("basic", "", "road", "36", 6),
        ("basic", "", "woods", "16", 5),
        ("basic", "", "mountain", "12", 4),
        ("basic", "loot 700 gp", "clear", "12", 6),
        ("odnd", "", "clear", "15", 6),
        ("odnd", "", "forest", "7.5", 5),
        ("odnd", "", "swamp", "5", 4),
        ("ept", "", "", "30", 5),
        (WR, "", "hills", "16", 5),
    ],
)
def test_a_days_miles_and_its_check(expedition, ruleset, script, terrain, miles, meets_on):
    trip = expedition(ruleset=ruleset)
    told = trip.do(script, f"travel 1 {terrain} check={meets_on - 1}")
    assert f": {miles} miles." in told and not trip.meeting
    assert "2 days to go" in trip.do(f"travel 3 check={meets_on}")
    assert (trip.day, bool(trip.meeting)) == (3, ruleset in ("basic", "odnd"))


@pytest.mark.parametrize("lost, told", [("3,3", False), ("3,2", True)])
def test_being_lost_stops_nothing(expedition, lost, told):
    trip = expedition(ruleset="basic")
    assert ("lost on day 2, and goes 16 miles" in trip.do(f"travel 2 forest check=1,1 lost={lost}")) == told
    assert trip.day == 3


def test_a_journey_leaves_the_dungeon_and_eats(expedition):
    trip = expedition("Ana: fighter 1; hp 9; gear 7 rations", "Bor: fighter 1; hp 9; gear 5 rations", "Cleo")
    trip.open_key(ROOMS)
    trip.do("go 1 | travel 0")
    assert (trip.depth, trip.room, trip.minutes) == (0, "", 0)
    assert "eat 3 rations each, and have at least 2 left" in trip.do("travel 3 road check=1,1,1")
    assert trip.each("gear") == [{"rations": 4}, {"rations": 2}, {}]
    assert "3 days (road): 45 miles" in trip.chronicle(players=True)


@pytest.mark.parametrize(
    "ruleset, key, line, monsters",
    [
        ("odnd", FOREST + WANDERERS, "travel 1 woods check=6", {"Orc": 2}),
        ("ept", FOREST.replace("2 Orcs", "2 Ssú"), "travel 1 forest check=6", {"Ssú": 2}),
        ("odnd", FOREST + WANDERERS, "depth 1 | wait check=6", {"Ghoul": 3}),
        ("odnd", WILDS + WANDERERS, "depth 1 | wait check=6", {"Ghoul": 3}),
        ("odnd", WILDS + FOREST, "travel 1 forest check=6", {"Orc": 2}),
        ("odnd", WILDS + FOREST, "travel 1 swamp check=6", {"Ogre": 4}),
        ("odnd", FOREST, "travel 0 forest | wander", {"Orc": 2}),
        ("odnd", WANDERERS, "travel 1 clear check=6 row=4 next=1 count=3", {"Werewolf": 3}),
        (
            "odnd",
            FOREST.replace("encounters", "rumours"),
            "travel 1 forest check=6 row=4 next=1 count=3",
            {"Werewolf": 3},
        ),
        ("basic", WANDERERS, "travel 1 forest check=6 row=1 next=11 count=5", {"Wolf": 5}),
        ("ept", WANDERERS.replace("3 Ghouls", "3 Ssú"), "travel 1 road check=6", {}),
    ],
)
def test_an_outdoor_meeting_is_from_the_terrains_table(expedition, ruleset, key, line, monsters):
    trip = expedition(ruleset=ruleset)
    trip.open_key(ROOMS + key)
    trip.do(line)
    assert trip.monsters == monsters


@pytest.mark.parametrize("file, text", [("wilds.md", FOREST), ("forest.md", FOREST.partition("\n")[2])])
def test_a_terrains_table_may_be_in_the_library(home, expedition, file, text):
    write(home / "library" / file, text)
    trip = expedition()
    trip.do("travel 1 woods check=6")
    assert trip.monsters == {"Orc": 2}


@pytest.mark.parametrize("ruleset", ["odnd", "basic"])
def test_every_outdoor_list_leads_to_known_monsters(ruleset):
    tables = Rulebook(game_named(ruleset)).tables
    lists, known = tables["outdoor_lists"], {fold(one.name) for one in built_in_library(ruleset).sources()}
    results = {one.strip(" †") for (text,) in lists.rows.values() for one in text.split(";")}
    groups = [group for one in results if not lists.label(one) for group in read_groups(one)]
    assert [one.name for one in groups if not known & set(names_meant(one.name))] == []
    assert len(groups) > 50 and all(map(lists.label, tables["terrain"].rows))


@pytest.mark.parametrize(
    "script, line, reason",
    [
        ("", "travel 3 moon", "Use clear, road, forest"),
        ("", "travel forest", "must begin with a number of days"),
        ("", "travel 1001", "over the limit"),
        ("", "travel -1", "-1"),
        ("loot 1700 gp", "travel 1", "is 100 coins too heavy"),
        ("meeting an ogre | fight", "travel 1", "fight"),
    ],
)
def test_a_journey_that_is_refused(expedition, script, line, reason):
    trip = expedition(ruleset="basic")
    trip.do(script)
    trip.refuse(line, reason)


def test_an_overloaded_party_may_be_forced_on_at_the_slowest_pace(expedition):
    assert ": 6 miles" in expedition(ruleset="basic").do("loot 1700 gp | travel 1 clear force check=1")


@pytest.mark.parametrize(
    "charisma, line, reaction",
    [(12, "react roll=8", "unsure"), (13, "react roll=8", "indifferent"), (18, "react bor roll=8", "unsure")],
)
def test_charisma_counts_in_a_reaction(expedition, charisma, line, reaction):
    trip = expedition("Bor", f"Ana: fighter 1; hp 9; Cha {charisma}", ruleset="basic")
    trip.do("meeting 2 orcs", line)
    assert trip.meeting.reaction == reaction


@pytest.mark.parametrize("move, follows", [(119, False), (120, True)])
def test_speed_counts_in_a_pursuit(expedition, move, follows):
    trip = expedition(ruleset="basic")
    trip.do(f"meeting an ogre | fight | set ogre move={move} | start | set ana status=fled | settle")
    trip.do("pursuit" if not follows else "pursuit roll=1")
    assert bool(trip.meeting) == follows
