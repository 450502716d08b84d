"""The sheets of an .xlsx, .xls or .ods file. Only an import of one loads this."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.text import spelt
from affray.saves.importing.cells import DateCell, Rows

_EXCEL_CELL = re.compile(
    rb'<(?:\w+:)?(?:c|row) [^<>]{0,200}?\br=["\']([A-Z]{0,3})([0-9]{1,9})["\'][^<>]{0,200}(?<!/)>'
)
_OPEN_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)[ >/]([^<>]{0,2000})")
_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated=["\']([0-9]{1,12})')


def _extent(part: bytes) -> Iterator[tuple[int, int]]:
    """Each filled cell's row and column. The reader makes room for every cell above and to the left."""
    for letters, number in _EXCEL_CELL.findall(part):
        if letters:
            yield (
                int(number),
                sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))),
            )
    row = column = 0
    for tag, attributes in _OPEN_TAG.findall(part):
        times = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
        row, column = (
            (0, 0) if tag == b"table" else (row + times, 0) if tag == b"table-row" else (row, column + times)
        )
        if b"value-type" in attributes:
            yield row, column


def _check_before_unpacking(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if (
            len(parts) > limits.WORKBOOK_PARTS
            or sum(part.file_size for part in parts) > limits.UNPACKED_BYTES
        ):
            most = limits.UNPACKED_BYTES // 2**20
            raise AffrayError(
                f"unpacked, it would be over the limit of {most} MiB or {limits.WORKBOOK_PARTS:,} parts."
            )
        for part in parts:  # reading each also proves that it is no bigger than it says
            if any(
                row > limits.SHEET_ROWS or column > limits.COLUMNS
                for row, column in _extent(archive.read(part))
            ):
                raise AffrayError(
                    f"it has a cell past the limit of {limits.SHEET_ROWS:,} rows "
                    f"or {limits.COLUMNS:,} columns."
                )


def _text(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(value)
    if isinstance(value, float):
        return f"{value:.12g}"
    return spelt(value).strip()


def sheets_of(data: bytes) -> dict[str, Rows]:
    try:
        if data.startswith(b"PK"):
            _check_before_unpacking(data)
        book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)), {}
        for name in book.sheet_names:
            cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False, nrows=limits.SHEET_ROWS + 1)
            rows = (
                (number, list(map(_text, row)))
                for number, row in enumerate(cells, 1)
                if any(cell != "" for cell in row)
            )
            sheets[name] = list(rows)
        return sheets
    except AffrayError:
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        ValueError,
        RuntimeError,
    ) as error:
        raise AffrayError(
            f"it is not a workbook that can be read ({str(error)[:100]}). Save it as .xlsx or CSV."
        ) from None
