import datetime
import os
import re
import tomllib
import zipfile
from ctypes.util import find_library

import openpyxl
import pytest

from tests.fights import SAMPLES, WR, write

opens_workbooks = pytest.mark.skipif(
    os.name == "nt" and not find_library("bcryptprimitives"),
    reason="Wine 8 lacks a library that python-calamine needs",
)
CLEAN = "name,hd,ac,count\nSsú,2+3,2,6\nPé Chói,1+3,2,1\n"


def imported(cli, data, ruleset="ept"):
    return tomllib.loads(cli("import", write("roster.csv", data), "--ruleset", ruleset).out)["combatant"]


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        ("sep=,\n" + CLEAN).encode("utf-8-sig"),
        "Monsters, level 2,,,\n,,,\n" + CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace(",", "|"),
        "## Foes\n\n| name | hd | ac | count |\n|:--|---|--:|--|\n"
        "| **Ssú** | 2+3* | 2 [17] | 6 |\n| Pé Chói | 1+3 | 2 | 1 |\n",
        'Armor Class,Qty,"Hit Dice",Name\n2.0,6,2 + 3,Ssú\n2,1,\'1+3, Pé Chói \n',
    ],
    ids=lambda _: "",
)
def test_a_sheet_reads_however_it_was_saved(cli, variant):
    assert imported(cli, variant) == imported(cli, CLEAN)
    assert imported(cli, CLEAN)[0] == {"name": "Ssú", "hd": "2+3", "ac": 2, "count": 6}


def test_wizards_realm_headings(cli):
    assert imported(cli, "Name;SP;Str;Armor\nOrc;12;14;3", WR) == [
        {"name": "Orc", "hp": 12, "strength": 14, "armour": 3}
    ]


def test_empty_cells_are_pointed_out(cli):
    result = cli("import", write("a.csv", CLEAN.replace("2+3,2", "2+3,n/a")), "--ruleset=ept")
    assert result.err == "Columns whose empty cells take the default: ac.\n"


def test_unused_columns_are_listed_and_the_result_plays(cli):
    result = cli("import", write("a.csv", "Name,HD,Treasure\nSsú,2,gems"), "--ruleset=ept", "-o", "a.toml")
    assert "Columns not used: Treasure." in result.err
    assert "Ssú is up" in cli("do", "a.toml", "start").out
    assert "exists already" in cli("import", "a.csv", "--ruleset=ept", "-o", "a.toml", expect=1).err


@pytest.mark.parametrize(
    "data, message",
    [
        *(
            (CLEAN.replace("1+3", date), 'row 3 ("Pé Chói"): hd: ')
            for date in ("1-Jan", "Jan-01", "01/01/2026", "46023")
        ),
        (CLEAN.replace("1+3", "1-Jan"), "the spreadsheet has turned hit dice"),
        (CLEAN.replace("Pé Chói", "Chói, Pé"), "more cells than there are headings"),
        (CLEAN.replace("1+3", "3-8"), '"3-8" is a range'),
        (CLEAN.replace("count", "Armour Class"), "are both ac"),
        (CLEAN.replace("Ssú", '"Ssú'), "quote is not closed"),
        ("Ssú,2,2\n", "no header row"),
        pytest.param(b"PK\x03\x04", "a workbook", marks=opens_workbooks),
    ],
)
def test_a_doubtful_sheet_is_refused_with_the_reason(cli, data, message):
    assert message in cli("import", write("roster.csv", data), "--ruleset=ept", expect=1).err


@pytest.mark.parametrize(
    "data, note",
    [
        ("#,Name,HD\n1,Orc,1\n2,Imp,1\n", "only numbers the rows"),
        ("Name,HD,No.\nOrc,1,1.\nImp,1,2.\n", "only numbers the rows"),
        ("Name,HD,Qty\nOrc,1,1\nImp,1,1\nTotal:,2,5\n", "Row 4 sums up"),
        ("Name,HD,Str\nOrc,1,17\nImp,1,9\n", "3-18 scores"),
        ("Name,HD,Side\nOrc,1,party.\nImp,1,foes\n", '"party." is not "party"'),
        ("Name,HD,Move\nOrc,1,12-Jun\nImp,1,6/12\n", 'a date of "12-Jun".'),
        ("Name,HD\nOrc,1\nИмп,1\n".encode("cp1251"), "Read as Windows-1252, it names Èìï"),
    ],
)
def test_what_only_looks_right_is_pointed_out(cli, data, note):
    result = cli("import", write("a.csv", data), "--ruleset=ept")
    assert note in result.err
    assert [one.get("count", 1) for one in tomllib.loads(result.out)["combatant"]] == [1, 1]


def test_a_list_in_another_notation(cli):
    rows = [
        "Name|AC|HD|Attack short|Dmg short|ML|Number|Special",
        r"Reed Cat|\minus 1|3*|2/1|1d3\x 2/1d6+poison|8 (10)|1--4|Regeneration (2), Stealth",
        r"Reed Cat|4\,(9)|\half|1|special|---|1d6x10|FireBreath",
    ]
    big, small = imported(cli, "\n".join(rows), "odnd")
    assert (big["ac"], big["routine"], big["morale"], big["regenerate"], big["count"]) == (
        -1,
        ["2 blow d3", "blow d6 + Poison"],
        8,
        2,
        "d4",
    )
    assert (small["name"], small["ac"], small["damage"], small["powers"]) == (
        "Reed Cat (1/2 HD)",
        4,
        "0",
        ["3 Fire Breath"],
    )


def test_a_column_can_be_named_and_bad_rows_skipped(cli):
    path = write("a.csv", "Beast,HD,Hurt\nOrc,1,1-6\nImp,x,1-2\nRat,1,1-3")
    flags = ("--ruleset=odnd", "--column", "Beast=name", "--column", "Hurt=damage")
    assert '--column "Beast=name"' in cli("import", path, flags[0], expect=1).err
    assert "--skip-bad takes the 2" in cli("import", path, *flags, expect=1).err
    result = cli("import", path, *flags, "--skip-bad")
    assert [one["damage"] for one in tomllib.loads(result.out)["combatant"]] == ["d6", "d3"]
    assert 'Left out, row 3 ("Imp"): hd' in result.err


def test_armour_classes_ascend_together_or_not_at_all(cli):
    assert [one["ac"] for one in imported(cli, "Name,HD,AC\nA,1,11\nB,1,18")] == [9, 2]
    assert (
        "out of range"
        in cli("import", write("a.csv", "Name,HD,AC\nA,1,5\nB,1,18"), "--ruleset=ept", expect=1).err
    )


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("list.xlsx")
    return "list.xlsx"


ROWS = [["My list"], [], ["name", "hd", "ac", "count"], ["Ssú", "2+3", 2, 6.0], ["Pé Chói", "1+3", 2, 1]]


@opens_workbooks
def test_a_workbook_opens_with_a_choice_of_sheet(cli):
    path = workbook(Notes=[["to do"]], Level1=ROWS, Level2=ROWS[:4])
    assert "Level1, Level2. Choose one with --sheet" in cli("import", path, "--ruleset=ept", expect=1).err
    assert tomllib.loads(cli("import", path, "--ruleset=ept", "--sheet=level1").out)["combatant"] == imported(
        cli, CLEAN
    )


@pytest.mark.parametrize("name", ["list.ods", "list.xls"])
@opens_workbooks
def test_other_workbooks(cli, name):
    assert tomllib.loads(cli("import", SAMPLES / name, "--ruleset=ept").out)["combatant"] == imported(
        cli, CLEAN
    )


@pytest.mark.parametrize(("damage", "status"), [("1/6/26", 1), ("2.8.26", 1), ("1/1/2", 0), ("2/2/12", 0)])
def test_damage_that_a_spreadsheet_made_a_date_is_refused(cli, damage, status):
    path = write("list.csv", f"Name,HD,AC,Damage\nEel,2,7,{damage}")
    assert ("is a date" in cli("import", path, "--ruleset=odnd", expect=status).err) == bool(status)


@opens_workbooks
def test_a_cell_that_became_a_date_is_named(cli):
    path = workbook(A=[["name", "hd", "damage"], ["Orc", 1, datetime.date(2026, 1, 6)]])
    assert "damage: cell C2 is a date" in cli("import", path, "--ruleset=odnd", expect=1).err


@opens_workbooks
def test_a_workbooks_limits_come_before_it_is_unpacked(cli, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "name", 1
    book.save("far.xlsx")
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(40 * 2**20))
    monkeypatch.setattr("affray.saves.readers.lists.workbooks.CalamineWorkbook", None)
    assert "20,000 rows" in cli("import", "far.xlsx", "--ruleset=ept", expect=1).err
    assert "32 MiB" in cli("import", "bomb.xlsx", "--ruleset=ept", expect=1).err


@opens_workbooks
def test_merged_cells_hidden_sheets_and_rows_of_spaces(cli):
    rows = [["name", "hd", "side"], ["Ana", 1, "party"], ["Bo", 1], [None, " "]]
    book = openpyxl.load_workbook(workbook(Old=ROWS, Now=rows))
    book["Old"].sheet_state, book.active = "hidden", 1
    book["Now"].merge_cells("C2:C3")
    book.save("list.xlsx")
    found = tomllib.loads(cli("import", "list.xlsx", "--ruleset=ept").out)["combatant"]
    assert [(one["name"], one["side"]) for one in found] == [("Ana", "party"), ("Bo", "party")]
    assert "Ssú" in cli("import", "list.xlsx", "--ruleset=ept", "--sheet=Old").out


@opens_workbooks
def test_a_formulas_error_is_named(cli):
    path = workbook(Notes=[["to do"]], Foes=[["name", "hd", "ac"], ["Orc", 1, "#N/A"]])
    assert "ac: cell C2 holds a formula's error" in cli("import", path, "--ruleset=ept", expect=1).err


@opens_workbooks
def test_an_open_documents_merged_cells(cli):
    def cell(text, more=""):
        return (
            f'<table:table-cell office:value-type="string"{more}><text:p>{text}</text:p></table:table-cell>'
        )

    rows = [
        cell("name") + cell("hd") + cell("side"),
        cell("Ana") + cell(1) + cell("party", ' table:number-rows-spanned="2"'),
        cell("Bo") + cell(1) + "<table:covered-table-cell/>",
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(SAMPLES / "list.ods") as sample, zipfile.ZipFile("a.ods", "w") as merged:
        for name in sample.namelist():
            part = sample.read(name)
            merged.writestr(name, re.sub(rb"(?s)<table:table-row.*</table:table-row>", body.encode(), part))
    found = tomllib.loads(cli("import", "a.ods", "--ruleset=ept").out)["combatant"]
    assert [one["side"] for one in found] == ["party", "party"]


@pytest.mark.parametrize("mark", ["\t", ",", "|"])
def test_a_quote_in_a_cell_swallows_nothing(cli, mark):
    rows = ["Name;HD;Notes", '"Lefty" Lou;1;sly', 'Imp;1;"', 'Rat;1;"']
    found = imported(cli, "\n".join(rows).replace(";", mark))
    assert [one["name"] for one in found] == ['"Lefty" Lou', "Imp", "Rat"]


def test_a_markdown_table_tells_of_what_it_leaves_out(cli):
    table = "| Name | HD |\n|-|-|\n| Imp | 1 |\n"
    assert '"They hunt."' in cli("import", write("a.md", table + "They hunt."), "--ruleset=ept").err
    assert (
        "more cells" in cli("import", write("a.md", table + "| Rat | 1 | 2 |"), "--ruleset=ept", expect=1).err
    )


def test_the_likeliest_column_is_suggested_and_every_clash_is_told(cli):
    path = write("a.csv", "Roll,Beast,HD\n1,Orc,1\n2,Imp,1")
    assert '--column "Beast=name"' in cli("import", path, "--ruleset=ept", expect=1).err
    path = write("a.csv", "Name,HD,Hit Dice,AC,Armor Class\nOrc,1,1,6,6")
    assert re.findall(r"are both (\w+)", cli("import", path, "--ruleset=ept", expect=1).err) == ["hd", "ac"]
