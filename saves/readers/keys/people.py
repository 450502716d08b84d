"""People with a class and a level, as in `Hrugash, a 3rd level warrior (hp 14)`, read as characters."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from affray.rules.combat.entries import COUNT, entry_fields
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import Group
from affray.rules.model.fields import read_all
from affray.rules.syntax.character_line import read_character_line
from affray.saves.readers.keys import words
from affray.saves.readers.keys.bestiary import Bestiary
from affray.saves.readers.keys.counts import count_before
from affray.saves.readers.keys.objections import against_monsters
from affray.saves.readers.keys.passage import Finding, Passage

_LEVEL = r"[1-9][0-9]?"
_RACE = r"(?:(?P<race>human|elf|elven|dwarf|dwarven|halfling|hobbit)\s+)?"
_FIGURES = re.compile(
    r"\s*\((?P<bracketed>(?:[^()]|\([^()]{0,80}\)){1,400})\)"
    r"|(?P<closing>[,;][^()]{1,400})\)"
    r"|[\s,;:.-]*(?P<listed>(?=(?i:AC|HD|hp)\b)(?:[^.\n]|(?<=[,;])\n){1,400})"
)
# With any of these, the figures are a monster's, and the stat-line reader has them.
_OF_A_MONSTER = re.compile(r"(?i:\bHD\b|hit dice|#\s?at|\b(?:att|atk|dam|dmg|damage|thac0)\b)|\bD:? [0-9]")
_PART = re.compile(r"\s*(?:(?i:spells|powers|gear)\b[^;]*|(?:[^,;]|,\s*[0-9]+\b(?!\s*[a-z]))+)")
_NAMED = re.compile(r",?\s+(?:named|called)\s+([A-Z][\w'-]*(?: [A-Z][\w'-]*){0,2})")
_LINKS = (",", ":", "(", "-", "—", "is", "a", "an", "the")
_LONGEST_NAME = 3  # words


def _any_of(spellings: list[str]) -> str:
    longest_first = sorted(spellings, key=len, reverse=True)
    return "|".join(re.escape(one).replace(r"\ ", r"[-\s]?") for one in longest_first)


class _Name(NamedTuple):
    text: str  # empty if they are only counted
    number: str
    first: int  # the word that opens the phrase
    is_whole: bool = True  # nothing but links stands between it and the class


def _name_before(passage: Passage, rank: int) -> _Name | None:
    last = rank - 1
    while rank - last <= 3 and passage.at(last) in _LINKS:
        last -= 1
    first = last + 1
    while last - first < _LONGEST_NAME - 1 and passage.is_free(first - 1):
        word = passage.at(first - 1)
        is_a_name = word[0].isalpha() and passage.written(first - 1, first - 1)[0].isupper()
        joins = word in ("the", "of") and 1 < first <= last and passage.at(first - 2) not in words.SMALL
        if joins and passage.written(first - 2, first - 2)[:1].isupper():  # "Gorm the Mighty"
            first -= 2
            break
        if not is_a_name or word.partition("'")[0] in words.SMALL or words.is_number(word):
            break
        first -= 1
    if first <= last < rank - 1:
        return _Name(words.titled(passage.written(first, last)), "1", first)
    count = count_before(passage, rank)
    if count.text and passage.at(count.first - 1) not in ("as", "like", "of", "by"):
        return _Name("", count.text, count.first, not count.adjectives)
    return None


class People:
    """Reads them with the grammar of a character's line, so that they have their class's rules."""

    def __init__(self, bestiary: Bestiary) -> None:
        self._bestiary = bestiary
        fields = {field.name: field for field in bestiary.rules.game.fields}
        self._rank = self._worn = None
        self._initials: dict[str, str] = {}  # the class that the F of "Gorm (F4, AC 3)" stands for
        if "profession" in fields and fields["profession"].choices:
            spellings = [*fields["profession"].choices, *fields["profession"].synonyms]
            classes = _any_of([one for one in spellings if len(one) > 1])
            self._initials = {choice[0].upper(): choice for choice in reversed(fields["profession"].choices)}
            classes += rf"|(?<=\()(?-i:[{''.join(self._initials)}])(?=[0-9]+[,;] ?(?:AC|hp))"
            self._rank = re.compile(
                rf"(?i)\b(?:(?:(?P<ordinal>{_LEVEL})(?:st|nd|rd|th)[-\s]+(?:level|lvl|degree)"
                rf"|(?:level|lvl|degree)\s?(?P<before>{_LEVEL}))\s+)?{_RACE}(?P<class>{classes})(?:es|s)?(?![a-z])"
                rf"(?:(?P<of>\s+of\s+[\w'-]+)?,?\s+\(?(?:level|lvl|degree)\s?(?P<after>{_LEVEL})\b(?(of)|\)?)"
                rf"|\s?(?P<bare>{_LEVEL})(?=\s*[,;().]|\s*$))?"
            )
        if "armour" in fields and fields["armour"].choices:
            armours = _any_of([*fields["armour"].choices, *fields["armour"].synonyms])
            self._worn = re.compile(rf"(?i),?\s+(?:in|wearing)\s+({armours})(?: armou?r)?( and shield)?\b")

    def _group(self, name: str, count: str, parts: list[str]) -> Group:
        rules = self._bestiary.rules
        values = read_character_line(rules, f"Someone: {'; '.join(parts)}")[1]
        values.pop("side", None)
        group = Group(
            name, str(COUNT.read(count)), {**read_all(entry_fields(rules.game), values), "name": name}
        )
        self._bestiary.check(group)
        return group

    def _is_understood(self, parts: list[str]) -> bool:
        try:
            self._group("Someone", "1", parts)
        except AffrayError:
            return False
        return True

    def _sorted_out(self, parts: list[str], more: list[str]) -> Iterator[str]:
        """Add to the parts those that a character's line takes, and yield the rest."""
        for part in more:
            listed = re.fullmatch(r"(?i)(spells|powers)\W+(.+)", part)
            if self._is_understood([*parts, part]):
                parts.append(part)
            elif listed:
                names = [name.strip() for name in listed[2].split(",")]
                known = [name for name in names if self._is_understood([*parts, f"powers {name}"])]
                if known:
                    parts.append(f"powers {', '.join(known)}")
                yield from (name for name in names if name not in known)
            else:
                yield part

    def _read(self, passage: Passage, rank: re.Match[str], level: str) -> None:
        opening = passage.index_at(rank.start())
        name, end = _name_before(passage, opening), rank.end()
        if name is None or not passage.is_free(opening):
            return
        called = _NAMED.match(passage.plain, end)
        if called and name.number == "1":
            name, end = name._replace(text=called[1]), called.end()
        if rank["bare"] and (not name.text or name.text.lower().startswith(("save", "sv"))):
            return
        profession = self._initials.get(rank["class"]) or " ".join(rank["class"].split())
        parts, more = [f"{profession} {level}"], []
        if rank["race"] and rank["race"].lower() != "human":
            more.append(rank["race"].lower().replace("elven", "elf").replace("dwarven", "dwarf"))
        worn = self._worn.match(passage.plain, end) if self._worn else None
        if worn:
            more += [worn[1], "shield"] if worn[2] else [worn[1]]
            end = worn.end()
        figures = _FIGURES.match(passage.plain, end)
        if figures and (not figures["closing"] or passage.at(opening - 1) == "("):
            if _OF_A_MONSTER.search(figures[0]):
                return
            written = " ".join(figures[figures.lastindex or 0].split())
            more += [part.strip() for part in _PART.findall(written) if part.strip()]
            end = figures.end()
        if not self._is_understood(parts):
            return
        unused = list(self._sorted_out(parts, more))
        shown = name.text or words.titled(rank["class"].upper())
        start = passage.words[name.first].start
        try:
            group = self._group(shown, name.number, parts)
        except AffrayError as error:
            passage.flag(start, end, error.problems[0])
            return
        line = f"{shown}: {'; '.join(parts)}" + (f"; count {group.count}" if group.count != "1" else "")
        finding = Finding("monsters", line, start, end, group, defines_its_name=bool(name.text))
        if not figures:
            finding.objection = against_monsters(passage, name.first, passage.index_at(end) - 1)
        if unused:
            finding.caution = f"These words are not used: {', '.join(unused)}."
        finding.is_plain = name.is_whole and not rank["of"]
        passage.add(finding)

    def read(self, passage: Passage) -> None:
        """Add them to the passage's findings."""
        if self._rank is None:
            return
        for rank in self._rank.finditer(passage.plain):
            level = rank["ordinal"] or rank["before"] or rank["after"] or rank["bare"]
            if level:
                self._read(passage, rank, level)
