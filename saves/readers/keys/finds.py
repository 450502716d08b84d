"""The potions, scrolls, magic arms and other known things that a passage names."""

import re
from functools import cache, partial

from affray.rules import limits
from affray.rules.english import singular, singulars
from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword
from affray.rules.things.arms import arm_of
from affray.rules.things.foes import is_a_known_sort
from affray.rules.things.thing import Thing, parse_thing, recognised
from affray.saves.readers.keys import words
from affray.saves.readers.keys.counts import count_after, count_before
from affray.saves.readers.keys.exact import LOOT_LABELS
from affray.saves.readers.keys.objections import against_loot
from affray.saves.readers.keys.passage import STOPS, Finding, Passage

_LONGEST_NAME = 8  # words
_CHARGES = re.compile(r"(?i) *(?:\(|with |, )([0-9]{1,4}) charges?(?: left| remaining)?\)?")
_NOT_MAGIC = ("to", "hit", "damage", "bonus", "on", "(")
_MAGIC = ("magic", "magical", "enchanted")
_LOOSE_WORDS = words.ALWAYS_MAGIC | words.OFTEN_MAGIC | LOOT_LABELS | set(_MAGIC)
_SIZES = ("short", "long", "broad", "great", "battle", "war", "hand", "two-handed", "morning", "cursed")
_AGAINST = ("vs", "versus", "against")
_LONGEST_FOE = 3  # words
_ENDS_AN_ITEM = (*STOPS, ",", ";", "and", ")")
_NOT_AN_ITEM = ("none", "nil", "nothing", "no", "in", "under", "hidden", "see", "as")


class Things:
    """Adds each to the passage's findings, as a line that `parse_thing` reads."""

    def __init__(self, rules: Rulebook) -> None:
        self._rules, game = rules, rules.game
        self._adjectives = {*_SIZES, *game.common_gear["types"]}
        self._arms = {word for sort in game.common_gear["arms"].values() for word in sort}
        self._everyday = {table["name"] for table in game.common_gear["gear"]}
        items = {
            key: table["name"] for key, table in game.power_tables.items() if table.get("kind") == "item"
        }
        self._names = items | {key: one.name for key, one in rules.powers.items() if one.kind == "item"}
        self._openings = {key[:length] for key in self._names for length in range(1, len(key) + 1)}

        self._find_thing = cache(rules.find_thing)
        self._recognised = cache(partial(recognised, rules))
        self._knows = cache(self._is_known)
        self._may_be_supplies = cache(self._is_supplies)
        self._may_open = cache(self._opens_a_thing)

    def _opens_a_thing(self, word: str) -> bool:
        if word in ("+", "-") or word in words.ALWAYS_MAGIC or word in words.OFTEN_MAGIC:
            return True
        return word not in words.SMALL and not self._openings.isdisjoint(singulars(keyword(word)))

    def _known(self, passage: Passage, first: int) -> tuple[str, int] | None:
        found, keys = None, {""}
        for last in range(first, min(first + _LONGEST_NAME, len(passage.texts))):
            word = keyword(passage.texts[last])
            keys = {key + form for form in singulars(word) for key in keys} & self._openings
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
            first = before - self._is_arm(passage.at(before - 1))
            while passage.at(first - 1) in self._adjectives:
                first -= 1
            return f"{singular(passage.written(first, before))} {bonus}", first, plus + 1
        last = plus + 2
        while passage.at(last) in self._adjectives and passage.at(last + 1) in self._adjectives:
            last += 1
        last += self._is_arm(passage.at(last + 1)) and passage.at(last) not in words.SMALL
        if passage.texts[plus] == "+" and self._is_arm(passage.at(last)) and passage.is_free(last):
            return f"{singular(passage.written(plus + 2, last))} {bonus}", plus, last
        return None

    def _known_foe_end(self, passage: Passage, first: int) -> int | None:
        """Find the last word of a known sort of foe, such as `the undead` or `regenerating creatures`."""
        for last in reversed(range(first, first + _LONGEST_FOE)):
            phrase = [passage.at(index) for index in range(first, last + 1)]
            is_words = all(word[0].isalpha() for word in phrase) and phrase[-1] not in words.SMALL
            if is_words and is_a_known_sort(self._rules, " ".join(phrase)):
                return last
        return None

    def _foes_end(self, passage: Passage, first: int) -> int:
        """Find the last word of the foes after `+3 vs`. Only a known sort may follow an `and`."""
        last = self._known_foe_end(passage, first)
        if last is None:
            last = first
            while last + 1 - first < _LONGEST_FOE and not passage.at(last).endswith("s"):
                if not passage.at(last + 1)[0].isalpha() or _ends_a_name(passage.at(last + 1)):
                    break
                last += 1
        while passage.at(last + 1) in ("and", "or", "&"):
            further = self._known_foe_end(passage, last + 2)
            if further is None or passage.is_claimed(passage.words[last].end, passage.words[further].end):
                break
            last = further
        return last

    def _clause_after(self, passage: Passage, last: int) -> tuple[str, int] | None:
        """Read a `, +3 vs undead`, a `/+1` or a `(cursed)` after an arm. Return it with its last word."""
        mark = passage.at(last + 1)
        first = last + 1 + (mark in (",", "/", "("))
        is_a_plus = passage.at(first) == "+" and passage.at(first + 1).isdigit()
        if is_a_plus and passage.at(first + 2) in _AGAINST:
            foe = first + 3 + (passage.at(first + 3) == ".")
            if not passage.at(foe)[0].isalpha():
                return None
            end = self._foes_end(passage, foe)
            clause = f", +{passage.at(first + 1)} vs {passage.written(foe, end)}"
        elif is_a_plus and mark == "/":
            clause, end = f"/+{passage.at(first + 1)}", first + 1
        elif passage.at(first) in ("cursed", "flaming") and passage.at(first + 1) in _ENDS_AN_ITEM:
            clause, end = f", {passage.at(first)}", first
        else:
            return None
        return clause, end + (passage.at(end + 1) == ")" and "(" in passage.texts[last:first])

    def _whole_arm_at(self, passage: Passage, plus: int) -> tuple[str, int, int] | None:
        """Read an arm with every clause that follows it."""
        found = self._arm_at(passage, plus)
        if not found:
            return None
        name, first, last = found
        while clause := self._clause_after(passage, last):
            name, last = name + clause[0], clause[1]
        return name, first, last

    def _is_known(self, name: str) -> bool:
        """Whether the rules have a use for every word of it."""
        if self._find_thing(name):
            return True
        arm = arm_of(self._rules, Thing(name))
        if not (arm and arm.magic) or arm.unruled:
            return False
        return all(is_a_known_sort(self._rules, bane.foe) for bane in arm.banes)

    def _thing_at(self, passage: Passage, index: int) -> tuple[str, int, int] | None:
        if passage.texts[index] in ("+", "-"):
            return self._whole_arm_at(passage, index)
        found = [one for one in (self._known(passage, index), self._magic(passage, index)) if one]
        if not found:
            return None
        name, last = max(found, key=lambda one: one[1])
        return name, index, last

    def _finding(self, passage: Passage, name: str, first: int, last: int) -> Finding | None:
        """Raises AffrayError if it is no thing that a sheet could hold."""
        count = count_before(passage, first)
        number, opening = count.text, count.first if count.text else first
        after = count_after(passage, last)
        if after:
            number, last = after
        is_everyday = name in self._everyday
        if is_everyday and (not number or (number == "1" and not _is_stored(passage, opening, opening))):
            return None  # a torch on the wall is scenery
        charges = _CHARGES.match(passage.plain, passage.words[last].end)
        thing = self._recognised(Thing(name))
        left = int(charges[1]) if charges else None
        line = str(thing._replace(number=int(number) if number.isdigit() else 1, left=left))
        parse_thing(line)
        end = charges.end() if charges else passage.words[last].end
        finding = Finding("thing", line, passage.words[opening].start, end)
        finding.objection = against_loot(passage, opening, last)
        if number and not number.isdigit():
            finding.caution = f"How many is still to be rolled, on {number}."
        if is_everyday and not _is_stored(passage, opening, last):
            finding.objection = finding.objection or "It may be only scenery."
        finding.is_plain_under_a_label = self._knows(name) and not (count.text and count.adjectives)
        finding.is_plain = finding.is_plain_under_a_label and not is_everyday
        return finding

    def read_known(self, passage: Passage) -> None:
        """Find the things that the game knows, and those that are plainly magic."""
        lines: list[str] = []
        for index in passage.free_among(self._may_open):
            found = self._thing_at(passage, index)
            if not found:
                continue
            name, first, last = found
            if passage.at(first - 1) == "the" and any(name in line for line in lines):
                passage.mark_words(first, last, "gear")
                continue
            try:
                finding = self._finding(passage, name, first, last)
            except AffrayError as error:
                passage.flag_words(first, last, error.problems[0])
                continue
            if finding:
                if finding.line in lines:
                    finding.caution = "The same thing stands twice."
                lines.append(finding.line)
                passage.add(finding)

    def _is_supplies(self, word: str) -> bool:
        return word != singular(word) and (self._is_arm(word) or word in words.SUPPLIES)

    def read_the_rest(self, passage: Passage) -> None:
        """After the treasure, propose counted supplies, the rest of a list of loot, and vague magic."""
        for index in passage.free_among(self._may_be_supplies):
            count = count_before(passage, index)
            if count.text.isdigit() and count.text != "1":
                objection = "" if _is_stored(passage, count.first, index) else "It may be only scenery."
                name = passage.written(index - len(count.adjectives), index)
                _propose(passage, f"{count.text} {singular(name)}", count.first, index, objection)
        for index in passage.free_among(_LOOSE_WORDS.__contains__):
            if passage.texts[index] not in LOOT_LABELS:
                _propose_if_magic(passage, index)
            elif passage.at(index + 1) == ":":
                _propose_the_rest_of_the_list(passage, index + 2)


def _is_stored(passage: Passage, first: int, last: int) -> bool:
    """Whether something holds these words' thing, or it is an item in a list."""
    if not words.HOLDING.isdisjoint(passage.before(first)):
        return True
    return (
        last > first
        and passage.at(last + 1) in _ENDS_AN_ITEM
        and passage.at(first - 1) in (*_ENDS_AN_ITEM, ":")
    )


def _propose(passage: Passage, written: str, first: int, last: int, objection: str = "") -> None:
    try:
        thing = parse_thing(written)
    except AffrayError as error:
        passage.flag_words(first, last, error.problems[0])
        return
    line = str(thing._replace(name=thing.name[0].upper() + thing.name[1:]))
    objection = objection or against_loot(passage, first, last)
    passage.add(Finding("thing", line, passage.words[first].start, passage.words[last].end, None, objection))


def _ends_a_name(word: str) -> bool:
    return word in words.SMALL or word in words.VERBS or word in ("hidden", "worth") or word.endswith("ed")


def _propose_if_magic(passage: Passage, index: int) -> None:
    """`2 potions`, `a ring of warmth` or `a magic sword`."""
    word, following, count = passage.texts[index], passage.at(index + 1), count_before(passage, index)
    last = index
    if word in words.ALWAYS_MAGIC:
        is_magic = bool(count.text) or following == "(" or passage.written(index, index)[0].isupper()
    elif word in words.OFTEN_MAGIC:
        last, what = index + 2, passage.at(index + 2)
        is_magic = following == "of" and what.isalpha() and word not in ("bag", "rope")
        is_magic = is_magic and what not in words.SCENERY and what not in words.SMALL
    else:
        last, is_magic = index + 1, bool(count.text) and following.isalpha() and following not in words.SMALL
    if is_magic and passage.is_free(last):
        number = count.text if count.text.isdigit() else "1"
        written = f"{number} {singular(passage.written(index, last))}"
        first = count.first if count.text else index
        _propose(passage, written, first, last, "It may be magic, but it doesn't say plainly what it is.")


def _propose_the_rest_of_the_list(passage: Passage, first: int) -> None:
    """After `Treasure:`, an item that is no sum is a thing."""
    end = passage.sentence_end(first - 1) + 1
    for index in range(first, end + 1):
        if index == end or passage.texts[index] in (",", ";"):
            first += passage.at(first) == "and"
            is_unread = index > first and all(map(passage.is_free, range(first, index)))
            if is_unread and passage.at(first) not in _NOT_AN_ITEM:
                written = " ".join(passage.written(first, index - 1).split()[:_LONGEST_NAME])
                objection = "It may not name a thing." if index - first > 4 else ""
                _propose(passage, written[: limits.NAME_LENGTH], first, index - 1, objection)
            first = index + 1
