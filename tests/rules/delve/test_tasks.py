"""Tasks, traps and moving: their chances, their time and what the players learn."""

import pytest

from affray.rules import AffrayError
from tests.fights import RULESETS, WR

KEY = "1. Gate. Dust.\n2. Hall. Dust."


@pytest.mark.parametrize(
    "ruleset, member, task, highest",
    [
        ("odnd", "fighter 1", "door", 2),
        ("odnd", "hobbit fighter 1", "door", 1),
        ("odnd", "fighter 1", "listen", 1),
        ("odnd", "dwarf fighter 1", "listen", 2),
        ("odnd", "fighter 1", "search", 2),
        ("odnd", "elf fighter 1", "search", 4),
        ("basic", "fighter 1; Str 8", "door", 1),
        ("basic", "fighter 1; Str 9", "door", 2),
        ("basic", "fighter 1; Str 12", "door", 2),
        ("basic", "fighter 1; Str 13", "door", 3),
        ("basic", "fighter 1; Str 16", "door", 4),
        ("basic", "fighter 1; Str 18", "door", 5),
        ("basic", "fighter 1", "door mod=2", 4),
        ("basic", "halfling 1", "listen", 2),
        ("basic", "thief 2", "listen", 2),
        ("basic", "thief 3", "listen", 3),
        ("basic", "elf 1", "search", 2),
        ("basic", "dwarf 1", "traps", 2),
        ("basic", "thief 1", "traps", 10),
        ("basic", "thief 1", "climb", 87),
        ("basic", "thief 6", "hide", 36),
        ("basic", "thief 1", "sneak", 20),
        ("basic", "thief 14", "locks", 99),
        ("basic", "thief 12", "pockets mod=-20", 85),
        ("ept", "warrior 1; Int 81", "search", 40),
        ("ept", "warrior 1; Int 96", "search", 60),
        ("ept", "warrior 1; Int 80", "search", 1),
        (WR, "degree 1", "door", 2),
        ("odnd", "fighter 1", '"3 in 8"', 3),
        ("odnd", "fighter 1", "35%", 35),
    ],
)
def test_low_rolls_succeed(expedition, ruleset, member, task, highest):
    trip = expedition(f"Ana: {member}; hp 9", ruleset=ruleset)
    assert "succeeds" in trip.do(f"try ana {task} roll={highest}")
    assert "fails" in trip.do(f"try ana {task} roll={highest + 1}")


@pytest.mark.parametrize(
    "line, minutes",
    [
        *[(f"try ana {task}", 0) for task in ("door", "listen", "climb", "hide", "sneak", "pockets", "35%")],
        *[(f"try ana {task} check=1", 10) for task in ("search", "traps", "locks", "disarm")],
        ("try ana,bor search check=1", 10),
        ("try ana search time=0", 0),
        ("try ana door time=2 check=1,1", 20),
        ("go 2", 0),
        ("go 2 time=0", 0),
        ("go 2 time=1 check=1", 10),
        ("rest 1 turn check=1", 10),
    ],
)
def test_one_step_passes_the_time_burns_the_light_and_makes_the_check(expedition, line, minutes):
    trip = expedition("Ana: thief 1; hp 4; gear torch", "Bor", ruleset="basic", check_every=1)
    trip.open_key(KEY)
    told = trip.do("go 1 | use ana torch", line)
    assert (trip.minutes, trip["Ana"].effects) == (minutes, {"torch": 60 - minutes})
    assert ("Wandering monsters" in told) == bool(minutes)
    trip.do("undo")
    assert trip.minutes == 0


@pytest.mark.parametrize("first, check, room", [("go 1", 5, "2"), ("go 1", 6, "1"), ("", 6, "")])
def test_wanderers_stop_the_party_before_it_arrives(expedition, first, check, room):
    trip = expedition()
    trip.open_key(KEY)
    trip.do(first, f"go 2 time=1 check={check}")
    assert (trip.room, trip.depth, bool(trip.meeting)) == (room, 1, check == 6)


@pytest.mark.parametrize(
    "script, line, reason",
    [
        ("", "try ana locks", "Wat can. Give Ana door, listen, search, traps, or a chance"),
        ("", "try ana juggle", "Use door, listen, search, traps, climb"),
        ("", 'try ana "7 in 6"', "no chance"),
        ("damage ana 99", "try ana door", "Ana is dead"),
        ("set ana absent=true", "try ana door", "Ana is absent"),
        ("add Mule side=party", "try mule listen", "Mule can't"),
        ("meeting an ogre | fight", "try ana search", "longer than a round"),
        ("", "trap often d6", "no chance and damage"),
        ("", "trap always d6 save=luck", "luck"),
        ("", "trap always d6 save=²", "²"),
        ("damage ana,wat 99", "trap always d6", "Nobody is on their feet"),
    ],
)
def test_what_cannot_be_tried(expedition, script, line, reason):
    trip = expedition("Ana", "Wat: thief 1; hp 4", ruleset="basic")
    trip.do(script)
    trip.refuse(line, reason)


def test_house_rules_change_a_task_and_add_one(expedition):
    swim = {"chance": "3 in 6; dwarf: 1 in 6; thief: 50, 60%", "turns": 2}
    tasks = {"door": {"chance": "5 in 6"}, "swim": swim}
    trip = expedition(
        "Ana", "Bor: dwarf 1; hp 8", "Wat: thief 9; hp 9", ruleset="basic", tables={"tasks": tasks}
    )
    assert "succeeds" in trip.do("try ana door roll=5")
    told = trip.do("try ana,bor,wat swim roll=3,2,60").splitlines()
    assert (["succeeds" in line for line in told[:3]], trip.minutes) == ([True, False, True], 20)


@pytest.mark.parametrize(
    "table, row",
    [("tasks", {"chance": "often"}), ("terrain", {"miles": "far"}), ("outdoor_lists", "1 Orc;;")],
)
def test_a_house_rule_that_cannot_be_read_is_named(expedition, table, row):
    with pytest.raises(AffrayError, match=f'table {table}: row "odd"'):
        expedition(tables={table: {"odd": row}})


@pytest.mark.parametrize("task, asked", [("door", "roll"), ("listen", None), ("listen secret=false", "roll")])
def test_a_player_rolls_only_what_they_may_see(expedition, task, asked):
    trip = expedition()
    trip.do("set ana real_dice=true")
    assert trip.asks_for(f"try ana {task}") == asked


@pytest.mark.parametrize(
    "one, other, alike",
    [
        *[
            (f"try ana {task} roll=1", f"try ana {task} roll=6", True)
            for task in ("listen", "search", "traps")
        ],
        ("try ana 35% roll=1", "try ana 35% roll=99", True),
        ("try ana door roll=1", "try ana door roll=6", False),
        ('damage ana 1 | trap "2 in 6" d6 roll=6', "damage ana 1", True),
        ("travel 2 forest check=1,1 lost=1,1", "travel 2 forest check=2,3 lost=6,6", True),
        ("travel 2 forest check=1,1", "travel 2 desert check=1,1", False),
    ],
)
def test_the_players_are_shown_no_secret_roll(expedition, one, other, alike):
    trip = expedition()
    trip.do(one)
    first = trip.shown_to_the_players()
    trip.do(*["undo"] * len(one.split(" | ")), other)
    assert (trip.shown_to_the_players() == first) == alike


@pytest.mark.parametrize(
    "trap, hp",
    [
        ('"2 in 6" d6 roll=2 damage=4', [16, 20, 20]),
        ('"2 in 6" d6 roll=3,3,1 damage=4', [20, 20, 16]),
        ('"2 in 6" d6 roll=3,3,3', [20, 20, 20]),
        ("35% 5 roll=36,35", [20, 15, 20]),
        ("always 5 on=ana", [20, 15, 20]),
        ("always 5 save=poison,20", [20, 20, 20]),
        ("always 5 save=poison,1", [15, 20, 20]),
        ("always 5 save=breath,20 half", [18, 20, 20]),
        ("always 1 save=poison,20 then=dead", [19, 20, 20]),
        ("always 1 save=poison,1 then=dead", [0, 20, 20]),
    ],
)
def test_a_trap_springs_on_the_first_whom_it_catches(expedition, trap, hp):
    trip = expedition("Ana", "Bor", "Cleo")
    trip.do("march cleo ana bor", f"trap {trap}")
    assert trip.each("hp") == hp


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_trap_may_leave_an_effect(expedition, ruleset):
    trip = expedition(ruleset=ruleset)
    trip.do('trap always 0 then="asleep for 3 turns"')
    assert trip["Ana"].effects == {"asleep": 30}


def test_the_chronicle_tells_of_a_trap_before_the_death(expedition):
    trip = expedition("Ana")
    trip.do("trap always 999")
    assert trip.chronicle().index("A trap springs") < trip.chronicle().index("Ana dies")
