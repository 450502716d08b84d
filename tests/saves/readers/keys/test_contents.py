"""What is in a room is exact, proposed or flagged, and never silently wrong."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.treasure import parse_treasure
from affray.rules.registry import game_named
from affray.saves.content.library import Library
from tests.fights import write
from tests.saves.readers.keys.reading import counts, read, room, unread, unticked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Goblins x5, a pair of gnolls, a dozen kobolds and 2-8 zombies.",
            "5 Goblin, 2 Gnoll, 12 Kobold, 2d4 Zombie",
        ),
        ("A trio of ghouls, a couple of orcs and a brace of wolves.", "3 Ghoul, 2 Orc, 2 Wolf"),
        ("3 zombies attack at once.", "3 Zombie"),
        ("Two hundred orcs and a score of wolves.", "200 Orc, 20 Wolf"),
        ("A hundred and twenty-five orcs, and 2 dozen ghouls.", "125 Orc, 24 Ghoul"),
        ("A half-dozen orcs and three pairs of wolves.", "6 Orc, 6 Wolf"),
        ("Twenty-four orcs and half a dozen wolves.", "24 Orc, 6 Wolf"),
        ("Monsters: Giant, Hill (2); Red Dragon (asleep).", "2 Hill Giant, 1 Red Dragon"),
        ("Between 2 and 8 orcs, and between two and five Imps (AC 6, HD 2).", "2d4 Orc, d4+1 Imp"),
        ("Giant rats (6) nest here: AC 7, HD 1/2.", "6 Giant Rat"),
        ("His pet **moor\nlion** (HD 3, AC 6) waits.", "1 Moor Lion"),
        ("Green slime clings to the roof.", "1 Green Slime"),
        ("Steps lead up to an ogre.", "1 Ogre"),
        ("The troll lurks under the bridge.", "1 Troll"),
        ("A band of 3 hungry, angry ghouls.", "3 Ghoul"),
        ("A goblin chief and 4 goblin archers.", "1 Goblin Chief, 4 Goblin Archer"),
        ("An ogre guards the door, which is watched by 2 **bog things**.", "1 Ogre, 2 Bog Thing"),
        ("Four goblins dice here.\n\nGoblins: AC 6, HD 1", "4 Goblin"),
        ("4 goblins (AC 6, HD 1). The goblins are bored.", "4 Goblin"),
        ("Three crabs hide here.\nBrine Crab (AC 3, HD 2)", "3 Brine Crab"),
        ("In the straw sleep 13 very angry giant rats (HD 1/2, AC 7).", "13 Giant Rat"),
        ("2 orcs sit here, and 3 more orcs stand behind.", "2 Orc, 3 Orc"),
        ("Behind the statues (all headless) hide 3 orcs.", "3 Orc"),
        ("2 Imps (AC 2, HD 2 each) guard 5 halberds and 3 quivers.", "2 Imp"),
        ("~~3 orcs~~ 2 kobolds.", "2 Kobold"),
        ("A statue of a dragon. Goblin tracks. A troll statue. An ogre's club.", ""),
        ("3 goblin corpses, two dead orcs and the bones of 4 kobolds. No ghouls.", ""),
        ("3 barrels, 4 doors and 10 feet of rope. It does 1d6 damage for 2 turns.", ""),
    ],
)
def test_monsters_that_are_understood(text, expected):
    found = room(text)
    assert (counts(found), unread(found)) == (expected, [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("7 stirges hang from the roof.", "7 stirges"),
        ("A grey zorg hides in the dark.", "A grey zorg"),
        ("3 zorg guard the door.", "3 zorg"),
        ("A solitary screamer hangs here.", "A solitary screamer"),
        ("Behind the door are a dozen angry villagers.", "a dozen angry villagers"),
        ("Brother Anselm is chained to the wall.", "Brother Anselm"),
        ("Something drops, and fights as a 2 HD beast.", "2 HD"),
        ("A cistern, guarded by angry zorg.", "angry zorg"),
        ("This is the bolt-hole of **Rudd**, a small cutpurse.", "Rudd"),
        ("It takes 3 ogres to lift the gate.", "3 ogres"),
        ("Encounter: Sprites (10)", "Sprites (10)"),
        ("Orcs sleep here.", "Orcs"),
        ("If the gong sounds, 6 orcs arrive.", "6 orcs"),
        ("3 zombies attack if the urn is opened.", "3 zombies"),
        ("There is a 2 in 6 chance that an ogre is here.", "an ogre"),
        ("The 3 orcs in room 2 hear any noise.", "3 orcs"),
        ("Noise brings 3 orcs from room 2.", "3 orcs"),
        ("Perhaps 3 orcs are here.", "3 orcs"),
        ("3 orcs lived here.", "3 orcs"),
        ("A skeleton lies on the floor.", "A skeleton"),
        ("Hunting trophies hang here (a stag and an ogre).", "an ogre"),
        ("Two statues: an ogre and a troll.", "an ogre"),
        ("Corpses fill the pit: 3 orcs and 2 goblins.", "3 orcs"),
        ("3 orcs, all dead.", "3 orcs"),
        ("3 orcs (slain).", "3 orcs"),
        ("3 goblin cooks.", "3 goblin cooks"),
        ("The door is AC 5.", "AC 5"),
        ("3 Imps (AC 5, HD 1, hp 3, 4)", "Imps (AC 5"),
        ("3 Imps (AC 5, HD 1, hp 3, 4, 5, 6)", "Imps (AC 5"),
        ("9999 orcs.", "9999 orcs"),
    ],
)
def test_monsters_in_doubt_are_left_out_and_shown(text, words):
    found = room(text)
    assert not found.monsters and words in [*unread(found), *unticked(found)][0]


@pytest.mark.parametrize(
    "text",
    [
        "Up to 6 orcs.",
        "Under 10 orcs.",
        "At most 6 Imps (AC 6, HD 2).",
        "Over 600 gp.",
        "Treasure: between 200 and 600 gp.",
        "A salt wraith.",
    ],
)
def test_a_limit_or_a_qualified_name_is_only_a_guess(text):
    found = room(text)
    assert (found.monsters or found.treasure) and found.guesses and not found.exact


def test_some_of_those_counted_are_not_counted_again():
    found = room("Four ghouls feed. One ghoul limps. Six orcs and their chief watch.")
    assert (counts(found), unticked(found)) == ("4 Ghoul, 6 Orc", ["One ghoul", "their chief"])


def test_figures_come_from_the_key_before_the_library():
    named, printed = read("1. A. 2 orcs (hp 3, 5).\n2. B. 3 Orcs (AC 2, HD 3, hp 9 each). It is cold.").rooms
    assert (named.monsters[0].entry["ac"], named.monsters[0].hit_points) == (2, (3, 5))
    assert printed.monsters[0].entry["hp"] == 9 and "cold" not in printed.monsters[0].entry["notes"]


@pytest.mark.parametrize("points", ["hps 4,5,6", "(h.p. 4, 5, 6)", "(HTK 4, 5, 6)", "(hits: 4, 5, 6)"])
def test_hit_points_under_their_other_names(points):
    found = room(f"3 orcs {points} play cards.")
    assert (found.monsters[0].hit_points, unread(found)) == ((4, 5, 6), [])


@pytest.mark.parametrize("points", ["3, 4", "3, 4, 5, 6"])
def test_a_repeated_stat_line_is_flagged_too_if_its_hit_points_do_not_fit(points):
    first, second = read(
        f"1. A. 3 Imps (AC 5, HD 1, hp 3, 4, 5)\n2. B. 3 Imps (AC 5, HD 1, hp {points})"
    ).rooms
    assert (counts(first), counts(second)) == ("3 Imp", "") and second.unread


@pytest.mark.parametrize("points", ["hp 4, 5", "hp 4, 5, 6, 7"])
def test_a_list_of_hit_points_of_the_wrong_length_is_flagged_and_not_used(points):
    found = room(f"3 orcs ({points}) play cards.")
    assert (counts(found), found.monsters[0].hit_points) == ("3 Orc", ())
    assert points in unread(found)[0]


@pytest.mark.parametrize(
    ("text", "flagged"),
    [
        ("3 orcs sit here (hp 4, 5, 6).", ["hp 4, 5, 6"]),
        ("3 orcs with 4, 5 and 6 hit points.", ["4, 5 and 6 hit points"]),
        ("An ogre grins. The ogre (hps 18) lights a fire.", ["hps 18"]),
        ("3 orcs. The pool heals 2 hp, and the spikes do 3 hp damage.", []),
    ],
)
def test_hit_points_that_follow_no_name_are_flagged(text, flagged):
    assert unread(room(text)) == flagged


def test_a_repeated_stat_line_reads_as_it_would_alone():
    lines = [
        f"{count} Imps (AC 5, HD 1, hp {hp}, D 1-4, glows blue)."
        for count, hp in (
            (2, "3, 4"),
            (3, "5, 6, 7"),
            (4, "2 each"),
            (12, "8 each"),
            ("2d4", "3 each"),
            (2, "4, 4"),
        )
    ]
    together = read("\n".join(f"{n}. Hall. {line}" for n, line in enumerate(lines, 1))).rooms
    alone = [room(line) for line in lines]
    assert [(one.monsters, one.marks, one.proposals) for one in together] == [
        (one.monsters, one.marks, one.proposals) for one in alone
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,200gp, 60 S.P. and fifty gold pieces.", "1,200 gp, 60 sp, 50 gold"),
        ("6 orcs. Each has 2d6 sp.", "12d6 sp"),
        ("6 orcs. Each guard has 1 gp. They keep 2 sp each.", "6 gp, 12 sp"),
        ("2 wolves. Each of them has 1 gp. The wolves have 2 sp each.", "2 gp, 4 sp"),
        ("4 orcs dice. (Bored) Loot: each orc is holding 2 gp.", "8 gp"),
        ("2d4 orcs with 3 gp and 5 sp each.", "2d4x3 gp, 2d4x5 sp"),
        (
            "3 gems worth 100 gp each, a necklace (500 gp) and a chest (200 gp).",
            "3 gems at 100 gp, necklace at 500 gp, 200 gp",
        ),
        ("2 rubies worth 300 gp in all, and a 50 gp gem.", "rubies at 300 gp, 1 gem at 50 gp"),
        ("Ogre (AC 5, HD 4+1, 200 gp). 1d6 x 10 cp.", "200 gp, 1d6 x 10 cp"),
        ("Bran has S:12 I:10 W:9 C:11, and Wat has W 8 C 14.", ""),
        ("Two hundred gold pieces.", "200 gold"),
        ("3 gems worth 150 gp.", "gems at 150 gp"),
        ("Three sacks, 100 sp in each.", "300 sp"),
        ("4 bags of 50 gp.", "200 gp"),
        ("There are two chests. Each chest holds 10 gp.", "20 gp"),
        ("4 orcs. Each has 2 gp; their chief has 40 gp.", "8 gp, 40 gp"),
        ("Treasure: 3000 gp, 2 gems at 50, 3 rubies @ 10 gp.", "3000 gp, 2 gems at 50, 3 rubies at 10 gp"),
        ("2 gems at 50 gp in all.", "gems at 50 gp"),
        ("2 gems valued at 50 gp.", "gems at 50 gp"),
        ("Coins worth 45 gp, and 7x 50gp gems.", "45 gp, 7 gems at 50 gp"),
        ("Two gems (50 gp, 100 gp), 10 gp.", "gems at 50 gp, valuables at 100 gp, 10 gp"),
        ("The mirror weighs 400 coins.", ""),
        ("3 gold rings and 2 silver daggers.", ""),
    ],
)
def test_treasure_that_is_understood(text, expected):
    assert room(text).treasure == expected


@pytest.mark.parametrize(
    "text",
    [
        "He sells rope at 5 gp.",
        "The toll is 5 gp.",
        "A 100 gp reward is posted.",
        "Rumour says that 5,000 gp lies below.",
        "There is a 50% chance of 100 gp.",
        "The 300 gp in room 2 is his.",
        "1.200 gp.",
        "1 500 sp.",
        "2k gp.",
        "10 pp.",
        "4 gems.",
        "Each chest holds 10 gp.",
        "9 orcs snore. The two biggest have 20 gp each.",
        "9 orcs snore. The rest have 2d6 gp each.",
        "9 orcs, three of whom have 20 gp each.",
        "9 orcs snore. Each prisoner has 10 gp.",
        "Treasure type C.",
        "She offers a potion of healing for sale.",
        "2 potions.",
    ],
)
def test_treasure_in_doubt_is_left_out_and_shown(text):
    found = room(text)
    assert (found.treasure, found.gear) == ("", ()) and (found.unread or unticked(found))


@pytest.mark.parametrize(
    ("text", "treasure"),
    [("A ruby worth 500 lies here.", "ruby at 500"), ("The view is worth 500 steps.", "")],
)
def test_a_worth_with_no_coin_counts_only_for_a_valuable(text, treasure):
    assert room(text).treasure == treasure


def test_gear():
    found = room(
        "2 torches burn on the wall. A +1 dagger, 2 potions of healing, "
        "a wand of fear (7 charges), 10 arrows +1,\n"
        "a Potion of Gills and a scroll (sleep). A box holds 3 torches. His sword +1 to hit is a boast."
    )
    assert found.gear == (
        "Dagger +1",
        "2 Potion of Healing",
        "Wand of Fear (7 left)",
        "10 Arrow +1",
        "Potion of Gills",
        "Scroll of Sleep",
        "3 Torch",
    )


def test_marks_and_powers():
    found = room("Dark. 2 **ghouls** crouch over 20 gp and a sword +1. Imp (AC 5, HD 1, glows).")
    assert [(found.text[one.start : one.end], one.meaning) for one in found.marks] == [
        ("2 **ghouls", "monster"),
        ("20 gp", "treasure"),
        ("a sword +1", "gear"),
        ("Imp (AC 5, HD 1", "monster"),
    ]
    assert [power.name for power in found.powers] == ["Ghoul's Touch"] and not found.unread


def test_the_gms_own_library_serves(home):
    write(
        home / "library" / "mine.toml",
        'ruleset = "odnd"\n[[power]]\nname = "Wail"\ndamage = "d4"\n'
        '[[gear]]\nname = "Moon Salve"\nheal = "d4"\n'
        '[[combatant]]\nname = "Fen Hag"\nhd = 3\nac = 5\npowers = ["Wail"]\n',
    )
    found = room("Two fen hags brew a moon salve.")
    assert (counts(found), found.gear, found.powers[0].name) == ("2 Fen Hag", ("Moon Salve",), "Wail")


def test_the_other_games_own_words():
    found = room("4 Ssu and a small Dlaqó wait by 30 Káitars.", "ept")
    assert (counts(found), found.treasure, unread(found)) == ("4 Ssú, 1 Dlaqó (small)", "30 Káitars", [])
    found = room("2 Imps (hp 9; armour 2; damage rating 3). Ogre (AC 5, HD 4, hp 20).", "wizards-realm")
    assert (counts(found), found.monsters[0].entry["armour"], len(found.unread)) == ("2 Imp", 2, 1)


PIECES = [
    "1.",
    "2.",
    "12a)",
    "## ",
    "Room 3",
    "Level 2",
    "Wandering monsters (d6)",
    "Roll 1d4:",
    "1-2",
    "00",
    "6+",
    "0",
    "\n",
    "\n",
    "\n\n",
    "\n1. ",
    "\n2. ",
    "**",
    "(",
    ")",
    ",",
    ".",
    ":",
    "-",
    "+1",
    "x",
    "orcs",
    "Ogre",
    "a",
    "the",
    "of",
    "3",
    "2d4",
    "d0",
    "dozen",
    "AC 5",
    "HD 2",
    "hp 3, 4",
    "hp",
    "gp",
    "gems",
    "worth",
    "each",
    "potion",
    "ring",
    "sword",
    "Treasure:",
    "Monsters:",
    "½",
    "²",
    "İ",
    "é",
    "~~",
    "their",
    "chief",
    "type",
]


@pytest.mark.slow
@settings(max_examples=150)
@given(st.lists(st.sampled_from([*PIECES, "|", "\n|d6|a|\n|-|-|\n|1|"]), max_size=40))
def test_any_text_is_read_or_refused(pieces):
    try:
        adventure = read("1. " + " ".join(pieces))
    except AffrayError as refusal:
        assert "no rooms" in str(refusal)
        return
    assert len({one.number.lower() for one in adventure.rooms}) == len(adventure.rooms)
    for one in adventure.rooms:
        edges = [0, *(edge for mark in one.marks for edge in (mark.start, mark.end)), len(one.text)]
        assert edges == sorted(edges)
        parse_treasure(Rulebook(game_named("odnd")), one.accepting(one.proposals).treasure)


@pytest.mark.parametrize("ruleset", ["odnd", "basic"])
def test_the_librarys_men_are_known_in_the_plural(ruleset):
    names = [one.name for one in Library(game_named(ruleset)).sources() if one.name.endswith(("man", "Man"))]
    assert names
    for name in names:
        assert counts(room(f"3 {name[:-2].lower()}en.", ruleset)) == f"3 {name}"


def test_a_thing_named_after_a_gem_is_no_gem():
    found = room("A jar holds an Excellent Ruby Eye, and a ruby.", "ept")
    assert (found.gear, unticked(found)) == (("Excellent Ruby Eye",), ["a ruby"])


@pytest.mark.parametrize("number", ["Two or three dozen", "1d4 dozen", "A few dozen", "Several hundred"])
def test_part_of_a_number_is_never_taken_for_the_whole(number):
    hall = room(f"{number} orcs sleep here.")
    assert counts(hall) == "" and not hall.sure
