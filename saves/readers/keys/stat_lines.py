"""The monsters that a passage gives figures for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.entries import COUNT, entry_fields
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import Group
from affray.rules.model.fields import read_all
from affray.rules.syntax.character_line import read_character_line
from affray.saves.readers.keys.bestiary import Bestiary, group_of, with_points
from affray.saves.readers.keys.counts import count_before
from affray.saves.readers.keys.passage import Passage
from affray.saves.readers.keys.words import MOODS, SMALL
from affray.saves.readers.stat_lines.grammar import figures
from affray.saves.readers.stat_lines.imported import NO_CHOICES
from affray.saves.readers.stat_lines.notation import notation_of
from affray.saves.readers.stat_lines.pieces import Cursor, Piece
from affray.saves.readers.stat_lines.prose.headings import Introduction, heading_in
from affray.saves.readers.stat_lines.prose.stat_lines import StatLine, StatLineReader, stat_lines_in

_FIGURES = re.compile(r"(?i)(?<![a-z])(?:a?ac|hd|hp|armou?r|hits?|htk|statblock)(?![a-z])")
_SHEET = re.compile(r"\((?P<bracketed>[^()]{1,400})\)|:(?P<listed>[^:()\n]{1,400})$", re.M)
_POINTS = re.compile(r"(?i)\b(?:hp|sp|hit points|survival points) ?[0-9d]")
_LONGEST_NAME = 4  # words


class Printed(NamedTuple):
    group: Group
    start: int
    end: int
    is_counted: bool
    is_plural: bool = False
    unread: tuple[Piece, ...] = ()  # among its figures, where treasure and gear may yet be found
    remarks: tuple[str, ...] = ()


class _Reading(NamedTuple):
    group: Group
    is_plural: bool
    unread: tuple[str, ...]
    remarks: tuple[str, ...]


def _plain_points(value: Piece, count: int | str | None) -> list[int]:
    """One figure for all, or one for each, if that is all that the field holds."""
    at = Cursor(value)
    points = figures.hit_points(at, count)
    if not isinstance(points, list) or at.rest or not all(0 < one <= limits.HIT_POINTS for one in points):
        return []
    return points if len(points) == 1 or count in (None, len(points)) else []


def _mark_figures(passage: Passage, start: int, end: int) -> None:
    if (piece := Piece(passage.plain[start:end], start).stripped(" \n,;.()")).is_wordy:
        passage.mark(piece.start, piece.end, "monster")


def _phrase_before(passage: Passage, line: StatLine) -> Introduction | None:
    """`3 hungry cave crabs`, straight before the figures, leaves no doubt of the name or the number."""
    last = passage.index_at(line.block.start) - 1
    if last < 0 or not passage.at(last)[0].isalpha() or passage.at(last) in SMALL:
        return None
    count = count_before(passage, last)
    first = last - len(count.adjectives)
    while first < last and passage.at(first) in (*MOODS, ","):
        first += 1
    if not count.text or last - first >= _LONGEST_NAME or line.heading.asides:
        return None
    words = passage.words
    name = Piece(passage.plain).cut(words[first].start, words[last].end)
    number = Piece("") if count.text == "1" else Piece(count.text, words[count.first].start)
    return Introduction(line.heading.start, name, number)


def _stat_lines(passage: Passage) -> list[StatLine]:
    """The room's title is a monster's name only if there is no better."""
    if not _FIGURES.search(passage.plain):
        return []
    lines = stat_lines_in(passage.without_title())
    if lines and passage.title_end and (lines[0].heading.doubt or not lines[0].heading.name):
        return lines if _phrase_before(passage, lines[0]) else stat_lines_in(passage.source)
    return lines


class StatLines:
    def __init__(self, bestiary: Bestiary) -> None:
        self._bestiary = bestiary
        self._readings: dict[object, _Reading] = {}
        rules = bestiary.rules
        self._reader = StatLineReader(rules, NO_CHOICES) if notation_of(rules.game) else None

    def _read(self, reader: StatLineReader, passage: Passage, line: StatLine, start: int) -> _Reading:
        source, text = (Piece(one).cut(start, line.block.end) for one in (passage.source, passage.plain))
        creature = reader.creature(1, line._replace(source=source, plain=text))
        group = group_of(creature, self._bestiary)
        self._bestiary.check(group)
        unread = tuple(piece.text for piece in creature.unread if piece.end > line.block.start)
        told = creature.remarks[1:] if creature.built_on else creature.remarks
        # How many there are is settled here, where the rest of the room is known.
        remarks = tuple(
            f"{group.name}: {one}" for one in told if one != line.heading.doubt and "no number" not in one
        )
        return _Reading(group, group.name.lower() != creature.name.lower(), unread, remarks)

    def _reading(self, reader: StatLineReader, passage: Passage, line: StatLine, start: int) -> _Reading:
        """A key repeats its monsters with other numbers and hit points, so the rest is read only once."""
        heading, block = line.heading, line.block
        count = COUNT.read(heading.how_many) if heading.number else None
        points = [field for field in block.fields if field.meaning == "hp"]
        listed = _plain_points(points[0].value, count) if len(points) == 1 else []
        if points and not listed:
            return self._read(reader, passage, line, start)
        before, after = (points[0].value.start, points[0].value.end) if points else (block.end, block.end)
        text, named = passage.plain, heading.name.end if heading.name else block.start
        key = (
            heading.words,
            count in (None, 1),
            len(listed) > 1,
            text[named:before],
            text[after : block.end],
        )
        if heading.asides or key not in self._readings:
            self._readings[key] = self._read(reader, passage, line, start)
            return self._readings[key]
        reading = self._readings[key]
        group = replace(reading.group, count=str(count or len(listed) or reading.group.count))
        return reading._replace(group=with_points(group, listed) if listed else group)

    def _stat_line(self, reader: StatLineReader, passage: Passage, line: StatLine) -> Printed:
        block, heading = line.block, line.heading
        if heading.doubt or not heading.number or heading.words.partition(" ")[0] in MOODS:
            heading = _phrase_before(passage, line) or heading
        named = [piece for piece in (heading.name, heading.number, *heading.asides) if piece]
        start = min([block.start, *(piece.start for piece in named)])
        group, is_plural, texts, remarks = self._reading(
            reader, passage, line._replace(heading=heading), start
        )
        for piece in named:
            passage.mark(piece.start, piece.end, "monster")
        unread, reached = [], block.start
        for text in texts:
            # The same words may stand earlier among the figures, so the search is for a whole word.
            found = re.compile(rf"(?<![\w/+-]){re.escape(text)}(?![\w/])").search(
                passage.plain, reached, block.end
            )
            place = found.start() if found else max(reached, passage.plain.find(text, reached, block.end))
            unread.append(Piece(text, place))
            _mark_figures(passage, reached, place)
            reached = min(block.end, place + len(text))
        _mark_figures(passage, reached, block.end)
        if heading.name:
            passage.claim(start, heading.name.end)
        if heading.doubt or not heading.name:
            passage.doubt(
                start, block.start if heading.name else block.end, heading.doubt or "It has no name."
            )
        is_counted = bool(heading.number) or group.count != "1"
        return Printed(group, start, block.end, is_counted, is_plural, tuple(unread), remarks)

    def _sheets(self, passage: Passage) -> Iterator[Printed]:
        """In a game with no stat lines, a monster is written as a character is."""
        rules, reached = self._bestiary.rules, passage.title_end
        for found in _SHEET.finditer(passage.plain):
            sheet = " ".join((found["bracketed"] or found["listed"]).split())
            if not (_POINTS.search(sheet) and re.search(r"[;,] ?[A-Za-z]", sheet)):
                continue
            heading = heading_in(Piece(passage.plain).cut(reached, found.start()), passage.source)
            start = min([found.start(), *(piece.start for piece in (heading.name, heading.number) if piece)])
            reached = found.end()
            try:
                values = read_character_line(rules, f"Monster: {sheet}")[1]
                values.pop("side", None)
                count = str(COUNT.read(heading.how_many or 1))
                name = self._bestiary.name_for(heading.words or "Monster", count != "1")
                group = Group(name, count, {**read_all(entry_fields(rules.game), values), "name": name})
                self._bestiary.check(group)
            except AffrayError as error:
                passage.claim(start, reached)
                passage.doubt(start, reached, error.problems[0])
                continue
            passage.mark(start, reached, "monster")
            if heading.doubt and not heading.number:
                passage.doubt(start, found.start(), heading.doubt)
            yield Printed(group, start, reached, bool(heading.number), name.lower() != heading.words.lower())

    def printed_in(self, passage: Passage) -> list[Printed]:
        if self._reader is None:
            return list(self._sheets(passage))
        found = []
        for line in _stat_lines(passage):
            try:
                found.append(self._stat_line(self._reader, passage, line))
            except AffrayError as error:
                start = line.heading.name.start if line.heading.name else line.block.start
                passage.claim(start, line.block.end)
                passage.doubt(start, line.block.end, error.problems[0])
        return found

    def listed_in(self, grid: str) -> list[Group]:
        """Those in a Markdown table of figures. Any other table gives none."""
        from affray.saves.readers.importer import read_text  # few keys have one

        with suppress(AffrayError):
            roster = read_text(grid, self._bestiary.rules, "")
            return [group_of(creature, self._bestiary) for creature in roster.creatures]
        return []
