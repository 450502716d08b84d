"""Whatever the GM hands over, to the reader for its kind."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import fold, in_quotes, listed, suggestion
from affray.saves.content.encounter import printable_stem
from affray.saves.disk.read import decode, read_bytes
from affray.saves.readers.lists.cells import DELIMITERS, HEADER_WITHIN, Rows, markdown_tables, rows_of
from affray.saves.readers.lists.spreadsheet import header_of, read_rows
from affray.saves.readers.stat_lines.imported import NO_CHOICES, Choices, Roster, Unclear
from affray.saves.readers.stat_lines.prose.stat_lines import read_stat_lines, stat_lines_in

SUFFIXES = (".csv", ".tsv", ".txt", ".md", ".xlsx", ".xlsm", ".xls", ".ods")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNSUPPORTED = {
    "JSON": re.compile(r'\s*(\{\s*"|\[\s*(?:[{"\]]|\[\s*["0-9]))'),
    "HTML or XML": re.compile(r"\s*<(\?xml|!doctype|html|table)", re.I),
    "TOML": re.compile(r"(?ms).*?^(\[\[(combatant|power)\]\]|ruleset ?=)"),
    "YAML": re.compile(r"(---\n)?(\w+:\n)?\s*- \w+: "),
}
_LIKE_A_NAME = re.compile(r"[^\W\d_]{2}[^\d_]{1,60}")
_NO_HEADER = (
    "no header row was found, nor a stat line. A stat line needs two figures, one of them AC, HD or hp. "
    "A list needs a column headed Name, and others such as HP."
)


def _names_under(heading: str, header: list[str], rows: Rows) -> int:
    """How many different cells of its column could be names."""
    index = [cell[:100] for cell in header].index(heading)
    cells = {row[index] for _, row in rows if row is not header and index < len(row)}
    return sum(bool(_LIKE_A_NAME.fullmatch(cell)) for cell in cells)


def _ask_for_the_name(rows: Rows) -> AffrayError:
    header = max((row for _, row in rows[:5]), key=lambda row: sum(map(bool, row)), default=[])

    def answer(heading: str, choices: Choices) -> Choices:
        return replace(choices, columns={**choices.columns, heading: "name"})

    if len(rows) < 2 or len(headings := [cell[:100] for cell in header if cell][:50]) < 2:
        return AffrayError(_NO_HEADER)
    headings.sort(key=lambda heading: -_names_under(heading, header, rows))
    message = f'{_NO_HEADER} Or name it: --column "{headings[0]}=name"'
    return Unclear(message, "Which column has the names", {cell: partial(answer, cell) for cell in headings})


def _read_table(text: str, rows: Rows, rules: Rulebook, title: str, choices: Choices) -> Roster:
    first, last = rows[0][0], rows[-1][0]
    roster = read_rows(rows, first, rules, title, choices)
    lines = text.split("\n")
    outside = [in_quotes(line.strip()) for line in (*lines[: first - 1], *lines[last:]) if line.strip()]
    return _warned(roster, [f"Outside the table, not used: {listed(outside, 4)}."] if outside else [])


def _warned(roster: Roster, warnings: Iterable[str]) -> Roster:
    return replace(roster, warnings=(*roster.warnings, *warnings))


def read_text(text: str, rules: Rulebook, title: str, choices: Choices = NO_CHOICES) -> Roster:
    if len(text) > limits.INPUT_BYTES:
        raise AffrayError(f"it is over the limit of {limits.INPUT_BYTES // 2**20} MiB.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise AffrayError("it is empty.")
    if kind := next((kind for kind, start in _UNSUPPORTED.items() if start.match(text[:2000])), None):
        raise AffrayError(
            f"it is {kind}, which can't be imported. Save it as CSV or a workbook, or paste stat lines."
        )
    tables = markdown_tables(text)
    for rows in tables:
        known, number = header_of(rows, rules.game, choices)
        if known > 1 and number == rows[0][0]:
            return _read_table(text, rows, rules, title, choices)
    openings = {delimiter: rows_of(text, delimiter, HEADER_WITHIN) for delimiter in DELIMITERS}
    headers = {delimiter: header_of(rows, rules.game, choices) for delimiter, rows in openings.items()}
    delimiter = max(headers, key=lambda one: (headers[one][0], -headers[one][1]))
    known, number = headers[delimiter]
    if known < 2 and (lines := stat_lines_in(text)):
        return read_stat_lines(lines, rules, title, choices)
    if not known:
        raise _ask_for_the_name(max(openings.values(), key=lambda rows: sum(len(row) for _, row in rows)))
    return read_rows(rows_of(text, delimiter), number, rules, title, choices)


def _read_workbook(data: bytes, rules: Rulebook, title: str, choices: Choices) -> Roster:
    from affray.saves.readers.lists.workbooks import sheets_of  # python-calamine is slow to import

    sheets, hidden = sheets_of(data)
    visible = {name: rows for name, rows in sheets.items() if name not in hidden}
    names = [name for name, rows in visible.items() if header_of(rows, rules.game, choices)[0]]
    if choices.sheet:
        by_number = [name for number, name in enumerate(sheets, 1) if str(number) == choices.sheet]
        if not (names := [name for name in sheets if fold(name) == fold(choices.sheet)] or by_number):
            raise AffrayError(
                f"there is no sheet {in_quotes(choices.sheet)}. {suggestion(choices.sheet, sheets)}"
            )
    if len(names) > 1:
        answers = {name: partial(replace, sheet=name) for name in names}
        raise Unclear(
            f"it has several sheets of combatants: {listed(names)}. Choose one with --sheet.",
            "Which sheet",
            answers,
        )
    rows = sheets[names[0]] if names else next(filter(None, visible.values()), [])
    known, number = header_of(rows, rules.game, choices)
    if not known:
        raise _ask_for_the_name(rows)
    roster = read_rows(rows, number, rules, title, choices)
    return _warned(roster, [f"The sheet {in_quotes(names[0])} is used."] if names and len(sheets) > 1 else [])


def read_data(data: bytes, rules: Rulebook, title: str, choices: Choices) -> Roster:
    if data.startswith(_WORKBOOKS):
        return _read_workbook(data, rules, title, choices)
    decoded = decode(data)
    roster = read_text(decoded.text, rules, title, choices)
    return _warned(roster, decoded.doubts(one["name"] for one in roster.entries))


def read_import(path: Path, rules: Rulebook, choices: Choices = NO_CHOICES) -> Roster:
    data = read_bytes(path)
    try:
        return read_data(data, rules, printable_stem(path), choices)
    except AffrayError as error:
        error.place_at(str(path))
        raise
