"""The word lists of words.toml, and numbers as a key writes them."""

import re
from functools import lru_cache
from pathlib import Path

import tomli

from affray.rules.dice.notation import DIE
from affray.rules.english import number_of, plurals

_LISTS = tomli.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


def _exactly(name: str) -> frozenset[str]:
    return frozenset(_LISTS[name].split())


def _with_plurals(name: str) -> frozenset[str]:
    return frozenset(form for word in _exactly(name) for form in (word, *plurals(word)))


SMALL = _exactly("small")
DEEDS = _with_plurals("deeds")
VERBS = DEEDS | _with_plurals("postures")
ROLES = _with_plurals("roles")
BANDS = _with_plurals("bands")
HEDGES = _exactly("hedges")
LIFELESS = _exactly("lifeless")
GONE = _exactly("gone")
PRICES = _exactly("prices")
CONTAINERS = _with_plurals("containers")
VALUABLES = _with_plurals("valuables")
HOLDING = _exactly("holding")
ALWAYS_MAGIC = _with_plurals("always_magic")
OFTEN_MAGIC = _with_plurals("often_magic")
SUPPLIES = _with_plurals("supplies")
FOREIGN_COINS = _exactly("foreign_coins")
MEASURES = _with_plurals("measures")
SCENERY = _with_plurals("scenery")
CREATURES = _exactly("creatures")

DICE = rf"{DIE}(?: ?[+-] ?[0-9]{{1,2}}(?![0-9dD]))?"
PLACES = "room|area|chamber|location|cave|hex|cell"


@lru_cache(maxsize=32_768)
def is_number(word: str) -> bool:
    """In figures, dice or words."""
    return bool(re.match(r"d?[0-9]", word) or number_of(word))


def titled(text: str) -> str:
    """One line, and no longer in capitals if it was all in them."""
    words = text.split()
    if not text.isupper():
        return " ".join(words)
    return " ".join(
        word.lower() if index and word.lower() in SMALL else _capitalised(word)
        for index, word in enumerate(words)
    )


def _capitalised(word: str) -> str:
    return word if re.fullmatch(r"[IVX]+\W?", word) else word.capitalize()
