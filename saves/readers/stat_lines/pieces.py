"""Stretches of the GM's text that keep their place in it, so that what was read can be told from the rest."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

_PUNCTUATION = " \t\n,;.:|=!?&/"
_PAIRS = {"(": ")", "[": "]"}
_GAP = re.compile(r"\s*+")
_WORDY = re.compile(r"[^\W_]")
_BRACKET = re.compile(r"[()\[\]]")
_NEW_PIECE = re.compile(r"[;|]|,(?=\s(?:[A-Z]{2}|#))|\n(?![a-z]++[^:_])")


def pattern(source: str) -> re.Pattern[str]:
    """Compile a pattern that ignores case. A space stands for any gap, and " ?" for a gap or none."""
    return re.compile(source.replace(" ?", r"\s*+").replace(" ", r"\s++"), re.I)


class Stretch(NamedTuple):
    """Where a field was read, by its places in the text."""

    start: int
    end: int
    meaning: str


class Piece(NamedTuple):
    """Some text, and where it starts in the whole."""

    text: str
    start: int = 0

    def __bool__(self) -> bool:
        return bool(self.text)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def words(self) -> str:
        """The text with single spaces between its words."""
        return " ".join(self.text.split())

    @property
    def is_wordy(self) -> bool:
        """Whether it has a letter or a digit."""
        return bool(_WORDY.search(self.text))

    def cut(self, start: int, end: int | None = None) -> Self:
        """Return a part of it, by places in its own text."""
        return type(self)(self.text[start:end], self.start + start)

    def between(self, start: int, end: int) -> Self:
        """Return a part of it, by places in the whole text."""
        return self.cut(start - self.start, max(start, end) - self.start)

    def stripped(self, marks: str = " \t\n") -> Self:
        """Return it without these marks at either end."""
        kept = self.text.lstrip(marks)
        return type(self)(kept.rstrip(marks), self.end - len(kept))

    def split(self, separator: re.Pattern[str]) -> list[Self]:
        """Split it at each separator that is outside brackets."""
        parts = []
        start = 0
        asides = iter(outermost_brackets(self.text))
        aside = next(asides, None)
        for found in separator.finditer(self.text):
            while aside and aside[1] <= found.start():
                aside = next(asides, None)
            if not aside or found.start() < aside[0]:
                parts.append(self.cut(start, found.start()).stripped())
                start = found.end()
        return [part for part in (*parts, self.cut(start).stripped()) if part]


def brackets(text: str, longest: int = 3_000) -> list[tuple[int, int]]:
    """Find where each pair of brackets begins and ends, the inner before the outer."""
    opened = []
    pairs = []
    for found in _BRACKET.finditer(text):
        if found[0] in _PAIRS:
            opened.append(found.start())
        elif opened:
            start = opened.pop()
            if found.end() - start <= longest:
                pairs.append((start, found.end()))
    return pairs


def outermost_brackets(text: str) -> list[tuple[int, int]]:
    outer: list[tuple[int, int]] = []
    for start, end in reversed(brackets(text)):
        if not outer or end <= outer[-1][0]:
            outer.append((start, end))
    return outer[::-1]


class Cursor:
    """Reads a piece from left to right, and remembers what it took."""

    def __init__(self, piece: Piece) -> None:
        self.piece = piece
        self.taken: list[Piece] = []
        self._at = 0

    def sees(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        """Match what comes next, without moving."""
        gap = _GAP.match(self.piece.text, self._at)
        return wanted.match(self.piece.text, gap.end() if gap else self._at)

    def skip(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        """Move past a match, and leave it unread."""
        found = self.sees(wanted)
        if found:
            self._at = found.end()
        return found

    def take(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        """Move past a match, and note it as read."""
        found = self.skip(wanted)
        if found:
            self.taken.append(self.piece.cut(*found.span()).stripped())
        return found

    @property
    def rest(self) -> Piece:
        """The part that the cursor has not yet passed."""
        return self.piece.cut(self._at).stripped()


def _trimmed(piece: Piece) -> Piece:
    """Remove the punctuation at a piece's edges, and any unpaired brackets there."""
    for _ in range(4):
        piece = piece.stripped(_PUNCTUATION)
        paired = {place for start, end in brackets(piece.text) for place in (start, end - 1)}
        last = len(piece.text) - 1
        if piece.text.startswith(("- ", "+ ")) or (_BRACKET.match(piece.text) and 0 not in paired):
            piece = piece.cut(1)
        elif piece.text.endswith(" -") or (_BRACKET.match(piece.text[-1:]) and last not in paired):
            piece = piece.cut(0, last)
        else:
            break
    return piece


def _gaps(whole: Piece, understood: Iterable[Stretch]) -> Iterator[Piece]:
    position = whole.start
    for span in sorted(understood):
        if position < span.start <= whole.end:
            yield whole.between(position, span.start)
        elif span.start > whole.end:
            break
        position = max(position, span.end)
    yield whole.between(position, whole.end)


def unread_in(whole: Piece, understood: Iterable[Stretch]) -> list[Piece]:
    """Return the pieces that hold every letter and digit that was not understood."""
    gaps = (gap for gap in _gaps(whole, understood) if gap.is_wordy)
    return [_trimmed(part) for gap in gaps for part in gap.split(_NEW_PIECE) if part.is_wordy]
