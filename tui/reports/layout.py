"""Columns and charts in plain text."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len

_EIGHTHS = " ▏▎▍▌▋▊▉"
_LEVELS = " ▁▂▃▄▅▆▇█"


def aligned(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> list[str]:
    """Lay rows out in columns, flush right except for the columns in `left`."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def cell(index: int, text: str) -> str:
        gap = " " * (widths[index] - cell_len(text))
        return text + gap if index in left else gap + text

    return ["  ".join(cell(index, text) for index, text in enumerate(row)).rstrip() for row in rows]


def bar(share: float, width: int) -> str:
    """Draw a share from 0 to 1 as a bar. Any share above 0 is visible."""
    whole, part = divmod(round(share * width * 8), 8)
    return ("█" * whole + _EIGHTHS[part]).rstrip() or ("▏" if share else "")


def percent(share: float) -> str:
    """Write a share as a percentage, never rounding an uncertain one to 0% or 100%."""
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}"


def histogram(heading: str, shares: dict[int, float], most_rows: int = 24, width: int = 40) -> list[str]:
    """Draw a bar for each value, or for each run of values if there are many. Zero has its own."""
    low = min(filter(None, shares), default=1)
    high = max(shares)
    size = max(1, -(-(high - low + 1) // most_rows))
    bins = {"0": shares[0]} if 0 in shares else {}
    for first in range(low, high + 1, size):
        last = min(high, first + size - 1)
        bins[str(first) if first == last else f"{first}-{last}"] = sum(
            shares.get(n, 0) for n in range(first, last + 1)
        )
    tallest = max(bins.values())
    rows = [(label, percent(share), bar(share / tallest, width)) for label, share in bins.items()]
    return aligned([(heading, "Chance", ""), *rows], left=(2,))


def area_chart(values: Sequence[int], width: int, height: int, top: int) -> list[str]:
    """Draw a filled chart, top row first, with a sliver free to part it from the chart above."""
    picked = (values[column * (len(values) - 1) // max(1, width - 1)] for column in range(width))
    eighths = [-(-(8 * height - 1) * value // max(1, top)) for value in picked]
    return [
        "".join(_LEVELS[max(0, min(8, level - 8 * row))] for level in eighths)
        for row in reversed(range(height))
    ]
