"""The tables in the library's notes, and in the folders of notes that it names."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.roll_tables import NO_LEVEL, THIS_TABLE, RollTable
from affray.rules.model.rulebook import Rulebook
from affray.rules.rolling.finding import Tables
from affray.rules.rolling.names import anchored, is_note_called, name_key
from affray.saves.content.library import Library
from affray.saves.disk import atomic, folders
from affray.saves.disk.paths import files_in
from affray.saves.readers.documents.document import NOTE_SUFFIXES
from affray.saves.readers.note_folder import NoteFolder, text_of_note

if TYPE_CHECKING:
    from affray.saves.readers.keys.adventure import Adventure

Listing = dict[str, tuple[str, str]]
"""By the name that a table is listed under: its note, and its name there."""


class _Link(NamedTuple):
    from_note: str  # empty for a link in the key or in house rules
    to: str  # a table's name, or `note#anchor`


class LibraryTables:
    """Reads a note only when one of its tables is wanted. The library's own notes are always read."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._folders: dict[Path, NoteFolder] = {}
        self._read: dict[Path, tuple[object, Adventure]] = {}

    def _own_notes(self) -> dict[str, Path]:
        try:
            files = files_in(folders.library_folder(), "*")
        except OSError:  # the library has said so
            return {}
        return {path.stem: path for path in files if path.suffix.lower() in NOTE_SUFFIXES}

    def _named_folders(self) -> list[NoteFolder]:
        return [self._folders.setdefault(path, NoteFolder(path)) for path in self._library.note_folders()]

    def every_note(self, beside_key: Path | None) -> dict[str, Path]:
        """The library's own, then those of its folders, and then those in the key's folder."""
        notes = self._own_notes()
        for folder in (*self._named_folders(), *([NoteFolder(beside_key)] if beside_key else [])):
            with suppress(AffrayError):  # the listing says why
                notes = folder.notes() | notes
        return notes

    def read(self, note: str, path: Path, rules: Rulebook) -> "Adventure":
        """Read a note's tables and monsters, unless it is as it was when it was last read."""
        from affray.saves.readers.keys.adventure import read_note  # slow to import

        signature = (note, atomic.signature(path))
        if path not in self._read or self._read[path][0] != signature:
            self._read[path] = signature, read_note(text_of_note(path), rules, self._library, note)
        return self._read[path][1]

    def sources(
        self, rules: Rulebook, problems: list[str], also: Iterable[str] = (), beside_key: Path | None = None
    ) -> list["Adventure"]:
        """The library's own notes as they are read, and any others that are named."""
        notes = self._own_notes()
        others = set(also) - notes.keys()
        if others:
            notes |= {note: path for note, path in self.every_note(beside_key).items() if note in others}
        found = []
        for note, path in notes.items():
            try:
                found.append(self.read(note, path, rules))
            except AffrayError as error:
                problems += error.problems
        return found

    def listing(self, rules: Rulebook, keyed: Sequence[RollTable], problems: list[str]) -> Listing:
        """Every table. A shared name goes to the key, the library's own note, or a note of that name."""
        own = [
            (table.note, table.name) for source in self.sources(rules, problems) for table in source.tables
        ]
        others = []
        for folder in self._named_folders():
            try:
                others += [
                    (note, name) for note, names in folder.table_names(problems).items() for name in names
                ]
            except AffrayError as error:
                problems += error.problems
        uses = Counter(name_key(name) for _, name in others)
        taken, listing = {name_key(table.name) for table in keyed}, Listing()
        for index, (note, name) in enumerate((*own, *others)):
            stem, key = note.rpartition("/")[2], name_key(name)
            has_a_claim = index < len(own) or uses[key] == 1 or name_key(stem) == key
            if has_a_claim and key not in taken:
                taken.add(key)
                listing[name] = note, name
            else:
                where = note if f"{name}, in {stem}" in listing else stem
                listing[f"{name}, in {where}"] = note, name
        return listing

    def wanderers(self, rules: Rulebook, problems: list[str]) -> Iterator[RollTable]:
        """The library's tables of wanderers, if the game has no lists of its own."""
        # The library serves every game, so its tables must not displace a game's.
        if not any(name.startswith("monsters_") and table.rows for name, table in rules.tables.items()):
            yield from (
                table
                for source in self.sources(rules, problems)
                for table in source.tables
                if table.wandering
            )

    def needed(
        self,
        rules: Rulebook,
        held: Sequence[RollTable],
        names: Sequence[str],
        problems: list[str],
        beside_key: Path | None,
    ) -> list[RollTable]:
        """The further tables of these names, and each that they or the `held` ones lead to."""
        keyed = [table for table in held if not table.note]
        finder = _LinkFinder(self, rules, keyed, problems, beside_key)
        found = {(table.note, table.name): table for table in held}
        waiting = [_Link("", name) for name in names]
        waiting += [link for table in held for link in _links_of(table)] + _house_links(rules)
        followed = set()
        while waiting:
            link = waiting.pop()
            if link in followed:
                continue
            followed.add(link)
            table, listed_as = finder.find(link)
            if table is None:
                continue
            place = table.note, table.name
            if place not in found:
                waiting += _links_of(table)
                # Only a name in the listing may find it, or it could take the place of another.
                unlisted = f"{table.name}, in {table.note.rpartition('/')[2]}"
                found[place] = _renamed(replace(table, depths=NO_LEVEL), unlisted, table.name)
            if listed_as and found[place].depths == NO_LEVEL:
                found[place] = _renamed(found[place], listed_as, table.name)
        return list(found.values())[len(held) :]


class _LinkFinder:
    """Finds the tables in notes that links lead to. It lists the folders only if a link needs that."""

    def __init__(
        self,
        library: LibraryTables,
        rules: Rulebook,
        keyed: Sequence[RollTable],
        problems: list[str],
        beside_key: Path | None,
    ) -> None:
        self._library = library
        self._rules = rules
        self._keyed = keyed
        self._keyed_names = {name_key(table.name) for table in keyed}
        self._problems = problems
        self._beside_key = beside_key

    @cached_property
    def _listing(self) -> Listing:
        return self._library.listing(self._rules, self._keyed, self._problems)

    @cached_property
    def _listed_names(self) -> dict[str, str]:
        return {name_key(name): name for name in self._listing if name_key(name)}

    @cached_property
    def _notes(self) -> dict[str, Path]:
        return self._library.every_note(self._beside_key)

    def _in_a_note(self, note: str, anchor: str) -> RollTable | None:
        if note not in self._notes:
            note = next((one for one in self._notes if is_note_called(one, note)), "")
        if not note:
            return None
        try:
            return anchored(self._library.read(note, self._notes[note], self._rules).tables, anchor)
        except AffrayError as error:
            self._problems += error.problems
            return None

    def find(self, link: _Link) -> tuple[RollTable | None, str]:
        """The table, unless it is the key's, and the name that it is listed under if the link gives that."""
        note, names_a_note, anchor = link.to.partition("#")
        if names_a_note:
            note = note or link.from_note
            return (self._in_a_note(note, anchor) if note else None), ""
        wanted = name_key(link.to)
        if wanted in self._keyed_names or wanted not in self._listed_names:
            return None, ""
        listed_as = self._listed_names[wanted]
        return self._in_a_note(*self._listing[listed_as]), listed_as


def _renamed(table: RollTable, name: str, name_in_its_note: str) -> RollTable:
    """The table under another name. Links in its note still find it by the old one."""
    columns = tuple(replace(column, name=name) for column in table.columns)
    return replace(
        table, name=name, columns=columns, anchors=tuple(dict.fromkeys((name_in_its_note, *table.anchors)))
    )


def _links_of(table: RollTable) -> list[_Link]:
    """Where its rows lead, leaving aside the columns that they name."""
    links = (link.to for row in table.every_row() for link in row.links if link.to != THIS_TABLE)
    return [_Link(table.note, link.partition("|")[0]) for link in dict.fromkeys(links)]


def _house_links(rules: Rulebook) -> list[_Link]:
    """Where the rows of the GM's house rules lead."""
    changed = [name for name, table in rules.tables.items() if table.shape.gives and table.origin == "house"]
    tables = Tables(rules, ())
    links = []
    for name in changed:
        with suppress(AffrayError):  # rolling on it says why
            table = tables.named(name)
            links += _links_of(table) if table else []
    return links
