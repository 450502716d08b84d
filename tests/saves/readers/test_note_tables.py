"""The tables of a note, as people write them."""

import pytest

from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.rules.rolling.checking import problems_of
from affray.saves.readers.keys.adventure import read_note
from affray.saves.readers.note_folder import NoteFolder
from tests.expedition import built_in_library
from tests.fights import write


def tables_in(text):
    return read_note(text, Rulebook(game_named("odnd")), built_in_library("odnd"), "Note").tables


def rolled(prose, *rolls):
    return f"## Omens\n{prose}\n\n| Roll | Omen |\n|-|-|\n" + "".join(
        f"| {roll} | crow |\n" for roll in rolls
    )


@pytest.mark.parametrize(
    "text, name, rows",
    [
        (
            "## Omens\n- crow\n- owl\n    - far\n    - near\n- bat\n",
            "Omens",
            ["crow", "owl; far; near", "bat"],
        ),
        ("## Omens\n1. crow\n   1. far\n   2. near\n2. owl\n", "Omens", ["crow 1. far 2. near", "owl"]),
        ("## Omens\n1. crow\n1. owl\n1. bat\n", "Omens", ["crow", "owl", "bat"]),
        ("## Omens (d3)\n1. crow\n1. owl\n1. bat\n", "Omens", ["crow", "owl", "bat"]),
        ("## Omens\n- 1 crow\n- 2 owls\n- 3 bats\n", "Omens", ["1 crow", "2 owls", "3 bats"]),
        ("## Omens\n- 2 Owls\n- 5 Bats\n- 1 Crow\n", "Omens", ["2 Owls", "5 Bats", "1 Crow"]),
        ("## Omens\n- 1 crows\n- 2 owls\n- 3 fog\n", "Omens", ["crows", "owls", "fog"]),
        ("## Omens\n- **1:** crow\n- **2:** owls\n", "Omens", ["crow", "owls"]),
        ("## Omens\n- 1: crow\n- 2: owls\n", "Omens", ["crow", "owls"]),
        ("## Omens\n- [ ] crow\n- [x] owl\n^omens\n", "Omens", ["crow", "owl"]),
        ("> [!note] Omens (d2)\n> 1. crow\n> 2. owl\n", "Omens", ["crow", "owl"]),
        ("## Omens\nRoll a d2:\n1. crow\n2. owl\n", "Omens", ["crow", "owl"]),
        ("## Omens (d3)\ncrow\nowl\nbat\n", "Omens", ["crow", "owl", "bat"]),
        ("Crow\nOwl\nBat\n", "Note", ["Crow", "Owl", "Bat"]),
    ],
)
def test_a_lists_rows(tmp_path, text, name, rows):
    (table,) = tables_in(text)
    assert (table.name, table.dice, [row.text for row in table.rows]) == (name, f"d{len(rows)}", rows)
    write(tmp_path / "vault/Note.txt", text)
    assert NoteFolder(tmp_path / "vault").table_names([]) == {"Note": [name]}


@pytest.mark.parametrize(
    "text",
    [
        "## Omens\nRoll 1d8 and 1d12:\n\n- Look up the one.\n- Then the other.\n",
        "## Omens (d6)\ncrow\nowl\nbat\n",
        "They came at night.\nThey left at dawn.\nNobody saw.\n",
        "Crow\nOwl\nBat\n\nThese are the birds.\n",
    ],
)
def test_what_is_no_table(text):
    assert not tables_in(text)


@pytest.mark.parametrize("numbers", ["1223", "1123"])
def test_a_repeated_number_is_an_overlap(numbers):
    (table,) = tables_in("## Omens\n" + "".join(f"{number}. crow\n" for number in numbers))
    assert "overlap" in problems_of(table)[0]


@pytest.mark.parametrize(
    "text, dice",
    [
        (rolled("Roll 2d6 each morning.", "1-6", "7-12"), "2d6"),
        (rolled("Roll 2d6, or one more in winter.", "2-12", "13"), "2d6"),
        (rolled("Roll d6 and add 2 at night.", "1-6", "7-8"), "d6"),
        (rolled("Roll d6 each turn. On a 1, roll here.", "1-6", "7-8"), "d8"),
    ],
)
def test_the_dice_that_the_text_above_names(text, dice):
    assert [table.dice for table in tables_in(text)] == [dice]
