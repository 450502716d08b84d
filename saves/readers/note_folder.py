"""A folder of notes, such as an Obsidian vault, and the names of the tables in it. It is only ever read."""

import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.saves.disk import atomic, folders
from affray.saves.disk.read import decode, read_bytes
from affray.saves.readers.documents.document import NOTE_SUFFIXES

_READER = 2  # raise it whenever a note may give other tables than it did
_MAY_HOLD_A_TABLE = re.compile(r"(?m)\||^[ >]*(?:[-*+•(]|[0-9])|\b[0-9]?d[0-9]|\A(?:.{1,80}\n){2}")

_Listed = dict[str, tuple[int, int, list[str]]]
"""By note: when it was changed, its size, and the names of its tables."""


def text_of_note(path: Path) -> str:
    """Read a note. Raises AffrayError, with the path, if it can't be read."""
    data = read_bytes(path, limits.KEY_BYTES)
    try:
        return decode(data).text
    except AffrayError as error:
        error.place_at(str(path))
        raise


def _table_names(path: Path) -> list[str]:
    from affray.saves.readers.keys.outline import outline_of_note  # slow to import
    from affray.saves.readers.keys.tables import names_for

    text = text_of_note(path)
    return names_for(outline_of_note(text, path.stem).tables) if _MAY_HOLD_A_TABLE.search(text) else []


class NoteFolder:
    """Lists a folder's notes and their tables. A note is called by its path there, less its suffix."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._listed: _Listed | None = None

    def notes(self) -> dict[str, Path]:
        """Every note. Hidden ones are passed over, and so are links to folders."""
        if not os.path.isdir(self.path):  # noqa: PTH112 (Path.is_dir raises for a folder that can't be entered)
            raise AffrayError(f"{self.path}: there is no such folder of notes.")
        found, seen = {}, 0
        for place, inner, names in os.walk(self.path):
            seen += len(inner) + len(names)
            if seen > limits.FOLDER_FILES:
                raise AffrayError(f"{self.path}: it is over the limit of {limits.FOLDER_FILES:,} files.")
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            folder = Path(place)
            above = "".join(f"{part}/" for part in folder.relative_to(self.path).parts)
            for name in sorted(names):
                if name.lower().endswith(NOTE_SUFFIXES) and not name.startswith("."):
                    found[above + name.rpartition(".")[0]] = folder / name
        return found

    def _kept_in(self) -> Path:
        name = zlib.crc32(bytes(atomic.real_path(self.path)))
        return folders.conversions_folder() / f"tables-{_READER}-{name}.json"

    def table_names(self, problems: list[str]) -> dict[str, list[str]]:
        """The names of each note's tables. A note is read again only when it has changed."""
        before = self._listed
        if before is None:
            before = {}
            with suppress(AffrayError, ValueError, msgspec.DecodeError):
                before = msgspec.json.decode(read_bytes(self._kept_in(), limits.DOCUMENT_BYTES), type=_Listed)
        listed: _Listed = {}
        for note, path in self.notes().items():
            changed, size, *_ = atomic.signature(path) or (0, 0)
            try:
                is_same = note in before and before[note][:2] == (changed, size)
                listed[note] = before[note] if is_same else (changed, size, _table_names(path))
            except AffrayError as error:
                problems += error.problems
        if listed != before:
            with suppress(AffrayError, UnicodeError):  # then they are only read again
                atomic.make_folder(self._kept_in().parent)
                atomic.write_atomically(self._kept_in(), [msgspec.json.encode(listed)], durable=False)
        self._listed = listed
        return {note: names for note, (_, _, names) in listed.items() if names}
