"""The rolls that a table's rows stand for, and the dice that it names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from affray.rules.dice.notation import DIE
from affray.rules.dice.table_dice import parse_table_dice
from affray.rules.errors import AffrayError
from affray.rules.text import in_quotes
from affray.saves.readers.stat_lines.markup import plain

_FACE = r"[-+]?[0-9]{1,4}"
_LESS = r" or (?:less|lower|under|below|fewer|worse)"
_MORE = r" ?\+(?![0-9])| or (?:more|higher|over|above|better)"
_STRETCH = (
    rf"(?:≤|<=) ?{_FACE}|(?:≥|>=) ?{_FACE}"
    rf"|{_FACE}(?:{_LESS}|{_MORE}|(?:--?|\.\.| to ){_FACE}(?![0-9d])| - {_FACE}(?=[.):,]|$))?"
)
_BETWEEN = r", ?(?:or |and )?| (?:or|and|&) (?=[0-9])"
RANGE = rf"(?:{_STRETCH})(?:(?:{_BETWEEN})(?:{_STRETCH})(?![0-9d])(?=[.):,]|$| or | and |  | [^a-z0-9]))*"
_RANGE = re.compile(rf"({RANGE})[.):]?", re.I)
_ENDS = re.compile(rf"[^-+0-9]*({_FACE})(?:(?: ?- ?|\.\.| to )({_FACE}))?")
_DICE = re.compile(
    rf"(?<!\w)(?:{DIE}|[0-9]{{0,2}}(?-i:dF)|[0-9]{{1,2}}df)"
    rf"(?: ?\+ ?{DIE}| ?[+-] ?[0-9]{{1,3}}(?![\w]))*(?!\w)",
    re.I,
)
_LIKE_DICE = re.compile(r"(?i)(?:[0-9]+d(?![a-z]{3})|d[0-9%]|[0-9]?w(?:4|6|8|10|12|20|100)\b)[^\s:]*")
_ADDS = re.compile(r" ?\+ ?([^\W\d][^()|:]{0,30})")
_MODIFIED = re.compile(r"(?i)\b(?:add(?:ing)?|subtract(?:ing)?|plus|minus|modifi\w+)\b")
_ONE_MORE_SIGN = re.compile(r"[!x*/]|\s*[x*/] ?[0-9]")


class RowRoll(NamedTuple):
    low: int | None  # None is open, as in "2 or less"
    high: int | None


class NamedDice(NamedTuple):
    """What a caption or a column's heading says to roll."""

    dice: str = ""
    adds: str = ""  # a word, such as "level"
    problem: str = ""


def _stretch(words: str) -> RowRoll | None:
    ends = _ENDS.match(re.sub(r"(?<![-0-9])([0-9]+)--", r"\1-", words))
    assert ends
    low, high = (100 if face == "00" else int(face) for face in (ends[1], ends[2] or ends[1]))
    if words[0] in "≤<" or re.search(_LESS, words):
        return RowRoll(None, high)
    if words[0] in "≥>" or re.search(rf"[0-9](?:{_MORE})", words):
        return RowRoll(low, None)
    if ends[2] and ends[1] == "00":
        low = 0
    if low > 0 and not high:  # a ten-sided die shows its 10 as 0
        high = 10
    return RowRoll(low, high) if low <= high else None


def rolls_of(text: str) -> tuple[RowRoll, ...]:
    """Each stretch of rolls in such as `3`, `-2 to 0`, `12+` or `1, 4-6`. Anything else gives none."""
    if text.isascii() and text.isdigit() and 0 < len(text) < 5 and text != "00":
        return (RowRoll(int(text), int(text)),)
    found = _RANGE.fullmatch(" ".join(plain(" " + text.replace(">=", "≥")).split()))
    if not found:
        return ()
    stretches: list[RowRoll] = []
    for words in re.split(_BETWEEN, found[1].lower()):
        stretch = _stretch(words)
        if stretch is None:
            return ()
        if stretches and stretch.low is not None and stretches[-1].high == stretch.low - 1:
            stretch = RowRoll(stretches.pop().low, stretch.high)
        stretches.append(stretch)
    return tuple(stretches)


def _tidy(dice: str) -> str:
    return str(parse_table_dice(re.sub(r"(?i)d00\b", "d100", dice)))


def every_dice_in(text: str) -> Iterator[str]:
    for found in _DICE.findall(text):
        with suppress(AffrayError):
            yield _tidy(found)


def dice_in(text: str) -> str:
    return next(every_dice_in(text), "")


def dice_named(heading: str) -> NamedDice:
    """Read a column's heading or a caption's brackets, where anything like dice is meant as dice."""
    found, like = _DICE.search(heading), [word for word in heading.split() if _LIKE_DICE.fullmatch(word)]
    unreadable = NamedDice(problem=f"its dice, {in_quotes(heading)}, can't be read. Write them like 2d6+1.")
    if not found:
        return unreadable if like else NamedDice()
    rest = heading[found.end() :]
    if not dice_in(heading) or _ONE_MORE_SIGN.match(rest) or _DICE.search(rest):
        return unreadable
    adds = _ADDS.match(rest)
    return NamedDice(dice_in(heading), adds[1].strip() if adds else "")


def dice_of_caption(caption: str) -> NamedDice:
    """Read a caption's dice. It may hold other figures too, so only those in brackets can be unreadable."""
    bracketed = re.search(r"(?i)\((?:roll )?((?:[0-9]+d|d[0-9%])[^(),;]{0,30})\)", caption)
    return dice_named(bracketed[1]) if bracketed else NamedDice(dice_in(caption))


def lowest_and_highest(dice: str) -> tuple[int, int]:
    """The lowest and highest totals."""
    totals = parse_table_dice(dice).totals()
    return totals[0], totals[-1]


def dice_for(rolls: Sequence[RowRoll], stated: str, prose: str) -> str:
    """The dice that it names, or else the only usual ones that fit. Empty if nothing says.

    The text above a table may also give the die that says whether to roll on it.
    """
    faces = [face for roll in rolls for face in roll if face is not None] or [1]
    low, high = min(faces), max(faces)
    mentioned = list(every_dice_in(prose))
    fitting = [dice for dice in (stated, *mentioned) if dice and lowest_and_highest(dice) == (low, high)]
    if fitting or stated:
        return (*fitting, stated)[0]
    if mentioned and any(None in roll for roll in rolls):
        return mentioned[-1]
    for dice in mentioned:
        lowest, highest = lowest_and_highest(dice)
        is_modified = bool(_MODIFIED.search(prose)) and low <= lowest and highest <= high
        if highest == high or lowest == low > 1 or is_modified:
            return dice
    if (low, high) == (11, 66) and all(1 <= face % 10 <= 6 for face in faces):
        return "d66"
    if low > 1 and high % low == 0 and high // low in (4, 6, 8, 10, 12):
        return f"{low}d{high // low}"
    if low == 0 and high in (9, 99):
        return f"d{high + 1}"
    return f"d{high}" if low > 0 and high <= 1000 else ""


def closed(roll: RowRoll, dice: str) -> tuple[int, int]:
    """The lowest and highest roll of a stretch. An open end reaches as far as the dice do."""
    lowest, highest = lowest_and_highest(dice)
    low = min(lowest, roll.high or 0) if roll.low is None else roll.low
    return low, max(highest, low) if roll.high is None else roll.high
