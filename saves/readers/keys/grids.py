"""A Markdown table inside a room, written out as the lines that it stands for."""

import re
from collections.abc import Sequence

from affray.saves.readers.lists.cells import markdown_tables
from affray.saves.readers.stat_lines.markup import plain
from affray.saves.readers.stat_lines.prose.labels import CORE, meaning_of

_COUNT_COLUMN = re.compile(r"(?i)#|no\.?|na|qty|quantity|count|how many|number(?: app\w*\.?)?")
_NAME_COLUMN = re.compile(r"(?i)(?:monster|creature|name|npc|foe|enemy|item|thing|treasure|type)s?|")


def _bare(cell: str) -> str:
    return " ".join(plain(cell).split()).rstrip(":")


def _is_a_heading(cell: str) -> bool:
    return bool(
        _COUNT_COLUMN.fullmatch(cell) or meaning_of(cell) in CORE or cell.lower() in ("value", "worth")
    )


def _record(header: Sequence[str], cells: Sequence[str]) -> str:
    """As in `4 Orc (AC 6, HD 1)`."""
    count, name, rest = "", "", []
    for heading, cell in zip([*header, *[""] * len(cells)], cells, strict=False):
        if not cell.strip(" -—–"):
            continue
        if not count and _COUNT_COLUMN.fullmatch(heading):
            count = cell
        elif not name and _NAME_COLUMN.fullmatch(heading):
            name = cell
        else:
            rest.append(f"{heading} {cell}".strip())
    if not name:
        return ", ".join(filter(None, (count and f"Number {count}", *rest)))
    if rest:
        name += f" ({', '.join(rest)})"
    return f"{count} {name}".strip()


def written_out(table: str) -> str:
    """One item of a list for each row. A row of two cells is a label and its value."""
    found = markdown_tables(table)
    if not found:
        return table
    rows = [cells for _, cells in found[0]]
    header = [_bare(cell) for cell in rows[0]]
    has_header = found[0][0][0] == 1
    is_a_label_and_figure = len(header) == 2 and header[1][:1].isdigit()
    if has_header and len(rows) > 1 and any(map(_is_a_heading, header)) and not is_a_label_and_figure:
        lines = [_record(header, cells) for cells in rows[1:]]
    elif len(header) == 2:
        lines = [": ".join(cell.rstrip(":") for cell in cells if cell) for cells in rows]
    else:
        lines = ["; ".join(filter(None, cells)) for cells in rows]
    return "\n".join(f"- {line}" for line in lines)
