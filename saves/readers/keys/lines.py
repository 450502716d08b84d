"""A key's lines, with what each looks like: a heading, a level's title, or the start of a room."""

import re
from functools import lru_cache
from typing import NamedTuple

from affray.rules import limits
from affray.rules.english import NUMBERS, ORDINALS
from affray.saves.readers.keys.markdown import marked_lines
from affray.saves.readers.keys.words import PLACES
from affray.saves.readers.stat_lines.markup import plain

_RULE = re.compile(r" {0,3}([-=*_~])(?>(?: ?\1){2,}) *")
_MAY_BE_MARKUP = re.compile(r"""[^A-Za-z0-9 .,;:!?'"()%#\n+-]""")
_OPENS_WITH_MARKUP = re.compile(r"^ *+[-+#]|# *+$", re.M)
_BULLET = re.compile(r"\s*[-*+•]\s")
_LONGEST_TITLE = 10  # words
_LONGEST_LEVEL = 100  # characters in its title
_OPENING = 200  # characters, enough to tell what a line is
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_DEPTH = rf"[0-9]{{1,2}}|{'|'.join((*NUMBERS, *_ROMAN))}"
_LEVEL = re.compile(
    rf"\b(?:dungeon )?(?:(?:level|floor|lvl|depth)s? ?#?(?P<low>{_DEPTH})\b"
    rf"(?: ?(?:-|to|and|&) ?(?P<high>{_DEPTH})\b)?"
    rf"|(?P<ordinal>{'|'.join(ORDINALS)}|[0-9]{{1,2}}(?=st|nd|rd|th))(?:st|nd|rd|th)? (?:level|floor)\b)",
    re.I,
)
_NOT_A_LEVEL = re.compile(r"\b(?:for|to|from|characters?|party|pcs?|spells?|ac|hd|hp)\b", re.I)
_NUMBER = r"(?:[A-Z]-?)?[0-9]{1,4}(?:[.-][0-9]{1,3})?[a-wA-W]?"
_START = re.compile(
    rf" *+(?:(?P<word>(?i:{PLACES})) *+#?|[#(\[])?(?P<number>{_NUMBER}|(?<=[a-zA-Z] )[A-Z])(?![\w'\"%/,+])"
    r"(?P<gap> *+)(?P<mark>[.):\]]{1,2}(?![0-9])|-{1,2}(?= )|—)?[ :—-]*+"
)
# "Tin Mine, Room 7", where the name of the place stands before every number.
_PLACE_FIRST = re.compile(
    rf" *+[A-Z][^,:.0-9]{{1,40}}(?:[,:]| -+|—) *+(?=(?i:{PLACES}) #?[0-9]+\w? *(?:$|[:—-]))"
)


class Line(NamedTuple):
    text: str  # as it was written
    plain: str  # its opening, without markup, each character in its place
    heading: int  # its Markdown level, or 0
    after_gap: bool
    is_fenced: bool = False
    is_nested: bool = False  # in a numbered list that is inside another

    @property
    def words(self) -> str:
        return " ".join(self.plain.split())

    @property
    def is_blank(self) -> bool:
        return not self.plain or self.plain.isspace()

    @property
    def is_bullet(self) -> bool:
        return bool(_BULLET.match(self.text))

    @property
    def is_title(self) -> bool:
        """A heading, or a short line that is no sentence."""
        if self.heading:
            return True
        words = self.plain.split()
        if not 0 < len(words) <= _LONGEST_TITLE or self.is_bullet or "|" in self.plain:
            return False
        return not words[0][0].islower() and words[-1][-1] not in ".,;!?"


def unmarked(text: str) -> str:
    """As `plain`, but quick for the many lines that have no markup."""
    return plain(text) if _MAY_BE_MARKUP.search(text) or _OPENS_WITH_MARKUP.search(text) else text


def lines_of(text: str) -> list[Line]:
    """The lines of a key. A title that is underlined is a heading, even where it opens with a number."""
    lines: list[Line] = []
    for line, heading, is_fenced, is_nested in marked_lines(text):
        after_gap = not lines or lines[-1].is_blank
        rule = _RULE.fullmatch(line)
        if rule and not is_fenced:
            if not after_gap and rule[1] in "=-" and lines[-1].after_gap and lines[-1].is_title:
                lines[-1] = lines[-1]._replace(heading=lines[-1].heading or (1 if rule[1] == "=" else 2))
            lines.append(Line("", "", 0, after_gap))
        elif heading:
            opening = line.index("#") + heading + 1
            words = " " * opening + plain(line[opening:_OPENING])
            lines.append(Line(line, words, heading, after_gap))
        else:
            lines.append(Line(line, unmarked(line[:_OPENING]), 0, after_gap, is_fenced, is_nested))
    return lines


def _depth(word: str) -> int:
    word = word.lower()
    for series in (ORDINALS, _ROMAN):
        if word in series:
            return series.index(word) + 1
    return NUMBERS.get(word) or int(word)


def depths_in(words: str) -> tuple[int, ...]:
    """The dungeon levels that a title names."""
    if not (found := _LEVEL.search(words)):
        return ()
    low = _depth(found["low"] or found["ordinal"])
    return tuple(range(low, _depth(found["high"] or str(low)) + 1))


def level_begun_by(line: Line) -> int | None:
    """`Level 2: The Caves` begins one. `Level 2 guard` and `Stairs to level 2` don't."""
    if len(line.plain) > _LONGEST_LEVEL or not (found := _LEVEL.search(line.plain)) or found["high"]:
        return None
    before, after = line.plain[: found.start()].strip(" =-"), line.plain[found.end() :].strip(" =")
    if not (line.is_title or (line.after_gap and not before and len(after.split()) < _LONGEST_TITLE)):
        return None
    stands_apart = before.lower() in ("", "the") or (before[-1] in ",:(—" or line.heading or before.isupper())
    ends_there = not after or after[0] in ":.,-—)(" or line.heading or after.isupper()
    if not (stands_apart and ends_there) or _NOT_A_LEVEL.search(before if line.heading else line.plain):
        return None
    return _depth(found["low"] or found["ordinal"])


class RoomStart(NamedTuple):
    """A line that opens with a number, and so may begin a room."""

    place: int  # among the lines
    number: str
    column: int  # where the words after the number begin
    strength: int  # how surely such a line is a room
    style: tuple[int, str]  # its heading's level, and the mark after its number
    indent: int

    @property
    def order(self) -> tuple[str, int, int, str]:
        return _order_of(self.number)


@lru_cache(maxsize=limits.ROOMS)
def _order_of(number: str) -> tuple[str, int, int, str]:
    found = re.fullmatch(r"([A-Z]?)-?([0-9]*)[.-]?([0-9]*)(.?)", number)
    assert found
    return found[1], int(found[2] or 0), int(found[3] or 0), found[4].lower()


BARE, LISTED, BOLD, NAMED, BARE_HEADING, HEADING = range(6)


def start_of(place: int, line: Line) -> RoomStart | None:
    """The room that this line would begin, if it opens with a number."""
    found = _START.match(line.plain)
    if not found:
        name = _PLACE_FIRST.match(line.plain)
        if name and line.is_title and (line.after_gap or line.heading):
            found = _START.match(line.plain, name.end())
    if not found:
        return None
    rest, after_number = line.plain[found.end() :], line.text[found.end("number") :]
    is_bold = line.text[: found.start("number")].rstrip("#([").endswith(("**", "__"))
    marked = found["mark"] or after_number.startswith("\t") or (is_bold and after_number[:2] in ("**", "__"))
    if not marked and rest[:1].islower():
        return None
    if line.heading:
        strength = HEADING if marked or found["word"] else BARE_HEADING
    elif found["word"]:
        strength = NAMED
    elif marked:
        strength = BOLD if is_bold else LISTED
    else:
        strength = BARE
    # Bold that opens after the number belongs to the words.
    column = len(line.text[: found.end()].rstrip("*_[`")) if rest else found.end()
    indent = len(line.text.expandtabs(4)) - len(line.text.expandtabs(4).lstrip())
    return RoomStart(place, found["number"], column, strength, (line.heading, found["mark"] or ""), indent)
