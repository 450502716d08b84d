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
from affray.saves.readers.keys.bestiary import Bestiary, group_of, line_for, with_points
from affray.saves.readers.keys.counts import count_after, count_before, count_of_each
from affray.saves.readers.keys.objections import ELSEWHERE
from affray.saves.readers.keys.passage import Finding, Passage, blanked
from affray.saves.readers.keys.words import SMALL
from affray.saves.readers.stat_lines.grammar import figures
from affray.saves.readers.stat_lines.imported import NO_CHOICES
from affray.saves.readers.stat_lines.notation import notation_of
from affray.saves.readers.stat_lines.pieces import Cursor, Piece
from affray.saves.readers.stat_lines.prose.headings import Introduction, heading_in
from affray.saves.readers.stat_lines.prose.stat_lines import StatLine, StatLineReader, stat_lines_in

_FIGURES = re.compile(r"(?i)(?<![a-z])(?:a?ac|hd|hp|armou?r|hits?|htk|statblock)(?![a-z])")
_SHEET = re.compile(r"\((?P<bracketed>[^()]{1,400})\)|:(?P<listed>[^:()\n]{1,400})$", re.M)
_POINTS = re.compile(r"(?i)\b(?:hp|sp|hit points|survival points) ?[0-9d]")
_UNUSED_FIGURE = re.compile(r"(?i)\b(?:a?ac|hd|hp|dam|dmg|(?-i:D))\b\W{0,3}[0-9]")
_STATBLOCK = re.compile(r"(?s)(```|~~~) ?statblock.*?(?:\n[ >]*\1|\Z)")
_BOLD = re.compile(r"\*\*(?=\w)([^*:]{1,60})\*\*(?!:)")
_PRONOUNS = ("it", "he", "she", "they")
_FROM_THE_DESCRIPTION = "the name and the number are taken from the description. Check them."
_UNCOUNTED = "It doesn't say how many, so one is counted."
_LONGEST_HEADING = 100  # characters
_LONGEST_NAME = 4  # words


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
    # "13 very angry giant rats" are giant rats, and "a hungry Cave Crab" is a Cave Crab.
    while first < last and passage.written(first, first).islower():
        is_a_quality = passage.at(first).endswith(("y", "ed", "ing")) or last - first > 1
        if not (is_a_quality or passage.written(first + 1, first + 1)[0].isupper()):
            break
        first += 1
    if not count.text or last - first >= _LONGEST_NAME or line.heading.asides:
        return None
    words = passage.words
    name = Piece(passage.plain).cut(words[first].start, words[last].end)
    number = Piece("") if count.text == "1" else Piece(count.text, words[count.first].start)
    return Introduction(line.heading.start, name, number)


def _with_count_after(passage: Passage, heading: Introduction) -> Introduction:
    """As in `Giant rats (6) nest here: AC 7`."""
    last = passage.index_at(heading.name.end) - 1
    after = count_after(passage, last) if passage.at(last + 1) == "(" and heading.names_several else None
    if not after:
        return heading
    return heading._replace(number=Piece(after[0], passage.words[last + 2].start))


def _bold_name_before(passage: Passage, line: StatLine) -> Introduction | None:
    """Figures in brackets that follow no name are for the last one in bold in their paragraph."""
    opening = line.block.start
    if passage.plain[opening] != "(":
        return None
    paragraph = max(0, passage.source.rfind("\n\n", 0, opening))
    bold = list(_BOLD.finditer(passage.source, paragraph, opening))
    if not bold or passage.is_claimed(bold[-1].start(), opening):
        return None
    words = Piece(passage.plain).cut(*bold[-1].span(1))
    heading = heading_in(words._replace(text=words.text.replace("\n", " ")), passage.source)
    count = count_before(passage, passage.index_at(bold[-1].start()))
    if not heading.number and count.text not in ("", "1"):
        heading = heading._replace(number=Piece(count.text, passage.words[count.first].start))
    if not heading.name:
        return None
    if heading.name.end == line.heading.name.end and not line.heading.doubt:
        return heading._replace(start=line.heading.start, asides=line.heading.asides)
    return heading._replace(doubt=_FROM_THE_DESCRIPTION)


def _stat_lines(passage: Passage) -> list[StatLine]:
    """The room's title is a monster's name only if there is no better. A bad statblock is flagged."""
    if not _FIGURES.search(passage.plain):
        return []
    taken = [(finding.start, finding.end) for finding in passage.findings]
    for block in _STATBLOCK.finditer(passage.source):
        try:
            stat_lines_in(block[0])
        except AffrayError as error:
            passage.flag(*block.span(), f"In this block, {error.problems[0]}")
            taken.append(block.span())
    source = blanked(passage.source, taken)
    try:
        lines = stat_lines_in(blanked(source, [(0, passage.title_end)]))
        if lines and passage.title_end and (lines[0].heading.doubt or not lines[0].heading.name):
            is_titled = (
                not _phrase_before(passage, lines[0])
                and passage.at(passage.index_at(lines[0].block.start)) != "("
            )
            return stat_lines_in(source) if is_titled or not lines[0].heading.name else lines
    except AffrayError as error:
        passage.flag(0, len(source), error.problems[0])
        return []
    return lines


def flag_unused_figures(passage: Passage) -> None:
    """Of what a stat line leaves over, once its treasure and things are read, only a figure is flagged."""
    for start, end in passage.beside_figures:
        if passage.is_claimed(start, end):
            continue
        if _UNUSED_FIGURE.match(passage.plain[start:end]):
            passage.flag(start, end, "It gave no figure, and is in the monster's notes.")
        else:
            passage.claim(start, end)


def _settle_count(passage: Passage, finding: Finding) -> None:
    """Figures given twice are not two monsters, and `Each niche holds a Wight` is several."""
    assert finding.group
    for earlier in passage.findings:
        if earlier.group and earlier.group.name == finding.group.name and not finding.is_counted:
            finding.objection = "Its figures stand twice."
    holders = count_of_each(passage, passage.index_at(finding.start))
    if holders and finding.group.count == "1":
        with suppress(AffrayError):
            finding.group = replace(finding.group, count=str(COUNT.read(holders)))
            finding.line, finding.is_counted = line_for(finding.group), True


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

    def _stat_line(self, reader: StatLineReader, passage: Passage, line: StatLine) -> Finding:
        block, heading = line.block, line.heading
        is_as_written = not heading.doubt
        if heading.doubt or not heading.number or heading.words[:1].islower():
            heading = _phrase_before(passage, line) or heading
        if heading.name and not heading.number:
            heading = _with_count_after(passage, heading)
        ends_bold = heading.name and passage.source.startswith("**", heading.name.end)
        if heading.doubt or heading.words.lower() in _PRONOUNS or (ends_bold and not heading.number):
            heading = _bold_name_before(passage, line) or heading
        named = [piece for piece in (heading.name, heading.number, *heading.asides) if piece]
        start = min([block.start, *(piece.start for piece in named)])
        group, is_plural, texts, remarks = self._reading(
            reader, passage, line._replace(heading=heading), start
        )
        for piece in named:
            passage.mark(piece.start, piece.end, "monster")
        reached = block.start
        for text in texts:
            # The same words may stand earlier among the figures, so the search is for a whole word.
            found = re.compile(rf"(?<![\w/+-]){re.escape(text)}(?![\w/])").search(
                passage.plain, reached, block.end
            )
            place = found.start() if found else max(reached, passage.plain.find(text, reached, block.end))
            passage.beside_figures.append((place, place + len(text)))
            _mark_figures(passage, reached, place)
            reached = min(block.end, place + len(text))
        _mark_figures(passage, reached, block.end)
        if heading.name and heading.name.end - start < _LONGEST_HEADING:
            passage.claim(start, heading.name.end)
        passage.remarks += remarks
        opening = passage.index_at(start)
        if passage.at(opening - 1) in ("a", "an"):
            start = passage.words[opening - 1].start
        end = block.end + passage.plain.startswith(")", block.end)
        finding = Finding("monsters", line_for(group), start, end, group, defines_its_name=True)
        finding.is_counted = bool(heading.number) or group.count != "1"
        if not heading.name:
            finding.caution = "It has no name."
        elif heading.doubt:
            finding.caution = heading.doubt[0].upper() + heading.doubt[1:]
        elif is_plural and not finding.is_counted:
            finding.caution = _UNCOUNTED
        if heading.name and passage.is_elsewhere(opening, passage.index_at(heading.name.end) - 1):
            finding.objection = ELSEWHERE
        unnamed = blanked(passage.plain[: block.start], [(one.start, one.end) for one in named])[start:]
        stands_apart = Piece(re.sub(r"(?i)\b(?:an?|x)\b", "", unnamed)).is_wordy or bool(heading.asides)
        # A word in small letters may be part of the name, or may say that it is dead or carved.
        name = heading.words
        is_one_name = (
            name.istitle() or name.isupper() or " " not in name or self._bestiary.is_in_library(name)
        )
        finding.is_plain = is_as_written and is_one_name and not (texts or stands_apart)
        return finding

    def _sheets(self, passage: Passage) -> Iterator[Finding]:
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
                passage.flag(start, reached, error.problems[0])
                continue
            passage.mark(start, reached, "monster")
            finding = Finding("monsters", line_for(group), start, reached, group, defines_its_name=True)
            finding.is_counted, finding.is_plain = bool(heading.number), not heading.doubt
            if name.lower() != heading.words.lower() and not heading.number:
                finding.caution = _UNCOUNTED
            yield finding

    def read(self, passage: Passage) -> None:
        """Add the passage's stat lines to its findings, and flag those that can't be used."""
        if self._reader is None:
            passage.findings += self._sheets(passage)
            return
        for line in _stat_lines(passage):
            try:
                finding = self._stat_line(self._reader, passage, line)
            except AffrayError as error:
                start = line.heading.name.start if line.heading.name else line.block.start
                passage.flag(start, line.block.end, error.problems[0])
            else:
                _settle_count(passage, finding)
                passage.findings.append(finding)

    def listed_in(self, grid: str) -> list[Group]:
        """Those in a Markdown table of figures. Any other table gives none."""
        from affray.saves.readers.importer import read_text  # few keys have one

        with suppress(AffrayError):
            roster = read_text(grid, self._bestiary.rules, "")
            return [group_of(creature, self._bestiary) for creature in roster.creatures]
        return []
