"""Rule tables: rows of typed cells, keyed by name or by a range of numbers, with an origin."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct, convert

from affray.rules import limits
from affray.rules.dice.notation import DiceSum, parse_dice, tidy_sum
from affray.rules.errors import AffrayError
from affray.rules.model.fields import Field, Origin, read_all
from affray.rules.text import in_quotes, keyword, listed, suggestion

ORIGINS: dict[Origin, str] = {
    "article": "described in the Thoul's Paradise combat articles",
    "transcribed": "from one fan transcription, not checked against print",
    "stand-in": "Affray's own ruling, not the rulebook's",
    "house": "changed by the GM",
}
ENDLESS = 10**9
Row = tuple[Any, ...]

_REPLACE = Field("replace", "flag")
_ROW_NAME = Field("row", "name")
_TO_ROLL_ON = {"key": "roll", "covers": [1], "bounded": True}


class Shape(Struct, frozen=True):
    """What a table is about and what it may hold."""

    title: str
    key: str
    columns: tuple[Field, ...]
    note: str = ""
    covers: tuple[int, ...] = ()  # ranged rows start at the first number, and end at the second if given
    bounded: bool = False  # the last range may stop anywhere; the game knows what lies beyond
    open: bool = False  # the GM may add named rows
    example: str = ""
    gives: Literal["", "monsters", "things", "words"] = ""  # if it is a table to roll on


@lru_cache(maxsize=1024)
def _range(label: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6})|(\+|up))?", tidy_sum(label))
    if found is None or int(found[2] or found[1]) < int(found[1]):
        raise AffrayError('it is not a range. Write "4", "1-3" or "13+".')
    return int(found[1]), ENDLESS if found[3] else int(found[2] or found[1])


def _label(low: int, high: int) -> str:
    if high == ENDLESS:
        return f"{low}+"
    return str(low) if low == high else f"{low}-{high}"


class Table:
    """A rule table's rows, with its shape and its origin."""

    def __init__(self, shape: Shape, origin: Origin, rows: Mapping[str, Row]) -> None:
        self.shape = shape
        self.origin = origin
        self.rows = dict(sorted(rows.items(), key=lambda row: _range(row[0])) if shape.covers else rows)
        self.cells = list(self.rows.values())
        if shape.covers:
            self._starts = [_range(label)[0] for label in self.rows]
        else:
            self._starts = []
        self._labels = {keyword(label): label for label in self.rows}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and (self.origin, self.rows) == (other.origin, other.rows)

    @property
    def stand_in(self) -> bool:
        """Whether its figures stand in for the rulebook's."""
        return self.origin == "stand-in"

    @property
    def dice(self) -> DiceSum:
        """The dice that give each number that the rows cover, and no other."""
        low = _range(next(iter(self.rows)))[0]
        if low == self.top:
            return DiceSum(plus=low)
        return parse_dice(f"{low}-{self.top}")

    def ranges(self) -> list[tuple[int, int]]:
        """Return each row's lowest and highest number."""
        return [_range(label) for label in self.rows]

    @property
    def top(self) -> int:
        """The highest number that the rows cover."""
        return _range(next(reversed(self.rows)))[1]

    def index(self, number: int) -> int:
        """Return the index of the row that holds the number, or the nearest row beyond either end."""
        return max(0, bisect_right(self._starts, number) - 1)

    def at(self, number: int) -> Row:
        """Return the cells of the row that holds the number."""
        return self.cells[self.index(number)]

    def label(self, name: str) -> str | None:
        """Return a named row's own spelling, or None if there is no such row."""
        return self._labels.get(keyword(name))

    def named(self, name: str) -> Row:
        """Return the cells of a named row. Raises AffrayError if there is none."""
        label = self.label(name)
        if label is None:
            raise AffrayError(f"{in_quotes(name)} is unknown. {suggestion(name, self.rows)}")
        return self.rows[label]

    def amended(self, raw: object) -> "Table":
        """Lay a GM's rows or cells over the table, or replace it given `replace = true`."""
        if not isinstance(raw, dict) or len(raw) > limits.TABLE_ROWS:
            raise AffrayError(f"expected a [tables.NAME] section of up to {limits.TABLE_ROWS:,} rows.")
        given = {key: value for key, value in raw.items() if keyword(key) != "replace"}
        replace = any(_REPLACE.read(value) for key, value in raw.items() if key not in given)
        rows = {} if replace else dict(self.rows)
        problems: list[str] = []
        seen = set()
        for key, cells in given.items():
            try:
                label = self._read_label(key)
                identity = label if self.shape.covers else keyword(label)
                if identity in seen:
                    raise AffrayError("given twice. Keep one.")
                seen.add(identity)
                rows[label] = self._read_row(cells, rows.get(label))
            except AffrayError as error:
                problems += error.at(f"row {in_quotes(key)}")
        table = Table(self.shape, "house", rows)
        if not problems and (rows or self.rows):  # a table that comes empty may stay so
            if self.shape.covers:
                problems = table._gaps()
            else:
                problems = self._missing_from(rows)
        if problems:
            raise AffrayError(problems)
        return self if table.rows == self.rows else table

    def _read_label(self, key: str) -> str:
        if self.shape.covers:
            return _label(*_range(key))
        if self.label(key) is None and not self.shape.open:
            raise AffrayError(f"there is no such row. {suggestion(key, self.rows)}")
        return self.label(key) or str(_ROW_NAME.read(key))

    def _read_row(self, raw: object, before: Row | None) -> Row:
        columns = self.shape.columns
        names = [column.name for column in columns]
        if not isinstance(raw, dict):
            is_list = isinstance(raw, list | tuple) and (len(columns) > 1 or columns[0].kind != "numbers")
            if is_list and isinstance(raw, list | tuple):
                cells = list(raw)
            else:
                cells = [raw]
            if len(cells) != len(columns):
                raise AffrayError(f"expected {len(columns)} cells ({listed(names)}), not {len(cells)}.")
            raw = dict(zip(names, cells, strict=True))
        values = dict(zip(names, before or [column.default for column in columns], strict=True))
        values |= read_all(columns, raw, "column")
        missing = [name for name, value in values.items() if value is None]
        if missing:
            raise AffrayError(f"it is a new row, so it needs {listed(missing)}.")
        return tuple(tuple(cell) if isinstance(cell, list) else cell for cell in values.values())

    def _missing_from(self, rows: Mapping[str, Row]) -> list[str]:
        missing = [label for label in self.rows if label not in rows and not self.shape.open]
        if not missing:
            return []
        return [f"there is no row for {listed(missing)}. Add it."]

    def _gaps(self) -> list[str]:
        first, last = (*self.shape.covers, ENDLESS)[:2]
        problems = []
        reached = first - 1
        previous = ""
        for label in self.rows:
            low, high = _range(label)
            if low < first or high > last:
                problems.append(f'row "{label}" is outside {_label(first, last)}.')
            elif low <= reached:
                problems.append(
                    f'rows "{previous}" and "{label}" overlap. To redraw the ranges, '
                    "give every row and replace = true."
                )
            elif low > reached + 1:
                problems.append(f"there is a gap: no row covers {_label(reached + 1, low - 1)}.")
            if high > reached:
                reached = high
                previous = label
        if reached < last and not (self.shape.bounded and self.rows):
            problems.append(f"there is a gap: no row covers {_label(reached + 1, last)}.")
        return problems


def built_in_table(raw: dict[str, Any]) -> Table:
    """Read a table of a game's tables.toml, where `cell` holds what its columns have in common."""
    if "gives" in raw:
        raw = {**_TO_ROLL_ON, "columns": [{"name": raw["gives"], "kind": "text", "default": ""}], **raw}
    common = {"kind": "number", **raw.get("cell", {})}
    columns = [
        common | (column if isinstance(column, dict) else {"name": column}) for column in raw["columns"]
    ]
    rows = {
        label: (cells,) if isinstance(cells, str) else tuple(cells)
        for label, cells in raw.get("rows", {}).items()
    }
    return Table(convert(raw | {"columns": columns}, Shape), raw["origin"], rows)
