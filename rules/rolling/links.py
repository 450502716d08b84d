"""The words by which a row leads to other tables."""

import re
from typing import NamedTuple

from affray.rules.english import NUMBERS
from affray.rules.model.dungeon.roll_tables import THIS_TABLE
from affray.rules.text import late_pattern

_TIMES = r"(?P<times>once|twice|thrice|(?:[0-9]{1,2}|two|three|four|five|six) (?:more )?times)"
_ROLL = r"\b(?:roll|re-?roll)\b"
_ONWARD = late_pattern(
    rf"(?:{_ROLL}(?P<how>(?: \w+){{0,4}}?) (?:on|from)|\b(?:see|use|consult)\b) "
    rf"(?P<where>.+?)(?=(?:[,;]|,? and|,? then|,? and then) {_ROLL}|[.;](?: |$)|$)",
    re.I,
)
_IGNORING = r"(?:ignor|disregard|re-?roll)"
_AGAIN = late_pattern(
    rf"(?:{_ROLL} (?:(?:again )?{_TIMES}|again)(?: again| more)?|re-?roll)"
    rf"(?:\W+(?:and |but )?(?:combin|{_IGNORING}|(?:use|take|keep|apply) (?:both|all)).*|\W*)",
    re.I,
)
_IGNORES = late_pattern(rf".\b{_IGNORING}", re.I)
_HOW_OFTEN = late_pattern(_TIMES, re.I)
_ONCE_OR_MORE = {"once": 1, "twice": 2, "thrice": 3}


class Onward(NamedTuple):
    """A phrase such as "roll twice on the Smell table"."""

    where: str
    times: int
    says_roll: bool  # and not "see" or "use", which may be plain prose


def _times(words: str) -> int:
    found = _HOW_OFTEN.search(words)
    if not found:
        return 1
    word = found["times"].split()[0].lower()
    return _ONCE_OR_MORE.get(word) or NUMBERS.get(word) or int(word)


def ignores_itself(text: str) -> bool:
    """Whether a row that says to roll again also says to pass over such rows, as in "ignoring 6s"."""
    return bool(_IGNORES.search(text))


def onward_in(text: str) -> list[Onward]:
    """Each phrase of a row's text that sends the GM to a table."""
    if _AGAIN.fullmatch(text.strip()):
        return [Onward(THIS_TABLE, _times(text), True)]
    phrases = []
    for found in _ONWARD.finditer(text):
        where = found["where"]
        times = _times(found["how"] or "") * _times(where)
        where = _HOW_OFTEN.sub("", where).strip()
        if where.lower().startswith(THIS_TABLE):
            where = THIS_TABLE
        phrases.append(Onward(where, times, found["how"] is not None))
    return phrases
