"""Only a whole sentence or field is exact. Prose proposes, and an unused figure is flagged."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.saves.readers.keys.reading import counts, read, room, unread, unticked

EXACT = {
    "4 orcs.": ["4 Orc"],
    "Monsters: 4 goblins, 1 hobgoblin": ["4 Goblin", "1 Hobgoblin"],
    "An ogre and 2d4 wolves.": ["1 Ogre", "2d4 Wolf"],
    "Goblins x5; two hundred orcs.": ["5 Goblin", "200 Orc"],
    "Treasure: 120 gp, 300 sp": ["120 gp", "300 sp"],
    "Treasure: 3 gems worth 50 gp each, a potion of healing and 6 torches.": [
        "3 gems at 50 gp",
        "Potion of Healing",
        "6 Torch",
    ],
    "Treasure: a sword +1, +3 vs undead and 40 gp.": ["Sword +1, +3 vs undead", "40 gp"],
    "2 Mill Eels (AC 7, HD 1+1, hp 5, 6, D 1-4)": ["2 Mill Eel"],
    "4 giant rats (AC 7, HD 1).": ["4 Giant Rat"],
    "Troll: AC 4, HD 6+3, hp 27": ["1 Troll"],
    "Odo, a 3rd level fighter in plate (hp 14).": ["Odo: fighter 3; plate; hp 14"],
}
WHOLE = list(EXACT)


@pytest.mark.parametrize("text", WHOLE)
def test_a_whole_sentence_or_field_is_exact(text):
    found = room(f"Straw covers the floor. {text}")
    assert [one.line for one in found.exact] == EXACT[text]
    assert found.sure and not found.guesses


@pytest.mark.slow
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(WHOLE), st.from_regex(r"zq[a-z]{1,6}", fullmatch=True), st.data())
def test_an_unknown_word_never_leaves_a_sentence_exact(text, word, data):
    words = text.removesuffix(".").split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    found = room(" ".join(words) + ".")
    assert not found.exact


@pytest.mark.parametrize(
    "text",
    [
        "If the gong sounds:\n- 4 orcs\n- 2 wolves",
        "The ledger lists\n300 gp.",
        "He will pay:\n\n300 gp.",
        "60 s.p. in arrears.",
        "4 orcs?",
        "See p. 12 orcs.",
        "Approx. 300 gp.",
        "Monsters: 200 gp",
    ],
)
def test_a_phrase_that_belongs_to_other_words_is_not_exact(text):
    found = room(text)
    assert not found.exact and found.guesses


def test_a_list_under_a_label_is_exact():
    found = room("Dusty.\n\nTreasure:\n- 200 gp\n- a sword +1")
    assert [one.line for one in found.exact] == ["200 gp", "Sword +1"] and found.sure


@pytest.mark.parametrize(
    "text", ["Rain drips from a cracked lintel.", "Two doors. A pit, 10' deep, does 1d6 damage."]
)
def test_a_room_with_nothing_in_it_is_sure(text):
    found = room(text)
    assert found.sure and not found.exact


def test_a_proposal_knows_its_words_and_can_be_turned_over():
    found = room("2 orcs guard 40 gp. If the gong sounds, 3 **ghouls** come.")
    assert [(one.kind, one.line, one.ticked, found.text[one.start : one.end]) for one in found.proposals] == [
        ("monsters", "2 Orc", True, "2 orcs"),
        ("treasure", "40 gp", True, "40 gp"),
        ("monsters", "3 Ghoul", False, "3 **ghouls"),
    ]
    assert found.guesses == ("2 orcs", "40 gp", "3 ghouls") and not found.sure
    other = found.accepting(one for one in found.proposals if not one.ticked)
    assert (counts(other), other.treasure, other.powers[0].name) == ("3 Ghoul", "", "Ghoul's Touch")


def test_prose_adds_none_to_a_stat_lines_monsters():
    found = room("4 Orcs (AC 6, HD 1). Two orcs dice, and 2 more orcs sleep. The orcs are bored.")
    assert (counts(found), unticked(found)) == ("4 Orc", ["Two orcs", "2 more orcs"])


@pytest.mark.parametrize(
    ("text", "gear"),
    [("20 arrows, 7 rations.", ("20 Arrow", "7 Ration")), ("Treasure: a silk robe", ("Silk robe",))],
)
def test_plain_things_are_proposed(text, gear):
    found = room(text)
    assert found.gear == gear and len(found.guesses) == len(gear)


@pytest.mark.parametrize(
    ("text", "name", "fields"),
    [
        ("Their chief Grub, a 3rd level fighter in plate (hp 14), waits.", "Grub", ("fighter", 3, 14)),
        ("Mother Ull, priest of Mab, level 5 (AC 7, hp 17).", "Mother Ull", ("cleric", 5, 17)),
        ("Gorm the Mighty (F4, AC 3, hp 22) waits.", "Gorm the Mighty", ("fighter", 4, 22)),
        ("Odo: thief 4; AC 7; hp 12", "Odo", ("thief", 4, 12)),
        ("Here sits Vesh (magic-user 3, AC 9, hp 8).", "Vesh", ("magic user", 3, 8)),
        ("A level 2 cleric named Wat prays here.", "Wat", ("cleric", 2, None)),
        ("Two 2nd-level fighters wait.", "Fighter", ("fighter", 2, None)),
    ],
)
def test_a_person_with_a_class_and_a_level_is_a_character(text, name, fields):
    found = room(text)
    (person,) = found.monsters
    assert (person.name, tuple(map(person.entry.get, ("profession", "level", "hp")))) == (name, fields)
    assert "side" not in person.entry and not found.unread and not unticked(found)


def test_a_class_and_level_that_only_compare_are_no_person():
    assert counts(room("Imp (AC 5, HD 2, Save Fighter 2). It casts as a 5th level cleric.")) == "1 Imp"


def test_words_that_a_character_cannot_take_are_named():
    (guess,) = room("Wat, a 2nd level cleric (hp 9, limps; spells: Light, Summon Eels).").proposals
    assert guess.ticked and guess.line == "Wat: cleric 2; hp 9; powers Light"
    assert guess.reason == "These words are not used: limps, Summon Eels."


def test_a_bad_statblock_is_flagged_and_the_rest_is_read():
    bad = "```statblock\nname: Imp\nsaves: [,,]\n```"
    first, second = read(f"## 1. Den\n\n{bad}\n\nEel (AC 7, HD 2).\n\n## 2. Hall\n\n3 orcs.").rooms
    assert (counts(first), counts(second), second.sure) == ("1 Eel", "3 Orc", True)
    assert "In this block, line 3" in first.unread[0].reason


def test_an_embedded_note_that_was_not_read_is_flagged():
    assert unread(room("![[Crypt]] ![[map.png]]")) == ["! Crypt"]


@pytest.mark.parametrize(
    ("text", "things", "sure"),
    [
        ("Treasure: sword +1, +2 against lycanthropes.", ["Sword +1, +2 vs lycanthropes"], True),
        ("Treasure: a +1 sword, +3 vs. trolls.", ["Sword +1, +3 vs trolls"], True),
        ("Treasure: a sword +1/+3 vs dragons.", ["Sword +1, +3 vs dragons"], True),
        ("Treasure: a sword +1 (+3 vs the undead).", ["Sword +1, +3 vs the undead"], True),
        ("Treasure: a sword +2/+1.", ["Sword +2/+1"], True),
        ("Treasure: a +1 silver short sword.", ["Silver short sword +1"], True),
        (
            "Treasure: Sword +1, +2 vs magic users and the enchanted.",
            ["Sword +1, +2 vs magic users and the enchanted"],
            True,
        ),
        (
            "Treasure: a flaming sword +1, +2 vs trolls, +3 vs undead and a shield +1.",
            ["Flaming sword +1, +2 vs trolls, +3 vs undead", "Shield +1"],
            True,
        ),
        ("Treasure: a sword +1, cursed.", ["Sword +1, cursed"], False),
        ("Treasure: a sword -1 (cursed), a mace +1.", ["Sword -1, cursed", "Mace +1"], False),
        ("A mace +1, +2 vs swamp things lies here.", ["Mace +1, +2 vs swamp things"], False),
        ("An axe +1, +3 vs giants hangs here.", ["Axe +1, +3 vs giants"], False),
    ],
)
def test_a_magic_weapon_keeps_all_that_is_said_of_it(text, things, sure):
    found = room(text)
    assert (list(found.gear), found.sure, unticked(found), unread(found)) == (things, sure, [], [])
    assert not found.monsters


def test_every_item_in_a_list_of_monsters_is_read_or_flagged():
    assert unread(room("Monsters: 4 orcs, 1 chief.")) == ["1 chief"]


def test_a_stranger_is_proposed_under_their_whole_name():
    assert unticked(room("Grak the Bold waits here.")) == ["Grak the Bold"]
