"""Dice notation: parsing it and writing it. Rolling is in sources.py."""

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.text import in_quotes

Pool = tuple[int, ...]
"""The sides of each die thrown; a negative entry is a die that is subtracted."""

D6: Pool = (6,)
D20: Pool = (20,)
D100: Pool = (100,)

DIE = r"[0-9]{0,12}[dD](?:[0-9]{1,12}|%)"
"""The pattern by which every reader finds dice, such as `3d6` or `d%`. `parse_dice` sets the limits."""

_TERM = re.compile(rf"([+-])(?:({DIE})|([0-9]{{1,12}}))(?=[+-]|$)")
_RANGE = re.compile(r"([0-9]{1,7})(?:--?|—|to)([0-9]{1,7})(?=[+-]|$)")
_MULTIPLIED = re.compile(r"([^xX×*]+)[xX×*] ?([0-9,]{1,20})")
_USUAL_SIDES = (6, 4, 8, 10, 12, 20, 100, 3)
_HIT_DICE = re.compile(r"([0-9]{1,4})(?:d6)?([+-][0-9]{1,4})?")


def tidy_sum(text: str) -> str:
    """Put a sum in lower case with plain minus signs. Spaces go, except between two digits."""
    plain = " ".join(text.lower().replace("−", "-").replace("–", "-").split())
    return re.sub(r"(?<![0-9]) | (?![0-9])", "", plain)


def span(pool: Pool) -> tuple[int, int]:
    """Return the lowest and the highest total of the dice."""
    return sum(min(1, sides) for sides in pool), sum(max(-1, sides) for sides in pool)


@lru_cache(maxsize=256)
def notation(pool: Pool) -> str:
    """Write dice as text, such as `2d6-d4`."""
    parts = []
    for sides, dice in groupby(pool):
        count = len(list(dice))
        parts.append(f"{'-' if sides < 0 else '+'}{count if count > 1 else ''}d{abs(sides)}")
    return "".join(parts).lstrip("+")


class DiceSum(Struct, frozen=True):
    """Dice and a number to add. A die with negative sides is subtracted."""

    pool: Pool = ()
    plus: int = 0

    def __str__(self) -> str:
        if not self.pool:
            return str(self.plus)
        return notation(self.pool) + (f"{self.plus:+}" if self.plus else "")

    def times(self, count: int) -> "DiceSum":
        """Return the sum taken `count` times over."""
        if len(self.pool) * count > limits.DICE:
            raise AffrayError(f"{count} times {self} is over the limit of {limits.DICE:,} dice.")
        pool: Pool = ()
        for die in self.pool:
            pool += (die,) * count
        return DiceSum(pool, self.plus * count)


def _dice_for_range(low: int, high: int) -> str:
    """Return the dice that old modules mean by a range: 2-8 is 2d4, and 2-7 is d6+1."""
    if low == high:
        return str(low)
    fitting = [
        ((high - low) // (sides - 1), sides) for sides in _USUAL_SIDES if (high - low) % (sides - 1) == 0
    ]
    fitting = [(count, sides) for count, sides in fitting if count <= max(1, low)]
    count, sides = min(fitting, key=lambda one: (one[0] != low, one[0]), default=(1, high - low + 1))
    return f"{count}d{sides}{low - count:+}"


def is_range(text: str) -> bool:
    """Whether the text begins with a range such as `2-8`."""
    found = _RANGE.match(tidy_sum(text[:100]))
    return found is not None and int(found[1]) <= int(found[2])


@lru_cache(maxsize=256)
def parse_dice(text: str) -> DiceSum:
    """Read `2d6+1`, `d%`, `1D8 - 1`, a range such as `2-8`, or a plain number."""
    if len(text) > limits.TEXT_LENGTH or text.count("+") + text.count("-") >= limits.DICE_TERMS:
        raise AffrayError(f"{in_quotes(text)} is too long: a roll has at most {limits.DICE_TERMS} terms.")
    source = tidy_sum(text)
    if is_range(source):
        source = _RANGE.sub(lambda found: _dice_for_range(int(found[1]), int(found[2])), source, count=1)
    source = source if source[:1] in ("+", "-") else "+" + source
    pool: list[int] = []
    plus = position = 0
    while position < len(source):
        term = _TERM.match(source, position)
        if term is None:
            raise AffrayError(f"{in_quotes(text)} is not a number or dice. Write something like 7 or 2d6+1.")
        position = term.end()
        sign = -1 if term[1] == "-" else 1
        if term[3]:
            plus += sign * int(term[3])
            continue
        how_many, _, size = term[2].partition("d")
        count = int(how_many or 1)
        sides = 100 if size == "%" else int(size)
        if not 1 <= count <= limits.DICE - len(pool):
            raise AffrayError(f"{in_quotes(text)}: a roll has 1 to {limits.DICE:,} dice.")
        if not 1 <= sides <= limits.DIE_SIDES:
            raise AffrayError(f"{in_quotes(text)}: a die has 1 to {limits.DIE_SIDES:,} sides.")
        pool += [sign * sides] * count
    if abs(plus) > limits.HIT_POINTS:
        raise AffrayError(f"{in_quotes(text)} is over the limit of {limits.HIT_POINTS:,}.")
    return DiceSum(tuple(pool), plus)


def check_modifier(dice: DiceSum) -> DiceSum:
    """Return the dice. Raises AffrayError if their modifier is over the limit."""
    if dice.pool and abs(dice.plus) > limits.MODIFIER:
        raise AffrayError(f"{in_quotes(str(dice))}: a modifier is at most {limits.MODIFIER:,} either way.")
    return dice


def without_commas(number: str) -> str:
    """Turn `4,200` into `4200`. Any other text stays as it is."""
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3}){1,9}", number.strip()):
        return number.replace(",", "")
    return number


class Multiplied(NamedTuple):
    """Dice whose total is multiplied, as in `3d6x10`."""

    dice: DiceSum
    times: int = 1

    def __str__(self) -> str:
        if self.times == 1:
            return str(self.dice)
        return f"{self.dice}x{self.times}"


def parse_multiplied(text: str) -> Multiplied:
    """Read dice with or without a multiplier at the end, such as `x10` or `*1,000`."""
    found = _MULTIPLIED.fullmatch(text.strip())
    if not found:
        return Multiplied(parse_dice(text))
    times = without_commas(found[2])
    if not (times.isdigit() and 1 <= int(times) <= limits.MULTIPLIER):
        raise AffrayError(f"{in_quotes(text)}: multiply by a whole number from 1 to {limits.MULTIPLIER:,}.")
    dice = found[1].strip()
    if dice.startswith("(") and dice.endswith(")"):
        dice = dice[1:-1]
    return Multiplied(parse_dice(dice), int(times))


class HitDice(Struct, frozen=True, order=True):
    """Whole six-sided dice and a plus or minus. No whole dice means half a die."""

    whole: int
    plus: int = 0

    def __str__(self) -> str:
        return f"{self.whole or '1/2'}{f'{self.plus:+}' if self.plus else ''}"

    def hit_points(self) -> DiceSum:
        """The dice to roll for hit points."""
        return DiceSum(D6 * self.whole or (3,), self.plus)

    @property
    def looks_like_range(self) -> bool:
        """Whether it is likelier a range: 3-8 is hardly three dice less eight."""
        return -self.plus > self.whole > 0


@lru_cache(maxsize=256)
def parse_hit_dice(text: str) -> HitDice:
    """Read hit dice such as `2`, `2+3`, `1-1` or `1/2`."""
    source = tidy_sum(text).rstrip("*")  # modules star the monsters that have powers
    if source in ("1/2", "½", "0.5"):
        return HitDice(0)
    found = _HIT_DICE.fullmatch(source)
    if found is None or not 1 <= int(found[1]) <= limits.DICE:
        raise AffrayError(
            f'{in_quotes(text)} is not hit dice. Write 1 to {limits.DICE:,} dice like 2, "2+3" or "1-1".'
        )
    return HitDice(int(found[1]), int(found[2] or 0))
