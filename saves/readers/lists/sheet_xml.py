"""What a workbook's XML says and its reader doesn't: how far its cells reach, its formulas and its merges."""

import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

_EXCEL_CELL = re.compile(
    rb'<(?:\w+:)?(?:c|row) [^<>]{0,200}?\br=["\']([A-Z]{0,3})([0-9]{1,9})["\'][^<>]{0,200}(?<!/)>'
)
_EXCEL_ERROR = re.compile(rb"""\bt=["']e["']""")
_OPEN_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)[ >/]([^<>]{0,2000})")
_EXCEL_TEXT = re.compile(rb"""\bt=["'](?:str|inlineStr)["']""")
_EXCEL_FORMULA = re.compile(
    rb"\s*<(?:\w+:)?f\b[^<>]*>(?:[^<]*</(?:\w+:)?f>)?\s*(?:<(?:\w+:)?(?:v|is)\b[^<>]*>([^<]*))?"
)
_CALCULATE_ON_LOAD = re.compile(rb"""\bfullCalcOnLoad=["'](?:1|true)""")
_OPEN_VALUE = re.compile(rb"office:(?:[a-z]+-)?value=")
_OPEN_TEXT = re.compile(rb">\s*<text:p")
_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated=["\']([0-9]{1,12})')
_ROWS_SPANNED = re.compile(rb'number-rows-spanned=["\']([0-9]{1,12})')


class Cell(NamedTuple):
    """A cell that is filled. Rows and columns count from 1."""

    sheet: int
    row: int
    column: int
    is_error: bool
    height: int = 1  # more, if the cells below are merged into it
    is_uncalculated: bool = False  # a formula with no stored value


def _excel_lacks_value(tag: re.Match[bytes], zero_is_filler: bool) -> bool:
    formula = _EXCEL_FORMULA.match(tag.string, tag.end())
    if not formula:
        return False
    if formula[1] is None:
        return True
    if _EXCEL_TEXT.search(tag[0]):  # it may well have come to an empty text
        return False
    return not formula[1].strip() or (zero_is_filler and formula[1] == b"0")


def _open_lacks_value(tag: re.Match[bytes]) -> bool:
    if b"table:formula=" not in tag[2] or _OPEN_VALUE.search(tag[2]):
        return False
    return b'value-type="float"' in tag[2] or not _OPEN_TEXT.match(tag.string, tag.end())


def cells_in(part: bytes, sheet: int = 0, zero_is_filler: bool = False) -> Iterator[Cell]:
    """Yield a part's filled cells. An Excel part is one `sheet`, and an OpenDocument part holds all."""
    for found in _EXCEL_CELL.finditer(part):
        letters = found[1]
        if letters:
            column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
            is_error = bool(_EXCEL_ERROR.search(found[0]))
            yield Cell(sheet, int(found[2]), column, is_error, 1, _excel_lacks_value(found, zero_is_filler))
    sheet = -1
    row = 0
    column = 0
    for found in _OPEN_TAG.finditer(part):
        tag, attributes = found.groups()
        repeats = _REPEATS.search(attributes)
        times = int(repeats[1]) if repeats else 1
        if tag == b"table":
            sheet += 1
            row = 0
            column = 0
        elif tag == b"table-row":
            row += times
            column = 0
        else:
            column += times
        if b"value-type" in attributes or b"table:formula=" in attributes:
            spanned = _ROWS_SPANNED.search(attributes)
            height = int(spanned[1]) if spanned else 1
            yield Cell(
                sheet, row, column, b'value-type="error"' in attributes, height, _open_lacks_value(found)
            )


def _excel_parts(archive: zipfile.ZipFile) -> Iterator[str]:
    """Yield the name of each sheet's part, in the workbook's order."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        target = next((targets.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        yield target[1:] if target.startswith("/") else f"xl/{target}"


def odd_cells(archive: zipfile.ZipFile) -> list[Cell]:
    """Find the errors, the formulas with no value, and an OpenDocument's merged cells."""
    names = set(archive.namelist())
    is_excel = {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= names
    if is_excel:
        parts = {name: index for index, name in enumerate(_excel_parts(archive))}
    else:
        parts = {"content.xml": 0}
    # A program that can't calculate may store 0 for each formula, and ask the spreadsheet to put that right.
    zero_is_filler = is_excel and bool(_CALCULATE_ON_LOAD.search(archive.read("xl/workbook.xml")))
    cells = (
        cell
        for name in parts.keys() & names
        for cell in cells_in(archive.read(name), parts[name], zero_is_filler)
    )
    return [cell for cell in cells if cell.is_error or cell.is_uncalculated or cell.height > 1]
