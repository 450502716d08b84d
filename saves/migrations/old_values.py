"""Typed values from the plain lists that formats 1 to 3 hold.

A mapping is a list of pairs. Where the type is open, as in a sheet, a flat list stands for itself, and
anything deeper is `["list", items]` or `["table", pairs]`.
"""

from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct, structs

from affray.rules.model.durations import Duration, parse_duration

Reader = Callable[[Any], Any]


def _same(value: Any) -> Any:
    return value


def read_open(value: Any) -> Any:
    """A value whose type is open, such as one of a sheet."""
    if not isinstance(value, list):
        return value
    if not (value and isinstance(value[-1], list)):
        return tuple(value)
    tag, items = value
    return {key: read_open(item) for key, item in items} if tag == "table" else tuple(map(read_open, items))


def _struct_reader(kind: type[Struct]) -> Reader:
    readers = {field.name: reader_for(field.type) for field in structs.fields(kind)}

    def read(value: Any) -> Struct:
        pairs = zip(readers, value, strict=False) if kind.__struct_config__.array_like else value
        return kind(**{name: readers[name](item) for name, item in pairs})

    return read


@cache
def reader_for(kind: Any) -> Reader:
    """A function that makes a value of that type from its plain lists."""
    if kind is Any:
        return read_open
    if kind == Duration | Literal[""]:  # format 2 holds dice of rounds here, with no unit
        return lambda text: text and parse_duration(text, "round")
    if NoneType in get_args(kind):  # which was written as an empty list
        read_it = reader_for(get_args(kind)[0])
        return lambda value: read_it(value) if value else None
    if isinstance(kind, type) and issubclass(kind, Struct):
        return _struct_reader(kind)
    if get_origin(kind) is tuple:
        read_item = reader_for(get_args(kind)[0])
        return lambda value: tuple(map(read_item, value))
    if get_origin(kind) is Mapping:
        read_item = reader_for(get_args(kind)[1])
        return lambda value: {key: read_item(item) for key, item in value}
    return _same
