"""Comparing, quoting and defusing the user's text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import cast

from affray.rules.english import plural_of, singular, singulars

# Control codes, line and direction overrides, and lone surrogates.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_IGNORED = re.compile("[\u0300-\u036f\\s'`‘’ʼ\u200b\ufeff]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


class _LatePattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        setattr(self, name, method := getattr(re.compile(self._source, self._flags), name))
        return method


def late_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, but not until it is used, so that a long pattern doesn't slow every start."""
    return cast(re.Pattern[str], _LatePattern(source, flags))


@lru_cache(maxsize=32_768)
def fold(text: str) -> str:
    """A name without case, accents, spaces or apostrophes."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN_LETTERS)


@lru_cache(maxsize=4096)
def keyword(text: str) -> str:
    """A key or named value, however it is spelt or punctuated."""
    plain = re.sub(r"[-_.,/]", "", fold(text)).replace("armor", "armour").replace("defence", "defense")
    return plain.replace("paralyz", "paralys").replace("neutraliz", "neutralis")


def printable(text: str) -> str:
    """The text with anything that a terminal would obey spelt out."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def in_quotes(value: object) -> str:
    """A value as a message quotes it."""
    if isinstance(value, int) and abs(value) > 10**30:
        return "that huge number"
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list | tuple):
        return "a list"
    text = as_typed(value)
    text = text if len(text) <= 60 else text[:57] + "..."
    return f'"{text}"' if isinstance(value, str) else text


def as_typed(value: object) -> str:
    """A value as the GM would type it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return ",".join(map(as_typed, value))
    return "" if value is None else str(value)


def quote(text: str) -> str:
    """Text as one literal word of a command."""
    return '"' + text.replace('"', '""') + '"'


def listed(names: Iterable[str], most: int = 12) -> str:
    items = list(names)
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural_of(noun)}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest known word, or else the choices."""
    from difflib import get_close_matches  # only errors pay for this import

    by_keyword = {keyword(name): name for name in known}
    nearest = get_close_matches(keyword(word[:100]), by_keyword, n=1, cutoff=0.6)
    if nearest:
        return f"Did you mean {by_keyword[nearest[0]]}?"
    return f"Choose from: {listed(by_keyword.values(), 30)}." if by_keyword else "There are none."


def in_words(value: object) -> str:
    """As `as_typed`, for a sentence."""
    if isinstance(value, list | tuple):
        return ", ".join(map(in_words, value))
    return ("yes" if value else "no") if isinstance(value, bool) else as_typed(value)


def without_number(name: str) -> str:
    """Orc 2 is an Orc, but R2D2 is R2D2."""
    return re.sub(r"(?<=\S) [0-9]+$", "", name)


def names_meant(name: str) -> set[str]:
    """Folded, as it stands and in the singular: `Wolves` may mean a wolf."""
    return {*singulars(fold(name)), fold(singular(name))}
