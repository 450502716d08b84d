"""Lengths of time. A turn is ten minutes of exploring, and the rules say how many rounds make one."""

import re
from typing import Literal

from msgspec import Struct

from affray.rules import limits
from affray.rules.dice.notation import DiceSum, parse_dice, span
from affray.rules.english import plural_of, singular
from affray.rules.errors import AffrayError
from affray.rules.model.fields import plain_text
from affray.rules.text import in_quotes, keyword, plural

Unit = Literal["round", "minute", "turn", "hour", "day", "week"]
MINUTE, TURN, HOUR, DAY = 60, 600, 3_600, 86_400  # in seconds, which the clock counts
DAWN = 6 * HOUR  # the time of day at which the clock, and each of its days, begins
_SECONDS: dict[Unit, int] = {"minute": MINUTE, "turn": TURN, "hour": HOUR, "day": DAY, "week": 7 * DAY}
_SPELLINGS: dict[Unit, tuple[str, ...]] = {
    "round": ("round", "combatturn", "rd", "rnd"),
    "minute": ("minute", "min"),
    "turn": ("turn",),
    "hour": ("hour", "hr", "h"),
    "day": ("day",),
    "week": ("week",),
}
_AMOUNT_AND_UNIT = re.compile(r"(.*[0-9%]|an? |one |) ?([a-z -]*)\.?")
_MOST_TURNS_TOLD = 24  # a lantern's flask; anything longer is told in hours


class Duration(Struct, frozen=True):
    """A length of time, as dice and a unit."""

    dice: DiceSum
    unit: Unit

    def __str__(self) -> str:
        return f"{self.dice} {self.unit if str(self.dice) == '1' else plural_of(self.unit)}"


def parse_duration(raw: object, usual_unit: Unit | None = None) -> Duration:
    """Read `2d4 rounds`, `3 turns` or `an hour`. A bare number needs a `usual_unit`."""
    text = plain_text(raw).lower()
    found = _AMOUNT_AND_UNIT.fullmatch(text)
    if found:
        amount = found[1]
        word = singular(keyword(found[2]))
    else:
        amount = text
        word = "?"
    unit = next((unit for unit, spellings in _SPELLINGS.items() if word in spellings), None)
    unit = unit if word else usual_unit
    if not unit:
        problem = "is no length of time" if word else "needs its unit"
        raise AffrayError(
            f"{in_quotes(text)} {problem}. Give rounds, minutes, turns, hours, days or weeks, as in 3 turns."
        )
    if re.search("[0-9%]", amount):
        dice = parse_dice(amount)
    else:
        dice = DiceSum(plus=1)
    if not 1 <= span(dice.pool)[1] + dice.plus <= limits.DURATION:
        raise AffrayError(f"{in_quotes(text)} is out of range. Use 1 to {limits.DURATION:,}.")
    return Duration(dice, unit)


def rounds_in(count: int, unit: Unit, rounds_per_turn: int) -> int:
    """Convert a length of time to rounds, rounding up."""
    if unit == "round":
        return count
    return -(-count * _SECONDS[unit] * rounds_per_turn // TURN)


def seconds_in(count: int, unit: Unit, rounds_per_turn: int) -> int:
    """Convert a length of time to seconds, rounding up."""
    if unit == "round":
        return -(-count * TURN // rounds_per_turn)
    return count * _SECONDS[unit]


def minutes_in(rounds: int, rounds_per_turn: int) -> int:
    """Convert rounds to minutes, rounding up so that whatever still runs has a minute left."""
    return -(-seconds_in(rounds, "round", rounds_per_turn) // MINUTE)


def time_text(seconds: int) -> str:
    """Write seconds as in `2 days 1 h 10 min`."""
    counts = (seconds % DAY // HOUR, "h"), (seconds % HOUR // MINUTE, "min"), (seconds % MINUTE, "s")
    days = [plural(seconds // DAY, "day")] if seconds >= DAY else []
    return " ".join([*days, *(f"{count} {unit}" for count, unit in counts if count)]) or "0 min"


def turns_text(rounds: int, rounds_per_turn: int, round_word: str) -> str:
    """Write a number of rounds as a GM counts it between fights: in turns, or in hours if long."""
    turns, odd_rounds = divmod(rounds, rounds_per_turn)
    if turns > _MOST_TURNS_TOLD:
        return time_text(minutes_in(rounds, rounds_per_turn) * MINUTE)
    return " ".join(
        plural(count, word) for count, word in ((turns, "turn"), (odd_rounds, round_word)) if count
    )
