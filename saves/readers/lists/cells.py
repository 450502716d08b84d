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
_RULE = re.compile(r":?-+:?")
_RULE_LINE = re.compile(r"^[ >|:]*+-[- :]*+\|[-|: ]*+$|^[ >]*+\|[ :]*+-[-|: ]*+$", re.M)
_CELL_EDGE = re.compile(r"(?<!\\)\|")


class DateCell(str):
    """A cell that a workbook holds as a date or a time."""


class ErrorCell(str):
    """A cell whose formula has failed, such as #N/A."""


class UncalculatedCell(str):
    """A cell with a formula whose value the workbook doesn't hold."""


def _plain(cell: str, markdown: bool) -> str:
    """Remove the marks that make a spreadsheet keep a cell as text, or a page show it in bold."""
    cell = cell.strip()
    if markdown:
        marked = re.fullmatch(r"(\*\*|__|`|\*|_)(.+)\1|\[\[(?:.*\|)?(.+)\]\]", cell[:500])
        if marked:
            return marked[2] or marked[3]
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return re.sub(r"^'(?=[\d+-])", "", cell)


def markdown_tables(text: str) -> list[Rows]:
    """Return the rows of each Markdown table in the text."""
    if not _RULE_LINE.search(text):
        return []
    from markdown_it import MarkdownIt  # slow to import

    lines = text.split("\n")
    tables = list[Rows]()
    in_a_table = False
    if sum("|" in line for line in lines) > limits.SHEET_ROWS:
        raise AffrayError(f"it is over the limit of {limits.SHEET_ROWS:,} rows.")
    for token in MarkdownIt("commonmark").enable("table").disable("inline").parse(text):
        if token.type in ("table_open", "table_close"):
            in_a_table = token.type == "table_open"
            if in_a_table:
                tables.append([])
        elif token.type == "tr_open" and token.map:
            tables[-1].append((token.map[0] + 1, []))
        elif token.type == "inline" and in_a_table:
            tables[-1][-1][1].append(_plain(token.content, markdown=True))
        elif token.type == "tr_close":
            # Markdown drops the cells beyond its headings. They are kept here, so that the row is refused.
            number, row = tables[-1][-1]
            written = _CELL_EDGE.split(lines[number - 1].lstrip(" >").removeprefix("|"))
            row += [cell.strip() for cell in written[len(row) :] if cell.strip()]
            if len(written) == 1 and len(row) > 1:  # a sentence straight under the table
                row.clear()
    filled = ([(number, row) for number, row in rows if any(row)] for rows in tables)
    return [rows for rows in filled if rows]


def _quotes_are_text(text: str, delimiter: str) -> bool:
    """Whether the quotes are ditto marks or nicknames, and not a spreadsheet's quoting."""
    edge = re.escape(delimiter)
    ditto = rf'(?:^|{edge}) *+" *+(?:$|{edge}(?![^"\n]*+"))'
    nickname = rf'(?:^|{edge}) *+"[^"\n{edge}]++"(?!"| *+(?:{edge}|$))'
    quoted = rf'(?:^|{edge}) *+"[^"\n{edge}]++{edge}[^"\n]*+"(?:{edge}|$)'
    return bool(re.search(f"{ditto}|{nickname}", text, re.M)) and not re.search(quoted, text, re.M)


def rows_of(text: str, delimiter: str, most: int | None = None) -> Rows:
    """Split delimited text into numbered rows of cells."""
    piped = delimiter == "|"
    source = io.StringIO(text.replace("\\|", "¦") if piped else text)
    reader = csv.reader(
        source,
        delimiter=delimiter,
        skipinitialspace=True,
        strict=most is None and not piped,
        quoting=csv.QUOTE_NONE if most is None and _quotes_are_text(text, delimiter) else csv.QUOTE_MINIMAL,
    )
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
