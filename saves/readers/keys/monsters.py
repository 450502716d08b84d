"""Which of the creatures that a passage names are really there. What can't be told is left to the GM."""

import re
from functools import lru_cache

from msgspec.structs import replace

from affray.rules.combat.entries import COUNT
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import Group
from affray.rules.text import fold
from affray.saves.readers.keys import words
from affray.saves.readers.keys.bestiary import Bestiary, Named, with_points
from affray.saves.readers.keys.counts import Count, count_after, count_before, figure_at
from affray.saves.readers.keys.passage import STOPS, Passage
from affray.saves.readers.keys.stat_lines import Printed
from affray.saves.readers.stat_lines.grammar import figures
from affray.saves.readers.stat_lines.pieces import Cursor, Piece

_LABELS = ("monster", "monsters", "encounter", "creature", "creatures", "occupants", "inhabitants", "foes")
_FIGURES = ("ac", "hd")
_NOTHING = ("none", "no", "nothing", "nil", "empty", ".")
_HP = r"hps?|h\.p\.|htk|hit points"
_LIST = r"[0-9]{1,3}(?:(?:, ?| and )[0-9]{1,3}){0,30}"
_POINTS = re.compile(
    rf"(?i) *[(,:]? *(?:(?:{_HP}|hits:)[ :]*(?=[0-9])|(?P<each>[0-9]{{1,3}}) ?hps?\b(?: each)?)"
)
_LOOSE_POINTS = re.compile(
    rf"(?i)\b(?:(?:{_HP})[ :]*{_LIST}|{_LIST} ?(?:{_HP})(?!\w))",
)
_LIST_BEFORE_A_WORD = re.compile(rf"(?>{_LIST}) (?!each|and)([a-z]+)")
_WOUNDING = re.compile(r"damage|dmg|(?:heal|cur|restor|regain|regenerat|los|tak|deal|drain|inflict|cost)\w*")
_MORE_FIGURES = re.compile(
    r"(?i) *(?:\((?!see\b)[^()]{0,60}\b(?:AC|HD|hp)\b[^()]{0,60}\)|-\s?(?:[0-9]{1,3}(?:x[0-9]+)?\b,?\s*)+)"
)
_ADJECTIVE = re.compile(r".{3,}(?:ed|ing|ous|ful|less|ish)")
_HEDGES = words.CONDITIONS | words.HEARSAY | words.DEPICTING | {"statue", "mural"}
_NO_CREATURES = words.OBJECTS | words.MEASURES
_AT_REST = re.compile(r"lies?|lay|lying|hang\w*|rest\w*|slump\w*|sprawl\w*|chained|clutch\w*|litter\w*")
_NO_FIGURES = "If it is a monster, it has no figures in the key or the library."
_UNSURE = "It may or may not be here, so it is left out."
_UNCOUNTED = "It doesn't say how many."


def _is_verb(word: str) -> bool:
    return word in words.VERBS or word.endswith(("ing", "ed", "ly"))


def _ends_phrase(word: str) -> bool:
    return not word[0].isalpha() or word in words.SMALL or word == "x"


def _lists_the_lifeless(passage: Passage, first: int) -> bool:
    """As in `Three statues: an ogre, a troll and a goblin`. A room's title begins no such list."""
    start = max(passage.sentence_start(first), passage.index_at(passage.title_end))
    before = passage.texts[start:first]
    opening = max((index for index, word in enumerate(before) if word in (":", "(")), default=0)
    return ")" not in before[opening:] and not words.EXHIBITS.isdisjoint(before[:opening])


def _is_called_dead(passage: Passage, last: int) -> bool:
    """As in `3 orcs, all dead` or `3 orcs (slain)`."""
    following = passage.texts[last + 1 : last + 5]
    rest = [word for word in following if word not in (",", "(", "-", "all", "both", "long", "now")]
    return rest[:1] in (["dead"], ["slain"], ["petrified"], ["stuffed"])


@lru_cache(maxsize=32_768)
def _may_show_a_stranger(word: str) -> bool:
    return word in ("a", "an", "(", "x", *_LABELS, *_FIGURES) or word in words.ROLES or words.is_number(word)


class Monsters:
    """Names are read before treasure, which may be so much for each. Strangers are what is left after it."""

    def __init__(self, passage: Passage, printed: list[Printed], bestiary: Bestiary) -> None:
        self.passage, self.bestiary = passage, bestiary
        self.found = {one.start: one.group for one in printed}  # by where each stands
        self._uncounted = {one.start: one for one in printed if not one.is_counted}
        self._printed = {one.start for one in printed}
        self._places: dict[str, int] = {}  # of each name, and of each word in one
        for one in printed:
            self._note(one.group, one.start)
        self._later: list[
            tuple[str, int, int, str]
        ] = []  # doubts that lapse if the kind turns out to be here

    def _note(self, group: Group, place: int) -> None:
        self.found[place] = group
        self._places[fold(group.name)] = place
        for word in group.name.split():
            self._places.setdefault(f"part {fold(word)}", place)

    def _is_a_mention(self, count: Count, named: Named) -> bool:
        """Tracks, a statue, or a dead one."""
        passage, first = self.passage, count.first
        previous = first - 1 - (passage.at(first - 1) in ("the", "some", "several", "many"))
        if passage.at(previous) in ("no", "not") or not words.LIFELESS.isdisjoint(count.adjectives):
            return True
        if passage.at(previous) == "of" and passage.at(previous - 1) in words.TRACES - {
            "lair",
            "den",
            "home",
        }:
            return True
        if passage.at(named.last + 1) == "'" or not words.DEPICTING.isdisjoint(passage.before(first)[-3:]):
            return True
        following = passage.at(named.last + 1)
        is_a_deed = count.text == "1" and following.endswith("s") and following not in ("remains",)
        return not named.is_plural and following in words.OBJECTS and not is_a_deed

    def _is_uncertain(self, first: int, last: int) -> bool:
        passage = self.passage
        before, previous = passage.before(first), passage.at(first - 1)
        if previous == "of" and passage.at(first - 2) not in words.BANDS:
            return True
        if previous == "by" and passage.at(first - 2) not in (
            "guarded",
            "led",
            "occupied",
            "inhabited",
            "held",
        ):
            return passage.at(first - 2) not in ("accompanied", "attended", "watched", "manned", "flanked")
        if previous in ("for", "about", "against", "from", "than", "as", "into", "or", "the"):
            return previous != "about" or not figure_at(passage, first)
        if _lists_the_lifeless(passage, first) or _is_called_dead(passage, last):
            return True
        if not _HEDGES.isdisjoint(before) or re.search(
            r"[0-9]%|[0-9] (?:- )?in (?:- )?[0-9]", " ".join(before)
        ):
            return True
        after = passage.after(last, 5)
        if passage.at(last) in words.TRACES and any(map(_AT_REST.fullmatch, after)):
            return True  # a skeleton may be only bones
        is_gone = not words.GONE.isdisjoint(after) or after[:1] in (["once"], ["were"], ["was"])
        return is_gone or "if" in passage.after(last, 8) or passage.is_elsewhere(first, last)

    def _with_points(self, group: Group, last: int) -> tuple[Group, int]:
        """With the hit points that follow its name, and where they end."""
        passage, end = self.passage, self.passage.words[last].end
        if found := _POINTS.match(passage.plain, end):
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
            passage.claim(end, reached)
            passage.doubt(end, reached, "These hit points don't fit how many there are, so they are rolled.")
        elif found := _MORE_FIGURES.match(passage.plain, end):
            passage.claim(end, found.end())
            passage.doubt(end, found.end(), f"These figures of the {group.name} are not used.")
        return group, end

    def _take(self, name: str, named: Named, count: str, first: int, last: int) -> None:
        passage = self.passage
        start = passage.words[first].start
        try:
            group = Group(name, str(COUNT.read(count)), self.bestiary.entry_of(named.kind, name))
            group, end = self._with_points(group, last)
            self.bestiary.check(group)
        except AffrayError as error:
            passage.doubt_words(first, last, error.problems[0])
            return
        passage.mark(start, end, "monster")
        self._note(group, start)

    def _again(self, place: int, count: str, first: int, last: int) -> None:
        """A kind that is here already. Its description may give the number that its stat line lacks."""
        passage, group = self.passage, self.found[place]
        try:
            count = str(COUNT.read(count))
        except AffrayError as error:
            return passage.doubt_words(first, last, error.problems[0])
        if place in self._uncounted and (count == "1" or not self._is_uncertain(first, last)):
            del self._uncounted[place]
            self.found[place] = replace(group, count=count)
        elif count != group.count or (place not in self._printed and count != "1"):
            return passage.doubt_words(first, last, f"These are taken to be among the {group.count} counted.")
        return passage.mark_words(first, last, "monster")

    def _stands_alone(self, index: int, count: Count, named: Named, last: int) -> bool:
        """`Troll.`, or `The troll sleeps here`, with no number."""
        passage = self.passage
        if named.is_plural or not words.MOODS.issuperset(count.adjectives):
            return False
        previous, following = passage.at(count.first - 1), passage.at(last + 1)
        if previous == "the":
            previous = passage.at(count.first - 2)
        is_listed = previous in (";", ",") and passage.written(index, index)[0].isupper()
        if previous not in STOPS and previous != ":" and not is_listed:
            return False
        if passage.words[index].start < passage.title_end and len(passage.texts) > last + 2:
            return False
        if following in (*STOPS, ",", ";", "("):
            return True
        is_here = following in words.DEEDS or passage.after(last, 2) == ["is", "here"]
        return is_here and following.endswith("s") and not named.kind.room

    def _is_the_whole_name(self, count: Count, named: Named, last: int) -> bool:
        """Not so in `3 goblin cooks` or `a troll doll`."""
        following = self.passage.at(last + 1)
        if named.is_plural or last > named.last or _ends_phrase(following):
            return True
        if count.text == "1":
            return _is_verb(following) or following.endswith("s")
        return not following.endswith(("s", "men", "children"))

    def _name(self, index: int, named: Named) -> None:
        passage, name, last = self.passage, named.kind.name, named.last
        count = count_before(passage, index)
        if passage.at(last + 1) == ":" and passage.at(index) in _LABELS:
            return
        role = passage.at(last + 1)
        if not named.is_plural and role in words.ROLES and not (count.text == "1" and role.endswith("s")):
            last += 1
            name = self.bestiary.name_for(f"{name} {role}", role.endswith(("s", "men")))
        elif self._is_a_mention(count, named):
            start = count.first if count.text else index
            return passage.claim(passage.words[start].start, passage.words[last].end)
        first, is_plural = count.first if count.text else index, named.is_plural or role.endswith("s")
        if (count.text in ("", "1")) and (after := count_after(passage, last)):
            count, last = count._replace(text=after[0]), after[1]
        elif count.text == "1" and named.is_plural:
            count, first = Count("", index), index
        elif not count.text and not (is_plural and last > named.last):
            is_a_place = fold(name) in self._places
            if self._stands_alone(index, count, named, last) and not is_a_place:
                count = count._replace(text="1")
                first = count.first - (passage.at(count.first - 1) == "the")
        self._decide(name, named, count, first, last)
        return None

    def _decide(self, name: str, named: Named, count: Count, first: int, last: int) -> None:
        passage = self.passage
        is_more = "another" in passage.texts[first : first + 1] or {"more", "other"} & {*count.adjectives}
        place = self._places.get(fold(name))
        if place is None and self._places.get(f"part {fold(name)}") in self._printed:
            kin = self._places[f"part {fold(name)}"]  # "three crabs", beside the Brine Crab's figures
            is_its_kind = fold(self.found[kin].name).endswith(fold(name))
            place = kin if is_its_kind and (named.kind.entry is None or kin in self._uncounted) else None
        odd = [one for one in count.adjectives if one not in words.MOODS and not _ADJECTIVE.fullmatch(one)]
        if not count.text:
            if named.is_plural or _ends_phrase(passage.at(last + 1)) or _is_verb(passage.at(last + 1)):
                self._later.append((name, first, last, _UNCOUNTED if named.kind.entry else _NO_FIGURES))
            elif not passage.number:
                self._later.append((name, first, last, _UNCOUNTED))
        elif place is not None and not is_more and self._is_the_whole_name(count, named, last):
            self._again(place, count.text, first, last)
        elif named.kind.entry is None:
            passage.doubt_words(first, last, _NO_FIGURES)
        elif not self._is_the_whole_name(count, named, last):
            passage.doubt_words(first, last + 1, _UNSURE)
        elif self._is_uncertain(first, last) or (odd and count.text == "1"):
            passage.doubt_words(first, last, _UNSURE)
        else:
            if odd:
                passage.doubt_words(first, last, f"They are given the figures of a plain {named.kind.name}.")
            self._take(name, named, count.text, first, last)

    def _labelled_stranger(self, label: int) -> None:
        passage, last = (
            self.passage,
            self.passage.sentence_end(label + 1) if self.passage.at(label + 1) == ":" else 0,
        )
        if (
            last
            and passage.at(label + 2) not in _NOTHING
            and all(map(passage.is_free, range(label + 2, last + 1)))
        ):
            passage.doubt_words(label + 2, last, _NO_FIGURES)

    def _stranger_counted_after(self, index: int) -> None:
        passage, word = self.passage, self.passage.at(index)
        if word[0].isalpha() and word not in _NO_CREATURES and passage.is_free(index):
            after = count_after(passage, index)
            if after and passage.written(index, index)[0].isupper():
                passage.doubt_words(index, after[1], _NO_FIGURES)

    def _leader(self, index: int) -> None:
        """`Six orcs and their chief`."""
        passage, word = self.passage, self.passage.texts[index]
        is_another = passage.at(index - 2) in ("and", "by", "with") and passage.at(index - 1) in (
            "their",
            "its",
            "a",
        )
        if is_another and f"part {word}" not in self._places:
            passage.doubt_words(index - 1, index, _NO_FIGURES)

    def _stranger(self, index: int) -> None:
        """Words that are counted, or that act, as a monster's name would."""
        passage, word = self.passage, self.passage.texts[index]
        figure = "1" if word in ("a", "an") else figure_at(passage, index)
        if not figure:
            return
        last = index
        while last - index < 4 and passage.is_free(last + 1) and not _ends_phrase(passage.at(last + 1)):
            if last > index and (passage.at(last + 1) in words.VERBS or passage.at(last).endswith("s")):
                break
            last += 1
        phrase = passage.texts[index + 1 : last + 1]
        if not phrase or phrase[0] in words.MEASURES or phrase[-1] in _NO_CREATURES:
            return
        if phrase[0] in words.VERBS or not words.LIFELESS.isdisjoint(phrase):
            return
        acts = passage.at(last + 1) in words.DEEDS or not words.LIVELY.isdisjoint(phrase)
        stands_out = passage.is_emphasised(index + 1, last) or passage.written(last, last)[0].isupper()
        if acts or stands_out or (figure != "1" and (phrase[-1].endswith(("s", "men")) or "d" in figure)):
            passage.doubt_words(index, last, _NO_FIGURES)

    def _loose_points(self) -> None:
        """Hit points that stand apart from a name, as in `3 orcs sit here (hp 4, 5, 6)`."""
        passage = self.passage
        for found in _LOOSE_POINTS.finditer(passage.plain):
            first, last = passage.index_at(found.start()), passage.index_at(found.end()) - 1
            near = (*passage.before(first)[-4:], *passage.after(last, 2))
            if not passage.is_claimed(*found.span()) and not any(map(_WOUNDING.fullmatch, near)):
                passage.doubt_words(
                    first, last, "These hit points follow no monster's name, so they are not used."
                )

    def read_names(self) -> None:
        passage, reached = self.passage, 0
        for index in self.bestiary.openings_in(passage):
            if index >= reached and (named := self.bestiary.named_at(passage, index)):
                self._name(index, named)
                reached = named.last + 1

    def flag_the_rest(self) -> None:
        passage, told = self.passage, set[str]()
        for name, first, last, reason in self._later:
            is_here = fold(name) in self._places or f"part {fold(name)}" in self._places
            if not is_here and name not in told and passage.is_free(last):
                told.add(name)
                passage.doubt_words(first, last, reason)
        for one in self._uncounted.values():
            if one.is_plural and passage.number:
                passage.doubt(one.start, min(one.end, one.start + 40), f"{_UNCOUNTED} One is counted.")
        if self.found:
            self._loose_points()
        for index in passage.free_among(_may_show_a_stranger):
            word = passage.texts[index]
            if word in _LABELS:
                self._labelled_stranger(index)
            elif word in ("(", "x"):
                self._stranger_counted_after(index - 1)
            elif word in _FIGURES:
                if passage.at(index + 1 + (passage.at(index + 1) == ":"))[0].isdigit():
                    last = index + 1 + (passage.at(index + 1) == ":")
                    passage.doubt_words(index, last, "It is no monster's stat line, which needs two figures.")
            elif word in words.ROLES:
                self._leader(index)
            else:
                self._stranger(index)
