"""The tables in the library's notes, and in the folders of notes that it names."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.roll_tables import NO_LEVEL, THIS_TABLE, RollTable
from affray.rules.model.rulebook import Rulebook
from affray.rules.rolling.finding import Tables
from affray.rules.rolling.names import anchored, is_note_called, name_key
from affray.saves.content.library import Library
from affray.saves.disk import atomic, folders
from affray.saves.disk.paths import files_in
from affray.saves.readers.note_folder import NOTE_SUFFIXES, NoteFolder, text_of_note

if TYPE_CHECKING:
    from affray.saves.readers.keys.adventure import Adventure

Listing = dict[str, tuple[str, str]]
"""By the name that a table is listed under: its note, and its name there."""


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

    def _every_note(self, beside_key: Path | None) -> dict[str, Path]:
        """The library's own, then those of its folders, and then those in the key's folder."""
        notes = self._own_notes()
        for folder in (*self._named_folders(), *([NoteFolder(beside_key)] if beside_key else [])):
            with suppress(AffrayError):  # the listing says why
                notes = folder.notes() | notes
        return notes

    def _note(self, note: str, path: Path, rules: Rulebook) -> "Adventure":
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
            notes |= {note: path for note, path in self._every_note(beside_key).items() if note in others}
        found = []
        for note, path in notes.items():
            try:
                found.append(self._note(note, path, rules))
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
                listing[f"{name}, in {note if f'{name}, in {stem}' in listing else stem}"] = note, name
        return listing

    def wanderers(self, rules: Rulebook, problems: list[str]) -> Iterator[RollTable]:
        """The library serves every game, so its wanderers don't displace a game's own."""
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
        found = {(table.note, table.name): table for table in held}
        keyed = [table for table in held if not table.note]
        keyed_names = {name_key(table.name) for table in keyed}
        listing: dict[str, tuple[str, str, str]] = {}
        notes: dict[str, Path] = {}
        waiting = [("", name) for name in names] + [link for table in held for link in _links_of(table)]
        waiting += [("", link) for link in _house_links(rules)]
        seen = set()
        while waiting:
            source, link = waiting.pop()
            note, is_in_a_note, anchor = link.partition("#")
            is_held = not (source or note) if is_in_a_note else name_key(link) in keyed_names
            if is_held or (source, link) in seen:
                continue
            seen.add((source, link))
            if not (is_in_a_note or listing):
                listed = self.listing(rules, keyed, problems)
                listing = {name_key(name): (name, *place) for name, place in listed.items()} | {
                    "": ("", "", "")
                }
            listed_as = ""
            if not is_in_a_note:
                listed_as, note, anchor = listing.get(name_key(link), listing[""])
                if not listed_as:
                    continue
            notes = notes or self._every_note(beside_key)
            note = note or source
            note = note if note in notes else next((one for one in notes if is_note_called(one, note)), "")
            try:
                table = anchored(self._note(note, notes[note], rules).tables, anchor) if note else None
            except AffrayError as error:
                problems += error.problems
                continue
            if table is None:
                continue
            place = note, table.name
            if place not in found:
                waiting += _links_of(table)
                # Only a name in the listing may find it, or it could take the place of another.
                unlisted = f"{table.name}, in {note.rpartition('/')[2]}"
                found[place] = _renamed(replace(table, depths=NO_LEVEL), unlisted, table.name)
            if listed_as and found[place].depths == NO_LEVEL:
                found[place] = _renamed(found[place], listed_as, table.name)
        return list(found.values())[len(held) :]


def _renamed(table: RollTable, name: str, name_in_its_note: str) -> RollTable:
    columns = tuple(replace(column, name=name) for column in table.columns)
    return replace(
        table, name=name, columns=columns, anchors=tuple(dict.fromkeys((name_in_its_note, *table.anchors)))
    )


def _links_of(table: RollTable) -> list[tuple[str, str]]:
    """The table's note, and where each of its links leads."""
    links = (link.to for row in table.every_row() for link in row.links if link.to != THIS_TABLE)
    return [(table.note, link.partition("|")[0]) for link in dict.fromkeys(links)]


def _house_links(rules: Rulebook) -> list[str]:
    """Where the rows of the GM's house rules lead."""
    changed = [name for name, table in rules.tables.items() if table.shape.gives and table.origin == "house"]
    tables = Tables(rules, ())
    links = []
    for name in changed:
        with suppress(AffrayError):  # rolling on it says why
            table = tables.named(name)
            links += [link for _, link in _links_of(table)] if table else []
    return links
