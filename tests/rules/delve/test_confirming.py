"""The GM's answers about rooms, and a room's memory when the key changes."""

from pathlib import Path

import pytest

from tests.fights import write

HALL = "## 1. Hall\nThere are 3 ogres by the gate. A niche hides 50 gp.\n"
CRYPT = "## 2. Crypt\n4 orcs. Treasure: 200 gp.\n"
WELL = "## 3. Well\n2 goblins. Treasure: 7 gp.\n"
APPENDIX = """## Appendix: Monsters
Gloomwing: AC 5, HD 2, hp 9

| Name | AC | HD | hp |
|-|-|-|-|
| Murk | 3 | 1 | 6 |
"""
KEY = f"# Mill\n{HALL}{CRYPT}{WELL}{APPENDIX}"
SHIFTED = "# Mill\n## 1. Porch\nBare.\n" + HALL.replace("1.", "2.") + CRYPT.replace("2.", "3.")
SHIFTED += WELL.replace("3.", "4.")
WIN = "fight | start | damage @foes 99"


@pytest.fixture
def trip(expedition):
    trip = expedition(check_every=0)
    trip.open_key(KEY)
    return trip


def test_guesses_are_told_as_guesses_and_a_sure_room_has_none(trip):
    assert "Guesses, until you confirm, fight or loot. Counted: 3 Ogre, 50 gp." in trip.do("go 1")
    assert "Guesses" not in trip.do("go 2")
    assert "Guesses" in trip.do("go 1")


@pytest.mark.parametrize("accepting", ["confirm", "loot", "fight | settle", "go 2 | confirm 1"])
def test_an_answer_stands_until_the_rooms_own_text_changes(trip, accepting):
    assert "Guesses" not in trip.do("go 1", accepting, "go 1")
    write("key.md", KEY.replace("4 orcs", "5 orcs").replace("by the", "by\nthe"))
    assert "Guesses" not in trip.do("go 1")
    write("key.md", KEY.replace("3 ogres", "2 ogres"))
    assert "Guesses" in trip.do("go 1")


@pytest.mark.parametrize(
    ("correction", "left"), [("room treasure=10gp", "3 Ogre"), ("meeting 2 orcs here", "50 gp")]
)
def test_a_guess_that_was_replaced_is_not_told_as_counted(trip, correction, left):
    assert f"Counted: {left}." in trip.do("go 1", correction, "go 2 | go 1")


def test_a_struck_guess_is_gone_and_can_be_undone(trip):
    trip.do("go 1 | confirm monsters=none")
    assert trip.meeting is None and "avoids" not in trip.chronicle()
    assert trip.do("go 2 | go 1") and trip.meeting is None
    trip.do("undo | undo | undo")
    assert trip.monsters == {"Ogre": 3}


def test_a_room_that_is_prepared_is_not_entered(trip):
    trip.do('confirm 1 monsters="2 orcs|Grub: fighter 3; hp 14" treasure="9 gp" things="a rope"')
    assert (trip.rooms, trip.meeting) == ({}, None)
    trip.do("go 1", WIN, "settle")
    assert (trip.treasure, trip.rooms) == (9, {"1": ("cleared", True)}) and list(trip.to_share.values()) == [
        1
    ]


def test_an_answer_is_run_again_with_no_key(trip):
    trip.do('go 1 | confirm monsters="Grub: fighter 3; hp 14" treasure=9', WIN, "settle")
    Path("key.md").unlink()
    trip.do("amend 1 add Anna: fighter 3; hp 17")
    assert (trip.names, trip.treasure, trip.rooms) == (["Anna"], 9, {"1": ("cleared", True)})


def test_correcting_an_answer_carries_through(trip):
    trip.do('go 1 | confirm monsters="Grub: fighter 3; hp 14" treasure=9 | loot | fight')
    trip.do('amend 4 confirm monsters="Grub: fighter 3; hp 11" treasure=12')
    assert (trip["Grub"].hp, trip.treasure) == (11, 12)
    trip.do("drop 4")
    assert (len(trip.names), trip.treasure) == (4, 50)


@pytest.mark.parametrize(
    ("text", "monsters", "hp"),
    [
        ("Grub: fighter 3; AC 4; hp 14", {"Grub": 1}, 14),
        ('2 cultists (AC 7, HD 1, hp 5, MV 9")', {"Cultist": 2}, 5),
        ("4 guards: AC 4; HD 1; hp 3", {"Guard": 4}, 3),
        ("Thug hp=6 ac=5 hd=1", {"Thug": 1}, 6),
        ("Chief from=orc hp=8", {"Chief": 1}, 8),
        ("2 gloomwings", {"Gloomwing": 2}, 9),
        ("Murk", {"Murk": 1}, 6),
        ("2 hobgob|Gloomwing", {"Hobgoblin": 2, "Gloomwing": 1}, 9),
    ],
)
def test_a_meeting_takes_what_add_takes_and_the_room_keeps_it(trip, text, monsters, hp):
    trip.do("go 2", f"meeting {text} here", "go 3 | go 2")
    assert trip.monsters == monsters
    trip.do("fight")
    assert trip[trip.names[-1]].hp == hp


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("meeting 2 zorks here", "no monster of the adventure or the library"),
        ("meeting Grub: fighter 3; hp many here", "hp"),
        ('confirm monsters="2 zorks"', "no monster"),
        ('room treasure="3 gems at"', "gems"),
        ("room depth=0", "out of range"),
        ("room", "Say cleared"),
    ],
)
def test_a_bad_correction_changes_nothing(trip, line, reason):
    trip.do("go 1")
    trip.refuse(line, reason)


def test_room_corrects_the_treasure_and_the_depth(trip):
    trip.do('go 2 | room treasure="30 gp" depth=3')
    assert (trip.depth, trip.monsters) == (3, {"Orc": 4})
    trip.do("depth 1 | go 2", WIN, "settle")
    assert (trip.depth, trip.treasure) == (3, 30)


def test_confirming_keeps_wounds_and_surprise(trip):
    trip.do("go 2 | fight | set orc1 hp=1 | start | settle | go 2 | meeting surprised=foes")
    trip.do('confirm monsters="4 Orc|ogre"')
    assert (trip.monsters, trip.meeting.surprised) == ({"Orc": 4, "Ogre": 1}, ("foes",))
    trip.do("fight")
    assert trip["Orc 1"].hp == 1


def test_a_fight_is_settled_in_its_own_room_after_the_numbers_shift(trip):
    trip.do("go 2", WIN)
    write("key.md", SHIFTED)
    trip.do("settle")
    assert (trip.treasure, trip.room, trip.rooms) == (200, "3", {"3": ("cleared", True)})
    assert [trip.do(f"go {number}") and trip.monsters for number in "234"] == [{"Ogre": 3}, {}, {"Goblin": 2}]
    trip.do("amend 1 add Anna: fighter 3; hp 17")
    assert trip.treasure == 200


@pytest.mark.parametrize(
    ("edited", "cleared"),
    [
        (KEY.replace("Crypt", "Tomb"), "2"),
        (KEY.replace("4 orcs", "5 orcs"), "2"),
        (SHIFTED.replace("4 orcs", "5 orcs"), "3"),
        (SHIFTED.replace("Crypt", "Tomb"), "3"),
        (f"# Mill\n{HALL}{WELL.replace('3.', '2.')}", "old 2"),
    ],
)
def test_memory_follows_the_title_or_else_the_text(trip, edited, cleared):
    trip.do("go 2 | room cleared")
    write("key.md", edited)
    trip.do("go 1")
    assert trip.rooms[cleared] == ("cleared", False) and len(trip.rooms) == 2
    write("key.md", KEY)
    trip.do("go 2")
    assert trip.meeting is None


def test_things_that_were_left_stay_in_their_room_when_the_numbers_shift(trip):
    trip.do('go 2 | room things="a rope" | loot | go 1')
    write("key.md", SHIFTED)
    trip.do("go 3")
    assert "room 3" in trip.left_lying()


def test_a_deleted_key_still_gives_its_treasure(trip):
    trip.do("go 2", WIN)
    Path("key.md").unlink()
    trip.do("settle")
    assert trip.treasure == 200


@pytest.mark.parametrize(
    ("other", "moved_away", "word", "remembers"),
    [
        (KEY.replace("Mill", "Barrow"), True, "", False),
        (KEY.replace("2 goblins", "a troll"), True, "", False),
        (KEY, False, "", False),
        (KEY, True, "", True),
        (KEY, True, "same=no", False),
        (KEY, False, "same", True),
        (KEY.replace("Crypt\n4", "Tomb\n5"), False, "same", True),
    ],
)
def test_an_adventure_takes_no_others_memory_unasked(trip, other, moved_away, word, remembers):
    trip.do("go 2 | room cleared")
    if moved_away:
        Path("key.md").unlink()
    trip.do(f"adventure {write('new/key.md', other)} {word} | go 2")
    assert (trip.meeting is None) == remembers


def test_monsters_that_are_typed_for_a_room_replace_its_guess(trip):
    trip.do("go 1", "meeting 2 orcs here")
    assert "Room 1 holds 2 Orc; 9." in trip.do("room treasure=9")
    assert "Ogre" not in trip.do("go 2", "go 1") and trip.monsters == {"Orc": 2}
