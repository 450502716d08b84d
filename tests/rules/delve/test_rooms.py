"""The rooms of a key, and what they remember."""

import pytest

from tests.fights import write

KEY = """# The Pit

## 1. Gate
3 goblins (AC 6, HD 1-1, hp 3, 4, 5) guard 20 gp and a potion of healing.

## 2. Hall
An urn holds 100 sp.

## 3. Den
d4 orcs.

## 4. Stairs
Bare.
"""
LEVELS = "Level 2\n1. Hall. Bare.\n2. Well. Bare.\n\nLevel 3\n3. Crypt. Bare."
FIGHT = "go 1 | fight | start"
WIN = f"{FIGHT} | damage goblin* 9 | settle"
WOUND = f"{FIGHT} | damage goblin1 9 | damage goblin3 4"
FLEE = "set ana status=fled | settle"
POTION = {"Potion of Healing": 1}


@pytest.fixture
def trip(expedition):
    trip = expedition(check_chance=0)
    trip.open_key(KEY)
    return trip


@pytest.mark.parametrize(
    "where, room, monsters",
    [("1", "1", {"Goblin": 3}), ("hall", "2", {}), ("room 3 count=4", "3", {"Orc": 4})],
)
def test_going_to_a_room_takes_no_time_and_rolls_no_surprise(trip, where, room, monsters):
    told = trip.do(f"go {where}")
    assert (trip.room, trip.monsters, trip.minutes) == (room, monsters, 0)
    assert "urprise" not in told


@pytest.mark.parametrize(
    "key, script, depth",
    [
        (KEY, "go 2", 1),
        (KEY, "depth 4 | go 2", 4),
        (KEY, "depth 4 | depth 0 | go 2", 1),
        (LEVELS, "go 1", 2),
        (LEVELS, "go 1 | go 3", 3),
        (LEVELS, "depth 5 | go 2", 2),
    ],
    ids=lambda value: {KEY: "no levels", LEVELS: "levels"}.get(value),
)
def test_a_room_puts_the_party_on_its_level(expedition, key, script, depth):
    trip = expedition()
    trip.open_key(key)
    trip.do(script)
    assert trip.depth == depth


@pytest.mark.parametrize(
    "script, memory, goblins",
    [
        (WIN, ("cleared", True), 0),
        (f"{WIN} treasure=0", ("cleared", False), 0),
        (f"{WIN} treasure=10", ("cleared", True), 0),
        (f"{WOUND} | {FLEE}", ("fled from", False), 2),
        (f"{WOUND} | settle", ("broken off", False), 2),
        (f"{FIGHT} | set goblin* status=fled | settle", ("cleared", True), 0),
        (f"{FIGHT} | effect goblin1 asleep | {FLEE}", ("fled from", False), 3),
        (f"{FIGHT} | effect goblin1 asleep | {FLEE} defeated=goblins", ("fled from", False), 2),
        ("go 1 | fight | settle", ("avoided", False), 3),
        ("go 1", ("avoided", False), 3),
        ("go 1 | react", ("talked past", False), 3),
        ("go 1 | meeting 5 goblins", ("avoided", False), 5),
        ("go 1 | loot", ("avoided", True), 3),
        ("go 1 | room looted", ("avoided", True), 3),
        ("go 1 | room cleared", ("cleared", False), 0),
        ("go 1 | loot | room cleared", ("cleared", True), 0),
        ("go 1 | room cleared | room looted", ("cleared", True), 0),
        (f"{WOUND} | {FLEE} | room cleared", ("cleared", False), 0),
        (f"{WOUND} | {FLEE} | room untouched", ("", False), 3),
        (f"{WIN} | room untouched", ("", False), 3),
    ],
)
def test_what_a_room_remembers(trip, script, memory, goblins):
    trip.do(script, "go 4")
    assert trip.rooms["1"] == memory
    trip.do("go 1")
    assert trip.monsters.get("Goblin", 0) == goblins


@pytest.mark.parametrize(
    "script, treasure, things",
    [
        ("go 1", 0, {}),
        (WIN, 20, POTION),
        (f"{WIN} treasure=7", 7, POTION),
        (f"{WIN} treasure=0", 0, {}),
        (f"{WIN} treasure=0 | go 4 | go 1 | loot", 20, POTION),
        (f"{WOUND} | {FLEE}", 0, {}),
        (f"{WOUND} | settle", 0, {}),
        (f"{WOUND} | {FLEE} | go 4 | {FIGHT} | damage goblin* 9 | settle", 20, POTION),
        (f"go 1 | room looted | {WIN}", 0, {}),
        ("go 2 | loot", 10, {}),
        ("go 2 | loot 7 | loot", 17, {}),
        ("go 1 | loot | go 2 | loot", 30, POTION),
        ("go 2 | loot | room untouched | loot", 20, {}),
        ("go 2 | meeting an orc | fight | start | damage orc 99 | settle", 0, {}),
        ("go 2 | meeting an orc here | fight | start | damage orc 99 | settle", 10, {}),
    ],
)
def test_a_rooms_treasure_is_taken_once_its_monsters_are_beaten_or_it_is_looted(
    trip, script, treasure, things
):
    trip.do(script)
    assert (trip.treasure, trip.to_share) == (treasure, things)


@pytest.mark.parametrize(
    "script, line, reason",
    [
        (WIN, "loot", "looted already"),
        ("go 2 | loot", "loot", "looted already"),
        ("go 2 | loot | room cleared", "loot", "looted already"),
        ("go 4", "loot", "no treasure"),
        ("", "loot", "Say what was found"),
        ("", "room cleared", "in no room"),
        ("", "go 9", "9"),
    ],
)
def test_refusals(trip, script, line, reason):
    trip.do(script)
    trip.refuse(line, reason)


@pytest.mark.parametrize(
    "script, points", [("", [3, 4, 5]), (f"{WOUND} | {FLEE}", [4, 1]), (f"{WOUND} | settle", [4, 1])]
)
def test_survivors_keep_their_wounds(trip, script, points):
    trip.do(script, "go 4 | go 1 | fight")
    assert trip.each("hp")[1:] == points


@pytest.mark.parametrize("turns, asleep", [(1, True), (2, False)])
def test_those_left_asleep_or_held_stay_so_until_their_time_runs_out(trip, turns, asleep):
    trip.do(FIGHT, 'effect goblin2 asleep for="25 minutes" | effect goblin3 held', FLEE)
    trip.do(f"go 4 | wait {turns} | go 1 | fight")
    assert [list(effects) for effects in trip.each("effects")[1:]] == [[], ["asleep"] * asleep, ["held"]]


@pytest.mark.parametrize("here, monsters", [("here", {"Ogre": 1}), ("", {})])
def test_only_a_meeting_that_lives_here_stays_in_the_room(trip, here, monsters):
    trip.do(f"go 4 | meeting an ogre {here} | go 2 | go 4")
    assert trip.monsters == monsters


@pytest.mark.parametrize("mark, monsters", [("cleared", {"Ogre": 1}), ("untouched", {"Ogre": 1})])
def test_marking_a_room_leaves_wanderers_alone(trip, mark, monsters):
    trip.do(f"go 4 | meeting an ogre | room {mark}")
    assert trip.monsters == monsters


def test_a_rolled_count_is_kept_and_a_keyed_one_follows_the_key(trip):
    with trip.loaded_dice(4):
        trip.do("go 3 | go 1 | go 3")
    assert trip.monsters == {"Orc": 4}
    write("key.md", KEY.replace("3 goblins (AC 6, HD 1-1, hp 3, 4, 5)", "7 goblins"))
    trip.do("go 1")
    assert trip.monsters == {"Goblin": 7}


def test_each_key_keeps_its_own_rooms(trip):
    trip.do("go 2 | loot")
    trip.open_key(KEY.replace("The Pit", "The Tower"), "tower.md")
    assert (trip.room, trip.rooms) == ("", {})
    trip.do("go 4 | adventure key.md")
    assert trip.rooms == {"2": ("", True)}
    trip.do("adventure tower.md")
    assert trip.rooms == {"4": ("", False)}
