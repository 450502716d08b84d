"""A roster or bestiary from CSV or TSV, as spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.entries import entry_fields
from affray.rules.dice.notation import parse_hit_dice
from affray.rules.errors import AffrayError
from affray.rules.model.command import Entry
from affray.rules.model.fields import Field, by_keyword, read_each
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.text import keyword, listed, shown
from affray.saves.disk import folders
from affray.saves.disk.read import decode, read_bytes
from affray.saves.encounters.encounter import check_entries, encounter_text, printable_stem
from affray.saves.importing.doubts import (
    could_be_a_date,
    is_plainly_a_date,
    is_summary,
    numbers_the_rows,
    side_doubts,
)

SUFFIXES = (".csv", ".tsv", ".txt")
_HEADER_WITHIN = 50
_MOST_COLUMNS = 1_000
_BLANKS = ("", "-", "–", "—", "n/a")
_TOO_MANY_CELLS = "it has more cells than there are headings. Put quotes round a cell that holds a separator."


class Roster(Struct, frozen=True):
    title: str
    entries: tuple[Entry, ...]
    notes: tuple[str, ...]  # what was left unused, and warnings

    def as_encounter(self, game: GameData) -> str:
        return encounter_text(self.title, game, self.entries)

    def library_file(self) -> Path:
        return folders.library_folder() / f"{folders.file_stem(self.title)}.toml"


def _rows(text: str, delimiter: str, most: int | None = None) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, with their numbers as the spreadsheet shows them."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=most is None)
    rows: list[tuple[int, list[str]]] = []
    try:
        for number, row in enumerate(islice(reader, most), 1):
            if any(cell.strip() for cell in row):
                rows.append((number, [cell.strip() for cell in row]))
            if len(rows) > limits.COMBATANTS + _HEADER_WITHIN:
                raise AffrayError(f"it is over the limit of {limits.COMBATANTS:,} combatants.")
    except csv.Error as error:
        if most is None:
            raise AffrayError(
                f"line {reader.line_num}: a quote is not closed, or a cell is too long ({error})."
            ) from None
    return rows


def _field_for(heading: str, known: dict[str, Field]) -> Field | None:
    heading = heading[:200]
    return known.get(keyword(heading)) or known.get(keyword(re.sub(r"\(.*\)|[:*]", "", heading)))


def _find_header(text: str, known: dict[str, Field]) -> tuple[str, int]:
    """The delimiter and row number under which most headings are known, a name among them."""
    best = (0, 0, "")
    for delimiter in ",;\t":
        for number, row in _rows(text, delimiter, _HEADER_WITHIN):
            names = {field.name for cell in row[:_MOST_COLUMNS] if (field := _field_for(cell, known))}
            best = max(best, (len(names) if "name" in names else 0, -number, delimiter))
    if not best[0]:
        raise AffrayError("no header row was found. It needs a column headed Name, and others such as HP.")
    return best[2], -best[1]


def _plain(cell: str) -> str:
    """Without the marks that make a spreadsheet keep a cell as text."""
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else re.sub(r"^'(?=[\d+-])", "", cell)


def _read_row(fields: tuple[Field, ...], cells: list[tuple[Field, str]], problems: list[str]) -> Entry:
    raw: dict[str, str] = {}
    for field, cell in cells:
        if field.kind == "hit dice" and could_be_a_date(cell):
            problems.append(
                f"{field.name}: {shown(cell)} is a date: the spreadsheet has turned hit dice "
                "such as 1-1 into one. Format the column as text and type it again."
            )
        elif cell.lower() not in _BLANKS:
            raw[field.name] = cell
    if "name" not in raw:
        problems.append("name: it is missing. Fill it in, or delete the row.")
    entry = read_each(fields, raw, problems)
    if "hd" in entry and parse_hit_dice(entry["hd"]).looks_like_range:
        problems.append(f"hd: {shown(raw['hd'])} is a range. Give one figure, or a row for each size.")
    return entry


def _column_notes(header: list[str], columns: dict[int, Field], rows: list[list[str]]) -> list[str]:
    filled = Counter(index for row in rows for index, cell in enumerate(row) if cell.lower() not in _BLANKS)
    unused = [
        cell or f"column {index + 1} (no heading)"
        for index, cell in enumerate(header)
        if index not in columns and (cell or filled[index])
    ]
    patchy = [header[i] for i, field in columns.items() if field.kind != "text" and filled[i] < len(rows)]
    labelled = {"Columns not used": unused, "Columns whose empty cells take the default": patchy}
    return [f"{label}: {listed(names, _MOST_COLUMNS)}." for label, names in labelled.items() if names]


def _read_sheet(text: str, rules: Rulebook, title: str) -> Roster:
    fields = entry_fields(rules.game)
    known = by_keyword(fields)
    delimiter, header_at = _find_header(text, known)
    rows = _rows(text, delimiter)
    above = [
        cell
        for number, row in rows
        if number < header_at
        for cell in row
        if cell and not cell.startswith("sep=")
    ]
    (_, header), *body = [(number, row) for number, row in rows if number >= header_at]
    if len(header) > _MOST_COLUMNS:
        raise AffrayError(f"it is over the limit of {_MOST_COLUMNS:,} columns.")
    columns = {index: field for index, cell in enumerate(header) if (field := _field_for(cell, known))}
    notes = [f"Above the header, not used: {listed(map(shown, above))}."] if above else []
    body = [(number, row + [""] * (len(header) - len(row))) for number, row in body if row != header]
    named = next(index for index, field in columns.items() if field.name == "name")
    sums = [number for number, row in body if any(map(is_summary, row[: named + 1]))]
    notes += [f"Row {number} sums up the others, and is left out." for number in sums]
    body = [(number, row) for number, row in body if number not in sums]
    for index, field in list(columns.items()):
        cells = [row[index] for _, row in body]
        if field.name == "count" and numbers_the_rows(header[index], cells):
            notes.append(
                f"The column {shown(header[index])} only numbers the rows. For how many, head it Count."
            )
            del columns[index]
        elif field.kind == "name" and (dates := [shown(cell) for cell in cells if is_plainly_a_date(cell)]):
            notes.append(
                f"{header[index]}: the spreadsheet may have made a date of {listed(dates)}. Check it."
            )
    problems: list[str] = []
    firsts: dict[str, int] = {}
    for index, field in columns.items():
        if (first := firsts.setdefault(field.name, index)) != index:
            problems.append(
                f"row {header_at}: {shown(header[first])} and {shown(header[index])} "
                f"are both {field.name}. Keep one."
            )
    placed = []
    for number, row in body:
        if len(problems) > limits.PROBLEMS:
            break
        own = [_TOO_MANY_CELLS] if any(row[len(header) :]) else []
        entry = _read_row(
            fields, [(field, _plain(row[i])) for i, field in columns.items() if i < len(row)], own
        )
        place = f"row {number}" + (f" ({shown(entry['name'])})" if "name" in entry else "")
        problems += [f"{place}: {problem}" for problem in own]
        placed.append((place, entry, not own))
    notes += _column_notes(header, columns, [row for _, row in body])
    _, entries = check_entries(rules, placed, problems, notes)
    if problems or not entries:
        raise AffrayError(problems or "there are no rows under the header.")
    notes += [*side_doubts(rules, entries), *rules.game.import_doubts(entries)]
    return Roster(title, tuple(entries), tuple(notes))


def read_spreadsheet(path: Path, rules: Rulebook) -> Roster:
    data = read_bytes(path)
    try:
        decoded = decode(data)
        roster = _read_sheet(decoded.text, rules, printable_stem(path))
        return replace(roster, notes=(*roster.notes, *decoded.doubts(one["name"] for one in roster.entries)))
    except AffrayError as error:
        raise AffrayError(error.at(str(path))) from None
