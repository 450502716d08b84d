"""Styled text that is never parsed as markup."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size


class Span(NamedTuple):
    """A piece of text with its style, and what a click on it does."""

    text: str
    style: str = ""  # names from themes.py, with spaces between
    click: str = ""  # a key that a click presses, or "pick N"


Row = list[Span]


def row_width(row: Iterable[Span]) -> int:
    return sum(cell_len(span.text) for span in row)


def fit(text: str, width: int, right: bool = False) -> str:
    """Pad or cut text to exactly `width` cells."""
    gap = width - cell_len(text)
    if gap < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * gap + text if right else text + " " * gap


def clipped(row: Row, width: int) -> Row:
    """Cut a row to the width, ending it with an ellipsis if it was too long."""
    if row_width(row) <= width:
        return row
    result: Row = []
    for span in row:
        if cell_len(span.text) >= width:
            return [*result, span._replace(text=fit(span.text + "  ", width))]
        result.append(span)
        width -= cell_len(span.text)
    return result


def spread(left: Row, right: Row, width: int) -> Row:
    """Put `left` and `right` at the two edges of a row, cutting `right` if there is no room."""
    right = clipped(right, max(0, width - row_width(left) - 2))
    return [*left, Span(" " * max(0, width - row_width(left) - row_width(right))), *right]


def wrapped(row: Row, width: int, indent: int = 0) -> list[Row]:
    """Break a row between words to fit the width, indenting all rows but the first."""
    if row_width(row) <= width and not any("\n" in span.text for span in row):
        return [row]
    indent = min(indent, width // 2)
    rows: list[Row] = [[]]
    used = 0
    for span in row:
        for word in re.findall(r"\n|[^ \n]+ *| +", span.text):
            too_long = cell_len(word.rstrip()) > width - indent
            for piece in chop_cells(word, max(2, width - indent)) if too_long else [word]:
                if piece == "\n" or used + cell_len(piece.rstrip()) > width:
                    rows.append([Span(" " * indent)])
                    used = indent
                if piece != "\n":
                    if rows[-1] and rows[-1][-1][1:] == span[1:]:
                        last = rows[-1].pop()
                    else:
                        last = Span("")
                    rows[-1].append(Span(last.text + piece, span.style, span.click))
                    used += cell_len(piece)
    for line in filter(None, rows):
        line[-1] = line[-1]._replace(text=line[-1].text.rstrip())
    return rows


def chip(key: str, label: str, enabled: bool = True) -> Row:
    """Draw a key and its label, which can be clicked."""
    click = key if len(key) == 1 or key.isascii() else ""
    return [
        Span(key, "key" if enabled else "quiet", click),
        Span(f" {label}", "" if enabled else "quiet", click),
    ]


def packed(items: Iterable[Row], width: int, gap: int = 2) -> list[Row]:
    """Put items side by side, starting a new row rather than splitting one."""
    rows: list[Row] = []
    used = width
    for item in items:
        if used + gap + row_width(item) > width:
            rows.append(list(item))
            used = row_width(item)
        else:
            rows[-1] += [Span(" " * gap), *item]
            used += gap + row_width(item)
    return rows


def window(count: int, keep: int, height: int) -> range:
    """Choose which of `count` rows to show, so that row `keep` is among them."""
    first = max(0, min(keep - height // 2, count - height))
    return range(first, min(count, first + height))


def sliding(items: Sequence[Row], keep: int, width: int) -> Row:
    """Put items in one row, leaving out enough of the first to show item `keep`."""
    first = keep
    used = row_width(items[keep]) + 4
    while first:
        used += row_width(items[first - 1]) + 2
        if used > width:
            break
        first -= 1
    row = [Span("… ", "quiet")] if first else []
    for item in items[first : keep + width]:
        row += [*item, Span("  ")]
    return clipped(row[:-1], width)


def highlighted(row: Row, width: int) -> Row:
    """Draw a row as selected, across the whole width."""
    filled = [*clipped(row, width), Span(" " * max(0, width - row_width(row)), click=row[0].click)]
    return [span._replace(style=f"{span.style} selected") for span in filled]
