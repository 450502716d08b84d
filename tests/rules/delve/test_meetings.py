"""Monsters who are met: surprise, distance, reaction, letting them go, and pursuit."""

import pytest

from affray.saves.disk.folders import library_folder
from tests.fights import write

WANDER = "wander table=1 row=1 count=2"
FLIGHT = "meeting 3 ogres | fight | start | set ogre1 hp=3 | damage ogre2 99"
FLEE = "set ana status=fled | settle"


@pytest.mark.parametrize(
    "ruleset, dice, surprised",
    [
        ("odnd", "2,3", ("party",)),
        ("odnd", "3,2", ("foes",)),
        ("odnd", "3,3", ()),
        ("odnd", "2,2", ()),
        ("basic", "2,3", ("party",)),
        ("basic", "3,3", ()),
        ("ept", "2,3", ("foes",)),
        ("ept", "3,2", ("party",)),
        ("ept", "3,3", ()),
        ("ept", "2,2", ()),
    ],
)
def test_who_is_surprised(expedition, ruleset, dice, surprised):
    trip = expedition(ruleset=ruleset)
    trip.do(f"wander surprise={dice}")
    assert trip.meeting.surprised == surprised


def test_wizards_realm_has_no_surprise(expedition):
    trip = expedition(ruleset="wizards-realm")
    trip.do("meeting 2 Sample Goblin surprised=roll")
    assert trip.meeting.surprised == ()


@pytest.mark.parametrize("side, blow", [("party", "attack ana orc"), ("foes", "attack orc ana")])
def test_surprise_carries_into_the_first_round_only(expedition, side, blow):
    trip = expedition()
    trip.do(f"meeting an orc surprised={side} | fight | start")
    trip.refuse(blow, "is surprised")
    assert "misses" in trip.do("round", f"{blow} hit=2")


@pytest.mark.parametrize(
    "dice, feet",
    [
        ("surprise=4,4 distance=2", 20),
        ("surprise=4,4 distance=8", 80),
        ("surprise=4,4 distance=3,4", 70),
        ("surprise=4,4 distance=9", 90),
        ("surprise=4,4 distance=10", 10),
        ("surprise=4,4 distance=35", 35),
        ("surprise=1,4 distance=3", 30),
    ],
)
def test_a_distance_is_the_roll_in_tens_of_feet_or_else_feet(expedition, dice, feet):
    trip = expedition()
    trip.do(f"{WANDER} {dice}")
    assert trip.meeting.distance == feet


@pytest.mark.parametrize("surprise, faces, feet", [("4,4", (3, 4), 70), ("1,4", (2,), 20), ("4,1", (3,), 30)])
def test_the_surprised_are_nearer(expedition, surprise, faces, feet):
    trip = expedition()
    with trip.loaded_dice(*faces):
        trip.do(f"{WANDER} surprise={surprise}")
    assert trip.meeting.distance == feet


@pytest.mark.parametrize(
    "ruleset, roll, reaction",
    [
        ("odnd", "5", "hostile"),
        ("odnd", "6", "unsure"),
        ("odnd", "8", "unsure"),
        ("odnd", "9", "friendly"),
        ("odnd", "8 mod=1", "friendly"),
        ("odnd", "6 mod=-1", "hostile"),
        ("odnd", "12 mod=3", "friendly"),
        ("odnd", "2 mod=-3", "hostile"),
        ("basic", "2", "attacking"),
        ("basic", "3", "hostile"),
        ("basic", "11", "indifferent"),
        ("basic", "12", "friendly"),
        ("ept", "70", "unsure"),
        ("ept", "71", "friendly"),
    ],
)
def test_reactions(expedition, ruleset, roll, reaction):
    trip = expedition(ruleset=ruleset)
    trip.do("wander")
    assert trip.meeting.reaction == ""
    trip.do(f"react roll={roll}")
    assert trip.meeting.reaction == reaction


def test_a_reaction_may_be_rolled_in_a_fight_too(expedition):
    assert "friendly" in expedition().do("meeting an orc | fight | start | react roll=9")


@pytest.mark.parametrize(
    "change, expected",
    [
        ("4 orcs and an ogre", ({"Orc": 4, "Ogre": 1}, 20, ("party",), "unsure")),
        ("orcs x3, ogre ×2", ({"Orc": 3, "Ogre": 2}, 20, ("party",), "unsure")),
        ("d6 orcs count=5", ({"Orc": 5}, 20, ("party",), "unsure")),
        ("distance=55", ({"Kobold": 2}, 55, ("party",), "unsure")),
        ("surprised=nobody", ({"Kobold": 2}, 20, (), "unsure")),
        ("surprised=foes", ({"Kobold": 2}, 20, ("foes",), "unsure")),
        ("surprised=roll surprise=5,1", ({"Kobold": 2}, 20, ("foes",), "unsure")),
        ("reaction=sly", ({"Kobold": 2}, 20, ("party",), "sly")),
    ],
)
def test_a_change_to_a_meeting_keeps_the_rest_of_it(expedition, change, expected):
    trip = expedition()
    trip.do(f"{WANDER} surprise=1,4 distance=2 reaction=7", f"meeting {change}")
    assert trip.meeting[:4] == expected


@pytest.mark.parametrize(
    "typed, name", [("wolves", "Wolf"), ("zombies", "Zombie"), ("cavemen", "Caveman"), ("Elves", "Elf")]
)
def test_a_meeting_takes_any_plural(expedition, typed, name):
    trip = expedition()
    trip.do(f"meeting 2 {typed} | fight")
    assert trip.names == ["Ana", f"{name} 1", f"{name} 2"]


@pytest.mark.parametrize(
    "script, told",
    [
        ("wait", "avoids"),
        ("wait 1 round", "avoids"),
        ("rest 1", "avoids"),
        ("go 2", "avoids"),
        ("leave", "avoids"),
        ("react | wait", "talks its way past"),
        ("react | go 2", "talks its way past"),
        ("react | leave avoided", "avoids"),
        ("leave talked past", "talks its way past"),
    ],
)
def test_a_meeting_that_is_let_go_was_talked_past_if_its_reaction_was_rolled(expedition, script, told):
    trip = expedition()
    trip.open_key("1. Hall. Bare.\n2. Stairs. Bare.")
    trip.do("meeting 3 Orc", script)
    assert trip.meeting is None and f"{told} Orc ×3" in trip.chronicle()
    assert "Orc" not in trip.chronicle(players=True)


@pytest.mark.parametrize(
    "script", ["react", "damage ana 1", "give ana torch | use ana torch", "loot 5", "fight | settle"]
)
def test_what_takes_no_time_leaves_the_meeting_waiting(expedition, script):
    trip = expedition()
    trip.do("meeting 3 orcs", script)
    assert trip.monsters == {"Orc": 3}


@pytest.mark.parametrize(
    "line, reason",
    [
        ("leave", "no meeting"),
        ("meeting distance=10", "no meeting"),
        ("fight", "no meeting"),
        ("meeting 3 zorgs", "is no monster"),
        ("meeting 2 orcs x3", "two numbers"),
    ],
)
def test_meetings_that_are_refused(expedition, line, reason):
    expedition().refuse(line, reason)


@pytest.mark.parametrize(
    "ending, pursuers",
    [
        (FLEE, {"Ogre": 2}),
        (f"effect ogre1 asleep | {FLEE}", {"Ogre": 2}),
        (f"effect ogre1,ogre3 asleep | {FLEE}", {}),
        (f"set ogre3 status=fled | {FLEE}", {"Ogre": 1}),
        ("settle", {}),
        ("damage ogre1,ogre3 99 | settle", {}),
        ("damage ana 99 | settle", {}),
    ],
)
def test_foes_who_can_follow_become_pursuers_when_the_party_flees(expedition, ending, pursuers):
    trip = expedition()
    trip.do(FLIGHT, ending)
    assert trip.monsters == pursuers and (trip.meeting is None or trip.meeting.pursuing)


def test_pursuers_keep_their_wounds(expedition):
    trip = expedition()
    trip.do(FLIGHT, "damage ogre3 1")
    wounded = [(trip[name].hp, trip[name].max_hp) for name in ("Ogre 1", "Ogre 3")]
    trip.do(FLEE, "fight")
    assert [(trip[name].hp, trip[name].max_hp) for name in trip.names[1:]] == wounded


@pytest.mark.parametrize(
    "roll, follow",
    [
        ("roll=2", True),
        ("roll=3", False),
        ("a secret door roll=1", True),
        ("a secret door roll=2", False),
        ('"food, for the clever" roll=90', True),
        ('"food, for the clever" roll=91', False),
    ],
)
def test_pursuers_follow_on_a_roll_up_to_the_obstacles_number(expedition, roll, follow):
    trip = expedition()
    told = trip.do(FLIGHT, FLEE, f"pursuit {roll}")
    assert ("keep coming" in told, bool(trip.meeting)) == (follow, follow)
    assert "avoids" not in trip.chronicle()


OWN_MONSTERS = """ruleset = "basic"
[[combatant]]
name = "Bugbear"
hd = 3
[[combatant]]
name = "Gloom"
from = "Orc"
surprises = 4
notes = "It hates bells."
"""
OWN_WANDERERS = "## Wandering monsters\n\n1. 2 glooms\n2. 2 bugbears\n\n## 1. Hall\n2 glooms.\n"


@pytest.mark.parametrize(
    "script, surprised",
    [
        ("wander row=1 surprise=4,6", ("party",)),
        ("wander row=1 surprise=5,6", ()),
        ("depth 1 | wait 2 check=6 row=1 surprise=4,6", ("party",)),
        ("meeting 2 glooms surprised=roll surprise=4,6", ("party",)),
        ("go 1 | meeting surprised=roll surprise=4,6", ("party",)),
        ("wander row=2 surprise=3,6", ()),  # the bestiary's bugbear surprises on a 3
        ("damage ana 1 | wander row=1 surprise=4,6 | drop 3", ("party",)),
    ],
)
def test_the_gms_own_monster_surprises_by_its_own_figure(expedition, script, surprised):
    write(library_folder() / "own.toml", OWN_MONSTERS)
    trip = expedition(ruleset="basic")
    trip.open_key(OWN_WANDERERS)
    trip.do(script)
    assert trip.meeting.surprised == surprised


@pytest.mark.parametrize("line", ["wander row=1", "go 1", "meeting a gloom"])
def test_the_note_of_the_gms_own_monster_is_told_to_them_alone(expedition, line):
    write(library_folder() / "own.toml", OWN_MONSTERS)
    trip = expedition(ruleset="basic")
    trip.open_key(OWN_WANDERERS)
    assert "It hates bells." in trip.do(line)
    assert "bells" not in str(trip.shown_to_the_players())
