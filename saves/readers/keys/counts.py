"""How many there are of something: the number before its name, or after it."""

import re
from typing import NamedTuple

from affray.rules.english import GROUPS, IN_WORDS, in_figures, number_of, plurals
from affray.saves.readers.keys.passage import Passage
from affray.saves.readers.keys.words import DICE, MEASURES, PLACES, SMALL, VERBS

_FIGURE = re.compile(rf"(?:{DICE}|[1-9][0-9]{{0,3}}(?:-[0-9]{{1,3}})?)(?: ?x ?[0-9]{{1,3}})?")
_NOT_A_COUNT = frozenset(
    f"{PLACES}|rooms|areas|level|page|p|table|#|ac|hd|hp|ml|mv|dc|/|hundred|thousand".split("|")
)
# After "the", a group needs no number of its own.
_GROUP_IN_WORDS = re.compile(rf"{IN_WORDS}|dozen|(?:pair|couple|brace|trio) of")
_LONGEST_NUMBER = 8  # words
_MOST_ADJECTIVES = 3


class Count(NamedTuple):
    text: str  # a number or dice, or empty if none is given
    first: int  # the first word of the phrase
    adjectives: tuple[str, ...] = ()


def figure_at(passage: Passage, index: int) -> str:
    """The number or dice that this word is, unless it is a room's or a level's."""
    word = passage.at(index)
    if not passage.is_free(index) or passage.at(index - 1) in _NOT_A_COUNT:
        return ""
    if passage.at(index - 1) == "+" and passage.words[index - 1].end == passage.words[index].start:
        return ""
    if _FIGURE.fullmatch(word):
        return word
    return str(number_of(word) or "")


def _group_ending_at(passage: Passage, index: int) -> tuple[str, int] | None:
    """Of `two hundred and six` or `a pair of`, with its first word. Empty if there is more to the number."""
    word = passage.at(index)
    if not (word in GROUPS or word in ("of", "half-dozen") or number_of(word)):
        return None
    for first in range(max(0, index + 1 - _LONGEST_NUMBER), index + 1):
        phrase = " ".join(passage.texts[first : index + 1])
        if GROUPS.keys().isdisjoint(re.split("[- ]", phrase)) or not _GROUP_IN_WORDS.fullmatch(phrase):
            continue
        if phrase[0].isdigit() and not figure_at(passage, first):  # it is a room's number
            continue
        before = first - 2 if passage.at(first - 1) in ("to", "or", "-") else first - 1
        if figure_at(passage, before) or passage.at(before) in (*GROUPS, "few", "several"):
            return "", before
        return in_figures(phrase), first
    return ("", index) if word in ("hundred", "thousand") else None


def count_ending_at(passage: Passage, index: int) -> tuple[str, int] | None:
    """The number whose last word this is, with its first word. It is empty if it is too vague to use."""
    word, previous = passage.at(index), passage.at(index - 1)
    if word in ("a", "an", "another"):
        return "1", index
    if group := _group_ending_at(passage, index):
        return group
    if word == "x":
        index -= 1
    if not (figure := figure_at(passage, index)):
        return None
    is_between = previous == "and" and passage.at(index - 3) == "between"
    is_a_range = is_between or passage.at(index - 1) in ("to", "or", "-")
    lower = figure_at(passage, index - 2) if is_a_range else ""
    if lower.isdigit() and figure.isdigit() and int(lower) < int(figure):
        return f"{lower}-{figure}", index - 2
    tens = number_of(passage.at(index - 1)) or 0
    if tens >= 20 and passage.at(index).isalpha():
        return str(tens + int(figure)), index - 1
    return figure, index


def count_before(passage: Passage, name: int) -> Count:
    index = name - 1
    while True:
        adjectives = tuple(word for word in passage.texts[index + 1 : name] if word != ",")
        if found := count_ending_at(passage, index):
            return Count(*found, adjectives)
        word = passage.at(index)
        parts_adjectives = word == "," and bool(adjectives) and name - index <= _MOST_ADJECTIVES
        is_adjective = word[0].isalpha() and (word not in SMALL or word in ("more", "other"))
        is_no_adjective = word in VERBS or word in MEASURES or not passage.is_free(index)
        if name - index > _MOST_ADJECTIVES + 1 or not (parts_adjectives or is_adjective) or is_no_adjective:
            break
        index -= 1
    while "," in passage.texts[index + 1 : name]:
        index += 1
    return Count("", index + 1, tuple(passage.texts[index + 1 : name]))


def count_after(passage: Passage, name_end: int) -> tuple[str, int] | None:
    """Of `(3)`, `x3`, `: 3` or `1d6`, with its last word."""
    following = passage.at(name_end + 1)
    if following == "(":
        index = name_end + 2 + (passage.at(name_end + 2) == "x")
        if (figure := figure_at(passage, index)) and passage.at(index + 1) == ")":
            return figure, index + 1
    elif following in ("x", ":", ",") and (figure := figure_at(passage, name_end + 2)):
        if following == "x" or passage.at(name_end + 3) in (".", ";"):
            return figure, name_end + 2
    elif (figure := figure_at(passage, name_end + 1)) and following[-1].isdigit():
        is_last = not passage.at(name_end + 2)[0].isalpha()
        if is_last and (not figure.isdigit() or not passage.number):  # in a room, Orc 2 is one of them
            return figure, name_end + 1
    return None


def count_of_each(passage: Passage, index: int) -> str:
    """How many niches there are, where this word follows `Each niche holds` and the passage counts them."""
    first = passage.sentence_start(index)
    for each in range(first, index - 1):
        if passage.texts[each] not in ("each", "every") or ";" in passage.texts[each:index]:
            continue
        several = set(plurals(passage.texts[each + 1]))
        for noun in passage.free_among(several.__contains__):
            count = count_before(passage, noun).text
            if count not in ("", "1"):
                return count
    return ""
