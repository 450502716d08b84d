"""The monsters that a key may name: those that it gives figures for, and then the library's."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from affray.rules.combat.entries import starting_hp
from affray.rules.combat.traits import powers_of
from affray.rules.english import plurals, singular
from affray.rules.model.command import Entry
from affray.rules.model.dungeon.places import Group
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import fold
from affray.saves.content.library import Library
from affray.saves.readers.keys.passage import Passage
from affray.saves.readers.keys.words import CREATURES, SMALL
from affray.saves.readers.stat_lines.creature import Creature

_OF_ONE_CREATURE = ("count", "kind", "side", "status")
_LONGEST_NAME = 6  # words


class Kind(NamedTuple):
    name: str
    entry: Entry | None  # None for a creature that nothing gives figures for
    room: str = ""  # where its stat line stands, if in a room


class Named(NamedTuple):
    kind: Kind
    last: int  # the last word of the name
    is_plural: bool


@lru_cache(maxsize=32_768)
def _key(name: str) -> str:
    return fold(name).replace("-", "")


def _spellings(name: str) -> Iterator[str]:
    yield name
    if sized := re.fullmatch(r"(.+) \((.+)\)", name):
        yield f"{sized[2]} {sized[1]}"
    elif len(words := name.split()) == 2:
        yield f"{words[1]}, {words[0]}"  # as in "Giant, Hill"
        yield f"{words[1]}s, {words[0]}"


class Bestiary:
    def __init__(self, rules: Rulebook, library: Library) -> None:
        self.rules = library.with_its_powers(rules)
        self._library = library
        self._kinds: dict[str, tuple[Kind, bool]] = {}
        self._openings: set[str] = set()  # the names' first words, first two, and so on
        self._own: set[str] = set()
        self._powers: dict[str, list[Power]] = {}
        for word in CREATURES:
            self._learn(Kind(word.capitalize(), None))
        for source in library.sources():
            if not source.party and source.entries[0].get("side") != "party":
                self._learn(Kind(source.name, source.entries[0]))
        self._library_names = frozenset(self._kinds)

    def _learn(self, kind: Kind) -> None:
        for spelling in _spellings(kind.name):
            head, of, rest = spelling.partition(" of ")
            tail = _key(of + rest)
            for key in (plural + tail for plural in plurals(_key(head))):
                held = self._kinds.get(key, (kind,))[0]
                if held.name == kind.name or (kind.entry and not held.entry):
                    self._kinds[key] = (kind, True)
                self._openings.add(key)
            self._kinds[_key(spelling)] = (kind, False)
            self._openings.add(_key(spelling))
            words = re.findall(r"[\w'-]+|\S", spelling)
            self._openings.update(_key("".join(words[:length])) for length in range(1, len(words)))
            if of:
                for plural in plurals(head):
                    self._openings.update((_key(plural), _key(plural + of), _key(f"{plural} of the")))

    def define(self, group: Group, room: str = "") -> None:
        """The first stat line of a name serves wherever it is only named."""
        if _key(group.name) not in self._own and group.name != "Monster":
            self._own.add(_key(group.name))
            entry = dict(group.entry)
            if group.count != "1" and isinstance(entry.get("hp"), int) and room:
                del entry["hp"]  # those were that room's own
            self._learn(Kind(group.name, entry, room))

    def is_in_library(self, name: str) -> bool:
        """Whether the library has a monster of this name, in the singular or the plural."""
        return _key(name) in self._library_names

    def name_for(self, written: str, several: bool) -> str:
        """In the singular, with a capital."""
        if known := self._kinds.get(_key(written)):
            return known[0].name
        *first, last = written.split()
        known = self._kinds.get(_key(last))
        if known and known[1]:
            written = " ".join([*first, known[0].name])
        elif several or (re.search(r"[^suiao']s$", last) and " of " not in written):
            written = singular(written)
        words = written.lower().split() if written.isupper() else written.split()
        return " ".join(
            word if index and word in SMALL else word[0].upper() + word[1:]
            for index, word in enumerate(words)
        )

    def openings_in(self, passage: Passage) -> Iterator[int]:
        """The words that may begin a name."""
        return compress(count(), map(self._openings.__contains__, map(_key, passage.texts)))

    def named_at(self, passage: Passage, first: int) -> Named | None:
        """The longest name that begins with this word."""
        found, key = None, ""
        for last in range(first, min(first + _LONGEST_NAME, len(passage.texts))):
            key += (part := _key(passage.texts[last]))
            if not part or key not in self._openings or not passage.is_free(last):
                break
            if key in self._kinds and not re.search("['’]s$", passage.texts[last]):
                found = Named(self._kinds[key][0], last, self._kinds[key][1])
        return found

    def entry_of(self, kind: Kind, name: str) -> Entry:
        whole = kind.entry or {}
        if "from" in whole:
            whole = self._library.resolved(whole)
        return {key: value for key, value in whole.items() if key not in _OF_ONE_CREATURE} | {"name": name}

    def check(self, group: Group) -> None:
        """Refuses what `add` would refuse."""
        self.powers_for(group)

    def powers_for(self, group: Group) -> list[Power]:
        if (key := repr(group.entry)) not in self._powers:
            self.rules = self._library.stocked(self.rules, group.entry)
            starting_hp(self.rules, group.entry)
            self._powers[key] = powers_of(self.rules, group.entry)
        return self._powers[key]


def line_for(group: Group) -> str:
    """As the GM would type it."""
    return f"{group.count} {group.name}"


def with_points(group: Group, points: list[int]) -> Group:
    """One figure for all, or one for each."""
    entry = {key: value for key, value in group.entry.items() if key != "hp"}
    if len(set(points)) > 1:
        return Group(group.name, group.count, entry, tuple(points))
    return Group(group.name, group.count, entry | {"hp": points[0]})


def group_of(creature: Creature, bestiary: Bestiary) -> Group:
    first, several = creature.entries[0], len(creature.entries) > 1
    count = str(len(creature.entries) if several else first.get("count", 1))
    name = bestiary.name_for(creature.name, count != "1")
    dropped = (*_OF_ONE_CREATURE, "hp") if several else _OF_ONE_CREATURE
    entry = {key: value for key, value in first.items() if key not in dropped} | {"name": name}
    return Group(name, count, entry, tuple(one["hp"] for one in creature.entries) if several else ())
