"""How one rulebook differs from another, as plain values that a step can hold."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from affray.rules.model.fields import Origin
from affray.rules.model.tables import Row, Table


class PlainTable(Struct, frozen=True, forbid_unknown_fields=True):
    """A table's origin, column names and rows, as plain values."""

    origin: Origin
    columns: tuple[str, ...]
    rows: Mapping[str, Row]


class RulesChange(Struct, frozen=True, omit_defaults=True):
    """The options, tables and powers that a step changed."""

    options: Mapping[str, Any] = {}
    tables: Mapping[str, PlainTable] = {}
    powers: tuple[Mapping[str, Any], ...] = ()  # new or changed, each as `read_power` takes it
    dropped_powers: tuple[str, ...] = ()  # by keyword


def plain_table(table: Table) -> PlainTable:
    return PlainTable(table.origin, tuple(column.name for column in table.shape.columns), table.rows)


def table_from(plain: PlainTable, built_in: Table) -> Table:
    """Rebuild the table that `plain` holds. Rows that it lacks keep the built-in figures."""
    if plain_table(built_in).columns != plain.columns or built_in.rows != plain.rows:
        rows = {label: dict(zip(plain.columns, row, strict=True)) for label, row in plain.rows.items()}
        whole = built_in.shape.covers or built_in.shape.open
        built_in = built_in.amended({"replace": bool(whole), **rows})
    return Table(built_in.shape, plain.origin, built_in.rows)


def with_tuples(value: Any) -> Any:
    """Turn each list in a value into a tuple, as sheets, rows and entries hold them."""
    if isinstance(value, list | tuple):
        return tuple(map(with_tuples, value))
    if isinstance(value, dict):
        return {key: with_tuples(item) for key, item in value.items()}
    if isinstance(value, Struct):
        return type(value)(*(with_tuples(getattr(value, name)) for name in value.__struct_fields__))
    return value
