import tomllib

import pytest

from tests.fights import WR, write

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
        (b"PK\x03\x04", "a workbook"),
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
