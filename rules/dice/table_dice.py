"""The dice that a table may name: any sum, dice that are read as digits (d66), and Fate dice (4dF)."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from affray.rules.dice.notation import DiceSum, Pool, check_modifier, parse_dice, span, tidy_sum

_DIGITS = re.compile(r"1?d(66|666|88)")
_FATE = re.compile(r"([0-9]{0,2})df([+-][0-9]{1,3})?")


class TableDice(NamedTuple):
    dice: DiceSum = DiceSum()  # with Fate dice, only the modifier
    digits: Pool = ()  # a die for each digit
    fate: int = 0  # how many dice of -1, 0 and +1

    def __str__(self) -> str:
        if self.digits:
            return "d" + "".join(map(str, self.digits))
        if self.fate:
            return f"{self.fate}dF" + (f"{self.dice.plus:+}" if self.dice.plus else "")
        return str(self.dice)

    def totals(self) -> Sequence[int]:
        """Every total that it can show, lowest first."""
        if self.digits:
            faces = product(*(range(1, sides + 1) for sides in self.digits))
            return [int("".join(map(str, digits))) for digits in faces]
        low, high = span(self.dice.pool)
        return range(low - self.fate + self.dice.plus, high + self.fate + self.dice.plus + 1)


def is_odd_dice(text: str) -> bool:
    """Whether they are read as digits or are Fate dice, and so are no plain sum."""
    return bool(_DIGITS.fullmatch(tidy_sum(text)) or _FATE.fullmatch(tidy_sum(text)))


def parse_table_dice(text: str) -> TableDice:
    """Read `d66`, `4dF`, or whatever `parse_dice` reads. Raises AffrayError for anything else."""
    digits, fate = _DIGITS.fullmatch(tidy_sum(text)), _FATE.fullmatch(tidy_sum(text))
    if digits:
        return TableDice(digits=tuple(map(int, digits[1])))
    if fate:
        count = len(parse_dice(f"{fate[1]}d3").pool)
        return TableDice(DiceSum(plus=int(fate[2] or 0)), fate=count)
    return TableDice(check_modifier(parse_dice(text)))
