"""The coins and valuables that lie in a room. A price, a rumour or a doubtful sum is left to the GM."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from affray.rules.dice.notation import parse_dice
from affray.rules.english import GROUPS, number_of, plural_of, plurals, singular
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import Group
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.treasure import coins_of, parse_treasure
from affray.rules.text import fold, keyword
from affray.saves.readers.keys import words
from affray.saves.readers.keys.counts import count_before
from affray.saves.readers.keys.passage import Passage

_AMOUNT = re.compile(
    rf"(?:{words.DICE}|[0-9]{{1,6}}-[0-9]{{1,6}}|[0-9]{{1,3}}(?:,[0-9]{{3}})+|[0-9]+)(?: ?x ?[0-9,]+)?"
)
_PIECES = ("piece", "pieces", "coin", "coins")
_EACH = ("each", "apiece", "ea")
_IN_ALL = ("total", "altogether", "together", "all", "set", "lot")
_WORTH = ("worth", "value", "valued", "at", "@")
_LINKS = ("is", "are", "of", "about", "each", "a", "total", "(", ",", ":", "-", "with", "that", "which")
_NO_NOUNS = words.SMALL | words.VERBS
_BEFORE_A_SUBJECT = ("each", "every", "all", "both", "of", "the", "these", "-", "also")
_SOME_OF_THEM = re.compile(r"(?<!\beach)(?<!\ball)(?<!\bboth)(?<!each one) of (?:them|whom|which|these)\b")
_HAS = words.HOLDING | {"is", "with", "keeps", "owns", "possesses", "wears"}
_FEW = 5
_SCALES = {"k", *(form for word, size in GROUPS.items() if size > 10 for form in (word, plural_of(word)))}


def why_not_here(passage: Passage, first: int, last: int) -> str:
    """The reason, if these words may not tell of something to be found in the room."""
    before, after = passage.before(first), passage.after(last, 4)
    clause = before[len(before) - before[::-1].index(";") :] if ";" in before else before
    if not words.PRICES.isdisjoint((*clause, *after[:2])) or before[-1:] == ["for"] or "per" in after[:1]:
        return "It looks like a price, so it is left out."
    if not words.HEARSAY.isdisjoint(before) or not words.HEARSAY.isdisjoint(set(after) - {"once"}):
        return "It looks like hearsay, so it is left out."
    is_a_chance = "chance" in before or any(word.endswith("%") for word in before)
    is_gone = not words.GONE.isdisjoint(after) or not {"no", "stole", "fake", "lost"}.isdisjoint(before[-3:])
    if (
        is_a_chance
        or is_gone
        or not words.DEPICTING.isdisjoint(before[-3:])
        or passage.is_elsewhere(first, last)
    ):
        return "It may or may not be here, so it is left out."
    return ""


def _is_said_of_all(passage: Passage, first: int, owner: Group, is_named_here: bool) -> bool:
    """Of the sum at this word. Not so after `two of them have`, `the rest have` or `each chest holds`."""
    start = passage.sentence_start(first)
    if not words.OBJECTS.isdisjoint(passage.before(first)[-4:]):
        return False
    if _SOME_OF_THEM.search(" ".join(passage.texts[start:first])):
        return False
    if is_named_here:
        return True
    clause = " ".join(passage.texts[start:first]).rpartition(":")[2].split()  # after any label
    subject = next((word for word in clause if word not in _BEFORE_A_SUBJECT), "they")
    names = (fold(form) for part in owner.name.split() for form in (part, *plurals(part)))
    is_its_count = str(number_of(subject) or subject) == owner.count
    return is_its_count or subject in words.ANY_MONSTER or subject in _HAS or fold(subject) in names


def _are_several_containers(passage: Passage, index: int) -> bool:
    """As in `4 bags of 50 gp`."""
    return passage.at(index) in words.CONTAINERS and count_before(passage, index).text not in ("", "1")


@lru_cache(maxsize=32_768)
def _may_be_an_amount(word: str) -> bool:
    return word in _SCALES or words.is_number(word)


class Treasure:
    def __init__(self, rules: Rulebook) -> None:
        self._rules = rules
        self._coins = coins_of(rules)
        short = (coin for coin in (*self._coins, *words.FOREIGN_COINS) if len(coin) == 2)
        self._loose_words = words.VALUABLES | {"treasure", *short}
        self._is_coin = cache(self._names_a_coin)

    def _coin_at(self, passage: Passage, index: int) -> tuple[str, int] | None:
        """The word for a coin, and the last word of its name. `3 gold rings` has none."""
        word = passage.at(index).removesuffix("'s")
        if word in "gscep" and passage.texts[index + 1 : index + 3] == [".", "p"]:
            return f"{word}p", index + 2
        coin = word if self._is_coin(word) else singular(word)
        if word in ("coin", "coins"):
            return "coins", index
        if not (coin and self._is_coin(coin)):
            return None
        following = passage.at(index + 1)
        if following in _PIECES:
            return coin, index + 1
        is_a_metal = len(coin) != 2 and following[0].isalpha() and following not in _NO_NOUNS
        is_a_letter = len(coin) == 1 and passage.words[index - 1].end < passage.words[index].start
        is_a_score = following == ":" or following[0].isdigit()  # the C of "W 9 C 11"
        if is_a_letter and (is_a_score or passage.written(index, index).islower()):
            return None
        if (
            is_a_metal
            and coin.isascii()
            and following not in _EACH
            and not following.endswith(("ed", "en", "ing"))
        ):
            return None
        return (coin if coin.isascii() else coin.capitalize()), index

    def _names_a_coin(self, word: str) -> bool:
        return keyword(word) in self._coins or word in words.FOREIGN_COINS

    def _for_each(self, passage: Passage, first: int, amount: str, groups: Mapping[int, Group]) -> str:
        """The sum, when every monster has so much."""
        start, end = passage.words[passage.sentence_start(first)].start, passage.words[first].start
        named_here = [group for place, group in groups.items() if start <= place < end]
        owners = named_here or [group for place, group in groups.items() if place < end]
        if len(owners) != 1 or not _is_said_of_all(passage, first, owners[0], bool(named_here)):
            raise AffrayError("It doesn't say plainly how many have so much, so it is left out.")
        count = owners[0].count
        if count.isdigit():
            return str(parse_dice(amount.replace(",", "")).times(int(count)))
        if not amount.replace(",", "").isdigit():
            raise AffrayError("Both the number and the sum are dice, so it is left out.")
        return f"{count}x{amount}"

    def _valuable(self, passage: Passage, first: int, last: int) -> tuple[int, int, int] | None:
        """The word for the thing that this sum is the worth of, and the ends of the whole phrase."""
        if passage.at(last + 1) in words.VALUABLES:
            return last + 1, first, last + 1
        index, is_worth = first - 1, passage.at(first - 1) == "("
        while first - index < 6 and passage.at(index) in (*_WORTH, *_LINKS):
            is_worth = is_worth or passage.at(index) in _WORTH
            index -= 1
        word = passage.at(index)
        if word in words.VALUABLES and passage.at(index - 1) == "(" and index > 1:  # "garnet (gem, 50 gp)"
            return index - 2, index - 2, last
        if not (is_worth or word in words.VALUABLES) or not word[0].isalpha():
            return None
        says_worth = not {"worth", "value", "valued"}.isdisjoint(passage.texts[index:first])
        if word in words.VALUABLES and not is_worth and passage.at(first - 1) not in (":", "-", "of"):
            return None
        if not says_worth and (word in words.CONTAINERS or not passage.is_free(index)):
            return None
        return index, index, last

    def _worth(self, passage: Passage, noun: int, first: int, last: int, value: str) -> tuple[str, int]:
        count = count_before(passage, first)
        if not count.text and passage.at(count.first - 1) in ("of", "with", "in") and noun == first:
            count = count._replace(text="1")  # "a ring set with rubies"
        near = {*passage.texts[first : last + 1], *passage.after(last, 3)}
        name = passage.written(noun, noun)
        name = "valuables" if self._is_coin(name.lower()) or name.lower() in words.SMALL else name
        if noun < last and near.isdisjoint(_EACH):
            if count.text not in ("", "1") and near.isdisjoint(_IN_ALL):
                raise AffrayError("That could be for each or for all. Add each, or in all.")
            return f"{name} at {value}", count.first if count.text else first
        if not count.text and name.lower().endswith("s"):
            raise AffrayError("It doesn't say how many.")
        return f"{count.text or 1} {name} at {value}", count.first if count.text else first

    def _sum_at(self, passage: Passage, index: int, groups: Mapping[int, Group]) -> str:
        """As `parse_treasure` reads it, or nothing if no sum that counts begins with this word."""
        word, previous = passage.texts[index], passage.at(index - 1)
        coin = self._coin_at(passage, index + 1 + (passage.at(index + 1) in ("in", "of", "k")))
        if coin is None and previous in _WORTH and passage.at(index - 2) in words.VALUABLES:
            coin = ("", index)
        if coin is None or previous in words.PLACES.split("|"):
            return ""
        first, last, amount = index, coin[1], str(number_of(word) or word)
        try:
            is_split = previous.isdigit() and len(word) == 3 and passage.is_free(index - 1)
            is_in_words = word.isalpha() and (previous in _SCALES or number_of(previous))
            is_a_range = previous in ("/", "to", "x") or (
                previous == "-" and passage.at(index - 2)[0].isdigit()
            )
            if not _AMOUNT.fullmatch(amount) or is_split or is_in_words or is_a_range:
                first -= bool(index) and previous != "."
                raise AffrayError("The number is unclear. Write it like 1,200 gp.")
            if coin[0] == "coins" or (passage.at(index + 1) == "k" and last > index + 1):
                raise AffrayError("It doesn't say plainly how many of which coin.")
            if reason := why_not_here(passage, first, last):
                raise AffrayError(reason)
            if valuable := self._valuable(passage, first, last):
                noun, start, last = valuable
                text, first = self._worth(passage, noun, start, last, f"{amount} {coin[0]}".strip())
            elif previous in ("the", "those", "these") or {"total", "totalling"} & {
                *passage.before(first)[:2]
            }:
                raise AffrayError("It may repeat another sum, so it is left out.")
            elif previous == "of" and _are_several_containers(passage, index - 2):
                raise AffrayError("That could be for each or for all, so it is left out.")
            else:
                if self._is_for_each(passage, first, last):
                    amount = self._for_each(passage, first, amount, groups)
                text = f"{amount} {coin[0]}"
            if not (
                amount.isdigit()
                and len(amount) < 7
                and text == f"{amount} {coin[0]}"
                and coin[0] in self._coins
            ):
                parse_treasure(self._rules, text)
        except AffrayError as error:
            passage.doubt_words(first, last, error.problems[0])
            return ""
        passage.mark_words(first, last + (passage.at(last + 1) in _EACH), "treasure")
        return text

    def _is_for_each(self, passage: Passage, first: int, last: int) -> bool:
        """`Each has 3 sp`, or `3 sp and 5 cp each`."""
        following = last + 1
        while passage.at(following) in (",", "and") and self._coin_at(passage, following + 2):
            following += 3
        following += passage.at(following) == "in"
        return passage.at(following) in _EACH or not {"each", "every"}.isdisjoint(passage.before(first))

    def read(self, passage: Passage, groups: Mapping[int, Group]) -> str:
        sums: dict[str, int] = {}  # where each one's sentence begins
        parts = []
        for index in passage.free_among(_may_be_an_amount):
            if text := self._sum_at(passage, index, groups):
                if sums.setdefault(text, passage.sentence_start(index)) != passage.sentence_start(index):
                    passage.doubt_words(index, index + 1, "The same sum stands twice, and both are counted.")
                parts.append(text)
        whole = ", ".join(parts)
        try:
            if len(parts) > _FEW or (len(parts) > 1 and re.search("[0-9,]{7}|x|d[0-9]| at ", whole)):
                parse_treasure(self._rules, whole)  # together they may pass a limit
        except AffrayError as error:
            passage.doubt(0, len(passage.plain), f"Its treasure is left out. {error.problems[0]}")
            return ""
        return whole

    def flag_the_rest(self, passage: Passage) -> None:
        """After the gear is read, since an Excellent Ruby Eye is no gem."""
        for index in passage.free_among(self._loose_words.__contains__):
            word = passage.texts[index]
            if word in words.VALUABLES:
                count = count_before(passage, index)
                if count.text:
                    passage.doubt_words(count.first, index, "It doesn't say what that is worth.")
            elif word != "treasure":
                passage.doubt_words(
                    max(0, index - 1), index, "The number is unclear. Write it like 1,200 gp."
                )
            elif passage.at(index + 1) == "type":
                passage.doubt_words(
                    index, min(index + 2, len(passage.texts) - 1), "It is still to be rolled."
                )
