"""A workbook's formula counts only if the workbook holds its value."""

import io
import re
import zipfile

import openpyxl
import pytest

from tests.fights import ROOT, write

pytest.importorskip("python_calamine", exc_type=ImportError)


def rewritten(data, change):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return result.getvalue()


def excel(cell, calculated):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Name", "HD", "AC"])
    book.active.append(["Orc", 1, 77])
    book.calculation.fullCalcOnLoad = not calculated
    book.save(data)
    return write(
        "list.xlsx", rewritten(data.getvalue(), lambda part: re.sub(b'<c r="C2".*?</c>', cell, part))
    )


def open_document(cell):
    def text(words):
        return b'<table:table-cell office:value-type="string"><text:p>%b</text:p></table:table-cell>' % words

    rows = (text(b"Name") + text(b"HD") + text(b"AC"), text(b"Orc") + text(b"1") + cell)
    table = b"".join(b"<table:table-row>%b</table:table-row>" % row for row in rows)
    sample = (ROOT / "tests/samples/list.ods").read_bytes()
    whole = re.compile(rb"<table:table .*</table:table>", re.S)
    sheet = b'<table:table table:name="List">%b</table:table>' % table
    return write("list.ods", rewritten(sample, lambda part: whole.sub(sheet, part)))


def check(cli, path, armour):
    told = cli("import", path, "--ruleset", "odnd", expect=1 if armour is None else 0)
    if armour is None:
        assert "cell C2 holds a formula with no stored value" in told.err
    else:
        assert re.findall(r"\bac = (\d+)", told.out) == armour


@pytest.mark.parametrize(
    ("cell", "calculated", "armour"),
    [
        (b'<c r="C2"><f>3+3</f><v></v></c>', False, None),
        (b'<c r="C2"><f>3+3</f><v/></c>', True, None),
        (b'<c r="C2"><f>3+3</f></c>', True, None),
        (b'<c r="C2"><f>3+3</f><v>0</v></c>', False, None),
        (b'<c r="C2"><f>3-3</f><v>0</v></c>', True, ["0"]),
        (b'<c r="C2"><v>0</v></c>', False, ["0"]),
        (b'<c r="C2"><f>3+3</f><v>6</v></c>', False, ["6"]),
        (b'<c r="C2"><f t="shared" si="0"/><v>6</v></c>', True, ["6"]),
        (b'<c r="C2" t="str"><f>""</f><v></v></c>', True, []),
    ],
)
def test_excel(cli, cell, calculated, armour):
    check(cli, excel(cell, calculated), armour)


@pytest.mark.parametrize(
    ("rest", "armour"),
    [
        (b"/>", None),
        (b' office:value-type="float"/>', None),
        (b' office:value-type="float" office:value="6"><text:p>6</text:p></table:table-cell>', ["6"]),
        (b"><text:p/></table:table-cell>", []),
    ],
)
def test_open_document(cli, rest, armour):
    check(cli, open_document(b'<table:table-cell table:formula="of:=3+3"' + rest), armour)


def test_a_row_of_nothing_but_formulas_is_not_passed_over(cli):
    book = openpyxl.Workbook()
    for row in (["Name", "HD"], ["Orc", 1], ["=A2", "=B2"]):
        book.active.append(row)
    book.save("list.xlsx")
    assert "cell A3" in cli("import", "list.xlsx", "--ruleset", "odnd", expect=1).err
