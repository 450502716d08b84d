"""The potions, scrolls, magic arms and other known things that lie in a room."""

import re
from functools import cache, partial

from affray.rules.english import singular, singulars
from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword
from affray.rules.things.thing import Thing, parse_thing, recognised
from affray.saves.readers.keys import words
from affray.saves.readers.keys.counts import count_after, count_before
from affray.saves.readers.keys.passage import Passage
from affray.saves.readers.keys.treasure import why_not_here

_LONGEST_NAME = 8  # words
_CHARGES = re.compile(r"(?i) *(?:\(|with |, )([0-9]{1,4}) charges?(?: left| remaining)?\)?")
_NOT_MAGIC = ("to", "hit", "damage", "bonus", "on", "(")
_LABELS = ("treasure", "loot")
_LOOSE_WORDS = words.ALWAYS_MAGIC | words.OFTEN_MAGIC | {*_LABELS, "magic", "magical", "enchanted"}


class Gear:
    def __init__(self, rules: Rulebook) -> None:
        game = rules.game
        self._arms = {word for sort in game.common_gear["arms"].values() for word in sort}
        self._everyday = {table["name"] for table in game.common_gear["gear"]}
        items = {
            key: table["name"] for key, table in game.power_tables.items() if table.get("kind") == "item"
        }
        self._names = items | {key: one.name for key, one in rules.powers.items() if one.kind == "item"}
        self._openings = {key[:length] for key in self._names for length in range(1, len(key) + 1)}

        self._find_thing = cache(rules.find_thing)
        self._recognised = cache(partial(recognised, rules))
        self._may_open = cache(self._opens_a_thing)

    def _opens_a_thing(self, word: str) -> bool:
        if word in ("+", "-") or word in words.ALWAYS_MAGIC or word in words.OFTEN_MAGIC:
            return True
        return word not in words.SMALL and not self._openings.isdisjoint(singulars(keyword(word)))

    def _known(self, passage: Passage, first: int) -> tuple[str, int] | None:
        found, keys = None, {""}
        for last in range(first, min(first + _LONGEST_NAME, len(passage.texts))):
            word = keyword(passage.texts[last])
            keys = {key + form for key in keys for form in singulars(word)}
            keys &= self._openings
            if not word or not keys or not passage.is_free(last):
                break
            found = next(((self._names[key], last) for key in sorted(keys) if key in self._names), found)
        return found

    def _magic(self, passage: Passage, first: int) -> tuple[str, int] | None:
        """`Potion of X` or `Scroll (X)`, whether or not the game knows it."""
        word, link = passage.texts[first], passage.at(first + 1)
        if link not in ("of", "(") or not (word in words.ALWAYS_MAGIC or word in words.OFTEN_MAGIC):
            return None
        head = singular(word).capitalize() if word in words.ALWAYS_MAGIC else word.capitalize()
        last = first + 1
        while (
            last - first < _LONGEST_NAME and passage.at(last + 1)[0].isalpha() and passage.is_free(last + 1)
        ):
            last += 1
        for end in range(last, first + 1, -1):
            if known := self._find_thing(f"{head} of {passage.written(first + 2, end)}"):
                return known.name, end + (link == "(" and passage.at(end + 1) == ")")
        end = first + 1 + (passage.at(first + 2) == "the")
        while end < last and not _ends_a_name(passage.at(end + 1)):
            end += 1
        if end == first + 1 or (link == "(" and passage.at(end + 1) != ")"):
            return None
        stands_out = passage.is_emphasised(first, end) or passage.written(end, end)[0].isupper()
        if word in words.OFTEN_MAGIC and (link == "(" or not stands_out):
            return None
        return f"{head} of {passage.written(first + 2, end)}", end + (link == "(")

    def _is_arm(self, word: str) -> bool:
        return word[0].isalpha() and (keyword(word) in self._arms or singular(word) in self._arms)

    def _arm_at(self, passage: Passage, plus: int) -> tuple[str, int, int] | None:
        """`Sword +1` or `+1 short sword`, with its first and last words."""
        if not passage.at(plus + 1).isdigit() or passage.words[plus].end != passage.words[plus + 1].start:
            return None
        bonus, before = (
            passage.texts[plus] + passage.texts[plus + 1],
            plus - 1 - (passage.at(plus - 1) in ",("),
        )
        if self._is_arm(passage.at(before)) and passage.is_free(before):
            if (
                passage.at(plus + 2) in _NOT_MAGIC[:-1]
                or passage.at(plus + 2) in words.MEASURES
                or re.match(words.DICE, passage.at(plus + 2))
            ):
                return None
            first = before - (self._is_arm(passage.at(before - 1)) or passage.at(before - 1) in _SIZES)
            return f"{singular(passage.written(first, before))} {bonus}", first, plus + 1
        last = plus + 2 + (self._is_arm(passage.at(plus + 3)) and passage.at(plus + 2) not in words.SMALL)
        if passage.texts[plus] == "+" and self._is_arm(passage.at(last)) and passage.is_free(last):
            return f"{singular(passage.written(plus + 2, last))} {bonus}", plus, last
        return None

    def _thing_at(self, passage: Passage, index: int) -> tuple[str, int, int] | None:
        if passage.texts[index] in ("+", "-"):
            return self._arm_at(passage, index)
        found = [one for one in (self._known(passage, index), self._magic(passage, index)) if one]
        if not found:
            return None
        name, last = max(found, key=lambda one: one[1])
        if name in self._everyday and words.HOLDING.isdisjoint(passage.before(index)):
            return None  # a torch on the wall is scenery
        return name, index, last

    def _take(self, passage: Passage, name: str, first: int, last: int) -> str:
        count = count_before(passage, first)
        number, first = count.text, count.first if count.text else first
        if after := count_after(passage, last):
            number, last = after
        if name in self._everyday and (not number or passage.at(first - 1) in ("inside", "in", "by", "of")):
            return ""
        charges = _CHARGES.match(passage.plain, passage.words[last].end)
        try:
            if reason := why_not_here(passage, first, last):
                raise AffrayError(reason)
            if number and not number.isdigit():
                raise AffrayError("How many is still to be rolled, so it is left out.")
            thing = self._recognised(Thing(name))
            text = str(thing._replace(number=int(number or 1), left=int(charges[1]) if charges else None))
            parse_thing(text)
        except AffrayError as error:
            passage.doubt_words(first, last, error.problems[0])
            return ""
        passage.mark(
            passage.words[first].start, charges.end() if charges else passage.words[last].end, "gear"
        )
        return text

    def read(self, passage: Passage) -> tuple[str, ...]:
        things: list[str] = []
        for index in passage.free_among(self._may_open):
            if found := self._thing_at(passage, index):
                is_told_again = passage.at(found[1] - 1) == "the" and any(found[0] in one for one in things)
                if is_told_again:
                    passage.mark_words(*found[1:], "gear")
                elif text := self._take(passage, *found):
                    if text in things:
                        passage.doubt_words(*found[1:], "The same thing stands twice, and both are counted.")
                    things.append(text)
        for index in passage.free_among(_LOOSE_WORDS.__contains__):
            if passage.texts[index] not in _LABELS:
                _flag_if_magic(passage, index)
            elif passage.at(index + 1) == ":":
                _flag_the_rest_of_the_list(passage, index + 2)
        return tuple(things)


_SIZES = ("short", "long", "broad", "great", "battle", "war", "hand", "two-handed", "morning", "cursed")


def _ends_a_name(word: str) -> bool:
    return word in words.SMALL or word in words.VERBS or word in ("hidden", "worth") or word.endswith("ed")


def _flag_if_magic(passage: Passage, index: int) -> None:
    """`2 potions`, `a ring of warmth` or `a magic sword`."""
    word, following, count = passage.texts[index], passage.at(index + 1), count_before(passage, index)
    first, last = count.first if count.text else index, index
    if word in words.ALWAYS_MAGIC:
        is_magic = bool(count.text) or following == "(" or passage.written(index, index)[0].isupper()
    elif word in words.OFTEN_MAGIC:
        last, what = index + 2, passage.at(index + 2)
        is_magic = following in ("of", "(") and what.isalpha() and passage.is_free(last) and word != "bag"
        is_magic = is_magic and what not in words.OBJECTS and what not in words.SMALL
    else:
        last, is_magic = index + 1, following in words.OBJECTS and passage.is_free(index + 1)
    if is_magic:
        passage.doubt_words(first, last, "It may be magic, but it doesn't say plainly what it is.")


def _flag_the_rest_of_the_list(passage: Passage, first: int) -> None:
    """After `Treasure:`, every item should have been understood."""
    end = passage.sentence_end(first - 1) + 1
    for index in range(first, end + 1):
        if index == end or passage.texts[index] in (",", ";"):
            is_unread = index > first and all(map(passage.is_free, range(first, index)))
            if is_unread and passage.at(first) not in (
                "none",
                "nil",
                "nothing",
                "no",
                "in",
                "under",
                "hidden",
            ):
                passage.doubt_words(first, index - 1, "It is not a sum, or a thing that the game knows.")
            first = index + 1
