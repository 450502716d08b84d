"""The coins and valuables that a passage names, and whether they seem to lie in the room."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from affray.rules.dice.notation import parse_dice
from affray.rules.english import GROUPS, number_of, plural_of, plurals, singular
from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.treasure import coins_of, parse_treasure
from affray.rules.text import fold, keyword
from affray.saves.readers.keys import words
from affray.saves.readers.keys.counts import count_before, count_ending_at, count_of_each
from affray.saves.readers.keys.objections import against_loot
from affray.saves.readers.keys.passage import STOPS, Finding, Passage

_AMOUNT = re.compile(
    rf"(?:{words.DICE}|[0-9]{{1,6}}-[0-9]{{1,6}}|[0-9]{{1,3}}(?:,[0-9]{{3}})+|[0-9]+)(?: ?x ?[0-9,]+)?"
)
_PIECES = ("piece", "pieces", "coin", "coins")
_EACH = ("each", "apiece", "ea")
_IN_ALL = ("total", "altogether", "together", "all", "set", "lot")
_WORTH = ("worth", "value", "valued", "at", "@")
_LINKS = ("is", "are", "of", "about", "each", "a", "total", "(", ",", ":", "-", "with", "that", "which", "~")
_NO_NOUNS = words.SMALL | words.VERBS
_BEFORE_A_SUBJECT = ("each", "every", "all", "both", "of", "the", "these", "-", "also")
_ANY_MONSTER = ("creature", "guard", "guards", "monster", "one", "them", "they", "is", "with", "keeps")
_SOME_OF_THEM = re.compile(r"(?<!\beach)(?<!\ball)(?<!\bboth)(?<!each one) of (?:them|whom|which|these)\b")
_FEW = 5
_SCALES = {form for word, size in GROUPS.items() if size > 10 for form in (word, plural_of(word))}
_UNCLEAR = "The number is unclear. Write it like 1,200 gp."
_HOW_MANY = "It doesn't say plainly how many have so much."


@lru_cache(maxsize=32_768)
def _may_be_an_amount(word: str) -> bool:
    return word in _SCALES or words.is_number(word)


def _clause_start(passage: Passage, index: int) -> int:
    first = passage.sentence_start(index)
    return max((one + 1 for one in range(first, index) if passage.texts[one] == ";"), default=first)


def _owners(passage: Passage, first: int) -> str:
    """How many monsters have the sum at this word, if it is plain that all of one group have."""
    opening = _clause_start(passage, first)
    before = " ".join(passage.texts[opening:first])
    if _SOME_OF_THEM.search(before):
        return ""
    held = [one for one in passage.findings if one.group and not one.objection]
    start, end = passage.words[opening].start, passage.words[first].start
    named_here = [one for one in held if start <= one.start < end or one.start <= end < one.end]
    if named_here:
        nearest = max(named_here, key=lambda one: one.start)
        assert nearest.group
        return nearest.group.count
    subject = next((one for one in before.rpartition(":")[2].split() if one not in _BEFORE_A_SUBJECT), "they")
    groups = [one.group for one in held if one.group]
    named = [
        group
        for group in groups
        if fold(subject) in (fold(form) for part in group.name.split() for form in (part, *plurals(part)))
        or str(number_of(subject) or subject) == group.count
    ]
    if not named and (subject in _ANY_MONSTER or subject in words.HOLDING):
        named = [group for group in groups if group.count != "1"]
    return named[0].count if len(named) == 1 else ""


def _times(amount: str, count: str) -> str:
    """Empty if both are dice."""
    if count.isdigit():
        return str(parse_dice(amount.replace(",", "")).times(int(count)))
    return f"{count}x{amount}" if count and amount.replace(",", "").isdigit() else ""


def _counted_earlier(passage: Passage, index: int) -> int | None:
    """The first plural with a count in this word's sentence, as in `8 spoons, painted (5 gp each)`."""
    for noun in range(passage.sentence_start(index), index):
        word = passage.texts[noun]
        is_plural = word.isalpha() and singular(word) != word and word not in words.SMALL
        is_a_thing = is_plural and word not in words.MEASURES and passage.is_free(noun)
        if is_a_thing and count_before(passage, noun).text not in ("", "1"):
            return noun
    return None


def _goes_on_a_list_of_worths(passage: Passage, first: int) -> bool:
    """As the second and third sums do in `three gems (50 gp, 100 gp, 10 gp)`."""
    earlier = passage.findings[-1] if passage.findings else None
    if not earlier or not re.fullmatch(r"\S+s at .*", earlier.line):
        return False
    start = passage.words[first].start
    in_brackets = passage.plain.rfind("(", 0, start) > passage.plain.rfind(")", 0, start)
    return in_brackets and passage.plain[earlier.end : start].strip(" \n,") in ("", "and")


class Treasure:
    """Adds each sum to the passage's findings, as a line that `parse_treasure` reads."""

    def __init__(self, rules: Rulebook, room_numbers: Iterable[str]) -> None:
        self._rules = rules
        self._room_numbers = {number.lower() for number in room_numbers}
        self._coins = coins_of(rules)
        short = (coin for coin in (*self._coins, *words.FOREIGN_COINS) if len(coin) == 2)
        self._loose_words = words.VALUABLES | {"treasure", *short}
        self._is_coin = cache(self._names_a_coin)

    def _names_a_coin(self, word: str) -> bool:
        return keyword(word) in self._coins or word in words.FOREIGN_COINS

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
        is_a_metal = len(coin) > 2 and following[0].isalpha() and following not in _NO_NOUNS
        is_a_letter = len(coin) == 1 and passage.words[index - 1].end < passage.words[index].start
        is_a_score = following == ":" or following[0].isdigit()  # the C of "W 9 C 11"
        if is_a_letter and (is_a_score or passage.written(index, index).islower()):
            return None
        is_described = following in _EACH or following.endswith(("ed", "en", "ing"))
        if is_a_metal and word == singular(word) and coin.isascii() and not is_described:
            return None
        if len(coin) == 1:
            return passage.written(index, index), index
        return (coin if coin.isascii() else coin.capitalize()), index

    def _amount_at(self, passage: Passage, index: int) -> tuple[str, int]:
        """The number that ends at this word, and the word with which it begins."""
        word, previous = passage.texts[index], passage.at(index - 1)
        if word.isalpha():
            counted = count_ending_at(passage, index)
            if not counted or not counted[0]:
                raise AffrayError(_UNCLEAR)
            return counted
        is_split = previous.isdigit() and len(word) == 3 and passage.is_free(index - 1)
        is_a_range = previous in ("/", "to", "x", "-") and passage.at(index - 2)[0].isdigit()
        if not _AMOUNT.fullmatch(word) or is_split or (is_a_range and passage.is_free(index - 2)):
            raise AffrayError(_UNCLEAR)
        return word, index

    def _valued_noun(self, passage: Passage, first: int, last: int) -> int | None:
        """The word for the thing that this sum is the worth of."""
        if passage.at(last + 1) in words.VALUABLES:
            return last + 1
        index, is_worth = first - 1, passage.at(first - 1) == "("
        while first - index < 6 and passage.at(index) in (*_WORTH, *_LINKS):
            is_worth = is_worth or passage.at(index) in _WORTH
            index -= 1
        word = passage.at(index)
        if passage.at(first - 1) in (",", "and") and _goes_on_a_list_of_worths(passage, first):
            return first
        if word in words.VALUABLES and passage.at(index - 1) == "(" and index > 1:  # "garnet (gem, 50 gp)"
            return index - 2
        says_worth = not {"worth", "value", "valued"}.isdisjoint(passage.texts[max(0, index) : first])
        if word in ("coin", "coins"):  # "coins worth 45 gp"
            return None
        if says_worth or passage.at(last + 1) == "value":
            return max(0, index)
        if word in words.VALUABLES:
            is_its_price = passage.at(first - 1) in (":", "-", "of") or passage.at(last + 1) in _EACH
            return index if is_worth or is_its_price else None
        if is_worth and word[0].isalpha() and word not in words.CONTAINERS and passage.is_free(index):
            return index
        return None

    def _valuable(self, passage: Passage, noun: int, value: str, first: int, last: int) -> Finding:
        near = {*passage.texts[min(noun, first) : last + 1], *passage.after(last, 3)}
        is_each = noun > last or not near.isdisjoint(_EACH) or passage.at(noun) in ("each", "every")
        count = count_before(passage, first if noun > last else noun)
        is_a_rate = passage.texts[noun + 1 : first] in (["at"], ["@"]) and count.text not in ("", "1")
        is_each = is_each or (is_a_rate and near.isdisjoint(_IN_ALL))  # "2 gems at 50", as it is typed
        if is_each and count.text in ("", "1") and noun < first:
            earlier = _counted_earlier(passage, noun)
            if earlier is not None:
                noun, count = earlier, count_before(passage, earlier)
        name = passage.written(noun, noun)
        if not name.isalpha() or self._is_coin(name.lower()) or name.lower() in words.SMALL | set(_WORTH):
            name = "valuables"
        opening = count.first if count.text and noun != first else min(noun, first)
        if passage.at(opening) in STOPS or not all(map(passage.is_free, range(opening, first))):
            opening = first
        finding = Finding("treasure", "", passage.words[opening].start, passage.words[max(noun, last)].end)
        times = re.fullmatch(r"([0-9]+) ?x ?(.+)", value)
        if times and noun > last:  # "7x 50 gp gems"
            finding.line = f"{times[1]} {name} at {times[2]}"
        elif is_each:
            finding.line = f"{count.text or 1} {name} at {value}"
            if not count.text and singular(name) != name:
                finding.caution = "It doesn't say how many."
        else:
            finding.line = f"{name} at {value}"
            if count.text not in ("", "1") and near.isdisjoint(_IN_ALL):
                finding.caution = "That could be for each or for all. It is taken to be for all."
        between = passage.texts[noun + 1 : first]
        is_linked = all(word in _WORTH or word in ("(", "each") for word in between)
        finding.is_plain = passage.at(noun) in words.VALUABLES and is_linked and not count.adjectives
        return finding

    def _is_for_each(self, passage: Passage, first: int, last: int) -> bool:
        """`Each has 3 sp`, or `3 sp and 5 cp each`."""
        following = last + 1
        while passage.at(following) in (",", "and") and self._coin_at(passage, following + 2):
            following += 3
        following += passage.at(following) == "in"
        clause = passage.texts[_clause_start(passage, first) : first]
        opens_with_each = any(
            word in ("each", "every") and not passage.is_marked(passage.words[index].start - 2, "treasure")
            for index, word in enumerate(clause, first - len(clause))
            if passage.is_free(index)
        )
        return passage.at(following) in _EACH or opens_with_each

    def _sum_of_coins(self, passage: Passage, amount: str, coin: str, first: int, last: int) -> Finding:
        finding = Finding("treasure", f"{amount} {coin}", passage.words[first].start, passage.words[last].end)
        previous, before = passage.at(first - 1), passage.before(first)
        holder = _counted_earlier(passage, first)
        holders = count_before(passage, holder).text if holder is not None else ""
        if previous in ("the", "those", "these") or {"total", "totalling"} & {*before[:2]}:
            finding.objection = "It may repeat another sum."
        elif self._is_for_each(passage, first, last):
            is_held = holder is not None and passage.at(holder) in words.CONTAINERS | words.SCENERY
            count = count_of_each(passage, first) or (is_held and holders) or _owners(passage, first)
            total = _times(amount, count)
            if total:
                finding.line = f"{total} {coin}"
            else:
                finding.objection = _HOW_MANY
        elif previous == "of" and holder == first - 2:
            finding.line = f"{_times(amount, holders) or amount} {coin}"
            finding.caution = "That could be for each or for all. It is taken to be for each."
        else:
            finding.is_plain = True
        return finding

    def _read_sum(self, passage: Passage, index: int) -> Finding | None:
        """The sum whose number ends at this word, if there is one."""
        previous, following = passage.at(index - 1), passage.at(index + 1)
        is_thousands = following == "k" and self._coin_at(passage, index + 2) is not None
        coin = self._coin_at(passage, index + 1 + (following in ("in", "of") or is_thousands))
        if coin is None and previous in _WORTH and passage.at(index - 2) in words.VALUABLES:
            coin = ("", index)
        if coin is None or previous in words.PLACES.split("|"):
            return None
        if passage.written(index, coin[1]).lower() in self._room_numbers:  # room 9C is no sum of copper
            return None
        first, last = index, coin[1]
        try:
            amount, first = self._amount_at(passage, index)
            if is_thousands:
                raise AffrayError(_UNCLEAR)
            noun = self._valued_noun(passage, first, last)
            if noun is None:
                finding = self._sum_of_coins(passage, amount, coin[0], first, last)
            else:
                finding = self._valuable(passage, noun, f"{amount} {coin[0]}".strip(), first, last)
                if passage.at(last + 1) in _EACH:
                    finding.end = passage.words[last + 1].end
            if not (re.fullmatch(r"[0-9]{1,6} \w+", finding.line) and coin[0] in self._coins):
                parse_treasure(self._rules, finding.line)
        except AffrayError as error:
            if error.problems[0] == _UNCLEAR and _may_be_an_amount(previous):
                first -= 1
            passage.flag_words(first, last, error.problems[0])
            return None
        if coin[0] == "coins":
            finding.objection = "It doesn't say which coin, and may be a weight."
        finding.objection = against_loot(passage, first, last) or finding.objection
        return finding

    def _check_total(self, passage: Passage, sums: list[Finding]) -> None:
        """Together they may pass a limit, even with those that start unticked."""
        whole = ", ".join(finding.line for finding in sums)
        if len(sums) > _FEW or (len(sums) > 1 and re.search("[0-9,]{7}|x|d[0-9]| at ", whole)):
            try:
                parse_treasure(self._rules, whole)
            except AffrayError as error:
                passage.findings = [finding for finding in passage.findings if finding.kind != "treasure"]
                passage.flag(sums[0].start, sums[-1].end, f"Its treasure is left out. {error.problems[0]}")

    def _read_the_rest(self, passage: Passage, has_valuables: bool) -> None:
        for index in passage.free_among(self._loose_words.__contains__):
            word = passage.texts[index]
            if word in words.VALUABLES:
                count = count_before(passage, index)
                if count.text and not has_valuables:
                    start, end = passage.words[count.first].start, passage.words[index].end
                    line = f"{count.text} {singular(word)}"
                    passage.add(
                        Finding("thing", line, start, end, None, "It doesn't say what that is worth.")
                    )
            elif word != "treasure":
                if passage.at(index - 1)[-1].isdigit() or passage.at(index - 1) in ("k", ")"):
                    passage.flag_words(index - 1, index, _UNCLEAR)
            elif passage.at(index + 1) == "type":
                passage.flag_words(index, min(index + 2, len(passage.texts) - 1), "It is still to be rolled.")

    def read(self, passage: Passage) -> None:
        """Call it after the monsters and things are read, since an Excellent Ruby Eye is no gem."""
        sums: list[Finding] = []
        sentences: dict[str, int] = {}  # where each sum first stands
        for index in passage.free_among(_may_be_an_amount):
            finding = self._read_sum(passage, index)
            if finding:
                sentence = passage.sentence_start(index)
                if sentences.setdefault(finding.line, sentence) != sentence:
                    finding.caution = "The same sum stands twice."
                passage.add(finding)
                sums.append(finding)
        self._check_total(passage, sums)
        self._read_the_rest(passage, any(" at " in finding.line for finding in sums))
