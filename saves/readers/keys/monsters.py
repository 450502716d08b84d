"""The known creatures that a passage names, with how many there are and whether they seem to be there."""

import re

from msgspec.structs import replace

from affray.rules.combat.entries import COUNT
from affray.rules.english import singular
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import Group
from affray.rules.text import fold
from affray.saves.readers.keys import words
from affray.saves.readers.keys.bestiary import Bestiary, Named, line_for, with_points
from affray.saves.readers.keys.counts import Count, count_after, count_before, count_of_each
from affray.saves.readers.keys.exact import MONSTER_LABELS, label_of
from affray.saves.readers.keys.objections import MENTION, UNSURE, against_monsters
from affray.saves.readers.keys.passage import STOPS, Finding, Passage
from affray.saves.readers.stat_lines.grammar import figures
from affray.saves.readers.stat_lines.pieces import Cursor, Piece

NO_FIGURES = "If it is a monster, it has no figures in the key or the library."
UNCOUNTED = "It doesn't say how many."
HIT_POINTS = r"hps?|h\.p\.|htk|hit points"
LIST = r"[0-9]{1,3}(?:(?:, ?| and )[0-9]{1,3}){0,30}"
_POINTS = re.compile(
    rf"(?i) *[(,:]? *(?:(?:{HIT_POINTS}|hits:)[ :]*(?=[0-9])|(?P<each>[0-9]{{1,3}}) ?hps?\b(?: each)?)"
)
_LIST_BEFORE_A_WORD = re.compile(rf"(?>{LIST}) (?!each|and)([a-z]+)")
_AT_REST = re.compile(r"lies?|lay|lying|hang\w*|rest\w*|slump\w*|sprawl\w*|chained|clutch\w*|litter\w*")


def ends_phrase(word: str) -> bool:
    """Whether a name stops before this word."""
    return not word[0].isalpha() or word in words.SMALL or word == "x"


def _is_verb(word: str) -> bool:
    return word in words.VERBS or word.endswith(("ing", "ed", "ly"))


def _only_describes(passage: Passage, count: Count, named: Named, last: int) -> bool:
    """Whether the name belongs to the next word, as in `goblin tracks` or `3 goblin cooks`."""
    following = passage.at(last + 1)
    if following == "'":
        return True
    if named.is_plural or last > named.last or ends_phrase(following):
        return False
    if count.text not in ("", "1"):
        return following.endswith(("s", "men", "children"))
    may_be_a_verb = following.endswith("s") and (bool(count.text) or " " in named.kind.name)
    return not _is_verb(following) and not may_be_a_verb


class Monsters:
    """Adds them to the passage's findings, beside those that have stat lines there."""

    def __init__(self, passage: Passage, bestiary: Bestiary) -> None:
        self._passage, self._bestiary = passage, bestiary
        self._printed = [finding for finding in passage.findings if finding.group]
        self._here: dict[str, Finding] = {}  # by name
        for finding in self._printed:
            assert finding.group
            self._here.setdefault(fold(finding.group.name), finding)
        self._uncounted: list[tuple[str, Named, Count, int, int]] = []

    def _with_points(self, group: Group, end: int) -> tuple[Group, int]:
        """With the hit points that follow its name, and where they end."""
        passage = self._passage
        found = _POINTS.match(passage.plain, end)
        if not found:
            return group, end
        listed = _LIST_BEFORE_A_WORD.match(passage.plain, found.end())
        stop = found.end() + 200
        if listed and (listed[1] in words.SMALL or _is_verb(listed[1])):  # "hp 4, 5 play dice"
            stop = listed.start(1)
        at = Cursor(Piece(passage.plain).cut(found.end(), stop))
        count = int(group.count) if group.count.isdigit() else None
        points = [int(found["each"])] if found["each"] else figures.hit_points(at, count)
        reached = at.taken[-1].end if at.taken else found.end()
        if isinstance(points, list) and len(points) in (1, count) and min(points) > 0:
            return with_points(group, points), reached
        passage.flag(end, reached, "These hit points don't fit how many there are, so they are rolled.")
        return group, end

    def _propose(self, name: str, named: Named, count: Count, last: int, objection: str) -> None:
        passage = self._passage
        start, end = passage.words[count.first].start, passage.words[last].end
        if named.kind.entry is None:
            if objection or not count.text:
                line = f"{count.text or 1} {name}"
                passage.add(Finding("monsters", line, start, end, None, objection or NO_FIGURES))
            else:
                passage.flag(start, end, NO_FIGURES)
            return
        try:
            entry = self._bestiary.entry_of(named.kind, name)
            group, end = self._with_points(Group(name, str(COUNT.read(count.text or 1)), entry), end)
            self._bestiary.check(group)
        except AffrayError as error:
            passage.flag(start, end, error.problems[0])
            return
        finding = Finding("monsters", line_for(group), start, end, group, objection)
        finding.is_plain = not count.adjectives and name == named.kind.name
        if count.adjectives:
            finding.caution = f"It is given the figures of a plain {named.kind.name}."
        passage.add(finding)
        if not objection:
            self._here.setdefault(fold(name), finding)

    def _same_kind(self, name: str, named: Named) -> Finding | None:
        """Those who are here already. `Three crabs` may be the Brine Crabs whose figures stand below."""
        if fold(name) in self._here:
            return self._here[fold(name)]
        for finding in self._printed:
            assert finding.group
            if fold(name) in map(fold, finding.group.name.replace(",", " ").split()):
                is_its_kind = fold(finding.group.name).endswith(fold(name)) or "," in finding.group.name
                if is_its_kind and (named.kind.entry is None or not finding.is_counted):
                    return finding
        return None

    def _count_again(self, earlier: Finding, name: str, named: Named, count: Count, last: int) -> None:
        """Prose adds none to a stat line's monsters, but it may give the number that the line lacks."""
        passage = self._passage
        assert earlier.group
        try:
            number = str(COUNT.read(count.text))
        except AffrayError as error:
            passage.flag_words(count.first, last, error.problems[0])
            return
        objection = against_monsters(passage, count.first, last)
        if not earlier.is_counted and (number == "1" or objection != MENTION):
            earlier.group = replace(earlier.group, count=number)
            earlier.line, earlier.is_counted, earlier.caution = line_for(earlier.group), True, ""
            earlier.is_plain = earlier.is_plain and number == "1" and not objection
        elif number != earlier.group.count:
            among = f"They are taken to be among the {earlier.group.count} counted."
            self._propose(name, named, count, last, among)
            return
        elif earlier not in self._printed and number != "1":
            self._propose(name, named, count, last, "They seem to be the same ones again.")
            return
        passage.mark_words(count.first, last, "monster")

    def _counted(self, name: str, named: Named, count: Count, last: int) -> None:
        passage = self._passage
        earlier = self._same_kind(name, named)
        is_more = passage.at(count.first) == "another" or not {"more", "other"}.isdisjoint(count.adjectives)
        if earlier and (earlier in self._printed or not is_more):
            self._count_again(earlier, name, named, count, last)
            return
        objection = against_monsters(passage, count.first, last)
        if name == "Skeleton" and count.text == "1" and any(map(_AT_REST.fullmatch, passage.after(last, 5))):
            objection = objection or "It may be only bones."
        holders = count_of_each(passage, count.first)
        if holders.isdigit() and count.text.isdigit():
            count = count._replace(text=str(int(holders) * int(count.text)))
        self._propose(name, named, count, last, objection)

    def _is_one_here(self, named: Named, first: int, last: int) -> bool:
        """Of a name with no number: `Troll.`, `The troll sleeps here` or `guarded by hungry troll`."""
        passage = self._passage
        previous, following = passage.at(first - 1), passage.at(last + 1)
        if passage.words[last].start < passage.title_end and len(passage.texts) > last + 2:
            return False
        if previous == "by" or (previous in (*STOPS, ":", ";", ",") and following in (*STOPS, ",", ";", "(")):
            return previous != "," or label_of(passage, first) in MONSTER_LABELS
        if previous == "the":
            previous = passage.at(first - 2)
        acts = following.endswith("s") and following not in words.SMALL
        is_here = acts or passage.after(last, 2) == ["is", "here"]
        return is_here and previous in (*STOPS, ":", ",") and not named.kind.room

    def _without_a_count(self, name: str, named: Named, count: Count, index: int, last: int) -> None:
        passage = self._passage
        is_several = passage.at(last) != singular(passage.at(last)) and (named.is_plural or last > named.last)
        if is_several:
            self._propose(name, named, Count("", index), last, UNCOUNTED)
        elif self._is_one_here(named, count.first, last):
            self._propose(name, named, count, last, against_monsters(passage, count.first, last))
        else:
            self._propose(name, named, Count("", index), last, UNSURE)

    def _read_name(self, index: int, named: Named) -> None:
        passage, name, last = self._passage, named.kind.name, named.last
        count, role = count_before(passage, index), passage.at(last + 1)
        if role == ":" and passage.at(index) in MONSTER_LABELS:
            return
        is_a_deed = role in words.DEEDS and role.endswith("s") and count.text in ("", "1")
        if not named.is_plural and role in words.ROLES and not is_a_deed and passage.is_free(last + 1):
            last += 1
            name = self._bestiary.name_for(f"{name} {role}", role.endswith("s"))
        after = count_after(passage, last) if count.text in ("", "1") else None
        if after:
            self._counted(name, named, Count(after[0], count.first, count.adjectives), after[1])
        elif count.text == "1" and named.is_plural:
            self._uncounted.append((name, named, Count("", index), index, last))
        elif _only_describes(passage, count, named, last):
            self._uncounted.append((name, named, count._replace(first=-1), index, last))
        elif count.text:
            self._counted(name, named, count, last)
        else:
            self._uncounted.append((name, named, count, index, last))

    def read_counted(self) -> None:
        """Find those whose number is given. Treasure is read next, since it may be so much for each."""
        passage, reached = self._passage, 0
        for index in self._bestiary.openings_in(passage):
            named = self._bestiary.named_at(passage, index) if index >= reached else None
            if named:
                self._read_name(index, named)
                reached = named.last + 1

    def read_uncounted(self) -> None:
        """Propose once each kind that is named with no number, unless it is here already."""
        passage = self._passage
        known = [finding.line for finding in passage.findings if finding.kind == "monsters"]
        told = {fold(word) for line in known for word in line.replace(",", " ").replace(":", " ").split()}
        # Where a kind is named several times, the mention that says it is here is the one to propose.
        self._uncounted.sort(
            key=lambda one: one[2].first < 0 or not self._is_one_here(one[1], one[2].first, one[4])
        )
        for name, named, count, index, last in self._uncounted:
            parts = set(map(fold, name.split()))
            if parts <= told or not passage.is_free(index):
                continue
            if count.first >= 0:
                self._without_a_count(name, named, count, index, last)
            elif count.text not in ("", "1"):
                self._propose(name, named, count_before(passage, index), last + 1, MENTION)
            elif named.kind.entry:
                self._propose(name, named, Count("", index), last + 1, MENTION)
            else:
                continue
            told |= parts
