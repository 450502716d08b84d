"""The rolls that a table's rows stand for, its dice, and the gaps and overlaps between them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from affray.rules.dice.notation import DIE, parse_dice, span
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import TableRow
from affray.saves.readers.stat_lines.markup import plain

_FACE = r"[0-9]{1,4}"
_LESS = r" or (?:less|lower|under|below|fewer)"
_MORE = r" ?\+(?![0-9])| or (?:more|higher|over|above|better)"
RANGE = (
    rf"(?:≤|<=) ?{_FACE}|(?:≥|>=) ?{_FACE}"
    rf"|{_FACE}(?:{_LESS}|{_MORE}|(?:--?| to |, ?){_FACE}(?![0-9d])| - {_FACE}(?=[.):]|$))?"
)
_RANGE = re.compile(rf"({RANGE})[.):]?", re.I)
_DICE = re.compile(rf"(?<!\w){DIE}(?:\+(?:{DIE}|[0-9]{{1,3}}))?(?!\w)", re.I)


class RowRoll(NamedTuple):
    low: int | None  # None is open, as in "2 or less"
    high: int | None


def roll_of(text: str) -> RowRoll | None:
    if not (found := _RANGE.fullmatch(" ".join(plain(" " + text.replace(">=", "≥")).split()))):
        return None
    words = found[1].lower()
    faces = [100 if face == "00" else int(face) for face in re.findall(_FACE, words)]
    low, high = faces[0], faces[-1]
    if words[0] in "≤<" or re.search(_LESS, words):
        return RowRoll(None, high)
    if words[0] in "≥>" or re.search(_MORE, words):
        return RowRoll(low, None)
    if len(faces) > 1 and low == 100:
        low = 0
    if low and not high:  # a ten-sided die shows its 10 as 0
        high = 10
    return RowRoll(low, high) if low <= high and ("," not in words or high == low + 1) else None


def every_dice_in(text: str) -> Iterator[str]:
    for found in _DICE.findall(text):
        with suppress(AffrayError):
            yield str(parse_dice(found))


def dice_in(text: str) -> str:
    return next(every_dice_in(text), "")


def covers_to(dice: str) -> tuple[int, int]:
    """The lowest and highest totals."""
    parsed = parse_dice(dice)
    low, high = span(parsed.pool)
    return low + parsed.plus, high + parsed.plus


def dice_for(rolls: Sequence[RowRoll], stated: str, prose: str) -> str:
    """The text above a table may also give the die that says whether to roll on it."""
    faces = [face for roll in rolls for face in roll if face is not None]
    low, high = min(faces), max(faces)
    mentioned = list(every_dice_in(prose))
    fitting = [dice for dice in (stated, *mentioned) if dice and covers_to(dice) == (low, high)]
    if fitting or stated:
        return (*fitting, stated)[0]
    if mentioned and any(None in roll for roll in rolls):
        return mentioned[-1]
    if low > 1 and high % low == 0 and high // low in (4, 6, 8, 10, 12):
        return f"{low}d{high // low}"
    return f"d{max(1, high)}"


def closed(roll: RowRoll, dice: str) -> tuple[int, int]:
    """An open end reaches as far as the dice do."""
    lowest, highest = covers_to(dice)
    low = min(lowest, roll.high or 0) if roll.low is None else roll.low
    return low, max(highest, low) if roll.high is None else roll.high


def _span_text(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def faults_in(rows: Sequence[TableRow], dice: str) -> Iterator[str]:
    lowest, highest = covers_to(dice)
    reached = None
    for row in sorted(rows, key=lambda row: row.low):
        wanted = lowest if reached is None else max(lowest, reached + 1)
        if wanted < row.low and wanted <= highest:
            yield f"there is a gap: no row is for {_span_text(wanted, min(highest, row.low - 1))}."
        if reached is not None and row.low <= reached:
            yield f"its rows overlap at {_span_text(row.low, min(reached, row.high))}."
        if row.low > highest or row.high < lowest:
            yield f"{dice} can't roll {_span_text(row.low, row.high)}."
        reached = max(reached or 0, row.high)
    if reached is not None and reached < highest:
        yield f"there is a gap: no row is for {_span_text(max(lowest, reached + 1), highest)}."
