"""A class and a level: `F3`, `Fighter: 2`, `3rd-level gnome thief` or `level 4 cleric`."""

import re
from functools import cache
from typing import NamedTuple

from affray.rules.text import keyword
from affray.saves.readers.stat_lines.grammar.figures import END
from affray.saves.readers.stat_lines.notation import Notation
from affray.saves.readers.stat_lines.pieces import Cursor, pattern

_LEVEL = rf"(?P<level>[1-9][0-9]?){END}"
_ORDINAL = r"(?P<level>[1-9][0-9]?)(?:st|nd|rd|th|d) ?-? ?(?:level|lvl)\b"


class Rank(NamedTuple):
    profession: str  # "" for a class that the game lacks
    level: int
    is_initial: bool  # one letter, such as the D of D16, which may as well be Dexterity


@cache
def _forms(spellings: tuple[str, ...]) -> tuple[re.Pattern[str], ...]:
    def spelt(spelling: str) -> str:
        loose = spelling.replace(" ", r"[-\s]{1,3}")
        return f"(?-i:{loose})" if len(spelling) == 1 else loose

    def one_of(chosen: list[str]) -> str:
        return f"(?P<class>{'|'.join(map(spelt, sorted(chosen, key=len, reverse=True))) or '(?!)'})"

    whole_words = one_of([spelling for spelling in spellings if len(spelling) > 1]) + r"s?\b"
    people = r"(?:(?:human|elf|elven|dwarf|dwarven|gnome|halfling|hobbit|half-[a-z]{3}) )?"
    return (
        pattern(rf"(?:as )?(?:an? )?{_ORDINAL} {people}{whole_words}"),
        pattern(rf"(?:as )?(?:an? )?(?:level|lvl|lv) ?{_LEVEL} {people}{whole_words}"),
        pattern(rf"(?:as )?{people}{one_of(list(spellings))} ?[:-]? ?(?:(?:level|lvl) ?)?{_LEVEL}"),
        pattern(rf"{_LEVEL} {people}{whole_words}"),
    )


def rank(at: Cursor, notation: Notation, level_first: bool = False) -> Rank | None:
    """Take a class and a level. `level_first` allows `3 cleric`, in a field labelled Level."""
    spellings = {spelling: name for name, known in notation.classes.items() for spelling in known}
    forms = _forms(tuple(spellings))
    for form in forms if level_first else forms[:-1]:
        found = at.take(form)
        if found:
            names = (name for one, name in spellings.items() if keyword(one) == keyword(found["class"]))
            return Rank(next(names, ""), int(found["level"]), len(found["class"]) == 1)
    return None
