"""Rows of cells from text: CSV, TSV, pipes or a Markdown table."""

import csv
import io
import re
from itertools import islice

from affray.rules import limits
from affray.rules.errors import AffrayError

DELIMITERS = ",;\t|"
Rows = list[tuple[int, list[str]]]
"""The rows that hold anything, with their numbers as the spreadsheet shows them."""

HEADER_WITHIN = 50
_RULE = re.compile(r":?-{2,}:?")


class DateCell(str):
    """One that a workbook holds as a date or a time."""


def _plain(cell: str, markdown: bool) -> str:
    """Without the marks that make a spreadsheet keep a cell as text, or a page show it in bold."""
    cell = cell.strip()
    if markdown and (bold := re.fullmatch(r"(\*\*|__|`)(.+)\1", cell)):
        return bold[2]
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else re.sub(r"^'(?=[\d+-])", "", cell)


def rows_of(text: str, delimiter: str, most: int | None = None) -> Rows:
    piped = delimiter == "|"
    source = io.StringIO(text.replace("\\|", "¦") if piped else text)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=most is None and not piped)
    rows: Rows = []
    try:
        for number, row in enumerate(islice(reader, most), 1):
            filled = [cell.strip() for cell in row if cell.strip()]
            if filled and not (piped and all(map(_RULE.fullmatch, filled))):
                rows.append((number, [_plain(cell, piped) for cell in row]))
            if len(rows) > limits.COMBATANTS + HEADER_WITHIN:
                raise AffrayError(f"it is over the limit of {limits.COMBATANTS:,} combatants.")
    except csv.Error as error:
        if most is None:
            raise AffrayError(
                f"line {reader.line_num}: a quote is not closed, or a cell is too long ({error})."
            ) from None
    return rows
