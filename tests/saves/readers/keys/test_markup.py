"""Markup, and whatever printing or pasting adds, changes no reading."""

import json
from pathlib import Path

import pytest

from tests.saves.readers.keys.reading import counts, read

FILLER = "\n".join(["The walls are bare, and the floor is swept."] * 12)
KEY = """THE OLD MILL
1. Hall. It is held by three{}goblins. They have 3 sp each.
{filler}
2. Pit. 4 skeletons lie here, on 200{}gp.
{filler}{}3. Den. Twenty-four orcs sit here.
"""


def summary(text):
    return [(room.number, counts(room), room.treasure, room.unread) for room in read(text).rooms]


@pytest.mark.parametrize(
    "page_break",
    [
        "\n\f{n}\n",
        "\n\n{n}\n\f",
        "\n{n}\n",
        "\n\n- {n} -\n\n",
        "\nPage {n} of 40\nThe Old Mill\n",
        "\n\n{n}\n\fTHE TROLL UNDER THE MILL\n\n",
        "\nThe Troll Under the Mill   {n}\n\f",
        "\n\f{n}   Goblin Press\n",
    ],
)
def test_page_numbers_and_running_headers(page_break):
    printed = KEY.format(*(page_break.format(n=n) for n in (13, 14, 15)), filler=FILLER)
    assert summary(printed) == summary(KEY.format(" ", " ", "\n", filler=FILLER))
    assert read(printed).title == "The Old Mill"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4 skele-\ntons", "4 Skeleton"),
        ("4 SKELE-\n  TONS", "4 Skeleton"),
        ("4 skele\xad\ntons", "4 Skeleton"),
        ("twenty-\nfour orcs", "24 Orc"),
        ("six-\nteen orcs", "16 Orc"),
        ("2-\n8 orcs", "2d4 Orc"),
        ("\ufb01fty orcs", "50 Orc"),
        ("There are\n13\ngoblins", "13 Goblin"),
        ("<del>6 ghouls</del> 2&#8211;8 orcs", "2d4 Orc"),
        ("![an ogre](ogre.png) [3 orcs](orcs.md) ^[once 6 ghouls]", "3 Orc"),
        ("[3 orcs][ref]\n\n[ref]: /9-trolls '9 trolls'", "3 Orc"),
    ],
)
def test_words_are_read_as_they_were_meant(text, expected):
    assert counts(read(f"1. Hall. {text}\n\n2. Pit. Bare.").rooms[0]) == expected


@pytest.mark.parametrize(
    "key",
    [
        "```\n1. Hall. 2 orcs.\n2. Pit. Bare.\n```",
        "1. Hall. 2 orcs.\n\n```\n\n2. Pit. Bare.",
        "~~~~~~\n1. Hall. 2 orcs.\n~~~~~~\n2. Pit. Bare.\n~~~~~~",
        "1\\. Hall. 2 orcs.\n\n2\\. Pit. Bare.",
        "## 1. Hall\n2 orcs.\n```\n## 7. Old\n```\n## 2. Pit",
    ],
)
def test_fences_hide_no_room_and_add_none(key):
    assert [(room.number, counts(room)) for room in read(key).rooms] == [("1", "2 Orc"), ("2", "")]


@pytest.mark.parametrize(
    "text", ["2–8 orcs.", "2—8 orcs.", "Treasure: 2×100 gp.", "Treasure: 1\xa0000 gp.", "Imp (AC −1, HD 1–1)"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_room_that_a_stray_byte_has_garbled_is_not_sure(cli, text, encoding):
    Path("key.txt").write_bytes(f"1. Hall. {text}\n2. Pit. Caf".encode(encoding) + b"\xe9.\n3. Den. 4 orcs.")
    result = cli("adventure", "key.txt", "--ruleset", "odnd", "--json")
    hall, _, den = json.loads(result.out)["rooms"]
    assert (hall["sure"], den["sure"]) == (False, True)
    assert {"name": "Orc", "count": "8"} not in hall["monsters"]
    assert "Line 1 has a damaged character" in result.err


def test_a_key_in_windows_1252_is_not_taken_for_a_damaged_one(cli):
    Path("key.txt").write_bytes("1. Hall. 2–8 orcs.\n2. Château. “Âme” is carved here.".encode("cp1252"))
    result = cli("adventure", "key.txt", "--ruleset", "odnd", "--json")
    hall, _ = json.loads(result.out)["rooms"]
    assert (hall["monsters"], hall["sure"], result.err) == ([{"name": "Orc", "count": "2d4"}], True, "")


def test_two_likely_outlines_are_both_offered(cli):
    Path("key.md").write_text("## Area 1: East\n\n1. Porch.\n2. Hall.\n\n## Area 2: West\n\n3. Pit.\n4. Den.")
    arguments = ("adventure", "key.md", "--ruleset", "odnd")
    assert json.loads(cli(*arguments, "--json").out)["outlines"] == [
        {"rooms_are": "headings", "rooms": 2, "used": False},
        {"rooms_are": "paragraphs", "rooms": 4, "used": True},
    ]
    assert "its 4 numbered paragraphs. For its 2 headings, add --outline headings" in cli(*arguments).out
    other = json.loads(cli(*arguments, "--outline", "headings", "--json").out)
    assert [room["title"] for room in other["rooms"]] == ["East", "West"]


def test_lists_that_begin_again_in_each_room_are_not_taken_for_the_rooms():
    adventure = read("## 1. East\n\n1. up\n2. down\n\n## 2. West\n\n1. in\n2. out")
    assert [room.title for room in adventure.rooms] == ["East", "West"]
