"""A character in one line, as in `Borin: dwarf fighter 1; AC 4; hp 8; Str 16`.

Every word must be a field's name, a value or one of a field's choices, so nothing is passed over.
"""

import re
from collections.abc import Iterator

from affray.rules import limits
from affray.rules.combat.entries import NAME, entry_fields
from affray.rules.errors import AffrayError
from affray.rules.model.fields import Field, by_keyword
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.experience import starting_experience
from affray.rules.party.treasure import is_coins
from affray.rules.text import in_quotes, keyword, listed, suggestion
from affray.rules.things.goods import listed_exactly
from affray.rules.things.thing import split_things

_LINE = re.compile(r'([^:;="]+):\s*([^=]+)')
# These fields take the rest of their part, because their values may hold commas.
_TO_THE_END = ("gear", "powers", "notes", "player", "tags", "immune", "routine")
_FILLERS = ("a", "an", "and", "with", "&")
_LONGEST_NAME = 3  # words, of a field or a choice
_HIRELING = {"share": "0.5"}
_HIRELINGS = ("hireling", "henchman", "retainer", "torchbearer", "porter", "halfshare")
_NORMAL_MEN = ("normalman", "normalwoman", "normalhuman", "manatarms")


class _Reader:
    def __init__(self, rules: Rulebook) -> None:
        self.rules, self.game = rules, rules.game
        self.fields = by_keyword(entry_fields(rules.game))
        choices = [field for field in rules.game.fields if field.kind == "choice"]
        self.choices = {
            keyword(word): (field, word)
            for field in reversed(choices)
            for word in (*field.choices, *field.synonyms)
        }
        for field in (field for field in rules.game.fields if field.table):
            for label in rules.tables[field.table].rows:
                self.choices.setdefault(keyword(label), (field, label))
        self.values: dict[str, str] = {}
        self.may_lack_a_class = False

    def put(self, name: str, value: str) -> None:
        if self.values.setdefault(name, value) != value:
            title = self.fields[keyword(name)].title.lower()
            raise AffrayError(f"The {title} is given twice, as {self.values[name]} and {value}. Keep one.")

    def phrases(self, words: list[str]) -> Iterator[tuple[str, int]]:
        """The keyword of each run of words at the start, the longest first."""
        for count in range(min(_LONGEST_NAME, len(words)), 0, -1):
            yield keyword(" ".join(words[:count]).rstrip(":")), count

    def _value(self, field: Field, words: list[str]) -> int:
        """Take the value that follows a field's name, and return how many words it was."""
        if field.name == "hp" and (wounded := re.fullmatch(r"([0-9]+)/([0-9]+)", words[0])):
            self.put("hp", wounded[1])
            self.put("max_hp", wounded[2])
            return 1
        if field.name == self.game.level_field:
            self._levels(words[0])
            return 1
        named = (count for word, count in self.phrases(words) if self.choices.get(word, (None,))[0] == field)
        count = len(words) if field.kind in ("name", "text") and not field.table else next(named, 1)
        self.put(field.name, " ".join(words[:count]))
        return count

    def _levels(self, text: str) -> None:
        level, _, other = text.partition("/")
        self.put(self.game.level_field, level)
        if other:
            if keyword("other_level") not in self.fields:
                raise AffrayError(f"{in_quotes(text)}: a character has one level in {self.game.title}.")
            self.put("other_level", other)

    def _take(self, words: list[str]) -> int:
        """Read from the start of these words, and return how many that took."""
        for word, count in self.phrases(words):
            field = self.fields.get(word)
            if field and field.kind == "flag":
                self.put(field.name, "yes")
                return count
            if field and count < len(words) and word not in self.choices:
                return count + self._value(field, words[count:])
            if word in (*_HIRELINGS, *_NORMAL_MEN) and word not in self.choices:
                if word in _HIRELINGS:
                    self.values = _HIRELING | self.values
                self.may_lack_a_class = True
                return count
            if word in self.choices and "/" not in "".join(words[:count]):
                self.put(self.choices[word][0].name, self.choices[word][1])
                return count + (keyword("".join(words[count : count + 1])) == self.choices[word][0].name)
        word = words[0].lower()
        if word in _FILLERS:
            return 1
        if ordinal := re.fullmatch(r"([0-9]+)(?:st|nd|rd|th)(-level)?", word):
            self._levels(ordinal[1])
            return 1 + (keyword("".join(words[1:2])) == self.game.level_field)
        if re.fullmatch(r"[0-9]+(/[0-9]+)?", word) and self.game.level_field not in self.values:
            self._levels(word)
            return 1
        raise AffrayError(f"{in_quotes(' '.join(words))} is not understood. {self._advice(words)}")

    def _advice(self, words: list[str]) -> str:
        # A field's name would have a value after it, unless it is a flag's.
        fields = (field for field in self.fields.values() if len(words) > 1 or field.kind == "flag")
        advice = suggestion(words[0], [*(field.title.lower() for field in fields), *self.choices])
        if advice.startswith("Did"):
            return advice
        if (profession := self.fields.get("profession")) and profession.name not in self.values:
            others = " Write any other after the word class." if profession.kind == "name" else ""
            return f"The professions are {listed(profession.choices, 12)}.{others}"
        return "Write each figure after its name, and things after the word gear."

    def read(self, part: str) -> None:
        pieces = split_things(part)
        for index, piece in enumerate(pieces):
            if self._took_as_money(piece):
                continue
            if self._took_to_the_end(", ".join(pieces[index:]) if index else part):
                return
            words = self.game.spelt_out(self.rules, _spaced(piece)).split()
            before = dict(self.values)
            try:
                while words:
                    del words[: self._take(words)]
            except AffrayError:
                if not self._is_equipment(piece):
                    raise
                self.values = before
                self._carry(piece)

    def _is_equipment(self, piece: str) -> bool:
        """Whether the game lists it, so that it needs no word gear before it."""
        name = re.sub(r"^(?:[0-9]+|an?) | [+-][0-9]$", "", piece)
        return listed_exactly(self.rules, name) is not None and not re.search("[0-9,(]", name)

    def _carry(self, things: str) -> None:
        self.values["gear"] = ", ".join(filter(None, (self.values.get("gear"), things)))

    def _took_as_money(self, piece: str) -> bool:
        """`23 gp` is their purse. In a game of Survival Points, `24 SP` is those."""
        coins = re.sub(r"(?i)^(?:purse|money):? ", "", piece)
        is_points = coins == piece and keyword(piece).lstrip("0123456789") == keyword(self.game.hp_word)
        if is_points or not is_coins(self.rules, coins):
            return False
        self.values["purse"] = " + ".join(filter(None, (self.values.get("purse"), coins)))
        return True

    def _took_to_the_end(self, text: str) -> bool:
        words = text.split()
        for word, count in self.phrases(words):
            if (field := self.fields.get(word)) and field.name in _TO_THE_END and count < len(words):
                value = " ".join(words[count:])
                if field.name == "gear":
                    self._carry(", ".join(one for one in split_things(value) if not self._took_as_money(one)))
                else:
                    self.put(field.name, value)
                return True
        return False


def _spaced(part: str) -> str:
    """`AC4` is AC 4, `8hp` is hp 8, and `fighter 2/magic-user 1` is fighter/magic-user 2/1."""
    part = re.sub(r" ([0-9]+) ?/ ?([^\W\d][^0-9/]{0,30}) ([0-9]+)$", r"/\2 \1/\3", part.strip())
    part = re.sub(r"(?i)^([0-9]+) ?(hp|sp|xp)$", r"\2 \1", part.strip().rstrip("."))
    return re.sub(r"^([^\W\d]{2,})([0-9]+)$", r"\1 \2", part)


def is_character_line(rules: Rulebook, text: str) -> bool:
    """Whether it is meant for one. `Orc: the red` is only a name."""
    if not (found := _LINE.fullmatch(text.strip())):
        return False
    reader, words = _Reader(rules), found[2].replace("/", " ").split()
    known = {*reader.choices, *reader.fields, *_HIRELINGS, *_NORMAL_MEN}
    return (
        ";" in found[2]
        or any(word in known for word, _ in reader.phrases(words))
        or "".join(words)[:1].isdigit()
    )


def _as_written(rules: Rulebook, text: str) -> tuple[str, dict[str, str]]:
    """Their name, and only the fields that the line gives."""
    found = _LINE.fullmatch(text.strip())
    assert found
    if len(text) > limits.TEXT_LENGTH:
        raise AffrayError(f"That character's line is over the limit of {limits.TEXT_LENGTH:,} characters.")
    reader = _Reader(rules)
    for part in found[2].split(";"):
        if part.strip(" .,"):
            reader.read(part.strip().rstrip("."))
    if reader.may_lack_a_class and not reader.values.keys() & {"profession", "hd", rules.game.level_field}:
        reader.values |= rules.game.normal_man
    return NAME.read(found[1]), reader.values


def leaves_the_side_open(rules: Rulebook, text: str) -> bool:
    """Whether it is a character's line that names no side. Such a one may be a friend or a foe."""
    if not is_character_line(rules, text):
        return False
    _, values = _as_written(rules, text)
    return "side" not in values and not rules.game.is_creature(values)


def read_character_line(rules: Rulebook, text: str) -> tuple[str, dict[str, str]]:
    """Their name, and their fields as they would be typed."""
    name, values = _as_written(rules, text)
    if "profession" in values:
        values.setdefault(rules.game.level_field, "1")
    if not rules.game.is_creature(values):
        values.setdefault("side", rules.options["players_side"])
    return name, values | starting_experience(rules, values)
