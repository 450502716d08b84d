"""A dungeon key, read into its rooms and tables."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import Exact, Group, Mark, Proposal, Room, Unread
from affray.rules.model.dungeon.roll_tables import RollTable
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.text import fold, in_quotes, suggestion
from affray.saves.content.encounter import printable_stem
from affray.saves.content.games.finding import sample_path
from affray.saves.content.library import Library
from affray.saves.readers.documents.document import Progress
from affray.saves.readers.documents.opening import read_document
from affray.saves.readers.keys.appendix import described_in
from affray.saves.readers.keys.checks import KeyChecks, checks_in
from affray.saves.readers.keys.contents import ContentsReader
from affray.saves.readers.keys.leftovers import DAMAGED
from affray.saves.readers.keys.outline import (
    Keyed,
    Outline,
    OutlineChoice,
    RoomsAre,
    outline_of,
    outline_of_note,
)
from affray.saves.readers.keys.passage import Passage
from affray.saves.readers.keys.rows import RowReader

_Spanned = TypeVar("_Spanned", Mark, Exact, Proposal, Unread)
_HEADING = re.compile(r"(?m)^#+ (.{1,100})$")  # in a folder of notes, each note's name is one
_NO_ROOMS = (
    'no rooms or tables were found. Begin each room on a new line with its number, as in "1. Guardroom".'
)


class Adventure(Struct, frozen=True):
    title: str
    rooms: tuple[Room, ...]
    tables: tuple[RollTable, ...]
    warnings: tuple[str, ...] = ()
    powers: tuple[Power, ...] = ()  # that the monsters of all its rooms and tables need
    outlines: tuple[OutlineChoice, ...] = ()  # both, where there are two likely ways to cut it into rooms
    monsters: tuple[Group, ...] = ()  # that it describes outside its rooms
    sources: tuple[Path, ...] = ()  # the notes and folders that it took in
    checks: KeyChecks = KeyChecks()  # a guess at its own rule for wandering monsters

    def room(self, number: str) -> Room:
        if found := next((room for room in self.rooms if fold(room.number) == fold(number)), None):
            return found
        if len(titled := [room for room in self.rooms if fold(room.title) == fold(number) != ""]) == 1:
            return titled[0]
        numbers = (room.number for room in self.rooms)
        raise AffrayError(f"There is no room {in_quotes(number)}. {suggestion(number, numbers)}")


def built_in_adventure(game: GameData) -> Path:
    return sample_path(game, "adventure.md")


def _moved_back(spans: tuple[_Spanned, ...], by: int) -> tuple[_Spanned, ...]:
    return tuple(replace(one, start=max(0, one.start - by), end=max(0, one.end - by)) for one in spans)


def _room(keyed: Keyed, passage: Passage, held: Room) -> Room:
    marks = tuple(passage.joined_marks())
    # The title stays in the text only if something was read from it.
    start = 0 if marks and marks[0].start < keyed.title_end else keyed.title_end
    text = keyed.text[start:].lstrip()
    start = len(keyed.text) - len(text)
    return replace(
        held,
        number=keyed.number,
        title=keyed.title[: limits.NAME_LENGTH],
        text=text.rstrip(),
        depth=keyed.depth,
        marks=_moved_back(marks, start),
        exact=_moved_back(held.exact, start),
        proposals=_moved_back(held.proposals, start),
        unread=_moved_back(held.unread, start),
    )


def _warnings_outside(contents: ContentsReader, passage: Passage, is_amid: bool) -> list[str]:
    """Of a stretch that is in no room."""
    warnings = [f"{in_quotes(one.text)} is in doubt. {one.reason}" for one in passage.unread()]
    if is_amid:
        held = contents.read(passage)
        if held.monsters or held.treasure or held.gear:
            opening = in_quotes(passage.quote(0, 200))
            warnings.append(f"{opening} is in no room, so its monsters and treasure are left out.")
    return warnings


def _adventure(
    outline: Outline,
    contents: ContentsReader,
    title: str,
    rules: Rulebook,
    library: Library,
    own_names: Sequence[str],
    note: str = "",
) -> Adventure:
    outside = [(contents.define(Passage(text)), is_amid) for text, is_amid in outline.outside]
    for grid in outline.grids:
        contents.define_grid(grid)
    described = described_in((passage for passage, _ in outside), outline.grids, rules, library)
    passages = [
        contents.define(Passage(one.text, one.number, one.unseen, one.title_end)) for one in outline.rooms
    ]
    for table in outline.tables:
        for _, text in table.rows:
            contents.define(Passage(text))
    rooms = tuple(
        _room(keyed, passage, contents.read(passage))
        for keyed, passage in zip(outline.rooms, passages, strict=True)
    )
    rows = RowReader(rules, contents, outline.tables, own_names, note)
    tables = tuple(rows.tables())
    warnings = [*outline.warnings, *rows.warnings]
    for passage, is_amid in outside:
        warnings += _warnings_outside(contents, passage, is_amid)
    in_tables = [group for table in tables for row in table.every_row() for group in row.monsters]
    powers = (*(power for room in rooms for power in room.powers), *contents.powers_for(in_tables))
    return Adventure(
        outline.title or title,
        rooms,
        tables,
        tuple(warnings),
        tuple(dict.fromkeys(powers)),
        outline.choices,
        described,
    )


def read_key(
    text: str, rules: Rulebook, library: Library, title: str = "", rooms_are: RoomsAre | None = None
) -> Adventure:
    """Read a key in Markdown or plain text. `rooms_are` picks one of its `outlines`, if it has two."""
    outline = outline_of(text, rooms_are)
    if not outline.rooms and not outline.tables:
        raise AffrayError(_NO_ROOMS if text.strip() else "it is empty.")
    contents = ContentsReader(rules, library, [room.number for room in outline.rooms])
    adventure = _adventure(outline, contents, title, rules, library, [title, *_HEADING.findall(text)])
    adventure = replace(adventure, checks=checks_in(text, adventure.rooms))
    damaged = DAMAGED.search(text)
    if damaged:
        line = text.count("\n", 0, damaged.start()) + 1
        warning = f"Line {line} has a damaged character. Check the key, and save it as UTF-8."
        return replace(adventure, warnings=(warning, *adventure.warnings))
    return adventure


def read_adventure(
    path: Path,
    rules: Rulebook,
    library: Library,
    rooms_are: RoomsAre | None = None,
    progress: Progress | None = None,
) -> Adventure:
    """Read the key in a file or a folder. It takes no lock and never writes to the key."""
    decoded, notes, sources = read_document(path, progress)
    try:
        adventure = read_key(decoded.text, rules, library, printable_stem(path), rooms_are)
    except AffrayError as error:
        error.place_at(str(path))
        raise
    doubts = decoded.doubts(dict.fromkeys(group.name for room in adventure.rooms for group in room.monsters))
    warnings = (*notes, *doubts, *library.problems, *adventure.warnings)
    return replace(adventure, warnings=tuple(dict.fromkeys(warnings))[: limits.PROBLEMS], sources=sources)


def read_note(text: str, rules: Rulebook, library: Library, note: str) -> Adventure:
    """Read the tables of a note, and the monsters that it describes. `note` is its path, less its suffix."""
    outline = outline_of_note(text, note.rpartition("/")[2])
    return _adventure(
        outline, ContentsReader(rules, library, []), outline.title, rules, library, [note], note
    )
