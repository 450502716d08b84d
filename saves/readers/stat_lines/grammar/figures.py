"""Armour class, hit dice, hit points, morale, movement, saving throws and experience.

Each takes the words of its figure from a cursor, and gives None if they aren't there.
"""

import re
from typing import NamedTuple

from affray.rules import limits
from affray.rules.dice.notation import DIE
from affray.rules.errors import AffrayError
from affray.rules.text import in_quotes
from affray.saves.readers.stat_lines.notation import Armour
from affray.saves.readers.stat_lines.pieces import Cursor, Piece, pattern

# A figure ends where a word does: the 10 of 10%, 10' or 10.5 is something else.
END = r"""(?![\w%'"]|[.,][0-9]{3}|\.[0-9])"""
_WHOLE = r"(?:[.,]00?(?![0-9]))?"  # as a spreadsheet may print a whole number
# With a gap before it and a word after it, a number belongs to that word: "HD 3 +2 to hit".
_PLUS = rf"(?:[+-] ?[0-9]{{1,3}}| [+-] ?[0-9]{{1,3}}{END}(?! [a-z]))"
_CLASS = r"[+-]?[0-9]{1,3}"
_ONE_CLASS = pattern(rf"({_CLASS}){_WHOLE}{END}")
_TWO_CLASSES = pattern(rf"({_CLASS}) ?(?:[\[(] ?(?:AAC ?)?({_CLASS}) ?[\])]|/ ?({_CLASS}){END})")
_BRACKETED_CLASS = pattern(r"\[([0-9]{2})\]")
_MOST_ASCENDING = 30

_SIZES = pattern(rf"[0-9]{{1,2}}(?: ?/ ?[0-9]{{1,2}}){{1,12}}{END}")
_RANGE_OF_SIZES = pattern(
    rf"([0-9]{{1,3}})(?:\+[0-9])? ?(?:to|or|-) ?([0-9]{{1,3}})(?:\+[0-9])?{END}(?! ?h(?:p|it))"
)
_FRACTION = pattern(rf"(?:1/([2-9])|(½|0?[.,]50*)|(¼|0?[.,]250*)){END}(?!/)")
_POINTS_FOR_DICE = pattern(
    rf"([0-9]{{1,2}}(?: ?[-d] ?[0-9]{{1,2}})?) ?(?:hp|hit points?)\b(?!:? ?[0-9]{{1,4}}{END})"
    rf"|(1?d[1-4]){END}(?![+-])"
)
_HIT_DICE = pattern(rf"([0-9]{{1,4}}|(?=d[0-9]))(d[0-9]{{1,2}})?({_PLUS})?{_WHOLE}{END}(?!/)")
_ASTERISKS = re.compile(r"(?:\\?\*){1,8}")
_OPENS = re.compile(r"(?<![^\s(|])\*++(?=[^\s|])")
_CLOSES = re.compile(r"(?<=[^\s(|*\\])\*++")
_POINTS_ASIDE = pattern(r"\( ?(?:([0-9]{1,5}) ?hp|hp:? ?([0-9]{1,5}))(?: each)? ?\)")

_POINT_DICE = pattern(rf"((?:{DIE}|[0-9]{{1,3}}-[0-9]{{1,3}}){_PLUS}?){END}")
_DICE_ASIDE = pattern(rf"\( ?{DIE}{_PLUS}? ?\)")
_POINTS = r"(?:([0-9]{1,4}) ?[x@] ?)?([0-9]{1,6})(?: ?\( ?x ?([0-9]{1,3})\))?"
_FIRST_POINTS = pattern(rf"{_POINTS}{_WHOLE}(?![\w%]|\.[0-9])")
# A number that counts something else, such as the 2 of "2 claws", ends the list.
_MORE_POINTS = pattern(
    rf"""(?:([,/]) ?(?:and )?|and |& ?|(?<!\n)){_POINTS}(?![\w%'"+-]|\.[0-9])"""
    r"(?! (?!each|and\b|respectively)[a-z])"
)
_THOUSANDS = pattern(r"[0-9]{1,2},[0-9]{3}\b")
_EACH = pattern(r"(?:each|ea|apiece|respectively)\b")

_SCORE = pattern(rf"([0-9]{{1,3}}){_WHOLE}{END}")
_RATED_SCORE = pattern(r"[a-z]{3,12}(?:- ?[a-z]{3,12})? ?\(([0-9]{1,2})(?: ?- ?[0-9]{1,2})?\)")
_DISTANCE = r"""[0-9]{1,4}(?:''|['"]| ?(?:ft|feet|m)\b)?"""
_PACE = rf"(?:{_DISTANCE}(?: ?\({_DISTANCE}\))?|\({_DISTANCE}\))"
_MOVE = pattern(rf"{_PACE}(?: ?/ ?{_PACE}){{0,3}}(?![\w%]|(?<=[0-9]),[0-9]{{3}}|(?<=[0-9])\.[0-9])")
_SAVE = rf"(?:[a-z] ?)?([0-9]{{1,2}}){END}"
_FIVE_SAVES = pattern(r"\[? ?" + " ?[,/]? ?".join([_SAVE] * 5))
_ONE_SAVE = pattern(rf"([0-9]{{1,2}}){END}\+?(?! ?/)")
_EXPERIENCE = pattern(rf"([0-9]{{1,3}}(?:,[0-9]{{3}}){{1,2}}|[0-9]{{1,7}}){END}(?! ?[+/])(?: each)?")
_CHALLENGE = pattern(r"[0-9A-B]{1,2} ?/")
_THAC0 = pattern(rf"([0-9]{{1,2}}){END}(?: ?[\[(] ?[+-]?[0-9]{{1,2}} ?[\])])?")


class ArmourClass(NamedTuple):
    descending: int
    remark: str = ""
    paired: bool = False  # it was printed both ways, so there is no doubt which way it runs


def armour_class(at: Cursor, armour: Armour, may_ascend: bool, ascending: bool = False) -> ArmourClass | None:
    """Take an armour class, made descending. `ascending` means that its label said it ascends."""
    both = at.sees(_TWO_CLASSES)
    if both:
        low, high = sorted((int(both[1]), int(both[2] or both[3])))
        if low <= armour.worst + 1 <= high and abs(low + high - armour.ascending_from) <= 1:
            at.take(_TWO_CLASSES)
            return _no_worse(low, armour)._replace(paired=True)
    bracketed = at.take(_BRACKETED_CLASS)
    found = bracketed or at.take(_ONE_CLASS)
    if not found:
        return None
    value = int(found[1])
    if bracketed or ascending:
        base = armour.bracketed_from
    elif may_ascend and armour.worst + 1 < value <= _MOST_ASCENDING:
        base = armour.ascending_from
    else:
        return _no_worse(value, armour)
    descending = min(base - value, armour.worst)
    remark = f"the armour class is ascending, and is taken from {base}: {value} becomes {descending}."
    return ArmourClass(descending, remark)


def _no_worse(value: int, armour: Armour) -> ArmourClass:
    if value == armour.worst + 1:
        return ArmourClass(armour.worst, f"armour class {value} is read as {armour.worst}, the worst here.")
    return ArmourClass(value)


def sizes(at: Cursor) -> list[int] | None:
    """Take hit dice that come in several sizes, such as 5-12 or 6/10/14."""
    found = at.sees(_RANGE_OF_SIZES)
    if found and int(found[1]) < int(found[2]):
        at.take(_RANGE_OF_SIZES)
        return list(range(int(found[1]), int(found[2]) + 1))
    if not at.sees(_FRACTION):
        found = at.take(_SIZES)
        if found:
            return [int(size) for size in found[0].split("/")]
    return None


class HitDice(NamedTuple):
    hd: str
    hp: str = ""  # if they aren't rolled as the game usually rolls them
    remark: str = ""


def hit_dice(at: Cursor, usual_die: int = 6) -> HitDice | None:
    """Take hit dice: a number with any die and plus, a fraction, or a few hit points."""
    found = at.take(_FRACTION)
    if found:
        share = int(found[1] or (2 if found[2] else 4))
        if share == 2:
            return HitDice("1/2")
        remark = "under half a hit die fights as half, with fewer hit points."
        return HitDice("1/2", "d2" if share < 6 else "1", remark)
    found = at.take(_POINTS_FOR_DICE)
    if found:
        remark = "what is given as hit dice is its hit points; it fights as half a die."
        return HitDice("1/2", found[1] or found[2], remark)
    found = at.take(_HIT_DICE)
    if not found:
        return None
    whole = int(found[1] or 1)
    die = (found[2] or "").lower()
    plus = "".join((found[3] or "").split())
    if not whole:
        return None if plus else HitDice("1/2")
    return HitDice(f"{whole}{plus}", "" if die in ("", f"d{usual_die}") else f"{whole}{die}{plus}")


def asterisks_after(source: Piece, end: int) -> int:
    """Count the asterisks after hit dice, except any that only close Markdown's emphasis."""
    before = source.between(max(source.start, end - 500), end).text.rpartition("\n")[2]
    after = source.between(end, end + 500).text.partition("\n")[0]
    found = _ASTERISKS.match(after)
    if not found:
        return 0
    unclosed = sum(map(len, _OPENS.findall(before))) - sum(map(len, _CLOSES.findall(before)))
    rest = after[found.end() :]
    closed_later = sum(map(len, _CLOSES.findall(rest))) - sum(map(len, _OPENS.findall(rest)))
    return max(0, found[0].count("*") - max(0, unclosed - max(0, closed_later)))


def points_aside(at: Cursor) -> int | None:
    """Take hit points in brackets, such as the 13 of "HD 3 (13hp)"."""
    found = at.take(_POINTS_ASIDE)
    return int(found[1] or found[2]) if found else None


def skip_dice_aside(at: Cursor) -> None:
    """Skip the dice of "hp 9 (2d8)", which would otherwise pass for damage."""
    at.skip(_DICE_ASIDE)


def hit_points(at: Cursor, count: object) -> str | list[int] | None:
    """Take hit points, as dice or as a figure for each creature."""
    dice = at.take(_POINT_DICE)
    if dice:
        at.take(_EACH)
        return dice[1]
    found = at.take(_FIRST_POINTS)
    if not found:
        return None
    points = [int(found[2])] * int(found[1] or found[3] or 1)
    slashed = False
    while len(points) <= limits.COMBATANTS and (found := at.take(_MORE_POINTS)):
        points += [int(found[3])] * int(found[2] or found[4] or 1)
        slashed = slashed or found[1] == "/"
    if len(points) > limits.COMBATANTS:
        raise AffrayError(f"hp: the list is over the limit of {limits.COMBATANTS:,} combatants.")
    if _THOUSANDS.match(at.piece.text) and count != len(points):
        raise AffrayError(
            f"hp: {in_quotes(at.piece.words)} may be one figure or two. Drop the comma, or add a space."
        )
    if slashed and count != len(points):
        raise AffrayError(
            f"hp: {in_quotes(at.piece.words)} may be several creatures or one "
            f"wounded. Use commas, or one figure."
        )
    at.take(_EACH)
    return points


def morale(at: Cursor) -> tuple[int, bool] | None:
    """Take a morale score, and say whether it came with a rating, as in "Steady (11-12)"."""
    found = at.take(_SCORE)
    if found:
        return int(found[1]), False
    found = at.take(_RATED_SCORE)
    return (int(found[1]), True) if found else None


def move(at: Cursor) -> str | None:
    """Take a movement rate, as it is written."""
    found = at.take(_MOVE)
    return " ".join(found[0].split()) if found else None


def saving_throws(at: Cursor) -> tuple[int, ...] | None:
    """Take five saving throws, or a single one."""
    found = at.take(_FIVE_SAVES) or at.take(_ONE_SAVE)
    return tuple(map(int, found.groups())) if found else None


def experience(at: Cursor, after_challenge: bool = False) -> int | None:
    """Take a number of experience points. With `after_challenge`, a challenge level comes first."""
    if after_challenge and not at.take(_CHALLENGE):
        return None
    found = at.take(_EXPERIENCE)
    return int(found[1].replace(",", "")) if found else None


def thac0(at: Cursor) -> int | None:
    """Take the roll that is needed to hit armour class 0."""
    found = at.take(_THAC0)
    return int(found[1]) if found else None
