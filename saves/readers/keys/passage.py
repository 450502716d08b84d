"""The text of one room or row as it is being read: its words, what is found in them, and what is flagged."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, count

from msgspec import Struct

from affray.rules.model.dungeon.places import MEANINGS, ContentKind, Group, Mark, Meaning, Unread
from affray.saves.readers.keys.lines import unmarked
from affray.saves.readers.keys.words import DICE, PLACES

_WORD = re.compile(
    rf"(?:{DICE}|[0-9]++(?>(?:[-,.][0-9]++)*))(?: ?[xX] ?[0-9]++(?>(?:,[0-9]{{3}})*))?(?:st|nd|rd|th|['\"%])?"
    r"|[^\W\d_]++(?>(?:['-][^\W\d_]++|[\u0300-\u036f]++[^\W\d_]*+)*)|\n *+\n|\S|\n"
)
_TIMES = re.compile(r"(?<=[0-9] )\*(?= [0-9])")
_STRUCK = re.compile(r"~~[^~]{1,2000}~~")
_NEW_ITEM = re.compile(r"[ \t>]*+(?:[-+•#]|\* |[0-9]{1,2}[.)] |\**[A-Z][a-z]+\**:)")
_ELSEWHERE = re.compile(rf"\b(?:in|from|at|of|inside) +(?:(?:{PLACES})s? +#?|#)([a-z]?[0-9][0-9a-z-]*)", re.I)
_SHORTEST_WRAPPED = 40  # characters in a line that goes on below
_REACH = 40  # words
_LONGEST_QUOTE = 120
STOPS = frozenset(".!?")


class Word(Struct, gc=False):
    text: str  # in small letters. The end of a paragraph or of an item in a list is a full stop
    start: int
    end: int


class Finding(Struct, eq=False):
    """A phrase that names monsters, a sum or a thing. Its sentence decides whether it is exact."""

    kind: ContentKind
    line: str  # as the GM would type it
    start: int
    end: int
    group: Group | None = None
    objection: str = ""  # why it starts unticked
    caution: str = ""  # why it may be wrong, although it starts ticked
    is_plain: bool = False  # every word of the phrase has its part
    is_plain_under_a_label: bool = False
    is_counted: bool = True
    defines_its_name: bool = False  # its figures serve wherever else the key names it


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """The text with spaces in place of these stretches."""
    parts, reached = [], 0
    for start, end in sorted(spans):
        if start >= reached:
            parts += [text[reached:start], " " * (end - start)]
            reached = end
    return "".join(parts) + text[reached:]


class Passage:
    def __init__(
        self, text: str, number: str = "", unseen: Iterable[tuple[int, int]] = (), title_end: int = 0
    ) -> None:
        self.number = number  # of its room
        self.source = blanked(text, [*unseen, *(found.span() for found in _STRUCK.finditer(text))])
        self.plain = unmarked(_TIMES.sub("x", self.source))
        self.title_end = title_end
        self._names_a_room = bool(number and _ELSEWHERE.search(self.plain))
        self.marks: list[Mark] = []
        self.findings: list[Finding] = []
        self.remarks: list[str] = []
        self.beside_figures: list[tuple[int, int]] = []  # the stretches of its stat lines that gave nothing
        self._flags: list[Unread] = []
        self._claimed = bytearray(len(text) + 1)
        self.words = self._words()
        self.texts = [word.text for word in self.words]
        self._starts = [word.start for word in self.words]
        self._stops = [
            -1,
            *(index for index, text in enumerate(self.texts) if text in STOPS),
            len(self.texts),
        ]

    def _words(self) -> list[Word]:
        words = []
        for found in _WORD.finditer(self.plain):
            text = found[0]
            if text[0] != "\n":
                words.append(Word(text.lower(), found.start(), found.end()))
            elif len(text) > 1 or not self._is_wrapped(found.start()):
                words.append(Word(".", found.start(), found.start()))
        return words

    def _is_wrapped(self, place: int) -> bool:
        if place == self.title_end or _NEW_ITEM.match(self.source, place + 1):
            return False
        line = self.plain[self.plain.rfind("\n", 0, place) + 1 : place].rstrip()
        goes_on = self.plain[place + 1 : place + 40].lstrip()[:1].islower()
        ends_in_a_count = line[-1:].isdigit() and not line.strip().isdigit()
        return goes_on or len(line) >= _SHORTEST_WRAPPED or ends_in_a_count or line.endswith(",")

    def at(self, index: int) -> str:
        """That word, or a full stop beyond either end."""
        return self.texts[index] if 0 <= index < len(self.texts) else "."

    def index_at(self, place: int) -> int:
        """Of the first word that begins at or after this character."""
        return bisect_left(self._starts, place)

    def written(self, first: int, last: int) -> str:
        return " ".join(self.plain[self.words[first].start : self.words[last].end].split())

    def is_emphasised(self, first: int, last: int) -> bool:
        start, end = self.words[first].start, self.words[last].end
        return self.source[start - 1 : start] in ("*", "_", "[") or self.source[end : end + 1] in (
            "*",
            "_",
            "]",
        )

    def sentence_start(self, index: int) -> int:
        return max(index - _REACH, self._stops[bisect_left(self._stops, index) - 1] + 1)

    def sentence_end(self, index: int) -> int:
        """Its last word."""
        return min(index + _REACH, self._stops[bisect_left(self._stops, index + 1)] - 1)

    def before(self, index: int) -> list[str]:
        """The free words of its sentence that come before it."""
        return [self.texts[one] for one in range(self.sentence_start(index), index) if self.is_free(one)]

    def after(self, index: int, most: int) -> list[str]:
        """The next few words of its clause."""
        words = self.texts[index + 1 : min(self.sentence_end(index), index + most) + 1]
        return words[
            : next((place for place, word in enumerate(words) if word in (",", ";", "and", "(")), most)
        ]

    def is_elsewhere(self, first: int, last: int) -> bool:
        """Whether it is said to be in another room."""
        if not self._names_a_room:
            return False
        start = self.words[self.sentence_start(first)].start
        end = self.words[last + len(self.after(last, 8))].end
        opening = _ELSEWHERE.match(self.plain, start)
        found = opening or _ELSEWHERE.search(self.plain, self.words[last].end, end)
        return bool(found and found[1].lower() != self.number.lower().rpartition("-")[2])

    def is_free(self, index: int) -> bool:
        return 0 <= index < len(self.words) and not self._claimed[self.words[index].start]

    def free_among(self, wanted: Callable[[str], object]) -> Iterator[int]:
        """The wanted words that are still free when their turn comes."""
        found = compress(count(), map(wanted, self.texts))
        return (index for index in found if not self._claimed[self._starts[index]])

    def claim(self, start: int, end: int) -> None:
        """Keep these characters from being read as anything else."""
        self._claimed[start:end] = b"\1" * (end - start)

    def is_claimed(self, start: int, end: int) -> bool:
        return any(self._claimed[start:end])

    def is_marked(self, place: int, meaning: Meaning | None = None) -> bool:
        """Whether this character was understood, as that or as anything."""
        return any(mark.start <= place < mark.end and meaning in (None, mark.meaning) for mark in self.marks)

    def mark(self, start: int, end: int, meaning: Meaning) -> None:
        self.claim(start, end)
        self.marks.append(Mark(start, end, meaning))

    def mark_words(self, first: int, last: int, meaning: Meaning) -> None:
        self.mark(self.words[first].start, self.words[last].end, meaning)

    def add(self, finding: Finding) -> None:
        """Take its words, and mark them unless it starts unticked."""
        self.findings.append(finding)
        if finding.objection:
            self.claim(finding.start, finding.end)
        else:
            self.mark(finding.start, finding.end, MEANINGS[finding.kind])

    def quote(self, start: int, end: int) -> str:
        """These characters on one line, with no markup."""
        return " ".join(self.plain[start:end].split())[:_LONGEST_QUOTE]

    def flag(self, start: int, end: int, reason: str) -> None:
        """Take these characters, and list them as unread."""
        self.claim(start, end)
        self._flags.append(Unread(self.quote(start, end), reason, start, end))

    def flag_words(self, first: int, last: int, reason: str) -> None:
        self.flag(self.words[first].start, self.words[last].end, reason)

    def unread(self) -> tuple[Unread, ...]:
        """In order, and the same words only once."""
        by_words: dict[tuple[str, str], Unread] = {}
        for one in sorted(self._flags, key=lambda flag: flag.start):
            by_words.setdefault((one.text, one.reason), one)
        return tuple(by_words.values())

    def joined_marks(self) -> list[Mark]:
        """In order, with those of one meaning joined where only punctuation parts them."""
        marks: list[Mark] = []
        for mark in sorted(self.marks):
            last = marks[-1] if marks else None
            if last and last.meaning == mark.meaning and not self.plain[last.end : mark.start].strip(" ,;:("):
                marks[-1] = Mark(last.start, max(last.end, mark.end), last.meaning)
            elif not last or mark.end > last.end:
                marks.append(Mark(max(mark.start, last.end if last else 0), mark.end, mark.meaning))
        return marks
