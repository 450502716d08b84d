"""A key's own rule for wandering checks."""

import json

import pytest

from tests.fights import write

ROOMS = "\n\n## 1. Gate\nDust.\n\n## 2. Hall\nDust.\n"
TWO_LEVELS = (
    "Check for wandering monsters every 2 turns, 1 in 6. On the second level check every turn, 2 in 6."
)


@pytest.mark.parametrize(
    "text, rule",
    [
        (TWO_LEVELS + ROOMS, "every 2 turns, 1 in 6; level 2: every turn, 2 in 6"),
        ("## Wandering monsters\n\nCheck every 3 turns; 2 in 6." + ROOMS, "every 3 turns, 2 in 6"),
        (
            "Roll for random encounters every other turn: they come on 5-6 on d6." + ROOMS,
            "every 2 turns, 2 in 6",
        ),
        ("Check for wandering monsters once an hour (15%)." + ROOMS, "every 6 turns, 15%"),
        (ROOMS + "\nWandering monsters: check every third turn.", "every 3 turns"),
        ("On the road, check for wandering monsters each day, 2 in 6." + ROOMS, ""),
        (ROOMS + "The noise brings a check for wandering monsters every turn, 3 in 6.", ""),
        ("The tide rises every 2 turns, and 1 in 6 slip." + ROOMS, ""),
    ],
)
def test_the_rule_is_a_guess_from_the_keys_prose(cli, text, rule):
    checks = json.loads(cli("adventure", write("key.md", text), "--ruleset", "odnd", "--json").out)["checks"]
    assert checks["rule"] == rule and all(sentence in text for sentence in checks["guesses"])


@pytest.mark.parametrize(
    "script, marks, meets_on",
    [
        ("depth 1", ".x.x.x", 6),
        ("depth 2", "xxxxxx", 5),
        ("depth 3", ".x.x.x", 6),
        ("depth 2 | checks every 3 turns, 3 in 6", "..x..x", 4),
        ("depth 2 | checks every 3 turns | adventure key.md", "..x..x", 6),
        ("depth 2 | checks level 2: 3 in 6", "xxxxxx", 4),
        ("depth 1 | checks game", "xxxxxx", 6),
        ("depth 1 | option check_every=3", "..x..x", 6),
        ("depth 1 | adventure other.md", "xxxxxx", 6),
        ("depth 1 | adventure other.md | adventure key.md", ".x.x.x", 6),
    ],
)
def test_it_is_used_level_by_level_until_the_gm_changes_it(expedition, script, marks, meets_on):
    trip = expedition()
    write("other.md", "# Other\n\n## 1. Cave\nMud.\n")
    trip.open_key(TWO_LEVELS + ROOMS)
    trip.do(script)
    assert trip.coming("check") == marks
    for face in (meets_on - 1, meets_on):
        trip.do(f"wait {marks.index('x') + 1} check={face}")
        assert bool(trip.meeting) == (face == meets_on)


@pytest.mark.parametrize(
    "rule, reason",
    [
        ("often", "no rule for checks"),
        ("every 15 minutes", "no whole number of turns"),
        ("7 in 6", "no chance"),
        ("every 2 turns, 1-2 on 2d6", "can't be used"),
        ("levels 2+: every turn", "can't be used"),
        ("level 2 and below: every turn", '"below" can\'t be used'),
        ("twice a turn, 1 in 6", '"twice" can\'t be used'),
        ("every 2 days, 1 in 6", "can't be used"),
        ("every d4 turns, 1 in 6", '"d4" can\'t be used'),
        ("every 2 turns, and on level 2 every 3 turns", '"3" can\'t be used'),
    ],
)
def test_a_rule_that_is_refused(expedition, rule, reason):
    trip = expedition()
    trip.refuse(f"checks {rule}", "No dungeon key")
    trip.open_key(ROOMS)
    trip.refuse(f"checks {rule}", reason)


@pytest.mark.parametrize(
    "script, rule, marks",
    [
        ("wait 6 check=1,1", "Check for wandering monsters every 3 turns.", "..x..x"),
        ("go 2", "Check for wandering monsters every 3 turns.", "..x..x"),
        ("checks every 6 turns | go 2", "Check for wandering monsters every 3 turns.", ".....x"),
        ("go 2", "", "xxxxxx"),
    ],
)
def test_an_edited_rule_is_used_without_reopening_the_key(expedition, script, rule, marks):
    trip = expedition()
    trip.open_key(TWO_LEVELS + ROOMS)
    trip.do("go 1")
    write("key.md", rule + ROOMS)
    assert "not needed" not in trip.do(script)
    assert trip.coming("check") == marks


def test_an_edit_elsewhere_in_the_key_leaves_the_gms_rule(expedition):
    trip = expedition()
    trip.open_key(TWO_LEVELS + ROOMS)
    trip.do("go 1 | checks every 3 turns")
    write("key.md", TWO_LEVELS + ROOMS + "Bones.")
    trip.do("go 2")
    assert trip.coming("check") == "..x..x"


def test_a_correction_keeps_each_step_under_the_rule_that_it_had(expedition):
    trip = expedition()
    trip.open_key(TWO_LEVELS + ROOMS)
    trip.do("go 1 | damage ana 1 | wait 6 check=1,1,1")
    write("key.md", "There are no wandering monsters here, so make no checks." + ROOMS)
    assert "no checks" in trip.do("go 2")
    trip.do("wait 600 | drop 4")
    assert (trip.minutes, trip["Ana"].hp, trip.coming("check")) == (6060, 20, "......")


@pytest.mark.parametrize(
    "typed, rule",
    [
        ("levels 3-2: no checks", "level 2: no checks; level 3: no checks"),
        ("levels 1, 2 and 4: 1 in 8", "level 1: 1 in 8; level 2: 1 in 8; level 4: 1 in 8"),
        ("level 2, 1 in 8", "level 2: 1 in 8"),
        ("one check every twenty minutes", "every 2 turns"),
        ("every half hour, 1 in 6", "every 3 turns, 1 in 6"),
        ("roll d6, on a 1 or 6", "2 in 6"),
        ("5+ on d6", "2 in 6"),
        ("roll d6: on 4 or more", "3 in 6"),
        ("roll d20, on 3 or less", "3 in 20"),
    ],
)
def test_ways_to_write_a_rule(expedition, typed, rule):
    trip = expedition()
    trip.open_key(ROOMS)
    assert trip.do(f"checks {typed}").endswith(f"wanderers: {rule}.")
