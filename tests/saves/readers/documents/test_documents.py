"""A key reads the same from any kind of file, and a bad file is refused with its cause."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from affray.rules import AffrayError, limits
from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.saves.readers.keys.adventure import read_adventure
from affray.saves.sessions.dungeon import Dungeon
from tests.expedition import built_in_library
from tests.fights import write
from tests.saves.readers.documents.making import paragraph, pdf_file, word_file

RULES = Rulebook(game_named("odnd"))
MILL = [("1", "Hall", ["4 Orc"], ""), ("2", "Crypt", ["3 Goblin"], "200 gp"), ("10", "Well", [], "")]
HALL, CRYPT, WELL = "4 orcs.", "3 goblins. Treasure: 200 gp.", "Dry."


def read(path, progress=None):
    return read_adventure(Path(path), RULES, built_in_library("odnd"), progress=progress)


def rooms(adventure):
    return [
        (room.number, room.title, [f"{one.count} {one.name}" for one in room.monsters], room.treasure)
        for room in adventure.rooms
    ]


def notes(**texts):
    for name, text in texts.items():
        write(f"Mill/{name}", text)
    return Path("Mill")


def as_html():
    head = "<!DOCTYPE html><html><head><title>9. X</title><script>9 ogres.</script></head>"
    body = "<h2>1. Hall</h2><p>4\norcs.</p><h2>2. Crypt</h2><p>3&nbsp;goblins. <b>Treasure:</b> 200 gp."
    return write("mill.txt", f"{head}<body><h1>Mill</h1>{body}</p><h2>10. Well</h2><img alt='2 ogres'>Dry.")


def html_laid_out(body):
    return write("mill.html", f"<h1>Mill</h1><table><tr><td>{body}</td></tr></table>")


def headings_in_a_cell():
    return html_laid_out(f"<h2>1. Hall</h2>{HALL}</td></tr><tr><td><h2>2. Crypt</h2>{CRYPT}<h2>10. Well</h2>")


def lines_in_a_cell():
    return html_laid_out(f"1. Hall. {HALL}<br>2. Crypt. {CRYPT}<br>10. Well. {WELL}")


def a_table_in_a_cell():
    monsters = "<table><tr><th>No.</th><th>Monster</th></tr><tr><td>4</td><td>orcs</td></tr></table>"
    return html_laid_out(f"<h2>1. Hall</h2>{monsters}<h2>2. Crypt</h2>{CRYPT}<h2>10. Well</h2>")


def as_word():
    parts = [("Mill", "Heading1"), ("1. Hall", "Heading2"), (HALL,), ("2. Crypt", "Heading2"), (CRYPT,)]
    return word_file("mill.docx", *(paragraph(*one) for one in [*parts, ("10. Well", "Heading2"), (WELL,)]))


def as_pdf():
    pages = [
        "Mill\n1. Hall\n4 orcs.\n2. Crypt\nIn the dark here there are 3",
        "gob-\nlins. Treasure: 200 gp.",
        "10. Well\nDry.",
    ]
    return pdf_file("mill.pdf", *(f"Mill\n{text}\n{number}" for number, text in enumerate(pages, 12)))


def as_folder():
    return notes(
        **{
            "10. Well.md": WELL,
            "2. Crypt.md": f"---\ntags: 9 ogres\n---\n# Crypt\n{CRYPT}",
            "1. Hall.txt": HALL,
        }
    )


def with_embeds(text):
    parts = {"rooms/1. Hall.md": HALL, "rooms/2. Crypt.md": f"# 2. Crypt\n{CRYPT}", "10. Well.md": WELL}
    return notes(**parts, **{"key.md": text, "all.md": f"# A\n{HALL}\n# B\n{CRYPT}"}) / "key.md"


def embeds_under_headings():
    return with_embeds(
        "# Mill\n## 1. Hall\n![[1. Hall]]\n## 2. Crypt\n![[rooms/2. Crypt|x]]\n## 10. Well\n![[map.png]]"
    )


def embeds_alone():
    return with_embeds("# Mill\n![[1. Hall]]\n![[2. Crypt]]\n![[10. Well]]")


def embeds_of_sections():
    return with_embeds("# Mill\n## 1. Hall\n![[all#A]]\n## 2. Crypt\n![[all#B]]\n## 10. Well\nDry.")


def folder_with_an_index():
    as_folder()
    return notes(**{"Index.md": "![[1. Hall]]\n![[2. Crypt]]\n![[10. Well]]"})


@pytest.mark.parametrize(
    "make",
    [
        as_html,
        headings_in_a_cell,
        lines_in_a_cell,
        a_table_in_a_cell,
        as_word,
        as_pdf,
        as_folder,
        embeds_under_headings,
        embeds_alone,
        embeds_of_sections,
        folder_with_an_index,
    ],
)
def test_each_kind_of_file_gives_the_same_rooms_and_is_left_alone(make, home):
    path = make()
    files = {one: one.read_bytes() for one in Path().rglob("*") if one.is_file()}
    adventure = read(path)
    assert (adventure.title, rooms(adventure), adventure.warnings) == ("Mill", MILL, ())
    assert files == {one: one.read_bytes() for one in files}


@pytest.mark.parametrize("style", ["", "Heading2"])
def test_words_own_numbers_run_on_past_other_paragraphs(style):
    parts = [
        paragraph("Hall", style, True),
        paragraph(HALL),
        paragraph("Crypt", style, True),
        paragraph(CRYPT),
    ]
    assert rooms(read(word_file("mill.docx", *parts))) == MILL[:2]


def test_folders_inside_a_folder_are_levels():
    adventure = read(
        notes(**{"Level 2/2. Crypt.md": CRYPT, "Level 1/1. Hall.md": HALL, ".trash/3. X.md": HALL})
    )
    assert [(room.number, room.depth) for room in adventure.rooms] == [("1", 1), ("2", 2)]


def test_a_folder_names_the_documents_in_it_that_are_not_read():
    as_folder()
    adventure = read(notes(**{"3. Pit.docx": "", "~$. Pit.docx": "", "map.png": ""}))
    assert rooms(adventure) == MILL and adventure.warnings[0].endswith('Not read: "3. Pit.docx".')


def cut_short(path):
    path.write_bytes(path.read_bytes()[:300])
    return path


def packed(name, part, size):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(part, b" " * size)
    return name


def doubling_embeds():
    notes(**{f"n{level}.md": f"![[n{level + 1}]] " * 9 + "words " * 99 for level in range(12)})
    return notes(**{"key.md": "1. Hall\n![[n0]]", "n12.md": "words"}) / "key.md"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf_file("k.pdf", "", ""), "no text in it, such as a scan"),
        (lambda: pdf_file("k.pdf", "1. Hall", password="x"), "locked with a password"),
        (lambda: cut_short(as_pdf()), "damaged PDF"),
        (lambda: cut_short(as_word()), "damaged Word file"),
        (lambda: packed("k.docx", "xl/workbook.xml", 9), "not a Word file"),
        (
            lambda: packed("k.docx", "word/document.xml", limits.UNPACKED_BYTES + 1),
            "unpacked, it would be over",
        ),
        (lambda: write("k.md", "x" * (limits.KEY_BYTES + 1)), "over the limit of 2 MiB"),
        (lambda: write("k.html", "<div>" * 3000), "nested too deep"),
        (lambda: notes(**{"map.png": ""}), "no Markdown or text notes"),
        (doubling_embeds, "over the limit"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(make, cause):
    with pytest.raises(AffrayError, match=cause):
        read(make())


@pytest.mark.parametrize(
    ("embed", "cause"),
    [
        ("key", "loops"),
        ("a", "loops"),
        ("../secret", "outside"),
        ("nowhere", "no such note"),
        ("b#X", "no such heading"),
    ],
)
def test_a_bad_embed_leaves_only_its_own_room_unsure(embed, cause):
    write("secret.md", "9 ogres.")
    key = f"## 1. Hall\n{HALL}\n## 2. Crypt\n![[{embed}]]"
    adventure = read(notes(**{"key.md": key, "a.md": "![[b]]", "b.md": "![[a]]"}) / "key.md")
    assert [(room.sure, len(room.monsters)) for room in adventure.rooms] == [(True, 1), (False, 0)]
    assert cause in adventure.warnings[0]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_link_out_of_the_folder_is_not_followed():
    (as_folder() / "3. Lair.md").symlink_to(write("secret.md", "9 ogres.").absolute())
    adventure = read("Mill")
    assert rooms(adventure) == MILL and "outside" in adventure.warnings[0]


def test_a_pdf_with_some_scanned_pages_names_them():
    adventure = read(pdf_file("k.pdf", f"1. Hall\n{HALL}", "", password=""))
    assert rooms(adventure) == MILL[:1] and adventure.warnings[0].endswith("is not read: 2.")


def test_a_pdf_is_converted_again_only_when_it_changes():
    told = []
    for path in (as_pdf(), "mill.pdf"):
        read(path, lambda *pages: told.append(pages))
    assert told == [(0, 3), (1, 3), (2, 3)]
    assert rooms(read(pdf_file("mill.pdf", f"1. Hall\n{HALL}"))) == MILL[:1]


@pytest.mark.parametrize(
    ("make", "note"), [(as_folder, "10. Well.md"), (embeds_alone, "10. Well.md"), (as_folder, "11. Pit.md")]
)
def test_a_change_to_any_note_is_seen(make, note):
    dungeon, path = Dungeon(Path(), built_in_library("odnd")), make()
    assert dungeon.read(path, RULES) is dungeon.read(path, RULES)
    notes(**{note: "2 ogres."})
    assert rooms(dungeon.read(path, RULES))[-1][2] == ["2 Ogre"]


def test_a_markdown_key_imports_no_converter():
    script = (
        "import sys; from affray.tui.cli import main; main(['adventure', '--ruleset', 'odnd']);"
        "assert not {'pypdf', 'mammoth', 'bs4'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
