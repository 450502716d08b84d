"""Telling which table or column a name means."""

import re
from collections.abc import Sequence
from functools import lru_cache

from affray.rules.english import singular
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.roll_tables import RollTable
from affray.rules.model.names import starts_like
from affray.rules.text import fold, in_quotes, keyword, listed, suggestion


@lru_cache(maxsize=32_768)
def name_key(name: str) -> str:
    """A name however it is spelt, so that "the Potion table" is Potions."""
    words = [keyword(singular(word)) for word in re.findall(r"[^\W_]+", name.lower())]
    return "".join([word for word in words if word not in ("the", "table")] or words)


def _meant(names: Sequence[str], typed: str) -> int | None:
    """The name that it is, or else begins, or else is part of. Raises AffrayError if several fit."""
    wanted = name_key(typed)
    found = [index for index, name in enumerate(names) if fold(name) == fold(typed)]
    found = found or [index for index, name in enumerate(names) if name_key(name) == wanted]
    found = found[:1] or [index for index, name in enumerate(names) if starts_like(name, typed)]
    found = found or [index for index, name in enumerate(names) if wanted and wanted in name_key(name)]
    if len(found) > 1:
        raise AffrayError(f"{in_quotes(typed)} could be {listed(names[one] for one in found)}. Say which.")
    return found[0] if found else None


def table_meant(names: Sequence[str], typed: str, column: str = "") -> tuple[str, str]:
    """The name of the table that the GM means, and the column that is still to be picked in it."""
    # A column for each dungeon level makes a table of each.
    for name in names if "level" in column.lower() else ():
        if name_key(name).startswith(name_key(typed)) and name_key(name).endswith(name_key(column)):
            return name, ""
    index = _meant(names, typed)
    if index is None:
        advice = (
            suggestion(typed, names) if names else "Tables come from the adventure and from your library."
        )
        raise AffrayError(f"There is no table {in_quotes(typed)}. {advice}")
    return names[index], column


def names_meetings(table: RollTable) -> bool:
    """Whether its name says that its rows are met, as "Forest encounters" does."""
    return "encounter" in table.name.lower()


def headings_of(columns: Sequence[RollTable]) -> list[str]:
    """For a list of choices, in which a heading with a comma needs quotes."""
    return [in_quotes(one.column) if "," in one.column else one.column for one in columns]


def column_of(table: RollTable, typed: str) -> RollTable:
    """One of its columns, by its heading or a part of that."""
    headings = [column.column for column in table.columns]
    index = _meant(headings, typed)
    if index is None:
        choices = f"It has {listed(headings_of(table.columns), 30)}." if headings else "It has only one."
        raise AffrayError(f"The table {in_quotes(table.name)} has no column {in_quotes(typed)}. {choices}")
    return table.columns[index]


def is_note_called(note: str, written: str) -> bool:
    """Whether a link's name for a note is this note's, with as many of its folders as the link gives."""
    written = re.sub(r"(?i)^(?:\.{0,2}/)+|\.md$", "", written.strip())
    return f"/{note.lower()}".endswith(f"/{written.lower()}")


def anchored(tables: Sequence[RollTable], anchor: str) -> RollTable | None:
    """The one of a note's tables that an anchor names. A link with none means the note's only table."""
    if not anchor:
        return tables[0] if len(tables) == 1 else None
    named = [table for table in tables if fold(table.name) == fold(anchor)]
    named += [table for table in tables if fold(anchor) in map(fold, table.anchors[:1])]
    named += [table for table in tables if fold(anchor) in map(fold, table.anchors)]
    return named[0] if named else None
