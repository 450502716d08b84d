"""A Markdown table's cells, sorted into its rolls, its rows and its columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from affray.rules.dice.notation import DIE
from affray.saves.readers.keys.lines import depths_in
from affray.saves.readers.keys.rolls import NamedDice, RowRoll, dice_named, rolls_of
from affray.saves.readers.keys.words import titled
from affray.saves.readers.stat_lines.markup import plain
from affray.saves.readers.stat_lines.prose.labels import meaning_of

WANDERING = re.compile(
    r"\bwander(?:ers|ing(?: (?:monster|encounter|creature|table|check)s?\b| ?(?:$|[(:,-])))"
    r"|\brandom (?:encounter|monster)s?\b|\bencounters? (?:table|\((?:roll )?[0-9]?d)|\bd[0-9]+ encounters\b",
    re.I,
)
_CELL_EDGE = re.compile(r"(?<!\\)\|(?![^\[\]|]{0,100}\]\])")
_ROLL_WORD = re.compile(r"(?i)roll\b.*|die|dice\b.*|%|percentile")
_CALLOUT = re.compile(r"^[ >]*\[![\w-]{1,30}\][+-]?")
_ONLY_AN_ORDER = re.compile(r"(?i)(?:(?:roll|an?|and|or|on|this|the|table|below|once)\b *)*")
_DITTO = re.compile(r'(?i)["”〃]|ditto')
COUNT_COLUMN = re.compile(r"(?i)#|no\.?|na|qty|count|how many|(?:number|no\.?|#)(?: ?(?:app|enc)\w*\.?)?")
_BLANK = " -—–:"

WrittenRow = tuple[tuple[RowRoll, ...], str]
"""A row's rolls, if they could be read, and its text."""


class WrittenTable(NamedTuple):
    first: int  # the line of its caption, if it has its own
    end: int
    name: str
    dice: NamedDice  # if the caption or the header gives them
    rows: list[WrittenRow]
    prose: str = ""  # between the caption and the rows
    depths: tuple[int, ...] = ()
    is_a_list: bool = False
    is_unnumbered: bool = False  # its rows have no rolls of their own
    columns: tuple[tuple[str, NamedDice, list[WrittenRow]], ...] = ()  # each one's heading, dice and rows
    anchors: tuple[str, ...] = ()


def name_in(caption: str) -> str:
    """The name that a caption gives its table, less any dice."""
    dice = rf"(?:{DIE}|[0-9]+dF)(?:[+-][0-9]+)?"
    bare = re.sub(rf"(?i)\((?:[^()]*\W)?{dice}[^()]*\)|(?:\b(?:roll|dice:) )?\b{dice}", "", caption)
    name = _CALLOUT.sub("", bare).strip(" :,.-—=")
    return "" if _ONLY_AN_ORDER.fullmatch(name) and bare != caption else titled(name)


def cells_of(line: str) -> list[str]:
    """Cut a table's line into its cells. A bar inside one of Obsidian's links ends none."""
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.lstrip(" >").rstrip())
    return [cell.strip().replace("\\|", "|") for cell in _CELL_EDGE.split(inner)]


def heading_of(cell: str) -> str:
    return " ".join(plain(cell).split())


def is_for_rolls(heading: str) -> bool:
    """Whether a column's heading says that it is rolled on."""
    return bool(_ROLL_WORD.fullmatch(heading)) or dice_named(heading) != NamedDice()


def has_rolls(cells: Sequence[str]) -> bool:
    """Whether most of a column's cells that aren't blank are rolls."""
    filled = [cell for cell in cells if cell.strip(_BLANK)]
    return 2 * sum(bool(rolls_of(cell)) for cell in filled) > len(filled)


def _runs_from_one(cells: Sequence[str]) -> bool:
    """Whether its rolls go up from 1 with no gap or overlap, as counts and figures hardly do."""
    reached = 0
    for cell in (cell for cell in cells if cell.strip(_BLANK)):
        rolls = rolls_of(cell)
        if not rolls or rolls[0].low != reached + 1 or rolls[-1].high is None:
            return False
        reached = rolls[-1].high
    return reached > 1


def _is_a_figure(heading: str) -> bool:
    return bool(COUNT_COLUMN.fullmatch(heading) or meaning_of(heading))


def _roll_columns(header: Sequence[str], body: Sequence[Sequence[str]]) -> list[int]:
    columns = list(zip(*body, strict=True))
    found = [0] if has_rolls(columns[0]) else []
    for index, heading in enumerate(header[1:], 1):
        follows_rolls = found == list(range(index)) and index < len(header) - 1 and not _is_a_figure(heading)
        if (is_for_rolls(heading) and has_rolls(columns[index])) or (
            follows_rolls and not is_for_rolls(header[0]) and _runs_from_one(columns[index])
        ):
            found.append(index)
    if len(found) < len(header):
        return found
    return found[:1] if len(header) > 1 else []  # the rest are results that happen to be figures


def _row_text(header: Sequence[str], cells: Sequence[str], is_labelled: bool = False) -> str:
    """As a GM would write it in a list: how many, what, and then its figures."""
    count, words, figures = "", list[str](), list[str]()
    for heading, cell in zip(header, cells, strict=True):
        if not cell.strip(_BLANK):
            continue
        if COUNT_COLUMN.fullmatch(heading) and len(header) > 1:
            count = cell + " "
        elif words and meaning_of(heading):
            figures.append(f"{heading} {cell}")
        else:
            words.append(f"{heading}: {cell}" if is_labelled and heading else cell)
    first = count + "".join(words[:1]) + (f" ({', '.join(figures)})" if figures else "")
    return "; ".join([first, *words[1:]])


def _rows(
    header: Sequence[str],
    body: Sequence[Sequence[str]],
    roll: int | None,
    shown: Sequence[int],
    is_labelled: bool = False,
) -> list[WrittenRow]:
    """The rows that one column of rolls reaches, each with the text of the columns that are `shown`."""
    headings = [header[index] for index in shown]
    rows: list[WrittenRow] = []
    for cells in body:
        text = _row_text(headings, [cells[index] for index in shown], is_labelled)
        if roll is None:
            rows += [((), text)] if text else []
        elif cells[roll].strip(_BLANK):
            rows.append((rolls_of(cells[roll]), text))
    return rows


def _in_one_piece(header: list[str], body: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """Join the parts of a table that goes on under a second header, or beside itself."""
    breaks = [index for index, cells in enumerate(body) if header[0] and heading_of(cells[0]) == header[0]]
    if breaks:
        parts = [
            body[start + 1 : end] for start, end in zip([-1, *breaks], [*breaks, len(body)], strict=True)
        ]
        headers = [list(map(heading_of, body[index])) for index in breaks]
        if all(other == header for other in headers):
            body = [cells for part in parts for cells in part]
        elif all([cells[0] for cells in part] == [cells[0] for cells in parts[0]] for part in parts):
            body = [
                [rows[0][0], *(cell for row in rows for cell in row[1:])] for rows in zip(*parts, strict=True)
            ]
            header = [*header, *(heading for other in headers for heading in other[1:])]
    edges = [index for index, heading in enumerate(header) if header[0] == heading != ""]
    if len(edges) > 1 and edges == list(range(0, len(header), edges[1])) and not len(header) % edges[1]:
        halves = (cells[left : left + edges[1]] for left in edges for cells in body)
        return header[: edges[1]], [cells for cells in halves if any(cells)]
    return header, body


def _named_or(heading: str, otherwise: NamedDice) -> NamedDice:
    named = dice_named(heading)
    return otherwise if named == NamedDice() else named


def tables_in(table: WrittenTable, header: list[str], body: list[list[str]]) -> Iterator[WrittenTable]:
    """Fill in a table from its cells. It is several if it has a column for each dungeon level."""
    header, body = _in_one_piece(header, body)
    for above, cells in pairwise(body):
        cells[:] = [
            before if _DITTO.fullmatch(cell) else cell for before, cell in zip(above, cells, strict=True)
        ]
    rolls = _roll_columns(header, body)
    roll = rolls[0] if rolls else None
    shown = [
        index for index in range(len(header)) if index not in rolls and any(cells[index] for cells in body)
    ]
    if dice_named(header[roll or 0]).dice:
        table = table._replace(prose="")  # whose dice must not be taken for these
    table = table._replace(dice=_named_or(header[roll or 0], table.dice), is_unnumbered=not rolls)
    own_name = name_in(header[shown[0]]) if shown else ""
    if not table.name or (WANDERING.search(own_name) and not WANDERING.search(table.name)):
        table = table._replace(name="" if len(shown) > 1 and depths_in(own_name) else own_name)
    if len(rolls) > 1:
        columns = [
            (header[one], _named_or(header[one], table.dice), _rows(header, body, one, shown))
            for one in rolls
        ]
    else:
        words = [index for index in shown if not _is_a_figure(header[index])]
        figures = [index for index in shown if index not in words]
        columns = [
            (
                header[one] or f"column {one + 1}",
                table.dice,
                _rows(header, body, roll, sorted([one, *figures])),
            )
            for one in words
        ]
    if len(columns) > 1 and all(depths_in(heading) for heading, _, _ in columns):
        for heading, dice, rows in columns:
            name = f"{table.name} {name_in(heading)}".strip()
            yield table._replace(name=name, dice=dice, rows=rows, depths=depths_in(heading))
    elif len(rolls) > 1:
        yield table._replace(columns=tuple(columns))
    elif len(columns) > 1:
        is_labelled = not WANDERING.search(table.name) and len(columns) == len(shown)
        yield table._replace(rows=_rows(header, body, roll, shown, is_labelled), columns=tuple(columns))
    else:
        yield table._replace(rows=_rows(header, body, roll, shown))
