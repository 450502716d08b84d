"""A chance, such as 2 in 6 or 35%."""

import re
from typing import NamedTuple

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.text import in_quotes

CHANCE = (
    r"(?:(?P<faces>[0-9]{1,4})[ -]?in[ -]?(?P<sides>[0-9]{1,4})(?![0-9])"
    r"|(?:1 ?[-–] ?(?P<top>[0-9]{1,3})|1) (?:on|in) (?:an? )?1?d(?P<die>[0-9]{1,4})"
    r"|(?P<percent>[0-9]{1,3}) ?%)"
)
STAND_IN = "†"  # after a figure in a game's own table, where the rest of the table has a source
_PERCENT = 100


class Chance(NamedTuple):
    """So many faces of one die."""

    faces: int
    sides: int
    stand_in: bool = False

    def __str__(self) -> str:
        return f"{self.faces}%" if self.sides == _PERCENT else f"{self.faces} in {self.sides}"

    @property
    def likelihood(self) -> float:
        return self.faces / self.sides


def parse_chance(text: str) -> Chance:
    """Read `2 in 6`, `1-2 on d6`, `35%`, `always` or `never`."""
    stand_in = STAND_IN in text
    text = " ".join(text.replace(STAND_IN, "").lower().split())
    if text in ("always", "never"):
        return Chance(6 if text == "always" else 0, 6, stand_in)
    found = re.fullmatch(CHANCE, text)
    if found is None:
        raise AffrayError(f"{in_quotes(text)} is no chance. Write it as 2 in 6, or as 35%.")
    if found["percent"]:  # a master thief's may be over 100, to allow for penalties
        return Chance(int(found["percent"]), _PERCENT, stand_in)
    faces, sides = int(found["faces"] or found["top"] or 1), int(found["sides"] or found["die"])
    if not 2 <= sides <= limits.DIE_SIDES:
        raise AffrayError(f"{in_quotes(text)} needs a die of 2 to {limits.DIE_SIDES:,} sides.")
    if faces > sides:
        raise AffrayError(f"{in_quotes(text)} is no chance, since a d{sides} has no {faces} faces.")
    return Chance(faces, sides, stand_in)
