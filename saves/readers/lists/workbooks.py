"""The sheets of an .xlsx, .xls or .ods file. Only an import of one loads this."""

import datetime
import io
import zipfile
import zlib
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.text import as_typed
from affray.saves.readers.lists.cells import DateCell, ErrorCell, Rows, UncalculatedCell
from affray.saves.readers.lists.sheet_xml import Cell, cells_in, odd_cells


def _check_before_unpacking(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    if len(parts) > limits.WORKBOOK_PARTS or sum(part.file_size for part in parts) > limits.UNPACKED_BYTES:
        most = limits.UNPACKED_BYTES // 2**20
        raise AffrayError(
            f"unpacked, it would be over the limit of {most} MiB or {limits.WORKBOOK_PARTS:,} parts."
        )
    # Reading each part also proves that it is no bigger than it says. The reader makes room for every cell
    # above and to the left of a filled one.
    for cell in (cell for part in parts for cell in cells_in(archive.read(part))):
        if cell.row > limits.SHEET_ROWS or cell.column > limits.COLUMNS:
            raise AffrayError(
                f"it has a cell past the limit of {limits.SHEET_ROWS:,} rows or {limits.COLUMNS:,} columns."
            )


def _text(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(value)
    if isinstance(value, float):
        return f"{value:.12g}"
    return as_typed(value).strip()


def _rows(book: CalamineWorkbook, name: str, odd: list[Cell], is_excel: bool) -> Rows:
    """Read a sheet's numbered rows. A cell that is merged down several rows counts in each."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=is_excel)  # an OpenDocument's are among `odd`
    values = sheet.to_python(skip_empty_area=False, nrows=limits.SHEET_ROWS + 1)
    rows = {
        number: list(map(_text, row)) for number, row in enumerate(values, 1) if any(one != "" for one in row)
    }
    merged = [
        Cell(0, top + 1, left + 1, False, bottom - top + 1)
        for (top, left), (bottom, _) in (sheet.merged_cell_ranges if is_excel else ())
    ]
    filled_to: dict[int, int] = {}  # so that merges which overlap cost no more than those which don't
    for cell in sorted((*odd, *merged), key=lambda one: (one.row, not one.is_error)):
        if cell.is_uncalculated:
            rows.setdefault(cell.row, [""])
        row = rows.get(cell.row)
        if not row:
            continue
        row += [""] * (min(cell.column, limits.COLUMNS) - len(row))
        if cell.is_error:
            row[cell.column - 1] = ErrorCell("#N/A")
        elif cell.is_uncalculated:
            row[cell.column - 1] = UncalculatedCell("(a formula with no value)")
        if cell.height > 1 and cell.column <= len(row) and cell.row > filled_to.get(cell.column, 0):
            filled_to[cell.column] = last = min(cell.row + cell.height - 1, len(values))
            for below in filter(None, map(rows.get, range(cell.row + 1, last + 1))):
                below[cell.column - 1 : cell.column] = [row[cell.column - 1]]
    return [(number, row) for number, row in sorted(rows.items()) if any(row)]


def sheets_of(data: bytes) -> tuple[dict[str, Rows], set[str]]:
    """Read a workbook. Return its sheets by name, and the names of those that are hidden."""
    try:
        odd: list[Cell] = []
        is_excel = True
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_before_unpacking(archive)
                odd = odd_cells(archive)
                is_excel = "content.xml" not in archive.namelist()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: _rows(book, name, [cell for cell in odd if cell.sheet == index], is_excel)
            for index, name in enumerate(book.sheet_names)
        }
        return sheets, {one.name for one in book.sheets_metadata if one.visible != SheetVisibleEnum.Visible}
    except AffrayError:
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        ParseError,
        zlib.error,
        OSError,
        EOFError,
        ValueError,
        RuntimeError,
    ) as error:
        raise AffrayError(
            f"it is not a workbook that can be read ({str(error)[:100]}). Save it as .xlsx or CSV."
        ) from None
