"""A roster or bestiary from rows under a header."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.entries import COUNT, check_room, entry_fields
from affray.rules.errors import AffrayError
from affray.rules.model.fields import Field, by_keyword
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.text import fold, in_quotes, keyword, listed, suggestion
from affray.saves.readers.lists.cells import HEADER_WITHIN, DateCell, ErrorCell, Rows, UncalculatedCell
from affray.saves.readers.stat_lines.creature import Draft
from affray.saves.readers.stat_lines.doubts import (
    could_be_a_date,
    is_a_date_for_damage,
    is_plainly_a_date,
    is_summary,
    numbers_the_rows,
)
from affray.saves.readers.stat_lines.finishing import finished
from affray.saves.readers.stat_lines.grammar.specials import Specials
from affray.saves.readers.stat_lines.imported import Choices, Roster, checked_roster, notes_with
from affray.saves.readers.stat_lines.markup import plain_cell
from affray.saves.readers.stat_lines.notation import notation_of
from affray.saves.readers.stat_lines.pieces import Piece, unread_in
from affray.saves.readers.stat_lines.translation import Labelled, Translation

_BLANKS = ("", "-", "--", "---", "–", "—", "n/a")
_TOO_MANY_CELLS = "it has more cells than there are headings. Put quotes round a cell that holds a separator."
_IN_NOTATION = ("ac", "hd", "hp", "attacks", "damage", "morale", "save", "special")
_STARRED = re.compile(r"[0-9/+½-]{1,9}\*{1,8}")  # hit dice, whose asterisks are no markup
_ONE_NUMBER = re.compile(r"[0-9]+([.,]00?|,[0-9]{3})?")
SPECIAL = Field(
    "special",
    "text",
    "powers and other specials",
    aliases=("specials", "special abilities", "abilities", "sa"),
)
_SAVE = Field("save", "text", aliases=("sv", "save as", "saves"))
# Headings that only begin like one of these count too, if the list has no plain one: "Dmg short".
_BEGINNINGS = {
    "dmg": "damage",
    "dam": "damage",
    "damage": "damage",
    "damage/attack": "damage",
    "attack": "attacks",
    "attacks": "attacks",
    "att": "attacks",
    "#att": "attacks",
    "ml": "morale",
}


def import_fields(game: GameData) -> dict[str, Field]:
    """Return the fields that a column can hold, under every heading that they go by."""
    known = by_keyword(entry_fields(game))
    return known | (by_keyword((SPECIAL, _SAVE)) if notation_of(game) else {})


def _field_for(heading: str, known: Mapping[str, Field]) -> Field | None:
    heading = heading[:200]
    return known.get(keyword(heading)) or known.get(keyword(re.sub(r"\(.*\)|[:*]", "", heading)))


def _with_named(game: GameData, choices: Choices) -> dict[str, Field]:
    known = import_fields(game)
    for heading, name in choices.columns.items():
        if keyword(name) not in known:
            raise AffrayError(
                f"--column: there is no field {in_quotes(name)}. "
                + suggestion(name, (field.name for field in known.values()))
            )
        known[keyword(heading)] = import_fields(game)[keyword(name)]
    return known


def header_of(rows: Rows, game: GameData, choices: Choices) -> tuple[int, int]:
    """Find the likeliest header. Return how many of its headings are known, and its row's number."""
    known = _with_named(game, choices)
    best = (0, 0)
    for number, row in rows[:HEADER_WITHIN]:
        names = {field.name for cell in row[: limits.COLUMNS] if (field := _field_for(cell, known))}
        best = max(best, (len(names) if "name" in names else 0, -number))
    return best[0], -best[1]


def _columns(game: GameData, header: list[str], number: int, choices: Choices) -> dict[int, Field]:
    known = _with_named(game, choices)
    named = {keyword(heading) for heading in choices.columns}
    missing = [heading for heading in choices.columns if keyword(heading) not in map(keyword, header)]
    if missing:
        raise AffrayError(
            f"--column: there is no column {in_quotes(missing[0])}. "
            + suggestion(missing[0], filter(None, header))
        )
    columns = {index: field for index, cell in enumerate(header) if (field := _field_for(cell, known))}
    chosen = {field.name for index, field in columns.items() if keyword(header[index]) in named}
    columns = {
        i: field for i, field in columns.items() if field.name not in chosen or keyword(header[i]) in named
    }
    firsts: dict[str, int] = {}
    clashes = []
    for index, field in columns.items():
        first = firsts.setdefault(field.name, index)
        if first != index:
            clashes.append(
                f"row {number}: {in_quotes(header[first])} and {in_quotes(header[index])} are both "
                f'{field.name}. Keep one, or choose with --column "{header[first]}={field.name}".'
            )
    if clashes:
        raise AffrayError(clashes)
    for index, cell in enumerate(header):
        word, *more = cell.lower().split() or [""]
        if more in ([], ["short"], ["long"], ["dice"], ["per", "attack"]):
            name = _BEGINNINGS.get(word, "")
        else:
            name = ""
        if index not in columns and name in known and firsts.setdefault(name, index) == index:
            columns[index] = known[name]
    # A monster's experience is what it is worth, not what it has.
    if "xp" in firsts and "hd" in firsts and "level" not in firsts:
        del columns[firsts["xp"]]
        notation = notation_of(game)
        if notation:
            worth = notation.printed.get("experience", "")
            if worth in known and worth not in firsts:
                columns[firsts["xp"]] = known[worth]
    return columns


def _cell_name(column: int, row: int) -> str:
    return (_cell_name(column // 26 - 1, 0) if column > 25 else "") + chr(65 + column % 26) + str(row or "")


def _looks_like_a_date(field: Field, cell: str) -> bool:
    if field.kind == "hit dice":
        return could_be_a_date(cell)
    if field.name in ("damage", "count") and is_a_date_for_damage(cell):
        return True
    return field.name in ("damage", "count", "hp", "attacks") and is_plainly_a_date(cell)


def _check_for_dates(field: Field, cell: str, where: str) -> None:
    if isinstance(cell, DateCell) and field.kind != "text":
        found = f"cell {where} is a date ({cell})"
    elif _looks_like_a_date(field, cell):
        found = f"{in_quotes(cell)} is a date"
    else:
        return
    raise AffrayError(
        f"{field.name}: {found}: the spreadsheet has turned hit dice or a range such as 1-1 into one. "
        "Format the column as text and type it again."
    )


def _draft_of(number: int, name: str, cells: Sequence[tuple[str, str, str]]) -> tuple[Draft, list[Labelled]]:
    """Make a draft from a row, as one line of headings and cells, and list its labelled fields."""
    fields = []
    parts = []
    position = 0
    for meaning, heading, cell in cells:
        label = Piece(heading, position)
        fields.append(Labelled(meaning, label, Piece(cell, label.end + 1)))
        parts.append(f"{heading} {cell}")
        position += len(parts[-1]) + 2
    line = Piece("; ".join(parts))
    return Draft(number, name, line, line), fields


def _translated(
    draft: Draft, fields: list[Labelled], specials: Specials | None, choices: Choices, ascending: bool
) -> None:
    """Read the cells that are in a module's notation by its grammar, and the rest as plain fields."""
    given = {field.meaning: field.value.text for field in fields}
    in_notation = set(_IN_NOTATION) if specials else set()
    if "routine" in given:
        in_notation -= {"attacks", "damage"}
    if _ONE_NUMBER.fullmatch(given.get("hp", "")):
        in_notation -= {"hp"}
    for field in fields:
        if field.meaning and field.meaning not in in_notation:
            draft.mark(field.meaning, (field.label, field.value))
            if field.meaning != "name":
                draft.raw[field.meaning] = field.value.text
    for field in fields:
        if field.meaning == "special":  # its figures, as in "Poison (4)", make sense only beside its words
            draft.raw["notes"] = notes_with(draft.raw, f"{field.label.text} {field.value.text}")
    if specials:
        if "count" in given:
            draft.raw["count"] = COUNT.read(plain_cell(given["count"]))
        translation = Translation(draft, specials, choices, in_a_list=True, may_ascend=ascending)
        translation.read([field for field in fields if field.meaning in in_notation])
        if "attacks" not in given or "damage" not in given:
            draft.lacks_damage.clear()  # the list's own notes tell of an empty cell


def _ascends(columns: Mapping[int, Field], body: Rows, worst: int) -> bool:
    """Whether the whole column is of ascending armour classes."""
    cells = (row[index] for index, field in columns.items() if field.name == "ac" for _, row in body)
    numbers = (re.match(r"-?[0-9]{1,3}", plain_cell(cell)) for cell in cells)
    return all(int(found[0]) > worst for found in numbers if found)


def _without_totals(
    header: list[str], body: Rows, columns: dict[int, Field], notes: list[str]
) -> tuple[Rows, set[int]]:
    """Return the body without its rows of totals, and the columns that only number the rows."""
    body = [(number, row + [""] * (len(header) - len(row))) for number, row in body if row != header]
    named = next(index for index, field in columns.items() if field.name == "name")
    sums = {number for number, row in body if any(map(is_summary, row[: named + 1]))}
    notes += [f"Row {number} sums up the others, and is left out." for number in sorted(sums)]
    body = [(number, row) for number, row in body if number not in sums]
    numbering = set()
    for index, field in columns.items():
        cells = [row[index] for _, row in body]
        if field.name == "count" and numbers_the_rows(header[index], cells):
            notes.append(
                f"The column {in_quotes(header[index])} only numbers the rows. For how many, head it Count."
            )
            numbering.add(index)
        elif field.kind == "name":
            dates = [in_quotes(cell) for cell in cells if is_plainly_a_date(cell)]
            if dates:
                notes.append(
                    f"{header[index]}: the spreadsheet may have made a date of {listed(dates)}. Check it."
                )
    return body, numbering


def _unique_name(cells: Mapping[str, str], taken: set[str]) -> str:
    """Return the row's name, made unique. Lists often repeat a name, with a row for each size."""
    name = cells["name"]
    if fold(name) in taken and not re.fullmatch(r"0*[2-9]|[1-9][0-9]+", cells.get("count", "")):
        sized = f"{name} ({plain_cell(cells.get('hd', ''))} HD)"
        if "hd" in cells and fold(sized) not in taken:
            name = sized
        else:
            name = f"{name} ({len(taken) + 1})"
    taken.add(fold(name))
    return name


def _check_row(number: int, row: list[str], width: int, columns: Mapping[int, Field]) -> None:
    if any(row[width:]):
        raise AffrayError(_TOO_MANY_CELLS)
    for index, field in columns.items():
        if isinstance(row[index], ErrorCell):
            where = _cell_name(index, number)
            raise AffrayError(f"{field.name}: cell {where} holds a formula's error. Mend it or empty it.")
        if isinstance(row[index], UncalculatedCell):
            raise AffrayError(
                f"{field.name}: cell {_cell_name(index, number)} holds a formula with no stored value. "
                "Open the workbook in a spreadsheet, let it calculate, and save it."
            )
        _check_for_dates(field, row[index], _cell_name(index, number))


def _filled_cells(
    row: list[str], headings: Mapping[int, str], columns: Mapping[int, Field], has_notation: bool
) -> list[tuple[str, str, str]]:
    cells = []
    for index, heading in headings.items():
        meaning = columns[index].name if index in columns else ""
        if row[index].lower() not in _BLANKS:
            in_notation = has_notation and meaning in _IN_NOTATION
            cell = plain_cell(row[index]) if in_notation else row[index]
            if meaning == "hd" and _STARRED.fullmatch(row[index]):
                cell = row[index]
            cells.append((meaning, heading, cell))
    return cells


def read_rows(rows: Rows, header_at: int, rules: Rulebook, title: str, choices: Choices) -> Roster:
    """Read the rows under the header as a roster."""
    above = [
        cell
        for number, row in rows
        if number < header_at
        for cell in row
        if cell and not cell.startswith("sep=")
    ]
    (_, header), *body = [(number, row) for number, row in rows if number >= header_at]
    if len(header) > limits.COLUMNS or len(body) > limits.COMBATANTS + HEADER_WITHIN:
        raise AffrayError(
            f"it is over the limit of {limits.COLUMNS:,} columns or {limits.COMBATANTS:,} combatants."
        )
    columns = _columns(rules.game, header, header_at, choices)
    if above:
        notes = [f"Above the header, not used: {listed(map(in_quotes, above))}."]
    else:
        notes = []
    body, numbering = _without_totals(header, body, columns, notes)
    filled = Counter(
        index for _, row in body for index, cell in enumerate(row) if cell.lower() not in _BLANKS
    )
    unused = {
        i: cell or f"column {i + 1} (no heading)"
        for i, cell in enumerate(header)
        if i not in columns and (cell or filled[i])
    }
    columns = {index: field for index, field in columns.items() if index not in numbering}
    patchy = [header[i] for i, field in columns.items() if field.kind != "text" and filled[i] < len(body)]
    if unused:
        notes.append(
            f"Columns not used: {listed(unused.values(), limits.COLUMNS)}. Their cells are in the notes."
        )
    if patchy:
        notes.append(f"Columns whose empty cells take the default: {listed(patchy, limits.COLUMNS)}.")
    notation = notation_of(rules.game)
    specials = Specials(rules, notation) if notation else None
    ascending = notation is not None and _ascends(columns, body, notation.armour.worst)
    headings = {index: header[index] for index in columns} | unused
    placed = []
    problems = []
    taken = set[str]()
    count = 0
    for number, row in body:
        cells = {field.name: row[i] for i, field in columns.items() if row[i].lower() not in _BLANKS}
        place = f"row {number}" + (f" ({in_quotes(cells['name'])})" if "name" in cells else "")
        try:
            _check_row(number, row, len(header), columns)
            if "name" not in cells:
                raise AffrayError("name: it is missing. Fill it in, or delete the row.")
            name = _unique_name(cells, taken)
            draft, fields = _draft_of(number, name, _filled_cells(row, headings, columns, bool(notation)))
            if name != cells["name"]:
                draft.remark("several rows have its name, so the later ones are told apart.")
            _translated(draft, fields, specials, choices, ascending)
            if any(unread_in(field.value, draft.understood) for field in fields if field.meaning):
                draft.remark("what was not understood is in the notes.")
            placed.append((place, finished(draft, rules.game, choices.corrections.get(number, {}), {})))
            count += len(placed[-1][1].entries)
        except AffrayError as error:
            problems += error.at(place)
        check_room(count, 0)
    roster = checked_roster(rules, title, placed, problems, notes, choices)
    return replace(roster, unused_columns=tuple(header[i] for i in unused if header[i]), is_a_list=True)
