"""However a key is set out, the same rooms and tables are found."""

import pytest

from tests.saves.readers.keys.reading import counts, read

LAYOUTS = {
    "headings": "# Pit\n\n## {n}. {title}\n\n{text}\n\n",
    "headings with a word": "### Room {n}: {title}\n{text}\n\n",
    "headings with no mark": "## {n} {title}\n\n{text}\n\n",
    "underlined": "{n}. {title}\n--------\n{text}\n\n",
    "list": "{n}. {title}. {text}\n",
    "brackets": "({n}) {title}: {text}\n",
    "closing bracket": "{n}) {title} - {text}\n",
    "bold": "**{n}. {title}.** {text}\n\n",
    "bold number": "**{n}** {title}. {text}\n\n",
    "bold title": "{n}. **{title}** {text}\n",
    "bullets": "- **{n}. {title}:** {text}\n",
    "area": "Area {n} — {title}\n{text}\n",
    "hash": "#{n}: {title}. {text}\n",
    "tabs": "{n}\t{title}. {text}\n",
    "all ones": "1. {title}. {text}\n",
    "bare": "{n} {title}\n{text}\n\n",
}
ROOMS = [("Gate", "3 Orcs wait."), ("Well", "Dry. 20 gp."), ("Old Forge", "An ogre sleeps.")]


def summary(adventure):
    return [(room.number, room.title, counts(room), room.treasure) for room in adventure.rooms]


def numbers(text):
    return [room.number for room in read(text).rooms]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout(layout):
    layout = layout.removeprefix("# Pit\n\n")
    rooms = (layout.format(n=n, title=title, text=text) for n, (title, text) in enumerate(ROOMS, 1))
    adventure = read("# Pit\n\n" + "".join(rooms))
    assert summary(adventure) == [
        ("1", "Gate", "3 Orc", ""),
        ("2", "Well", "", "20 gp"),
        ("3", "Old Forge", "1 Ogre", ""),
    ]
    assert [room.text for room in adventure.rooms] == [text for _, text in ROOMS]
    assert adventure.title == "Pit" and not any(room.unread for room in adventure.rooms)


def test_rooms_in_a_markdown_table():
    key = "| Room | Name | Monsters | Treasure |\n|-|-|-|-|\n"
    key += "| 1 | Gate | 3 orcs | - |\n| 2 | Well | | 20 gp |\n"
    assert summary(read(key)) == [("1", "Gate", "3 Orc", ""), ("2", "Well", "", "20 gp")]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("| No. | Monster |\n|-|-|\n| 4 | orcs |\n| 2 | ogres |", [("1", "Gate", "4 Orc, 2 Ogre", "")]),
        ("| # | Creatures | hp |\n|-|-|-|\n| 2 | **Orcs** | 4 |", [("1", "Gate", "2 Orc", "")]),
        (
            "| # | Monsters |\n|-|-|\n| 2 | 4 orcs |\n| 3 | an ogre |",
            [("1", "Gate", "", ""), ("2", "", "4 Orc", ""), ("3", "", "1 Ogre", "")],
        ),
    ],
)
def test_a_column_of_numbers_counts_monsters_or_else_numbers_rooms(table, expected):
    assert summary(read(f"## 1. Gate\n\n{table}\n")) == expected


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("11. A.\n12. B.\n   12a. C.\n12b. D.\n13. E.", "11 12 12a 12b 13"),
        ("A1. Gate.\nA2. Well.\nB1. Pit.", "A1 A2 B1"),
        ("1-6 Shaft\nDeep.\n\n1-7 Gallery\nHigh.", "1-6 1-7"),
        ("1. Gate. The key opens room\n3. It is iron.\n2. Well.\n3. Pit.", "1 2 3"),
        ("1. Gate. The key opens room\n2. It is iron.\n2. Well.\n3. Pit.", "1 2 3"),
        ("1. Gate. hp 4\n2. Well. hp 5\n3. Pit. They fear those in\n#2. So they hide.", "1 2 3"),
        ("1. Gate.\n2. Den. 3 orcs, hp 4, 5,\n1. They snore.\n3. Pit.", "1 2 3"),
        ("1. Gate.\n2. Levers:\n   1. up\n   2. down\n   3. out\n3. Pit.", "1 2 3"),
        ("1. Gate.\n2. Levers:\n1. up\n2. down\n3. out\n3. Pit.", "1 2 3"),
        ("## 1. Gate\n1. up\n2. down\n3. out\n## 2. Pit", "1 2"),
        ("## 1. Gate\n### 3 Orcs\nThey wait.\n## 2. Pit\n## 3. End", "1 2 3"),
        ("## 1. Gate\n\n**2. Well.** Dry.\n\n## 3. Pit", "1 2 3"),
        ("# Pit\n## Hooks\n1. A debt.\n2. A dare.\n3. A map.\n## Key\n1. Gate.\n2. Well.", "1 2"),
        ("## 1. Introduction\nLong ago.\n## 2. The key\n### 1. Gate\n### 2. Well\n### 3. Pit", "1 2 3"),
        ("Check for wandering monsters on a d6 each turn.\n1. Gate.\n2. Well.", "1 2"),
        ("---\ntags: pit\n---\n1. Gate.\n<!--\n2. Cut.\n-->\n3. Pit.", "1 3"),
    ],
)
def test_which_numbers_are_rooms(key, expected):
    assert numbers(key) == expected.split()


def test_a_rooms_number_is_never_a_count():
    adventure = read("3. Goblins (AC 6, HD 1)\n4. Orcs\nRoom 5 Kobolds sleep here.\n6. Ogre")
    assert [counts(room) for room in adventure.rooms] == ["1 Goblin", "", "", "1 Ogre"]
    assert [room.sure for room in adventure.rooms] == [False, False, False, True]


@pytest.mark.parametrize(
    "second", ["## Level 2: The Deeps", "SECOND LEVEL", "Dungeon Level Two", "**Level II**"]
)
def test_numbers_that_begin_again_take_their_level(second):
    adventure = read(f"Level 1\n1. Gate.\n2. Stairs to level 2.\n\n{second}\n1. Pit. 2 orcs.\n2. End.")
    assert [(room.number, room.depth) for room in adventure.rooms] == [
        ("1", 1),
        ("2", 1),
        ("2-1", 2),
        ("2-2", 2),
    ]
    assert not adventure.warnings


@pytest.mark.parametrize(
    ("key", "expected", "warning"),
    [
        ("1. A.\n2. B.\n2. C.\n3. D.", "1 2 2.2 3", "number of an earlier room"),
        ("1. A.\n2. B.\n3. C.\n\n1. D.\n2. E.", "1 2 3 2-1 2-2", "begins the numbers again"),
        ("1. A.\n2 & 3. Cells. 2 orcs.\n4. B.", "1 4", "several numbers"),
        ("1. A.\n\n## Aside\n\n3 orcs guard 20 gp.\n\n2. B.", "1 2", "is in no room"),
        ("1. A.\n2. B.\n\nWandering monsters: 1-3 orcs, 4-6 kobolds.", "1 2", "no table under it"),
    ],
)
def test_what_is_odd_is_a_warning(key, expected, warning):
    adventure = read(key)
    assert [room.number for room in adventure.rooms] == expected.split()
    assert warning in " ".join(adventure.warnings)


@pytest.mark.parametrize(
    "appendix",
    [
        "## Appendix\n\n### Bog Thing\n\nAC 3, HD 2, D 1-8",
        "MONSTERS\nBog Thing: AC 3, HD 2, D 1-8",
        "## Figures\n\n| Name | AC | HD |\n|-|-|-|\n| Bog Thing | 3 | 2 |",
    ],
)
def test_an_appendix_gives_figures_and_is_no_part_of_the_last_room(appendix):
    first, last = read(f"1. Bog. 2 bog things.\n2. End. Bare.\n\n{appendix}").rooms
    assert (counts(first), first.monsters[0].entry["ac"], last.monsters, last.text) == (
        "2 Bog Thing",
        3,
        (),
        "Bare.",
    )


def rows(table):
    return [(row.low, row.high, counts(row)) for row in table.rows]


@pytest.mark.parametrize(
    "table",
    [
        "Wandering monsters (d6)\n1-3. 2d4 orcs\n4–5) An ogre\n6: Nothing",
        "## Wandering Monsters\n\n1 in 6 each turn.\n\n- 1-3: 2d4 orcs\n- 4-5: Ogre\n- 6: Nothing",
        "Random encounters, roll 1d6:\n1 to 3 - Orcs (2d4), who\nare lost\n4, 5 - 1 ogre\n6 - Nothing",
        "| d6 | Wandering monster | No. |\n|-|-|-|\n| 1-3 | Orcs | 2-8 |\n"
        "| 4-5 | Ogre | 1 |\n| 6 | Nothing | - |",
        "## Wandering\n\n|`dice: 1d6`|What|\n|-|-|\n|3 or less|2d4 orcs|\n|4-5|**Ogre**|\n|6+|Nothing|",
        "## Wandering\n\n|d6|What|d6|What|\n|-|-|-|-|\n|1-3|2d4 orcs|6|Nothing|\n|4-5|Ogre|||",
    ],
)
@pytest.mark.parametrize("key", ["{}\n\n1. Gate.\n2. Well.", "1. Gate.\n2. Well.\n\n{}"])
def test_a_wandering_table(key, table):
    adventure = read(key.format(table))
    (found,) = adventure.tables
    assert (found.dice, found.wandering, found.depths) == ("d6", True, ())
    assert rows(found) == [(1, 3, "2d4 Orc"), (4, 5, "1 Ogre"), (6, 6, "")]
    assert summary(adventure) == [("1", "Gate", "", ""), ("2", "Well", "", "")] and not adventure.warnings


def test_percentile_rows_gaps_and_overlaps():
    adventure = read("Finds (d%)\n01-50 Dust\n50-90 Bones\n96-00 A key")
    assert rows(adventure.tables[0]) == [(1, 50, ""), (50, 90, ""), (96, 100, "")]
    assert adventure.warnings == (
        "Finds: its rows overlap at 50.",
        "Finds: there is a gap: no row is for 91-95.",
    )


def test_a_table_in_a_room_is_not_in_it_and_takes_no_room():
    adventure = read("3. Font. Roll 1d4:\n1. Healed\n2. 2 orcs appear\n3. 50 gp\n4. Ill\n4. Pit.\n5. End.")
    assert summary(adventure) == [("3", "Font", "", ""), ("4", "Pit", "", ""), ("5", "End", "", "")]
    assert (adventure.tables[0].name, len(adventure.tables[0].rows)) == ("Room 3", 4)
    assert "2 orcs appear" in adventure.rooms[0].text


def test_tables_know_their_levels_and_each_other():
    table = "Wandering monsters{} (d2)\n1. 2 stirges\n2. Roll on the Oddities table\n\n"
    adventure = read(
        f"LEVEL 1\n\n{table.format('')}1. A.\n2. B.\n\nLEVEL 2\n\n{table.format('')}3. C.\n\n"
        f"{table.format(', levels 3-4')}Oddities (d2)\n1. A bell\n2. A draught"
    )
    assert [(one.depths, one.wandering) for one in adventure.tables[:3]] == [
        ((1,), True),
        ((2,), True),
        ((3, 4), True),
    ]
    assert len({one.name for one in adventure.tables}) == 4 and not adventure.tables[3].wandering
    stirges, onward = adventure.tables[0].rows
    assert (stirges.monsters, stirges.unread[0].text, onward.links[0].to) == ((), "2 stirges", "#Oddities")
    assert '"2 stirges" is unread' in adventure.warnings[0]


def test_a_column_for_each_level():
    key = "## Wandering monsters\n\n|d2|Level 1|Level 2|\n|-|-|-|\n|1|2 orcs|Ogre|\n|2|3 kobolds|Troll|"
    assert [(one.depths, counts(one.rows[1])) for one in read(key).tables] == [
        ((1,), "3 Kobold"),
        ((2,), "1 Troll"),
    ]


def test_the_rooms_before_level_2_are_on_level_1():
    key = "# Mill\n## Ground floor\n### 1. Yard\nMud.\n### 2. Loft\nHay.\n## Level 2\n### 3. Race\nWater."
    assert [one.depth for one in read(key).rooms] == [1, 1, 2]
